"""Searches for a route. Each gives a Trace, and none changes the maze."""

from ..maze import DIRECTIONS, Maze, MazeError, require_maze
from ..trace import Trace
from .best_first import astar, greedy
from .bfs import bfs
from .dead_end_filling import dead_end_filling
from .dfs import dfs
from .wall_follower import wall_follower

_SOLVERS = {
    solver.__name__: solver for solver in [dfs, bfs, greedy, astar, wall_follower, dead_end_filling]
}
SOLVERS = tuple(_SOLVERS)


def solve(maze: Maze, algorithm: str = "dfs", order: str = "UDLR") -> Trace:
    """Search the maze, trying Up, Down, Left and Right in `order`.

    >>> solve(Maze([[0, 1], [0, 0]])).path
    [(0, 0), (1, 0), (1, 1)]
    >>> solve(Maze([[0, 1, 0]])).outcome
    'no_path'
    """
    if algorithm not in SOLVERS:
        raise MazeError(f"There is no solver {algorithm!r}. Choose from: {', '.join(SOLVERS)}.")
    if not isinstance(order, str) or sorted(order.upper()) != sorted("UDLR"):
        raise MazeError(
            f"The order {order!r} must have each of U, D, L and R once, such as 'RDLU'."
        )
    names = {name[0]: name for name in DIRECTIONS}
    trace = _SOLVERS[algorithm](require_maze(maze), [names[letter] for letter in order.lower()])
    if order.upper() != "UDLR":
        script = trace.log.script
        trace.log.script = script._replace(title=f"{script.title}, order {order.upper()}")
    return trace
