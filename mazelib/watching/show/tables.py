"""Draw rows as a table. A maze, a chessboard and a Sudoku are tables with more colors."""

import math
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain
from typing import Any, NamedTuple

from ...core.maze import Cell
from ...view.sketch import (
    FAINT,
    LINE,
    Box,
    Cells,
    Layer,
    Shape,
    Sketch,
    Stroke,
    Words,
    text_width,
)
from ...view.style import COLORS
from ..interpret.board import cells_of, cells_read, has_cell
from ..interpret.meaning import SUDOKU_BOXES
from ..interpret.pictures import DataPicture
from ..interpret.pointers import Pointer
from ..interpret.text import as_written, shorten
from ..interpret.trace import ProgramState
from ..record.objects import HeapObject
from .board import BoardLook, CellLook, cell_text
from .parts import (
    POINTER,
    READ,
    READ_KEY,
    TITLE,
    TRIED,
    WHITE,
    WIDTH,
    WRITTEN,
    WRITTEN_KEY,
    Key,
    outline,
    title_line,
    title_width,
)

CELL, SMALLEST_WITH_TEXT, HEIGHT, LEGEND = 20, 11, 240, 104
MAX_ROWS, MAX_SIDE = 14, 125  # of a table of text, and of a board that is drawn as colors
MAX_MARKS, MAX_HELPER_STEPS, POINTER_ROOM = 60, 400, 40


class Grid(NamedTuple):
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

    def __init__(self, look: BoardLook | None) -> None:
        self._look = look
        self._version: Any = None
        self._widest = 0.0
        self._ground: tuple[Grid, list[Shape]] | None = None

    def sketch(self, picture: DataPicture, state: ProgramState) -> Sketch:
        """Return the table, with its pointers and with marks for what is read and written."""
        trace, step = state.trace, state.step
        if self._version != (version := (picture.value, trace.changes_by(step))):
            self._version, self._ground = version, None
            self._rows = [cells_of(row, step) for row in picture.items]
            self._widest = self._widest_in(picture)
            self._alt = (
                f"{picture.title}: a {picture.shown_as or 'table'} with {len(self._rows)} rows."
            )
            if self._look and (cell := state.cell):
                self._alt += f" The newest cell is {cell}."
        read, written = _cells_read(picture, state), self._cells_written(picture, state)
        grid = self._grid(picture, state, [*read, *written])
        hidden = {
            cell for cell in [*read, *written] if has_cell(self._rows, cell) and not grid.has(cell)
        }
        read, written = (
            [cell for cell in cells if cell not in hidden] for cells in (read, written)
        )
        if not self._ground or self._ground[0] != grid:
            self._ground = grid, list(self._cells(picture, state, grid))
        legend = self._look.legend if self._look else None
        shapes = [*self._ground[1], _pointer_layer(tuple(picture.markers), grid, not legend)]
        marks, keys = self._marks(grid, read, written, step)
        shapes.append(Layer([*marks, *title_line(picture.title, keys)]))
        width = grid.right + max(12, min(grid.width, CELL)) + (LEGEND if legend else 70)
        height = max(grid.bottom + min(grid.height, 12), grid.top + LINE * len(legend or ()))
        return Sketch(max(width, title_width(picture.title) + 30), height + 2, shapes, self._alt)

    def _marks(
        self, grid: Grid, read: list[Cell], written: list[Cell], step: int
    ) -> tuple[list[Shape], list[Key]]:
        """Return the outlines of the cells that are read, written or tried, and their legend."""
        marks: list[Shape] = [outline(grid.box(*cell), WRITTEN) for cell in written]
        marks += [outline(grid.box(*cell), READ, 2 if cell in written else 0) for cell in read]
        keys = [key for key, cells in ((READ_KEY, read), (WRITTEN_KEY, written)) if cells]
        if self._look and (tried := self._look.candidates.at(step)):
            marks += _trial(grid.box(*tried[0]), is_refused=tried[1])
            keys.append(Key("refused" if tried[1] else "tried", edge=TRIED))
        return marks, keys

    def _widest_in(self, picture: DataPicture) -> float:
        """Return the width of the longest text, now or at the end, so that the cells stay still."""
        if self._look:
            return self._look.widest
        last = (row.items for row in picture.items if type(row) is HeapObject)
        values = set(chain(*self._rows[:MAX_SIDE], *last))
        return max((text_width(cell_text(value, picture.step)) for value in values), default=0)

    def _grid(self, picture: DataPicture, state: ProgramState, marked: list[Cell]) -> Grid:
        rows, cols = len(self._rows), max(1, *map(len, self._rows))
        width, height = max(CELL, self._widest + 6), float(CELL)
        most_rows, most_cols = MAX_ROWS, max(3, int((WIDTH - 60) // width))
        if self._look and self._look.is_compact:
            most_rows = most_cols = MAX_SIDE
            side = min(HEIGHT / min(rows, MAX_SIDE), (WIDTH - 90) / min(cols, MAX_SIDE))
            width = height = round(min(width, side), 1)
        elif self._look and self._look.is_searched and width <= 2 * CELL:
            height = width
        if rows > most_rows or cols > most_cols:
            focus = self._focus(picture, state, marked)
            shown = _window(rows, focus[0], most_rows), _window(cols, focus[1], most_cols)
        else:
            shown = range(rows), range(cols)
        return Grid(
            *shown, width, height, text_width(str(rows)) + POINTER_ROOM + 6, TITLE + 2 * LINE
        )

    def _focus(self, picture: DataPicture, state: ProgramState, marked: list[Cell]) -> Cell:
        """Return the cell that a large table must show."""
        pointed = {marker.axis: marker.at for marker in reversed(picture.markers)}
        board = state.trace.board if self._look else None
        earlier = [write.cell for write in board.latest_writes(state.step)] if board else []
        current = [state.cell] if board and state.cell else []
        row, col = [*marked, *current, *earlier, (0, 0)][0]
        return (row, col) if marked or current else (pointed.get(0, row), pointed.get(1, col))

    def _cells_written(self, picture: DataPicture, state: ProgramState) -> list[Cell]:
        if self._look and state.trace.board:
            return [write.cell for write in state.trace.board.writes_at(state.step)[:MAX_MARKS]]
        edited = state.trace.recording.edited_at(state.step)
        rows = (
            [(at, row) for at, row in enumerate(picture.items) if row in edited] if edited else []
        )
        return [(at, col) for at, row in rows for col in picture.keys_written(row)][:MAX_MARKS]

    def _cells(self, picture: DataPicture, state: ProgramState, grid: Grid) -> Iterator[Shape]:
        look, origins = self._look, state.trace.origins
        looks = look.cells(state, self._rows, grid.rows, grid.cols) if look else None
        columns = grid._replace(rows=range(0))  # so that a row is drawn once, whatever is around it
        for number, row in enumerate(grid.rows):
            if looks:
                cells = looks[number]
            else:
                steps = origins.of_row(picture, row)
                values = [
                    (self._rows[row][col], steps[col]) for col in grid.cols if col < len(steps)
                ]
                cells = tuple(
                    CellLook(cell_text(v, state.step), WHITE, str(at)) for v, at in values
                )
            yield _row(columns, grid.top + number * grid.height, row, cells)
        yield _frame(
            grid, (len(self._rows), max(map(len, self._rows))), picture.shown_as == "sudoku"
        )
        shapes = list(_shared_rows(picture, grid))
        if look:
            shapes += look.search_shapes(state, grid.box)
            x = grid.right + max(12, min(grid.width, CELL))
            for line, key in enumerate(look.legend):
                shapes += key.shapes(x, grid.top + (line + 0.5) * LINE)
        yield Layer(shapes)


@lru_cache(maxsize=2048)
def _row(grid: Grid, top: float, row: int, cells: tuple[CellLook, ...]) -> Layer:
    fills, steps = [cell.fill for cell in cells], " ".join([cell.click for cell in cells])
    shapes: list[Shape] = [
        Cells(grid.left, top, grid.width, grid.height, fills, steps, (row, grid.cols.start))
    ]
    if not cells:
        return Layer([Words(grid.left + 2, top + grid.height / 2, "[]", FAINT, "start")])
    if grid.height >= SMALLEST_WITH_TEXT:
        right, bottom = grid.left + len(cells) * grid.width, top + grid.height
        points = [(right, top), (grid.left, top)]
        for col, cell in enumerate(cells):
            x = grid.left + col * grid.width
            points += [(x, bottom), (x, top), (x, bottom)] if col else [(x, bottom)]
            if cell.text and text_width(cell.text) <= grid.width + 3:
                y = top + grid.height / 2
                shapes.append(
                    Words(x + grid.width / 2, y, cell.text, cell.ink, is_bold=cell.is_bold)
                )
        shapes.append(Stroke([*points, (right, bottom), (right, top)], COLORS["rule"], 0.5))
    return Layer(shapes)


@lru_cache(maxsize=64)
def _frame(grid: Grid, shape: Cell, is_sudoku: bool) -> Layer:
    """Return the numbers of the rows and the columns, and the lines around a Sudoku's boxes."""
    shapes: list[Shape] = []
    for row in grid.rows[:: math.ceil(SMALLEST_WITH_TEXT / grid.height)]:
        shapes.append(Words(grid.left - 3, grid.box(row, 0).y, str(row), FAINT, "end"))
    for col in grid.cols[:: math.ceil((text_width(str(grid.cols[-1])) + 3) / grid.width)]:
        shapes.append(Words(grid.box(0, col).x, grid.top - 6, str(col), FAINT))
    if grid.rows.stop < shape[0]:
        shapes.append(Words((grid.left + grid.right) / 2, grid.bottom + 6, "⋮", FAINT))
    if grid.cols.stop < shape[1]:
        shapes.append(Words(grid.right + 6, (grid.top + grid.bottom) / 2, "…", FAINT))
    rows, cols = SUDOKU_BOXES[shape[0]] if is_sudoku else (0, 0)
    for row in grid.rows[::rows] if is_sudoku else ():
        for col in grid.cols[::cols]:
            x, y, *_ = grid.box(row + (rows - 1) / 2, col + (cols - 1) / 2)
            shapes.append(Box(x, y, cols * grid.width, rows * grid.height, edge=COLORS["ink"]))
    return Layer(shapes)


@lru_cache(maxsize=1024)
def _pointer_layer(markers: tuple[Pointer, ...], grid: Grid, has_room: bool) -> Layer:
    return Layer(list(_pointers(markers, grid, has_room)))


def _pointers(markers: tuple[Pointer, ...], grid: Grid, has_room: bool) -> Iterator[Shape]:
    """Yield the shortest expression that stands at each row and each column."""
    labels: dict[tuple[int, int], list[str]] = {}
    names: dict[int, str] = {}  # of the variables that hold a row
    for marker in sorted(markers, key=lambda marker: len(marker.text)):
        shown = grid.cols if marker.axis else grid.rows
        if not marker.is_index and marker.at in shown:
            names.setdefault(marker.at, shorten(as_written(marker.text), 10))
        elif marker.is_index and shown.start - 1 <= marker.at <= shown.stop:
            labels.setdefault((marker.axis, marker.at), []).append(as_written(marker.text))
    for row, name in names.items() if has_room else ():
        yield Words(grid.right + 14, grid.box(row, 0).y, f"is {name}", POINTER, "start", True)
    taken: list[tuple[int, float, float]] = []
    for (axis, at), texts in labels.items():
        text = ",".join(texts) if len(",".join(texts)) <= 4 else texts[0].replace(" ", "")
        if len(text) > 4 and not text.replace(".", "").isidentifier():
            continue  # there is no room for it, and the cell is marked when it is read
        text = shorten(text.rpartition(".")[2], 10 if axis else 6)
        box = grid.box(at, at)
        middle, half = (box.x, text_width(text) / 2 + 1) if axis else (box.y, LINE / 2 - 1)
        if any(axis == other and abs(middle - place) < half + room for other, place, room in taken):
            continue
        taken.append((axis, middle, half))
        if axis:
            yield Words(middle, TITLE + 5, text, POINTER, is_bold=True)
            yield Stroke([(middle - 5, grid.top - 1), (middle + 5, grid.top - 1)], POINTER, 2)
        else:
            yield Words(POINTER_ROOM, middle, text, POINTER, "end", is_bold=True)
            yield Stroke([(grid.left - 1, middle - 5), (grid.left - 1, middle + 5)], POINTER, 2)


def _cells_read(picture: DataPicture, state: ProgramState) -> list[Cell]:
    """Return the cells that the line reads. A helper's return has all that the helper read."""
    recording, step = state.trace.recording, state.step
    first = step - 1 if state.action == "crash" else step
    if state.action == "return" and not state.call.function.is_recursive:
        first = max(state.call.began, step - MAX_HELPER_STEPS)
    events = recording.probe_log.indexes(max(first, 0), step)[-10 * MAX_MARKS :]
    return list(dict.fromkeys(cells_read(recording, picture.value, events, step)))[-MAX_MARKS:]


def _trial(box: Box, is_refused: bool) -> Iterator[Shape]:
    yield outline(box, TRIED)._replace(is_dashed=True)
    reach = 0.3 * box.height
    for slope in (-reach, reach) if is_refused else ():
        yield Stroke([(box.x - reach, box.y - slope), (box.x + reach, box.y + slope)], TRIED, 2)


def _shared_rows(picture: DataPicture, grid: Grid) -> Iterator[Shape]:
    """Yield a bracket that joins the rows which are one list, as `[[0] * 3] * 3` makes them."""
    rows = [(number, picture.items[number]) for number in grid.rows]
    counts = Counter(row for _, row in rows if type(row) is HeapObject and type(row.items) is list)
    shared = [row for row, count in counts.items() if count > 1 and row.type_info.shape == "list"]
    for level, obj in enumerate(shared[:3], 1):
        x, points = grid.right + 4 * level, []
        for y in (grid.box(number, 0).y for number, row in rows if row is obj):
            points += [(x, y), (grid.right, y), (x, y)]
        yield Stroke(points, TRIED, 1.5)
    if shared:
        yield Words(2, grid.bottom + 7, "joined rows are one list", TRIED, "start")


def _window(length: int, focus: int, most: int) -> range:
    """Return the rows or columns to draw. They move by half a page, so they seldom move."""
    half = most // 2
    first = max(0, min((focus - half // 2) // half * half, length - most))
    return range(first, min(length, first + most))
