"""What the `mazelib course` commands do."""
