"""The run of a whole program: how its facts are stored, and how it stood at any step."""
