"""Read a Maze from text or a file, and write one."""
