"""Interpret a recording: find its board, its stack and its tree, and explain its steps."""
