"""Our steps in `nbgrader autograde`, before and after `guard.py` runs a notebook."""
