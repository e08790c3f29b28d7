"""Make the students' version of an assignment, and refuse it if it is not ready."""
