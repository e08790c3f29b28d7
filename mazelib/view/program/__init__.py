"""Pictures and panels for the run of a whole program, as `%%watch` records it."""
