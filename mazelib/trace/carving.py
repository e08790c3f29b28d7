"""`generate` and `carve`: run one of the generators, without and with a record of its steps."""

import operator
from array import array
from importlib import import_module
from numbers import Real

import numpy as np

from ..core.generators import GENERATORS
from ..core.generators.chance import Chance
from ..core.generators.finishing import doorway, open_loops
from ..core.generators.growing_tree import PICKS
from ..core.generators.rooms import RoomGrid, Steps
from ..core.graph import GridGraph
from ..core.maze import OPEN, WALL, Cell, Maze, MazeError, check_size
from .generator_words import narration_of
from .log import Edits
from .maze_trace import MazeTrace
from .recorder import StepRecorder

MAX_WANDER = 1001 * 1001  # on more cells, the steps of Aldous-Broder do not fit in memory


def generate(
    rows: int,
    cols: int,
    algorithm: str = "dfs",
    seed: int | str | None = None,
    *,
    loops: float = 0,
    pick: str | None = None,
    start: Cell | None = None,
    goal: Cell | None = None,
) -> Maze:
    """Make a maze of exactly `rows` by `cols` cells. One seed always gives the same maze.

    `loops` is the share of inner walls to open afterwards. `pick` is the rule of "growing_tree":
    "newest", "oldest", "middle", "random" or "mixed". `start` and `goal` are cells of the border
    for the entrance and the exit.

    >>> generate(5, 9, seed=1)
    <Maze 5x9, start (1, 0), goal (3, 8)>
    >>> generate(5, 9, seed=1, start=(0, 1), goal=(4, 7))
    <Maze 5x9, start (0, 1), goal (4, 7)>
    """
    grid = RoomGrid(*checked_size(rows, cols))
    _check_options(algorithm, loops, pick)
    entrance, way_out = _doorways(grid, start, goal)
    for _ in _dig(grid, algorithm, Chance(seed), loops, pick, entrance, way_out):
        pass
    return Maze(grid.to_array(), entrance[0], way_out[0])


def carve(
    rows: int,
    cols: int,
    algorithm: str = "dfs",
    seed: int | str | None = None,
    *,
    loops: float = 0,
    pick: str | None = None,
    start: Cell | None = None,
    goal: Cell | None = None,
) -> MazeTrace:
    """Make the same maze as `generate`, and keep every step for the player.

    >>> trace = carve(5, 9, seed=1)
    >>> trace[0].cell, trace.outcome, trace.maze == generate(5, 9, seed=1)
    ((1, 1), 'carved', True)
    """
    recorder = StepRecorder()
    grid = _RecordedGrid(*checked_size(rows, cols), recorder)
    _check_options(algorithm, loops, pick)
    if algorithm == "aldous_broder" and grid.rows * grid.cols > MAX_WANDER:
        raise MazeError(
            f"Aldous-Broder wanders too long to keep every step on over {MAX_WANDER:,} cells. "
            "Use generate, which keeps none, or a smaller size."
        )
    entrance, way_out = _doorways(grid, start, goal)
    graph = GridGraph(grid.to_array())
    steps = _dig(grid, algorithm, Chance(seed), loops, pick, entrance, way_out)
    recorder.run((name, graph.node(cell), *number) for name, cell, *number in steps)
    maze = Maze(grid.to_array(), entrance[0], way_out[0])
    log = recorder.to_log(narration_of(algorithm, pick, has_loops=loops > 0), graph)
    summary = f"Every room is dug, so open the exit at {maze.goal}."
    return MazeTrace(maze, log, "carved", summary, edits=grid.edits())


def checked_size(rows: int, cols: int) -> tuple[int, int]:
    """Return the size of a maze to generate as plain ints, or raise a MazeError."""
    try:
        rows, cols = operator.index(rows), operator.index(cols)
    except TypeError:
        raise MazeError(f"rows and cols must be whole numbers, not {rows!r}, {cols!r}.") from None
    if min(rows, cols) < 3:
        raise MazeError(f"{rows} by {cols} is too small: one room with its walls takes 3 by 3.")
    check_size(rows, cols)
    return rows, cols


def _check_options(algorithm: str, loops: float, pick: str | None) -> None:
    """Raise a MazeError if the algorithm, `loops` or `pick` is not valid."""
    if algorithm not in GENERATORS:
        raise MazeError(
            f"There is no generator {algorithm!r}. Choose from: {', '.join(GENERATORS)}."
        )
    if not isinstance(loops, Real) or not 0 <= float(loops) <= 1:
        raise MazeError(f"loops={loops!r} must be a share from 0 to 1, such as 0.1.")
    if pick is not None and (algorithm != "growing_tree" or pick not in PICKS):
        raise MazeError(
            f"pick={pick!r} needs algorithm='growing_tree', and must be one of: {', '.join(PICKS)}."
        )


def _doorways(
    grid: RoomGrid, start: Cell | None, goal: Cell | None
) -> tuple[list[Cell], list[Cell]]:
    """Return the cells of the entrance and of the exit."""
    usual_goal = (grid.room_rows[-1], grid.cols - 1)
    entrance = doorway(grid, (1, 0) if start is None else start, "start")
    way_out = doorway(grid, usual_goal if goal is None else goal, "goal")
    if entrance == way_out:
        raise MazeError(
            f"The start and the goal are both {entrance[0]}. Give start= and goal= different cells."
        )
    return entrance, way_out


def _dig(
    grid: RoomGrid,
    algorithm: str,
    chance: Chance,
    loops: float,
    pick: str | None,
    entrance: list[Cell],
    way_out: list[Cell],
) -> Steps:
    """Open the entrance, yield the generator's steps, and then open the loops and the exit."""
    generator = getattr(import_module(f"..core.generators.{algorithm}", __package__), algorithm)
    for cell in entrance:
        grid.dig(cell)
    yield from generator(grid, chance, pick) if pick else generator(grid, chance)
    if loops > 0:
        yield from open_loops(grid, chance, float(loops))
    for cell in way_out:
        grid.dig(cell)


class _RecordedGrid(RoomGrid):
    """A grid that records each cell that is dug or built, and the step of that change."""

    def __init__(self, rows: int, cols: int, recorder: StepRecorder) -> None:
        super().__init__(rows, cols)
        self._recorder = recorder
        self._steps, self._places, self._values = array("i"), array("i"), array("b")

    def dig(self, cell: Cell) -> None:
        super().dig(cell)
        self._note(cell, OPEN)

    def dig_to(self, here: Cell, there: Cell) -> None:
        self.dig(((here[0] + there[0]) // 2, (here[1] + there[1]) // 2))
        self.dig(there)

    def fill(self, top_left: Cell, bottom_right: Cell, value: int) -> None:
        super().fill(top_left, bottom_right, value)
        for row in range(top_left[0], bottom_right[0] + 1):
            for col in range(top_left[1], bottom_right[1] + 1):
                self._note((row, col), value)

    def edits(self) -> Edits:
        """Return every change. The exit is opened after the last step, and counts as part of it."""
        solid = np.full((self.rows, self.cols), WALL, np.int8)
        steps = np.minimum(self._steps, len(self._recorder) - 1, dtype=np.int32)
        return Edits(solid, steps, np.array(self._places), np.array(self._values))

    def _note(self, cell: Cell, value: int) -> None:
        self._steps.append(len(self._recorder))
        self._places.append(cell[0] * self.cols + cell[1])
        self._values.append(value)
