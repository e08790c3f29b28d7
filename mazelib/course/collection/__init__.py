"""Bring students' work from a download or the exchange into `submitted/`."""
