"""Run a student's function in a child process, within limits."""
