"""Draw a program's own board at one step."""

from functools import lru_cache

import numpy as np
from matplotlib import colormaps
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.font_manager import FontProperties
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, PathPatch
from matplotlib.path import Path
from matplotlib.textpath import TextPath

from ...core.maze import Cell, Maze
from ...view.scene import BOLD, SMALLEST, Scene, centered
from ...view.style import COLORS, drawable_title
from ..interpret.trace import ProgramState, ProgramTrace
from ..record.boards import BoardHistory
from .appearance import SUDOKU_BOXES, Appearance, appearance_of, text_of

SMALLEST_TEXT = 9  # points: a cell narrower than this shows no value
MAX_LETTERS, MAX_TEXT_WIDTH = 5, 0.86  # of a value that is shown, and as a share of its cell
VALUE_COLORS = [colormaps["Pastel1"](index) for index in (2, 0, 5, 3, 4, 7, 6, 8)]
DARK_SQUARE, GIVEN_SQUARE, MARK = "#e3d9c6", "#e8e8e8", "#e6d4fb"


class BoardScene:
    """Artists that are made once, and that `show` moves from one step to the next."""

    def __init__(self, ax: Axes, trace: ProgramTrace, board: BoardHistory) -> None:
        self.trace, self.board, self.appearance = trace, board, appearance_of(trace, board)
        appearance = self.appearance
        self._scene = scene = Scene(ax, Maze(np.zeros(appearance.shape), (0, 0), (0, 0)))
        scene.image.set_extent((-0.5, appearance.shape[1] - 0.5, appearance.shape[0] - 0.5, -0.5))
        scene.image.set_interpolation("nearest" if scene.block == 1 else "antialiased")
        scene.hatch()
        is_route = bool(trace.frontier and trace.frontier.is_route)
        self._draws_line = appearance.kind == "maze" and is_route and scene.points >= SMALLEST
        scene.lines["stack"].set(linestyle="-", marker="")
        scene.lines["marked"].set(marker="s", markersize=max(0.9 * scene.points, 6))
        self._given_text = _add_text_patch(ax, "ink")
        self._new_text = _add_text_patch(ax, "stack" if appearance.kind == "sudoku" else "ink")
        self._corner_text = _add_text_patch(ax, "ink")
        self._colors = _value_colors(appearance, has_writes=bool(board.writes))
        mark_values = {text_of(one.value) for one in trace.marks.writes} if trace.marks else set()
        self._shows_mark_values = len(mark_values) > 2  # such as distances, but not True and False
        lines = [scene.lines[name] for name in ("rules", "stack", "top", "marked")]
        self.artists: list[Artist] = [scene.image, *lines, *self._box_lines(ax)]
        self.artists += [self._given_text, self._new_text, self._corner_text]

    def _box_lines(self, ax: Axes) -> list[Line2D]:
        if self.appearance.kind != "sudoku":
            return []
        side = self.appearance.shape[0]
        height, width = SUDOKU_BOXES[side]
        across = [ax.axhline(row - 0.5, c=COLORS["ink"]) for row in range(height, side, height)]
        down = [ax.axvline(col - 0.5, c=COLORS["ink"]) for col in range(width, side, width)]
        return across + down

    def legend(self) -> list[Artist]:
        """What each color and mark means."""
        handles: list[Artist] = []
        if self.appearance.walls:
            handles.append(
                Patch(color=COLORS["wall"], label=" ".join(sorted(self.appearance.walls)))
            )
        if self.appearance.kind == "sudoku":
            handles.append(Patch(color=GIVEN_SQUARE, label="given"))
        if self.trace.marks:
            handles.append(Patch(color=MARK, label=_drawable(self.trace.marks.name, "marks")))
        frontier = self.trace.frontier
        if frontier and any(frontier.cells):
            held = "open calls" if frontier.is_calls else f"in {frontier.kind}"
            color = COLORS["stack" if self._draws_line else "waiting"]
            handles.append(Patch(color=color, label=held))
            handles.append(
                Patch(color=COLORS["top"], label="newest" if frontier.is_route else "last out")
            )
        if self.board.writes:
            handles.append(Patch(facecolor="none", edgecolor=COLORS["fault"], label="last write"))
        return handles

    def show(self, state: ProgramState) -> None:
        """Show the board, the marks and the frontier of a step."""
        values = {
            (row, col): text_of(value)
            for row, row_values in enumerate(state.board or [])
            for col, value in enumerate(row_values)
            if row < self.appearance.shape[0] and col < self.appearance.shape[1]
        }
        marks, givens = self._marks(state.step), self._givens(state.step, values)
        colors = self._background(state, values)
        for cell, value in values.items():
            if value in self._colors:
                colors[cell] = self._colors[value]
        _paint(colors, givens, GIVEN_SQUARE)
        _paint(colors, list(marks), MARK)
        if self._draws_line:
            self._scene.place("stack", state.frontier)
        else:
            self._scene.place("stack", [])
            _paint(colors, state.frontier, COLORS["waiting"])
        self._scene.image.set_data(colors)
        self._scene.place("top", self._cell_at_work(state))
        self._scene.place("marked", [write.cell for write in self.board.latest_writes(state.step)])
        self._write(values, givens, marks)

    def _background(self, state: ProgramState, values: dict[Cell, str]) -> np.ndarray:
        """Each cell's RGBA. Where the board has no cell now, the hatching shows through."""
        colors = np.ones((*self.appearance.shape, 4))
        if self.appearance.kind == "chess":
            colors[np.indices(self.appearance.shape).sum(axis=0) % 2 == 1] = to_rgba(DARK_SQUARE)
        if self.appearance.kind == "maze":
            _paint(colors, list(state.visited), COLORS["visited"])
        if values and len(values) < colors[..., 0].size:
            absent = [cell for cell in np.ndindex(self.appearance.shape) if cell not in values]
            _paint(colors, absent, "none")
        return colors

    def _givens(self, step: int, values: dict[Cell, str]) -> list[Cell]:
        """The cells of a Sudoku that were filled from the beginning, and still are."""
        if self.appearance.kind != "sudoku":
            return []
        first, blank = self.board.given_at(step) or [], self.appearance.blank
        filled = [cell for cell, value in values.items() if value != blank]
        return [(row, col) for row, col in filled if text_of(first[row][col]) != blank]

    def _write(self, values: dict[Cell, str], givens: list[Cell], marks: dict[Cell, str]) -> None:
        """Write each value that is neither blank nor a wall into its cell."""
        appearance = self.appearance
        texts = {
            cell: "♛" if value == appearance.queen else value
            for cell, value in values.items()
            if value != appearance.blank and value not in appearance.walls
        }
        bold = {cell: texts.pop(cell) for cell in givens}
        corners = marks if self._shows_mark_values else {}
        if appearance.kind == "maze":  # the middle of a cell is for the stack's line
            texts, corners = {}, texts | corners
        if self._scene.points < SMALLEST_TEXT:
            texts, bold, corners = {}, {}, {}
        self._given_text.set_path(_text_path(bold, "bold"))
        self._new_text.set_path(_text_path(texts, "normal"))
        self._corner_text.set_path(_text_path(corners, "normal", in_corner=True))

    def _cell_at_work(self, state: ProgramState) -> list[Cell]:
        """The end of a route, or else the cell that was last taken out."""
        frontier, tree = self.trace.frontier, self.trace.tree
        if not frontier or not tree or frontier.is_route or tree.noun != "cell":
            return state.frontier[-1:]
        cells = [frontier.cells[entry] for entry in tree.branch_at(state.step)[-1:]]
        return [cell for cell in cells if cell]

    def _marks(self, step: int) -> dict[Cell, str]:
        """The cells of the second grid that no longer hold the value that it was made with."""
        marks = self.trace.marks
        if marks is None:
            return {}
        blank = marks.first[0][0]
        return {
            (row, col): text_of(value)
            for row, values in enumerate(marks.at(step) or [])
            for col, value in enumerate(values)
            if value != blank
        }


def _value_colors(appearance: Appearance, has_writes: bool) -> dict[str, tuple[float, ...]]:
    """Walls are dark. In a maze or a flood fill, each other symbol has a color, if they are few."""
    colors: dict[str, tuple[float, ...]] = dict.fromkeys(appearance.walls, to_rgba(COLORS["wall"]))
    symbols = [one for one in appearance.values if one != appearance.blank and one not in colors]
    is_painted = appearance.kind == "maze" or (appearance.kind == "plain" and has_writes)
    if is_painted and len(symbols) <= len(VALUE_COLORS):
        colors.update(zip(symbols, VALUE_COLORS))
    return colors


def _add_text_patch(ax: Axes, color: str) -> PathPatch:
    patch = PathPatch(Path(np.empty((0, 2))), color=COLORS[color], linewidth=0, zorder=4)
    ax.add_patch(patch)
    return patch


def _paint(colors: np.ndarray, cells: list[Cell], color: str) -> None:
    inside = [cell for cell in cells if cell[0] < colors.shape[0] and cell[1] < colors.shape[1]]
    if inside:
        colors[tuple(np.transpose(inside))] = to_rgba(color)


def _drawable(text: str, otherwise: str) -> str:
    return text if text.isascii() and not text.startswith("_") else otherwise


def _text_path(texts: dict[Cell, str], weight: str, in_corner: bool = False) -> Path:
    """All the values as one shape, which draws far faster than as text."""
    scale, shift = (0.38, -0.32) if in_corner else (1, 0)
    paths = []
    for (row, col), text in texts.items():
        if glyphs := _glyphs(text, weight):
            paths.append(
                Path(np.multiply(glyphs.vertices, scale) + shift + (col, row), glyphs.codes)
            )
    return Path.make_compound_path(*paths)


@lru_cache(maxsize=2000)
def _glyphs(text: str, weight: str) -> Path | None:
    """A short text, centered on (0, 0) and sized to fit a cell."""
    drawable, font_file = drawable_title(text)
    if not text.strip() or len(text) > MAX_LETTERS or drawable != text or not text.isprintable():
        return None
    font = BOLD if weight == "bold" else FontProperties(fname=font_file)
    size = 0.95 if text == "♛" else 0.62
    path = centered(TextPath((0, 0), text.replace("$", r"\$"), size=size, prop=font))
    scale = min(1, MAX_TEXT_WIDTH / path.get_extents().width)
    return Path(np.multiply(path.vertices, (scale, -scale)), path.codes)  # rows count downward
