"""Read a recording: find its board, its stack and its tree, and put its steps into words."""
