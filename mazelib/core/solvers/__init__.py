"""Searches for a route. Each is a function in a file of the same name. Read `dfs.py` first.

A search yields each step as it makes it, such as `("push", cell)`, and returns the route, or None
if it found none. `ml.solve` gives it the maze as a graph, and records the steps for the player.
"""

SOLVERS = (
    "dfs",
    "bfs",
    "greedy",
    "astar",
    "wall_follower",
    "dead_end_filling",
)
