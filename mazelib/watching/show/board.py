"""The colors of a program's board: its walls, its marks, and the cells that its search holds."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import chain
from typing import Any, NamedTuple

from ...core.maze import Cell
from ...view.sketch import FAINT, Box, Shape, Stroke, Words, text_width
from ...view.style import COLORS
from ..interpret.board import Board
from ..interpret.candidate_cell import CandidateCells
from ..interpret.frontier import Frontier
from ..interpret.meaning import BoardMeaning
from ..interpret.reach import CellOrigins
from ..interpret.trace import ProgramState, ProgramTrace
from .parts import MARK, WHITE, Key, label_of

VALUE_COLORS = ["#ccebc5", "#fbd4ce", "#ffffcc", "#fed9a6", "#e5d8bd"]
DARK_SQUARE, GIVEN_SQUARE, NOTE_INK = "#e3d9c6", "#e8e8e8", "#6a2fb0"
SEEN = COLORS["visited"]


class CellLook(NamedTuple):
    """How one cell is drawn. `click` is its entry in `Cells.steps`."""

    text: str
    fill: str
    click: str
    ink: str = COLORS["ink"]
    is_bold: bool = False


def cell_text(value: Any, step: int) -> str:
    """Return a value as a table shows it. A single character needs no quotes."""
    is_character = type(value) is str and len(value) == 1 and value.isprintable()
    return value if is_character else label_of(value, step, 10)


class BoardLook:
    """Decides the colors once for the whole run, and gives the cells of each step."""

    def __init__(self, trace: ProgramTrace, board: Board, meaning: BoardMeaning) -> None:
        self._trace, self._board, self._meaning = trace, board, meaning
        self._origins = CellOrigins(trace.recording, board, meaning, trace.frontiers)
        self.candidates = CandidateCells(trace.recording, board)
        self._rows: dict[int, tuple[Any, tuple[CellLook, ...]]] = {}  # as they were last drawn
        self._given_at = lru_cache(maxsize=4)(board.given_at)
        self._plain_looks = lru_cache(maxsize=4096, typed=True)(self._plain_look)
        counts = Counter(chain(*board.given))
        written = dict.fromkeys(write.value for write in board.writes)
        values = list(dict.fromkeys([*dict(counts.most_common()), *chain(*board.last), *written]))
        self._text = cache(lambda value: cell_text(value, 0))
        blank = meaning.blank if meaning.kind else values[0] if values else None
        symbols = [value for value in values if value != blank and value not in meaning.walls]
        has_few = len(symbols) <= len(VALUE_COLORS) and meaning.kind in ("maze", None)
        are_numbers = len(symbols) > 2 and all(type(value) in (int, float) for value in symbols)
        self._colors = dict(zip(symbols, VALUE_COLORS)) if has_few and not are_numbers else {}
        texts = map(self._text, (symbols if meaning.kind else values)[:2000])
        self.widest = max(map(text_width, texts), default=0)
        self.is_searched = meaning.is_searched
        self.is_compact = bool(meaning.kind or self._colors) and self.widest < 20
        self._searches = [frontier for frontier in trace.frontiers if any(frontier.cells)]
        self.legend = list({key.meaning: key for key in self._legend()}.values())

    def cells(
        self, state: ProgramState, values: list[Sequence[Any]], rows: range, cols: range
    ) -> list[tuple[CellLook, ...]]:
        """Return the look of each cell in these rows and columns."""
        step, board, marks = state.step, self._board, self._trace.marks
        notes = marks.at(step) if marks else {}
        seen = self._reached(step) if self._meaning.kind == "maze" and not marks else []
        fills = dict.fromkeys(seen, SEEN) | dict.fromkeys(notes, MARK) | self._search_fills(state)
        overlays: dict[int, dict[int, tuple[str, str]]] = defaultdict(dict)
        for cell, fill in fills.items():
            has_value = marks and not marks.is_yes_or_no and cell in notes
            if cell:
                overlays[cell[0]][cell[1]] = fill, self._text(notes[cell][0]) if has_value else ""
        made, clicks = bisect_right(board.shape_changes, step), self._origins.at(step)
        ground = board.grid_at(step), made, cols, min(step, board.first_read)
        since = max([min(step, board.first_read), *board.shape_changes[made - 1 : made]])
        given = self._given_at(since) or values
        for row in rows:
            version = ground, self._origins.writes_by(row, step), overlays[row]
            if self._rows.get(row, (None,))[0] != version:
                first = given[row] if row < len(given) else ()
                self._rows[row] = (
                    version,
                    tuple(
                        self._look_of(
                            values[row], first, (row, col), overlays[row].get(col), clicks
                        )
                        for col in cols[: max(0, len(values[row]) - cols.start)]
                    ),
                )
        return [self._rows[row][1] for row in rows]

    def _look_of(
        self,
        now: Sequence[Any],
        given: Sequence[Any],
        cell: Cell,
        overlay: tuple[str, str] | None,
        clicks: Callable[[Cell], str],
    ) -> CellLook:
        """Return a cell's look, with the fill and the note that the search gives it."""
        value, is_given = now[cell[1]], cell[1] < len(given) and given[cell[1]] == now[cell[1]]
        text, fill, ink, is_bold = self._plain_looks(value, is_given, sum(cell) % 2)
        if overlay and fill != COLORS["wall"] and (overlay[0] != SEEN or fill == WHITE):
            fill = overlay[0]
            text, ink = (text, ink) if text else (overlay[1], NOTE_INK)
        return CellLook(text, fill, clicks(cell), ink, is_bold)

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
        entry = frontier.at_work(state.step)
        if entry is not None and (cell := frontier.cells[entry]):
            box = box_of(*cell)
            if self._meaning.kind == "maze":
                side, fill = 0.8 * box.height, f"{COLORS['top']}90"
                yield Box(box.x, box.y, side, side, fill, COLORS["top"], 1.5, radius=side / 2)
            else:
                yield box._replace(edge=COLORS["top"], edge_width=4)
        for cell, count in Counter(state.frontier).items():
            if count > 1 and not frontier.is_calls and (box := box_of(*cell)).height >= 14:
                yield Words(box.x + 2, box.y + 3, f"×{count}", is_bold=True)

    def _plain_look(self, value: Any, is_given: bool, parity: int) -> tuple[str, str, str, bool]:
        """Return a cell's text, fill, ink and boldness, apart from the search."""
        (kind, blank, walls, _), ink = self._meaning, COLORS["ink"]
        text = "" if kind and value == blank else self._text(value)
        if value in walls and is_given:  # a search may also mark its cells with the wall's value
            return text if len(walls) > 1 else "", COLORS["wall"], WHITE, False
        if kind == "chessboard":
            return text, DARK_SQUARE if parity else WHITE, ink, True
        if kind == "sudoku" and text:
            return (
                (text, GIVEN_SQUARE, ink, True)
                if is_given
                else (text, WHITE, COLORS["stack"], False)
            )
        return text, self._colors.get(value, WHITE), FAINT if value is None else ink, False

    def _reached(self, step: int) -> list[Cell | None]:
        frontier = self._trace.frontier_at(step)
        return [frontier.cells[entry] for entry in frontier.seen_by(step)] if frontier else []

    def _search_fills(self, state: ProgramState) -> dict[Cell, str]:
        frontier = self._trace.frontier_at(state.step)
        if not frontier or self._draws_line(frontier):
            return {}
        return dict.fromkeys(state.frontier, COLORS["waiting"])

    def _draws_line(self, frontier: Frontier) -> bool:
        return frontier.is_route and self._meaning.kind == "maze"

    def _legend(self) -> Iterator[Key]:
        kind, _, walls, _ = self._meaning
        if walls:
            yield Key(f"wall: {' '.join(sorted(map(self._text, walls)))}", COLORS["wall"])
        for value, color in self._colors.items() if kind or max(self._board.shape) > 20 else ():
            yield Key(self._text(value).strip() or repr(value), color)
        if kind == "sudoku":
            yield Key("given", GIVEN_SQUARE)
        if marks := self._trace.marks:
            yield Key(marks.name.rpartition(".")[2][:13], MARK)
        for search in self._searches:
            color = COLORS["stack" if self._draws_line(search) else "waiting"]
            yield Key(search.place, color)
            if kind == "maze" and not marks:
                yield Key("reached", COLORS["visited"])
            if search.history.pops:
                yield Key("current", COLORS["top"])


def _corners(route: list[Cell]) -> list[Cell]:
    """Return the cells at which a route begins, turns or ends."""
    turns = [
        cell
        for before, cell, after in zip(route, route[1:], route[2:])
        if (2 * cell[0], 2 * cell[1]) != (before[0] + after[0], before[1] + after[1])
    ]
    return [route[0], *turns, route[-1]]
