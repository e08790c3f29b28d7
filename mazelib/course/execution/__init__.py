"""Run a submitted notebook and its tests, with the student's code confined."""
