"""Draw rows as a table. A maze, a chessboard and a Sudoku are tables with more colors."""

import math
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache, lru_cache, partial
from itertools import chain, product
from typing import NamedTuple

from ...core.maze import Cell
from ...view.sketch import (
    FAINT,
    LINE,
    Box,
    Cells,
    Label,
    Layer,
    Shape,
    Sketch,
    Stroke,
    text_width,
)
from ...view.style import COLORS
from ..interpret.board import cells_of, cells_read, has_cell
from ..interpret.cache import VersionedCache
from ..interpret.meaning import SUDOKU_BOXES
from ..interpret.pictures import DataPicture
from ..interpret.pointers import Pointer
from ..interpret.text import as_written, shorten
from ..interpret.trace import ProgramState
from ..record.objects import HeapObject
from .board import BoardStyle, CellStyle, cell_text
from .common import (
    POINTER,
    READ,
    READ_ENTRY,
    TITLE,
    TRIED,
    WHITE,
    WIDTH,
    WRITTEN,
    WRITTEN_ENTRY,
    LegendEntry,
    outline,
    title_line,
    title_width,
)

CELL, SMALLEST_WITH_TEXT, HEIGHT, LEGEND = 20, 11, 240, 104
MAX_ROWS, MAX_SIDE = 14, 125  # of a table of text, and of a board that is drawn as colors
MAX_MARKS, MAX_HELPER_STEPS, POINTER_ROOM = 60, 400, 40


class Viewport(NamedTuple):
    """The rows and columns that are drawn, and where they stand."""

    rows: range
    cols: range
    width: float  # of a cell
    height: float
    left: float
    top: float

    def box(self, row: float, col: float) -> Box:
        """Return the box of a cell. One outside the table stands just past its edge."""
        row = min(max(row - self.rows.start, -1), len(self.rows))
        col = min(max(col - self.cols.start, -1), len(self.cols))
        x, y = self.left + (col + 0.5) * self.width, self.top + (row + 0.5) * self.height
        return Box(x, y, max(self.width, 6), max(self.height, 6))

    def has(self, cell: Cell) -> bool:
        """Return whether a cell is among those that are drawn."""
        return cell[0] in self.rows and cell[1] in self.cols

    @property
    def right(self) -> float:
        return self.left + len(self.cols) * self.width

    @property
    def bottom(self) -> float:
        return self.top + len(self.rows) * self.height


class TableSketcher:
    """Draws one table at each step. Its cells are drawn again only after something has changed."""

    def __init__(self, style: BoardStyle | None) -> None:
        self._style = style
        self._version: object = None
        self._widest = 0.0
        self._backgrounds = VersionedCache[Layer]()
        self._boxes = VersionedCache[Callable[[int, int], Box]]()
        self._row_layers = VersionedCache[Layer]()

    def sketch(self, picture: DataPicture, state: ProgramState) -> Sketch:
        """Return the table, with its pointers and with marks for what is read and written."""
        version = picture.value, state.trace.changes_by(state.step)
        if version != self._version:
            self._version = version
            self._read_values(picture, state)
        read, written = _cells_read(picture, state), self._cells_written(picture, state)
        viewport = self._viewport(picture, state, [*read, *written])
        read, written = self._in_view(read, viewport), self._in_view(written, viewport)
        background = self._backgrounds.get(
            (version, viewport), lambda: Layer(list(self._cells(picture, state, viewport)))
        )
        legend = self._style.legend if self._style else []
        marks, entries = self._marks(viewport, read, written, state.step)
        shapes = [
            background,
            _pointer_layer(tuple(picture.markers), viewport, not legend),
            Layer([*marks, *title_line(picture.title, entries)]),
        ]
        width = viewport.right + max(12, min(viewport.width, CELL)) + (LEGEND if legend else 70)
        height = max(viewport.bottom + min(viewport.height, 12), viewport.top + LINE * len(legend))
        return Sketch(max(width, title_width(picture.title) + 30), height + 2, shapes, self._alt)

    def _read_values(self, picture: DataPicture, state: ProgramState) -> None:
        """Store the table's rows at this step, their size and their description."""
        self._rows = [cells_of(row, state.step) for row in picture.items]
        self._shape = len(self._rows), max(map(len, self._rows))
        self._widest = self._widest_in(picture)
        kind = picture.shown_as or "table"
        self._alt = f"{picture.title}: a {kind} with {len(self._rows)} rows."
        if self._style and (cell := state.cell):
            self._alt += f" The newest cell is {cell}."

    def _in_view(self, cells: list[Cell], viewport: Viewport) -> list[Cell]:
        """Return the cells that are drawn, and those that are outside the table altogether."""
        return [cell for cell in cells if viewport.has(cell) or not has_cell(self._rows, cell)]

    def _marks(
        self, viewport: Viewport, read: list[Cell], written: list[Cell], step: int
    ) -> tuple[list[Shape], list[LegendEntry]]:
        """Return the outlines of the cells that are read, written or tried, and their legend."""
        marks: list[Shape] = [outline(viewport.box(*cell), WRITTEN) for cell in written]
        marks += [outline(viewport.box(*cell), READ, 2 if cell in written else 0) for cell in read]
        entries = [
            entry for entry, cells in ((READ_ENTRY, read), (WRITTEN_ENTRY, written)) if cells
        ]
        if self._style and (tried := self._style.candidates.at(step)):
            marks += _candidate_mark(viewport.box(*tried[0]), is_refused=tried[1])
            entries.append(LegendEntry("refused" if tried[1] else "tried", edge=TRIED))
        return marks, entries

    def _widest_in(self, picture: DataPicture) -> float:
        """Return the width of the longest text, now or at the end, so that the cells stay still."""
        if self._style:
            return self._style.widest
        last = (row.items for row in picture.items if type(row) is HeapObject)
        values = set(chain(*self._rows[:MAX_SIDE], *last))
        return max((text_width(cell_text(value, picture.step)) for value in values), default=0)

    def _viewport(self, picture: DataPicture, state: ProgramState, marked: list[Cell]) -> Viewport:
        rows, cols = self._shape[0], max(1, self._shape[1])
        width, height = max(CELL, self._widest + 6), float(CELL)
        max_rows, max_cols = MAX_ROWS, max(3, int((WIDTH - 60) // width))
        if self._style and self._style.is_compact:
            max_rows = max_cols = MAX_SIDE
            side = min(HEIGHT / min(rows, MAX_SIDE), (WIDTH - 90) / min(cols, MAX_SIDE))
            width = height = round(min(width, side), 1)
        elif self._style and self._style.is_searched and width <= 2 * CELL:
            height = width
        if rows > max_rows or cols > max_cols:
            focus = self._focus(picture, state, marked)
            shown = _window(rows, focus[0], max_rows), _window(cols, focus[1], max_cols)
        else:
            shown = range(rows), range(cols)
        return Viewport(
            *shown, width, height, text_width(str(rows)) + POINTER_ROOM + 6, TITLE + 2 * LINE
        )

    def _focus(self, picture: DataPicture, state: ProgramState, marked: list[Cell]) -> Cell:
        """Return the cell that a large table must show."""
        pointed = {marker.axis: marker.at for marker in reversed(picture.markers)}
        board = state.trace.board if self._style else None
        earlier = [write.cell for write in board.latest_writes(state.step)] if board else []
        current = [state.cell] if board and state.cell else []
        row, col = [*marked, *current, *earlier, (0, 0)][0]
        return (row, col) if marked or current else (pointed.get(0, row), pointed.get(1, col))

    def _cells_written(self, picture: DataPicture, state: ProgramState) -> list[Cell]:
        if self._style and state.trace.board:
            return [write.cell for write in state.trace.board.writes_at(state.step)[:MAX_MARKS]]
        edited = state.trace.recording.edited_at(state.step)
        if not edited:
            return []
        rows = [(at, row) for at, row in enumerate(picture.items) if row in edited]
        return [(at, col) for at, row in rows for col in picture.keys_changed(row)][:MAX_MARKS]

    def _cells(
        self, picture: DataPicture, state: ProgramState, viewport: Viewport
    ) -> Iterator[Shape]:
        """Yield a layer for each row, and then the row numbers, the search and the legend."""
        style = self._style
        if style:
            rows = style.cells(state, self._rows, viewport.rows, viewport.cols)
        else:
            rows = [self._plain_row(picture, state, row, viewport.cols) for row in viewport.rows]
        columns = viewport._replace(
            rows=range(0)
        )  # so that a row is drawn once, whatever is around it
        for number, (row, cells) in enumerate(zip(viewport.rows, rows)):
            arguments = columns, viewport.top + number * viewport.height, row, cells
            yield self._row_layers.get(arguments, partial(_row, *arguments), key=row)
        yield _frame(viewport, self._shape, picture.shown_as == "sudoku")
        shapes = list(_shared_rows(picture, viewport))
        if style:
            shapes += style.search_shapes(
                state, self._boxes.get(viewport, lambda: cache(viewport.box))
            )
            x = viewport.right + max(12, min(viewport.width, CELL))
            for line, entry in enumerate(style.legend):
                shapes += entry.shapes(x, viewport.top + (line + 0.5) * LINE)
        yield Layer(shapes)

    def _plain_row(
        self, picture: DataPicture, state: ProgramState, row: int, cols: range
    ) -> tuple[CellStyle, ...]:
        """Return the styles of one row of a table that has no colors."""
        origins = state.trace.origins.of_row(picture, row)
        return tuple(
            CellStyle(cell_text(self._rows[row][col], state.step), WHITE, str(origins[col]))
            for col in cols
            if col < len(origins)
        )


@lru_cache(maxsize=2048)
def _row(viewport: Viewport, top: float, row: int, cells: tuple[CellStyle, ...]) -> Layer:
    """Return the colors of one row, with its text and its grid lines if there is room."""
    fills, steps = [cell.fill for cell in cells], " ".join([cell.click for cell in cells])
    shapes: list[Shape] = [
        Cells(
            viewport.left,
            top,
            viewport.width,
            viewport.height,
            fills,
            steps,
            (row, viewport.cols.start),
        )
    ]
    if not cells:
        return Layer([Label(viewport.left + 2, top + viewport.height / 2, "[]", FAINT, "start")])
    if viewport.height >= SMALLEST_WITH_TEXT:
        right, bottom = viewport.left + len(cells) * viewport.width, top + viewport.height
        points = [(right, top), (viewport.left, top)]
        for col, cell in enumerate(cells):
            x = viewport.left + col * viewport.width
            points += [(x, bottom), (x, top), (x, bottom)] if col else [(x, bottom)]
            if cell.text and text_width(cell.text) <= viewport.width + 3:
                y = top + viewport.height / 2
                shapes.append(
                    Label(x + viewport.width / 2, y, cell.text, cell.ink, is_bold=cell.is_bold)
                )
        shapes.append(Stroke([*points, (right, bottom), (right, top)], COLORS["rule"], 0.5))
    return Layer(shapes)


@lru_cache(maxsize=64)
def _frame(viewport: Viewport, shape: Cell, is_sudoku: bool) -> Layer:
    """Return the numbers of the rows and the columns, and the lines around a Sudoku's boxes."""
    shapes: list[Shape] = []
    for row in viewport.rows[:: math.ceil(SMALLEST_WITH_TEXT / viewport.height)]:
        shapes.append(Label(viewport.left - 3, viewport.box(row, 0).y, str(row), FAINT, "end"))
    for col in viewport.cols[
        :: math.ceil((text_width(str(viewport.cols[-1])) + 3) / viewport.width)
    ]:
        shapes.append(Label(viewport.box(0, col).x, viewport.top - 6, str(col), FAINT))
    if viewport.rows.stop < shape[0]:
        shapes.append(Label((viewport.left + viewport.right) / 2, viewport.bottom + 6, "⋮", FAINT))
    if viewport.cols.stop < shape[1]:
        shapes.append(Label(viewport.right + 6, (viewport.top + viewport.bottom) / 2, "…", FAINT))
    if is_sudoku:
        rows, cols = SUDOKU_BOXES[shape[0]]
        width, height = cols * viewport.width, rows * viewport.height
        for row, col in product(viewport.rows[::rows], viewport.cols[::cols]):
            x, y, *_ = viewport.box(row + (rows - 1) / 2, col + (cols - 1) / 2)
            shapes.append(Box(x, y, width, height, edge=COLORS["ink"]))
    return Layer(shapes)


@lru_cache(maxsize=1024)
def _pointer_layer(markers: tuple[Pointer, ...], viewport: Viewport, has_room: bool) -> Layer:
    return Layer(list(_pointers(markers, viewport, has_room)))


def _pointers(markers: tuple[Pointer, ...], viewport: Viewport, has_room: bool) -> Iterator[Shape]:
    """Yield the shortest expression that stands at each row and each column."""
    labels: dict[tuple[int, int], list[str]] = {}
    names: dict[int, str] = {}  # of the variables that hold a row
    for marker in sorted(markers, key=lambda marker: len(marker.text)):
        shown = viewport.cols if marker.axis else viewport.rows
        if not marker.is_index and marker.at in shown:
            names.setdefault(marker.at, shorten(as_written(marker.text), 10))
        elif marker.is_index and shown.start - 1 <= marker.at <= shown.stop:
            labels.setdefault((marker.axis, marker.at), []).append(as_written(marker.text))
    for row, name in names.items() if has_room else ():
        yield Label(
            viewport.right + 14, viewport.box(row, 0).y, f"is {name}", POINTER, "start", True
        )
    taken: list[tuple[int, float, float]] = []
    for (axis, at), texts in labels.items():
        text = ",".join(texts) if len(",".join(texts)) <= 4 else texts[0].replace(" ", "")
        if len(text) > 4 and not text.replace(".", "").isidentifier():
            continue  # there is no room for it, and the cell is marked when it is read
        text = shorten(text.rpartition(".")[2], 10 if axis else 6)
        box = viewport.box(at, at)
        middle, half = (box.x, text_width(text) / 2 + 1) if axis else (box.y, LINE / 2 - 1)
        if any(axis == other and abs(middle - place) < half + room for other, place, room in taken):
            continue
        taken.append((axis, middle, half))
        if axis:
            yield Label(middle, TITLE + 5, text, POINTER, is_bold=True)
            yield Stroke(
                [(middle - 5, viewport.top - 1), (middle + 5, viewport.top - 1)], POINTER, 2
            )
        else:
            yield Label(POINTER_ROOM, middle, text, POINTER, "end", is_bold=True)
            yield Stroke(
                [(viewport.left - 1, middle - 5), (viewport.left - 1, middle + 5)], POINTER, 2
            )


def _cells_read(picture: DataPicture, state: ProgramState) -> list[Cell]:
    """Return the cells that the line reads. A helper's return has all that the helper read."""
    recording, step = state.trace.recording, state.step
    first = step - 1 if state.action == "crash" else step
    if state.action == "return" and not state.call.function.is_recursive:
        first = max(state.call.began, step - MAX_HELPER_STEPS)
    events = recording.probe_log.indexes(max(first, 0), step)[-10 * MAX_MARKS :]
    return list(dict.fromkeys(cells_read(recording, picture.value, events, step)))[-MAX_MARKS:]


def _candidate_mark(box: Box, is_refused: bool) -> Iterator[Shape]:
    """Yield a dashed outline around the cell being tried, with a cross if it is refused."""
    yield outline(box, TRIED)._replace(is_dashed=True)
    reach = 0.3 * box.height
    for slope in (-reach, reach) if is_refused else ():
        yield Stroke([(box.x - reach, box.y - slope), (box.x + reach, box.y + slope)], TRIED, 2)


def _shared_rows(picture: DataPicture, viewport: Viewport) -> Iterator[Shape]:
    """Yield a bracket that joins the rows which are one list, as `[[0] * 3] * 3` makes them."""
    rows = [(number, picture.items[number]) for number in viewport.rows]
    counts = Counter(row for _, row in rows if type(row) is HeapObject and type(row.items) is list)
    shared = [row for row, count in counts.items() if count > 1 and row.type_info.shape == "list"]
    for level, obj in enumerate(shared[:3], 1):
        x, points = viewport.right + 4 * level, []
        for y in (viewport.box(number, 0).y for number, row in rows if row is obj):
            points += [(x, y), (viewport.right, y), (x, y)]
        yield Stroke(points, TRIED, 1.5)
    if shared:
        yield Label(2, viewport.bottom + 7, "joined rows are one list", TRIED, "start")


def _window(length: int, focus: int, most: int) -> range:
    """Return the rows or columns to draw. They move by half a page, so they seldom move."""
    half = most // 2
    first = max(0, min((focus - half // 2) // half * half, length - most))
    return range(first, min(length, first + most))
