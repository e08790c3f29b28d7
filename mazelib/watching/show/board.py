"""The colors of a program's board: its walls, its marks, and the cells that its search holds."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import chain
from typing import Any, NamedTuple

from ...core.maze import Cell
from ...view.sketch import FAINT, Box, Label, Shape, Stroke, text_width
from ...view.style import COLORS
from ..interpret.board import Board, has_cell
from ..interpret.cache import VersionedCache
from ..interpret.candidate_cell import CandidateCells
from ..interpret.frontier import Frontier
from ..interpret.meaning import BoardMeaning
from ..interpret.node_attributes import Mark
from ..interpret.reachability import CellOrigins
from ..interpret.trace import ProgramState, ProgramTrace
from .common import MARK, WHITE, LegendEntry, label_of

VALUE_COLORS = ["#ccebc5", "#fbd4ce", "#ffffcc", "#fed9a6", "#e5d8bd"]
DARK_SQUARE, GIVEN_SQUARE, NOTE_INK = "#e3d9c6", "#e8e8e8", "#6a2fb0"
SEEN = COLORS["visited"]


class CellStyle(NamedTuple):
    """How one cell is drawn. `click` is its entry in `Cells.steps`."""

    text: str
    fill: str
    click: str
    ink: str = COLORS["ink"]
    is_bold: bool = False


class Overlay(NamedTuple):
    """What the search puts on the board at one step: its marks, and the colors of its frontier."""

    step: int
    marks: dict[Cell, Mark]
    fills: dict[Cell | None, str]


def cell_text(value: Any, step: int) -> str:
    """Return a value as a table shows it. A single character needs no quotes."""
    is_character = type(value) is str and len(value) == 1 and value.isprintable()
    return value if is_character else label_of(value, step, 10)


class BoardStyle:
    """Decides the colors once for the whole run, and gives the cells of each step."""

    def __init__(self, trace: ProgramTrace, board: Board, meaning: BoardMeaning) -> None:
        self._trace, self._board, self._meaning = trace, board, meaning
        self._origins = CellOrigins(trace.recording, board, meaning, trace.frontiers)
        self.candidates = CandidateCells(trace.recording, board)
        self._drawn_rows = VersionedCache[dict[int, tuple[CellStyle, ...]]]()
        self._last_overlay = Overlay(0, {}, {})
        self._plain_styles = lru_cache(maxsize=4096, typed=True)(self._plain_style)
        counts = Counter(chain(*board.given))
        written = dict.fromkeys(write.value for write in board.writes)
        values = list(dict.fromkeys([*dict(counts.most_common()), *chain(*board.last), *written]))
        self._text = lru_cache(maxsize=None, typed=True)(partial(cell_text, step=0))
        blank = meaning.blank if meaning.kind else next(iter(values), None)  # the commonest
        symbols = [value for value in values if value != blank and value not in meaning.walls]
        has_few = len(symbols) <= len(VALUE_COLORS) and meaning.kind in ("maze", None)
        are_numbers = len(symbols) > 2 and all(type(value) in (int, float) for value in symbols)
        self._colors = dict(zip(symbols, VALUE_COLORS)) if has_few and not are_numbers else {}
        texts = map(self._text, (symbols if meaning.kind else values)[:2000])
        self.widest = max(map(text_width, texts), default=0)
        self.is_searched = meaning.is_searched
        self.is_compact = bool(meaning.kind or self._colors) and self.widest < 20
        self._searches = [frontier for frontier in trace.frontiers if any(frontier.cells)]
        self.legend = list({entry.meaning: entry for entry in self._legend()}.values())

    def cells(
        self, state: ProgramState, values: list[Sequence[Any]], rows: range, cols: range
    ) -> list[tuple[CellStyle, ...]]:
        """Return the style of each cell in these rows and columns.

        Only the cells that have changed since the last call get a new style.
        """
        step, board = state.step, self._board
        overlay = self._overlay_at(state)
        reshapes = bisect_right(board.shape_changes, step)
        given = board.given_at(step) or values
        style_of = partial(self._style_of, values, given, overlay, self._origins.at(step))

        version = board.grid_at(step), reshapes, cols, min(step, board.first_read)
        drawn = self._drawn_rows.get(version, dict)
        for row, col in self._cells_changed(overlay):
            index = col - cols.start
            if row in drawn and 0 <= index < len(drawn[row]):
                drawn[row] = (*drawn[row][:index], style_of(row, col), *drawn[row][index + 1 :])
        self._last_overlay = overlay
        for row in rows:
            if row not in drawn:
                drawn[row] = tuple(style_of(row, col) for col in cols if col < len(values[row]))
        return [drawn[row] for row in rows]

    def _overlay_at(self, state: ProgramState) -> Overlay:
        """Return the marks and the colors that the search puts on the board."""
        marks, frontier = self._trace.marks, self._trace.frontier_at(state.step)
        fills: dict[Cell | None, str] = {}
        if not marks and frontier and self._meaning.kind == "maze":
            reached = map(frontier.cells.__getitem__, frontier.seen_by(state.step))
            fills = dict.fromkeys(reached, SEEN)
        if frontier and not self._draws_line(frontier):
            fills.update(dict.fromkeys(state.frontier, COLORS["waiting"]))
        return Overlay(state.step, marks.at(state.step) if marks else {}, fills)

    def _cells_changed(self, overlay: Overlay) -> set[Cell]:
        """Return the cells that were written, marked or colored since the last overlay."""
        last = self._last_overlay
        colored = {cell for cell, _ in overlay.fills.items() ^ last.fills.items()}
        # The marks are compared with `is`, because 1 and 1.0 are equal but are written differently.
        marked = {cell for cell, mark in overlay.marks.items() if last.marks.get(cell) is not mark}
        unmarked = last.marks.keys() - overlay.marks.keys()
        steps = sorted([last.step, overlay.step])
        written = {write.cell for write in self._board.writes_between(*steps)}
        written.update(self._origins.rewritten(*steps))
        return set(filter(None, colored | marked | unmarked | written))

    def _style_of(
        self,
        values: Sequence[Sequence[Any]],
        given: Sequence[Sequence[Any]],
        overlay: Overlay,
        click_of: Callable[[Cell], str],
        row: int,
        col: int,
    ) -> CellStyle:
        """Return a cell's style, with the fill and the note that the search gives it."""
        cell, value = (row, col), values[row][col]
        is_given = has_cell(given, cell) and given[row][col] == value
        text, fill, ink, is_bold = self._plain_styles(value, is_given, (row + col) % 2)
        mark = overlay.marks.get(cell)
        search_fill = overlay.fills.get(cell, MARK if mark else None)
        if search_fill and fill != COLORS["wall"] and (search_fill != SEEN or fill == WHITE):
            fill = search_fill
            if not text:
                text, ink = self._note(mark), NOTE_INK
        return CellStyle(text, fill, click_of(cell), ink, is_bold)

    def _note(self, mark: Mark | None) -> str:
        """Return the text of a mark, such as a distance. A flag has only a color."""
        marks = self._trace.marks
        return self._text(mark[0]) if mark and marks and not marks.is_boolean else ""

    def search_shapes(
        self, state: ProgramState, box_of: Callable[[int, int], Box]
    ) -> Iterator[Shape]:
        """Yield the line of a route, the current cell, and a count on cells that are held twice."""
        frontier = self._trace.frontier_at(state.step)
        if frontier not in self._searches or not frontier:
            return
        if self._draws_line(frontier) and len(state.frontier) > 1:
            boxes = [box_of(*cell) for cell in _corners(state.frontier)]
            yield Stroke([box[:2] for box in boxes], f"{COLORS['stack']}a0", 0.2 * boxes[0].height)
        entry = frontier.current(state.step)
        if entry is not None and (cell := frontier.cells[entry]):
            box = box_of(*cell)
            if self._meaning.kind == "maze":
                side, fill = 0.8 * box.height, f"{COLORS['top']}90"
                yield Box(box.x, box.y, side, side, fill, COLORS["top"], 1.5, radius=side / 2)
            else:
                yield box._replace(edge=COLORS["top"], edge_width=4)
        for cell, count in Counter(state.frontier).items():
            if count > 1 and not frontier.is_calls and (box := box_of(*cell)).height >= 14:
                yield Label(box.x + 2, box.y + 3, f"×{count}", is_bold=True)

    def _plain_style(self, value: Any, is_given: bool, parity: int) -> tuple[str, str, str, bool]:
        """Return a cell's text, fill, ink and boldness, apart from the search."""
        (kind, blank, walls, _), ink = self._meaning, COLORS["ink"]
        text = "" if kind and value == blank else self._text(value)
        if value in walls and is_given:  # a search may also mark its cells with the wall's value
            return text if len(walls) > 1 else "", COLORS["wall"], WHITE, False
        if kind == "chessboard":
            return text, DARK_SQUARE if parity else WHITE, ink, True
        if kind == "sudoku" and text and is_given:
            return text, GIVEN_SQUARE, ink, True
        if kind == "sudoku" and text:
            return text, WHITE, COLORS["stack"], False
        return text, self._colors.get(value, WHITE), FAINT if value is None else ink, False

    def _draws_line(self, frontier: Frontier) -> bool:
        return frontier.is_route and self._meaning.kind == "maze"

    def _legend(self) -> Iterator[LegendEntry]:
        kind, blank, walls, _ = self._meaning
        if walls:
            yield LegendEntry(f"wall: {' '.join(sorted(map(self._text, walls)))}", COLORS["wall"])
        if kind:  # these cells show no text, so the legend says which value they hold
            name = "open" if kind == "maze" else "empty"
            yield LegendEntry(f"{name}: {self._text(blank).strip() or repr(blank)}", WHITE)
        if kind or max(self._board.shape) > 20:  # a smaller table shows the values themselves
            for value, color in self._colors.items():
                yield LegendEntry(self._text(value).strip() or repr(value), color)
        if kind == "sudoku":
            yield LegendEntry("given", GIVEN_SQUARE)
        if marks := self._trace.marks:
            yield LegendEntry(marks.name.rpartition(".")[2][:13], MARK)
        for search in self._searches:
            color = COLORS["stack" if self._draws_line(search) else "waiting"]
            yield LegendEntry(search.place, color)
            if kind == "maze" and not marks:
                yield LegendEntry("reached", COLORS["visited"])
            if search.history.pops:
                yield LegendEntry("current", COLORS["top"])


def _corners(route: list[Cell]) -> list[Cell]:
    """Return the cells at which a route begins, turns or ends."""
    turns = [
        cell
        for before, cell, after in zip(route, route[1:], route[2:])
        if (2 * cell[0], 2 * cell[1]) != (before[0] + after[0], before[1] + after[1])
    ]
    return [route[0], *turns, route[-1]]
