"""Makers of mazes. Each is a function in a file of the same name. Read `dfs.py` first.

A generator digs in a `RoomGrid`, takes every random choice from a `Chance`, and yields each step
as it makes it, such as `("push", room)`. `ml.carve` records the steps, and `ml.generate` does not.
"""

GENERATORS = (
    "dfs",
    "prim",
    "kruskal",
    "wilson",
    "aldous_broder",
    "hunt_and_kill",
    "growing_tree",
    "binary_tree",
    "sidewinder",
    "eller",
    "division",
)
