"""Assignments: what their notebooks call, and the instructor's commands around nbgrader."""
