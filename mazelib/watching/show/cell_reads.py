"""Marks on the board that move at every step: the cells being read, and the one being tried."""

from ...core.maze import Cell
from ...view.sketch import Box, Shape, Stroke
from ...view.style import COLORS
from ..interpret.trace import ProgramState, ProgramTrace
from ..interpret.trying import cell_being_tried

READ, TRIED = "#008c9e", COLORS["route"]
MAX_READS, MAX_CALL_STEPS = 60, 400
JUDGED_CALLS = 50


def read_shapes(state: ProgramState, shape: tuple[int, int]) -> list[Shape]:
    """In the board's own units. What lies outside the board is drawn at its edge."""
    trace, shapes = state.trace, list[Shape]()
    size = max(0.84, max(shape) / 45)
    if state.action == "return" and not state.call.function.is_recursive:  # all that it looked at
        earlier = trace.cell_reads(
            max(state.call.began, state.step - MAX_CALL_STEPS), state.step - 1
        )
        cells = list(dict.fromkeys(read.cell for read in earlier[::-1] if read.cell))[:MAX_READS]
        for age, (row, col) in enumerate(cells):
            shapes.append(Box(col, row, size, size, edge=READ, edge_width=1 if age else 3))
    for read in list(dict.fromkeys(state.cell_reads))[-MAX_READS:]:
        if read.cell:
            shapes.append(Box(*read.cell[::-1], size, size, edge=READ, edge_width=3))
        if not read.cell or read.wraps:
            across = (read.cell or (0, 0))[1] if read.col is None else read.col
            outside = _at_edge((read.row, across), shape, READ)
            if read.col is None:  # the whole row is missing
                outside = outside._replace(x=(shape[1] - 1) / 2, width=shape[1])
            shapes.append(outside)
    frontier = trace.frontier_at(state.step)
    entry = frontier.at_work(state.step) if frontier else None
    cell = frontier.cells[entry] if frontier and entry is not None else None
    if cell and not (0 <= cell[0] < shape[0] and 0 <= cell[1] < shape[1]):
        shapes.append(_at_edge(cell, shape, COLORS["ink"])._replace(fill=COLORS["top"]))
    if tried := cell_being_tried(state):
        (row, col), is_refused = tried
        shapes.append(Box(col, row, 0.96, 0.96, edge=TRIED, edge_width=2, is_dashed=True))
        for slope in (-0.3, 0.3) if is_refused else ():
            shapes.append(Stroke((col - 0.3, row - slope), (col + 0.3, row + slope), TRIED, 2.5))
    return shapes


def is_ever_tried(trace: ProgramTrace) -> bool:
    """Does a helper test a cell before the program writes to it?"""
    calls = [call for call in trace.recording.calls[1:JUDGED_CALLS] if call.began < len(trace) - 1]
    return any(cell_being_tried(trace[call.began]) for call in calls)


def _at_edge(cell: Cell, shape: tuple[int, int], color: str) -> Box:
    thickness = max(shape) * 0.045
    places, sizes = [], []
    for index, length in zip(cell, shape):
        places.append(min(max(index, -0.5), length - 0.5))
        sizes.append(max(0.84, thickness) if 0 <= index < length else thickness)
    return Box(places[1], places[0], sizes[1], sizes[0], color, color)
