"""The Matplotlib artists that show a maze and one step of a run on it."""

from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap, to_rgb
from matplotlib.font_manager import FontProperties
from matplotlib.lines import Line2D
from matplotlib.path import Path
from matplotlib.textpath import TextPath
from matplotlib.ticker import MaxNLocator, MultipleLocator
from numpy.typing import NDArray

from ..core.maze import WALL, Grid, Maze
from ..trace.maze_trace import MazeState, MazeTrace
from .style import COLORS, SIZES

# A square of the picture holds a code. The first three kinds add 0 to SOLID for their share of
# wall, so that a block of cells has the color that those cells would have when seen from afar.
SOLID = 8
OPEN, VISITED, DEAD, WAITING = range(0, 4 * (SOLID + 1), SOLID + 1)
STACK, ROUTE, GROUP = range(WAITING + 1, WAITING + 4)
GROUP_COLORS = [COLORS["group"], *colormaps["Set3"](range(8)), *colormaps["Set2"](range(4))]
PALETTE = ListedColormap(
    [
        *np.linspace(to_rgb(COLORS["open"]), to_rgb(COLORS["wall"]), SOLID + 1),
        *np.linspace(to_rgb(COLORS["visited"]), to_rgb(COLORS["wall"]), SOLID + 1),
        *np.linspace(to_rgb(COLORS["dead"]), to_rgb(COLORS["wall"]), SOLID + 1),
        *map(to_rgb, [COLORS["waiting"], COLORS["stack"], COLORS["route"], *GROUP_COLORS]),
    ]
)
BOLD = FontProperties(family="DejaVu Sans", weight="bold")
# A cell's width in points, from which on there is room for each of these.
SMALLEST_REGION = 3  # the colors of regions
SMALLEST = 5  # a line or a cross: in a narrower cell, a color stands in for it
SMALLEST_RULED = 10  # grid lines
SMALLEST_DOTTED = 12  # a dot on each cell of the stack's line
SMALLEST_NUMBERED = 16  # the number of every row and column
TICK_POINTS = 28  # otherwise, the room for each number
FEW_GOALS = 10  # up to this many are drawn large, even on a large maze


class Scene:
    """Artists that are made once, and that `show` moves from one step to the next.

    Where cells are smaller than pixels, a square of the image stands for a block of cells.
    """

    def __init__(self, ax: Axes, maze: Maze, trace: MazeTrace | None = None) -> None:
        self.ax = ax
        self.margin = margin(trace)
        ax.set(aspect="equal", xlim=(-0.5 - self.margin, maze.cols - 0.5 + self.margin))
        ax.set(ylim=(maze.rows - 0.5 + self.margin, -0.5 - self.margin), autoscale_on=False)
        ax.apply_aspect()
        pixels = ax.bbox.width / (maze.cols + 2 * self.margin)
        self.points = pixels * 72 / ax.figure.dpi
        self.block = int(np.ceil(0.999 / pixels))
        # Regions take time in proportion to the maze, so skip those that are too small to see.
        self.shows_groups = trace is not None and bool(trace.group_label)
        if trace is not None and trace.has_many_groups and self.points < SMALLEST_REGION:
            self.shows_groups = False
        self.load(maze, trace)
        height, width = np.multiply(self._walls.shape, self.block) - 0.5
        self.image = ax.imshow(
            self._walls,
            cmap=PALETTE,
            vmin=-0.5,
            vmax=PALETTE.N - 0.5,
            extent=(-0.5, width, height, -0.5),
            interpolation="antialiased",
            interpolation_stage="rgba",
        )
        self.lines = self._make_lines()
        self._label_axes()

    def load(self, maze: Maze, trace: MazeTrace | None) -> None:
        """Take a maze of the same size, and compute what all the steps of its run share."""
        self.maze, self.trace, self._walls = maze, trace, self._shade(maze.grid)
        if trace is not None:
            self._squares = self._square(trace.cells)
            self._has_illegal_cells = self._squares.min() < 0
            codes = np.where(trace.dead_end_flags, np.uint8(DEAD), np.uint8(VISITED))
            # A step that repeats the one before it, in the same block, need not be painted.
            steps = np.flatnonzero(np.diff(self._squares * PALETTE.N + codes, prepend=-1))
            squares = self._squares[steps]
            self._paintings = steps, squares, codes[steps] + self._walls.ravel()[squares]
            self._route = np.empty((0, 2), np.int16) if trace.route is None else trace.route
            self._route_squares = self._square(self._route)

    def show(self, state: MazeState | None = None, finished: bool = False) -> None:
        """Show the bare maze, or a state. A finished run shows its route in place of its stack."""
        maze, digs = self.maze, state is not None and state.trace.digs
        self.codes = self._shade(state.grid) if state and digs else self._walls
        marks: dict[str, Any] = {"start": [maze.start]}
        if not digs or finished:
            marks["goal"] = maze.goals
        if state and not (digs and finished and state.trace.outcome == "carved"):
            marks |= self._paint(state, finished)
        marks["S"], marks["G"] = marks["start"], marks.get("goal", [])
        for name in self.lines.keys() - {"rules", "marked"}:
            self.place(name, marks.get(name, []))

    def place(self, name: str, cells: Any) -> None:
        """Move one of the artists to these cells. One far off the grid is drawn just outside."""
        cells = np.clip(np.reshape(cells, (-1, 2)), -1, self.maze.grid.shape)
        self.lines[name].set_data(cells[:, 1], cells[:, 0])
        self.lines[name].set_visible(len(cells) > 0)

    def hatch(self) -> None:
        """Hatch what lies behind the cells, so that it is plain where the grid ends."""
        self.ax.patch.set(hatch="////", edgecolor=COLORS["rule"])

    def _paint(self, state: MazeState, finished: bool) -> dict[str, Any]:
        """Color the squares, and return the cells of each line and marker."""
        trace, held, is_tiny = state.trace, state.pushed_at, self.points < SMALLEST
        squares = np.append(self.codes, np.uint8(0))  # the spare one takes illegal cells
        marks: dict[str, Any] = {}
        if not state.trace.digs:
            steps, places, codes = self._paintings
            done = steps.searchsorted(state.step, "right")
            squares[places[:done]] = codes[:done]
        if not trace.stack_is_route and not finished:
            squares[self._squares[held]] = WAITING
        if finished and len(self._route):
            if is_tiny:
                squares[self._route_squares] = ROUTE
            else:
                marks["route"] = self._route
            marks["fault"] = self._route[self._route_squares == -1]
        else:
            if is_tiny:
                squares[self._squares[held]] = STACK
            else:
                marks["stack"] = trace.cells[held]
            if (step := focus(state)) is not None:
                marks["top"] = trace.cells[step]
            if self._has_illegal_cells:
                now = np.append(held, np.intp(state.step))
                marks["fault"] = trace.cells[now[self._squares[now] == -1]]
        if self.shows_groups and not finished:
            self._paint_groups(squares, state)
        self.codes = squares[:-1].reshape(self.codes.shape)
        if not is_tiny:
            marks["dead"] = np.argwhere(self.codes == DEAD)
        return marks

    def _paint_groups(self, squares: NDArray[np.uint8], state: MazeState) -> None:
        """Color each region by its first cell, so that it keeps its color as it grows."""
        for group in state.groups:
            code = GROUP
            if state.trace.has_many_groups:
                row, col = min(group)
                code += (5 * row + col) % len(GROUP_COLORS)
            rows, cols = np.transpose(group) // self.block
            squares[rows * self._walls.shape[1] + cols] = code

    def _shade(self, grid: Grid) -> NDArray[np.uint8]:
        """Return how much of each block is wall, from 0 to SOLID."""
        size = self.block
        if size == 1:
            return (grid * SOLID).view(np.uint8)  # a wall is 1
        grid = np.pad(grid, [(0, -length % size) for length in grid.shape], mode="edge")
        bands = grid.reshape(-1, size, grid.shape[1]).sum(axis=1, dtype=np.uint16)
        walls = np.sum([bands[:, col::size] for col in range(size)], axis=0, dtype=np.uint32)
        return np.asarray(walls * SOLID // size**2, np.uint8)

    def _square(self, cells: NDArray[np.int16]) -> NDArray[np.intp]:
        """Return the index of each cell's square, or -1 for a cell off the grid or on a wall."""
        row, col = (cells // self.block).T.astype(np.intp)
        assert self.trace is not None
        return np.where(illegal(self.trace, cells), -1, row * self._walls.shape[1] + col)

    def _make_lines(self) -> dict[str, Line2D]:
        size = {name: share * self.points for name, share in SIZES.items()}
        end, ink = max(size["end"], 10), COLORS["ink"]
        goal = end if len(self.maze.goals) <= FEW_GOALS else size["end"]
        joined = "-" if self.trace and self.trace.stack_is_route else "none"
        dots = "o" if self.points > SMALLEST_DOTTED or joined == "none" else ""
        top, width = max(size["top"], 9), max(size["line"], 2)
        styles: dict[str, dict[str, Any]] = {
            "rules": {"ls": "-", "lw": 0.95, "c": COLORS["rule"], "alpha": 0.3},
            "dead": {"marker": "x", "ms": size["cross"], "mew": width / 3, "c": COLORS["cross"]},
            "stack": {"ls": joined, "marker": dots, "ms": size["dot"], "c": COLORS["stack"]},
            "route": {"ls": "-", "lw": 1.4 * width, "c": COLORS["route"]},
            "top": {"marker": "o", "ms": top, "mfc": COLORS["top"], "mec": ink},
            "goal": {"marker": "s", "ms": goal, "mfc": COLORS["goal"], "mec": ink},
            "G": {"marker": _letter("G"), "ms": 0.62 * goal, "mew": 0, "c": ink},
            "start": {"marker": "s", "ms": end, "mfc": COLORS["start"], "mec": "white"},
            "S": {"marker": _letter("S"), "ms": 0.62 * end, "mew": 0, "c": "white"},
            "fault": {"marker": "^", "ms": top * 0.8, "mfc": COLORS["fault"], "mec": "white"},
            "marked": {"marker": "o", "ms": top, "mfc": "none", "mec": COLORS["fault"], "mew": 2},
        }
        usual: dict[str, Any] = {
            "ls": "none",
            "lw": width,
            "clip_on": False,
            "solid_capstyle": "round",
        }
        lines = {
            name: self.ax.plot([], [], zorder=3, **usual | style)[0]
            for name, style in styles.items()
        }
        if self.points > SMALLEST_RULED:
            bottom, right = np.subtract(self.maze.grid.shape, 0.5)
            across = [[(-0.5, y), (right, y), (np.nan,) * 2] for y in np.arange(0.5, bottom)]
            down = [[(x, -0.5), (x, bottom), (np.nan,) * 2] for x in np.arange(0.5, right)]
            lines["rules"].set_data(*np.reshape(across + down, (-1, 2)).T)
        return lines

    def _label_axes(self) -> None:
        ax = self.ax
        ax.xaxis.tick_top()
        ax.xaxis.set_label_position("top")
        for axis, name, length in [
            (ax.xaxis, "col", self.maze.cols),
            (ax.yaxis, "row", self.maze.rows),
        ]:
            room = max(1, int(length * self.points / TICK_POINTS))
            sparse = MaxNLocator(room, integer=True, steps=[1, 2, 5, 10], min_n_ticks=1)
            locator = MultipleLocator(1) if self.points > SMALLEST_NUMBERED else sparse
            ticks = locator.tick_values(0, length)
            axis.set_ticks([int(tick) for tick in ticks if 0 <= tick < length])
            axis.set_label_text(name, fontsize=9, color=COLORS["cross"])
        ax.tick_params(labelsize=9, length=2, pad=6, colors=COLORS["cross"])
        ax.grid(visible=False)
        if self.margin:
            self.hatch()
        ax.spines[:].set_color(COLORS["rule"])


def focus(state: MazeState) -> int | None:
    """Return the step whose cell is the current one. After a pop, that is the new top."""
    if state.trace.stack_is_route and state.change < 0:
        return int(state.pushed_at[-1]) if len(state.pushed_at) else None
    return state.step


def illegal(trace: MazeTrace, cells: NDArray[np.int16]) -> NDArray[np.bool_]:
    """Return which of the cells lie off the grid or, in a search, on a wall."""
    grid = trace.maze.grid
    inside = np.clip(cells, 0, np.array(grid.shape, np.int16) - 1)
    off = (inside != cells).any(axis=1)
    return off if trace.digs else off | (grid[inside[:, 0], inside[:, 1]] == WALL)


def margin(trace: MazeTrace | None) -> int:
    """Return the margin around the grid, in cells: 1 if the run leaves the grid, or else 0."""
    if trace is None:
        return 0
    reached = [trace.cells] if trace.route is None else [trace.cells, trace.route]
    shape = np.array(trace.maze.grid.shape, np.int16)
    goes_off = any(((cells < 0) | (cells >= shape)).any() for cells in reached)
    return 1 if goes_off else 0


def _letter(letter: str) -> Path:
    """Return a letter as a marker, which draws far faster than text."""
    return centered(TextPath((0, 0), letter, prop=BOLD))


def centered(path: Path) -> Path:
    """Return the same shape, with its middle at (0, 0)."""
    box = path.get_extents()
    return Path(np.asarray(path.vertices) - box.get_points().mean(axis=0), path.codes)
