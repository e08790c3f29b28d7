"""The row under a step's sentence: the values that its line reads, each of which can be clicked."""

import ast
from collections.abc import Iterator

from ...view.panels import Piece, Row
from ..interpret.control_flow import loop_start
from ..interpret.text import as_written, shorten, to_text
from ..interpret.trace import ProgramState, ProgramTrace
from ..interpret.values_read import ValueRead
from ..record.objects import HeapObject

MAX_VALUES, LONGEST_TEXT, LONGEST_VALUE = 6, 24, 24


def why_row(state: ProgramState) -> Row:
    """Return the values that the line reads, and the last test before it."""
    trace = state.trace
    if state.action == "end" or not trace.recording.steps:
        return Row()
    step = trace.values_read.line_step(state.step)
    reads = trace.values_read.of_line(step)
    reads = [read for read in reads if not (read.is_result and state.action == "call")]
    label = "The caller read" if state.action == "call" else "This line reads"
    pieces = _labeled(label, trace, reads)
    pieces += _loop_pieces(trace, step)
    if (test := trace.values_read.last_test(step)) is not None:
        is_loop = isinstance(trace.recording.line_at(test).statement.node, ast.For)
        words = f"after the {'for' if is_loop else 'test'} on line {trace.lines[test] + 1}"
        pieces.append(Piece(words, "index", "Go to that line", test))
    return Row(pieces)


def _loop_pieces(trace: ProgramTrace, step: int) -> list[Piece]:
    """Return what a `for` line read when its loop began, or the collection if that has changed."""
    if (start := loop_start(trace.recording, step)) is None:
        return []
    began, items = start
    reads = trace.values_read.of_line(began)
    for read in reads:
        has_changed = type(items) is HeapObject and items.edits_between(read.step, step)
        if read.value is items and has_changed:
            now = read._replace(step=step, origin=trace.origins.last_change(items, step, began))
            return _labeled("The loop goes through", trace, [now])
    first_reads = [read for read in reads if not _is_yield(trace, read)]
    return _labeled("The loop began with", trace, first_reads)


def _is_yield(trace: ProgramTrace, read: ValueRead) -> bool:
    return read.is_result and trace.call_at(read.step).ending == "yields"


def _labeled(label: str, trace: ProgramTrace, reads: list[ValueRead]) -> list[Piece]:
    """Return a label and the links of some values, or nothing if there are no values."""
    pieces = [piece for read in reads[:MAX_VALUES] for piece in _pieces(trace, read)]
    return [Piece(label), *pieces] if pieces else []


def _pieces(trace: ProgramTrace, read: ValueRead) -> Iterator[Piece]:
    """Yield a link to the line that gave a value, and one to the line that first made it."""
    name = shorten(as_written(read.text), LONGEST_TEXT)
    value = to_text(read.value, read.step, LONGEST_VALUE)
    if read.is_removed:
        text = f"{name} removes {value}"
    elif read.is_result:
        text = f"{name} → {value}"
    else:
        text = f"{name} = {value}"
    hint = f"Go to line {trace.lines[read.origin] + 1}, which gave this value"
    yield Piece(text, "chip", hint, read.origin)
    if (first := trace.values_read.first_origin(read)) != read.origin:
        hint = "Go past the lines that only pass this value on"
        yield Piece(f"from line {trace.lines[first] + 1}", "index", hint, first)
