"""Record what a student's code does, and replay it."""
