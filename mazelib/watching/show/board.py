"""Draw a program's own board at one step."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import to_rgba
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from ...core.maze import Cell, Maze
from ...view.scene import SMALLEST, Scene
from ...view.style import COLORS
from ..interpret.board import Board, Rows, has_cell
from ..interpret.trace import ProgramState, ProgramTrace
from ..record.calls import NEVER
from .appearance import BLANKS, SUDOKU_BOXES, Appearance, appearance_of, text_of
from .cell_reads import READ, TRIED, is_ever_tried
from .legend import add_absence, swatch
from .lettering import Lettering

SMALLEST_TEXT = 9  # points: a cell narrower than this shows no value
VALUE_COLORS = [colormaps["Pastel1"](index) for index in (2, 0, 5, 4, 7, 6, 8)]
DARK_SQUARE, GIVEN_SQUARE, MARK = "#e3d9c6", "#e8e8e8", "#e6d4fb"


class BoardScene:
    """Artists that are made once, and that `show` moves from one step to the next."""

    def __init__(self, ax: Axes, trace: ProgramTrace, board: Board) -> None:
        self.trace, self.board, self.appearance = trace, board, appearance_of(trace, board)
        appearance = self.appearance
        self._scene = scene = Scene(ax, Maze(np.zeros(appearance.shape), (0, 0), (0, 0)))
        scene.image.set_extent((-0.5, appearance.shape[1] - 0.5, appearance.shape[0] - 0.5, -0.5))
        scene.image.set_interpolation("nearest" if scene.block == 1 else "antialiased")
        scene.hatch()
        ax.set(xlabel="", ylabel="")
        self._is_maze = appearance.kind in ("maze", "rooms")
        scene.lines["stack"].set(linestyle="-", marker="")
        scene.lines["top"].set_alpha(1 if self._is_maze else 0.75)
        scene.lines["marked"].set(marker="s", markersize=max(0.9 * scene.points, 6))
        self._given_text = Lettering(ax, "ink", is_bold=True)
        self._new_text = Lettering(ax, "stack" if appearance.kind == "sudoku" else "ink")
        self._corner_text = Lettering(ax, "ink", scale=0.5, shift=(-1, -1))
        self._count_text = Lettering(ax, "ink", is_bold=True, scale=0.6, shift=(1, 1))
        self._walls = LineCollection([], color=COLORS["wall"], linewidth=2.5, capstyle="round")
        self._brackets = LineCollection([], color=COLORS["route"], linewidth=2, clip_on=False)
        ax.add_collection(self._walls, autolim=False)
        ax.add_collection(self._brackets, autolim=False)
        self._colors = _value_colors(appearance, has_writes=bool(board.writes))
        lines = [scene.lines[name] for name in ("rules", "stack", "top", "marked")]
        self.artists: list[Artist] = [scene.image, *lines, *self._box_lines(ax)]
        self.artists += [self._walls, self._brackets, self._given_text, self._new_text]
        self._absence = add_absence(ax, board.name)
        self.artists += [self._corner_text, self._count_text, self._absence]

    def _box_lines(self, ax: Axes) -> list[Line2D]:
        if self.appearance.kind != "sudoku":
            return []
        side = self.appearance.shape[0]
        height, width = SUDOKU_BOXES[side]
        across = [ax.axhline(row - 0.5, c=COLORS["ink"]) for row in range(height, side, height)]
        down = [ax.axvline(col - 0.5, c=COLORS["ink"]) for col in range(width, side, width)]
        return across + down

    def _draws_line(self, is_route: bool) -> bool:
        return is_route and self._is_maze and self._scene.points >= SMALLEST

    def legend(self) -> list[Artist]:
        """What each color and mark means."""
        trace, appearance = self.trace, self.appearance
        handles: list[Artist] = []
        if appearance.walls:
            walls = " ".join(sorted(appearance.walls))
            handles.append(swatch("outside" if trace.walls else f"wall: {walls}", COLORS["wall"]))
        handles += [
            swatch(repr(v) if not v.strip() else v, color) for v, color in self._colors.items()
        ]
        if appearance.kind == "sudoku":
            handles.append(swatch("given", GIVEN_SQUARE))
        if trace.marks:
            handles.append(swatch(trace.marks.name.split(".")[-1], MARK))
        searches = [one for one in trace.frontiers if any(one.cells)]
        for one in searches:
            color = COLORS["stack" if self._draws_line(one.is_route) else "waiting"]
            handles.append(swatch("open calls" if one.is_calls else f"in {one.kind}", color))
        if searches and self._is_maze and not trace.marks:
            handles.append(
                swatch("was called" if searches[0].is_calls else "taken out", COLORS["visited"])
            )
        names = {"newest" if one.is_route else "last out" for one in searches}
        if names:
            handles.append(swatch(names.pop() if len(names) == 1 else "current", COLORS["top"]))
        if self.board.writes:
            handles.append(Patch(facecolor="none", edgecolor=COLORS["fault"], label="last write"))
        handles.append(Patch(facecolor="none", edgecolor=READ, linewidth=1.8, label="being read"))
        if is_ever_tried(trace):
            handles.append(Patch(facecolor="none", edgecolor=TRIED, ls="--", label="being tried"))
        if any(map(self.board.shared_rows, [*self.board.shape_changes[-3:], NEVER])):
            handles.append(Line2D([], [], color=COLORS["route"], label="one list"))
        return list({handle.get_label(): handle for handle in handles}.values())

    def show(self, state: ProgramState) -> None:
        """Show the board, the marks and the frontier of a step."""
        step, frontier = state.step, self.trace.frontier_at(state.step)
        height, width = self.appearance.shape
        rows = [row[:width] for row in (self.board.at(step) or [])[:height]]
        self._absence.set_visible(self.board.grid_at(step) is None)
        given = self.board.given_at(step) or rows
        marks = self.trace.marks.at(step) if self.trace.marks else {}
        colors, walls = self._ground(rows, given, state), self._wall_mask(rows, given)
        if self.trace.walls:  # the first room may have been marked before the board was read
            for room in state.visited:
                walls[room] = False
        _paint(colors, list(marks), MARK)
        if self._draws_line(bool(frontier and frontier.is_route)):
            self._scene.place("stack", state.frontier)
        else:
            self._scene.place("stack", [])
            _paint(colors, state.frontier, COLORS["waiting"])
        colors[walls] = to_rgba(COLORS["wall"])
        self._scene.image.set_data(colors)
        entry = frontier.at_work(step) if frontier else None
        cell = frontier.cells[entry] if frontier and entry is not None else None
        self._scene.place("top", [cell] if cell and has_cell(rows, cell) else [])
        self._scene.place("marked", [write.cell for write in self.board.latest_writes(step)[:200]])
        self._walls.set_segments(self._room_walls(walls, step))
        self._brackets.set_segments(_brackets(self.board.shared_rows(step), width))
        if self._scene.points >= SMALLEST_TEXT:
            self._write(rows, given, walls, marks)
            counts = Counter(state.frontier).items()
            self._count_text.write({cell: f"×{times}" for cell, times in counts if times > 1})

    def _ground(self, rows: Rows, given: Rows, state: ProgramState) -> np.ndarray:
        """Each cell's RGBA. Where the board has no cell now, the hatching shows through."""
        appearance = self.appearance
        colors = np.ones((*appearance.shape, 4))
        if appearance.kind == "chess":
            colors[np.indices(appearance.shape).sum(axis=0) % 2 == 1] = to_rgba(DARK_SQUARE)
        if self._is_maze and not self.trace.marks:
            _paint(colors, state.visited, COLORS["visited"])
        for value, color in self._colors.items():
            colors[self._where(rows, {value})] = color
        if appearance.kind == "sudoku":
            _paint(colors, self._givens(rows, given), GIVEN_SQUARE)
        for row in range(appearance.shape[0] if rows else 0):
            colors[row, len(rows[row]) if row < len(rows) else 0 :] = 0
        return colors

    def _where(self, rows: Rows, texts: Iterable[str]) -> np.ndarray:
        """A mask of the cells that show one of these texts."""
        mask = np.zeros(self.appearance.shape, bool)
        values = {value for value in set().union(*rows) if text_of(value) in texts}
        for number, row in enumerate(rows[: mask.shape[0]] if values else ()):
            mask[number, : len(row)] = list(map(values.__contains__, row[: mask.shape[1]]))
        return mask

    def _wall_mask(self, rows: Rows, given: Rows) -> np.ndarray:
        """A search may mark its cells with the wall's own value. That makes them no walls."""
        walls = self.appearance.walls
        return self._where(rows, walls) & self._where(given, walls)

    def _givens(self, rows: Rows, given: Rows) -> list[Cell]:
        """The cells of a Sudoku that were filled from the beginning, and still are."""
        digits = [value for value in self.appearance.values if value != self.appearance.blank]
        mask = self._where(rows, digits) & self._where(given, digits)
        return [(row, col) for row, col in np.argwhere(mask).tolist()]

    def _write(self, rows: Rows, given: Rows, walls: np.ndarray, marks: dict[Cell, Any]) -> None:
        """Write each value that is neither blank nor a wall into its cell."""
        appearance = self.appearance
        texts = {
            (row, col): "♛" if text == appearance.queen else text
            for row, values in enumerate(rows)
            for col, text in enumerate(map(text_of, values))
            if text != appearance.blank and not walls[row, col] and appearance.kind != "rooms"
        }
        givens = self._givens(rows, given) if appearance.kind == "sudoku" else []
        bold = {cell: texts.pop(cell) for cell in givens}
        has_values = self.trace.marks and self.trace.marks.has_values
        corners = {cell: text_of(value) for cell, value in marks.items()} if has_values else {}
        if self._is_maze:  # the middle of a cell is for the stack's line
            texts, corners = {}, texts | corners
        self._given_text.write(bold)
        self._new_text.write(texts)
        self._corner_text.write(corners)

    def _room_walls(self, outside: np.ndarray, step: int) -> list[Any]:
        """The walls between rooms that still stand."""
        doors = {door for walls in self.trace.walls for door in walls.doors_at(step)}
        segments = []
        for row, col in np.argwhere(~outside).tolist() if self.trace.walls else ():
            if ((row, col), (0, 1)) not in doors:
                segments.append([(col + 0.5, row - 0.5), (col + 0.5, row + 0.5)])
            if ((row, col), (1, 0)) not in doors:
                segments.append([(col - 0.5, row + 0.5), (col + 0.5, row + 0.5)])
        return segments


def _brackets(groups: list[list[int]], width: int) -> list[Any]:
    """At the right edge, a comb that joins the rows which are one list."""
    segments = []
    for number, rows in enumerate(groups[:3]):
        edge, back = width - 0.7, width - 0.5 + width * 0.02 * (number + 1)
        segments.append([(back, rows[0]), (back, rows[-1])])
        segments += [[(edge, row), (back, row)] for row in rows]
    return segments


def _value_colors(appearance: Appearance, has_writes: bool) -> dict[str, tuple[float, ...]]:
    """In a maze or a flood fill, each symbol but the open one has a color, if they are few."""
    plain = {appearance.blank, *appearance.walls}
    symbols = [one for one in appearance.values if one not in plain]
    if appearance.kind == "plain":
        symbols = [one for one in symbols if one not in BLANKS]
        are_numbers = len(symbols) > 2 and all(map(str.isdigit, symbols))
        if are_numbers or not has_writes:
            return {}
    is_painted = appearance.kind in ("maze", "plain") and len(symbols) <= 5
    return dict(zip(symbols, VALUE_COLORS)) if is_painted else {}


def _paint(colors: np.ndarray, cells: Iterable[Cell], color: str) -> None:
    inside = [(r, c) for r, c in cells if 0 <= r < colors.shape[0] and 0 <= c < colors.shape[1]]
    if inside:
        colors[tuple(np.transpose(inside))] = to_rgba(color)
