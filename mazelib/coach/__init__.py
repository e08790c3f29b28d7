"""Watch a student's own function run, and check it."""
