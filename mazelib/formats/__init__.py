"""Text and files, to and from a Maze."""
