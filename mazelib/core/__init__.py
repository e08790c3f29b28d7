"""All that a student reads: the maze, the stack and the algorithms. Begin with solvers/dfs.py."""
