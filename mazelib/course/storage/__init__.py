"""The files of a course: its folder, its notebooks, and rosters."""
