"""The cell that a program is trying: a loop tests it, and then may write to it."""

import ast
from collections.abc import Iterator
from typing import NamedTuple

from ...core.maze import Cell
from ..record.calls import Call, Function
from ..record.lines import Line
from ..record.objects import HeapObject
from .board import Board
from .evaluation import Evaluator, names_in, parse
from .recording import Recording

SAMPLED_WRITES, LOOK_AHEAD = 100, 8


class BoardWrite(NamedTuple):
    """A line inside a loop that writes to the board, with expressions for its row and column."""

    line: Line
    loop: Line
    row: ast.expr
    col: ast.expr


class CandidateCells:
    """Finds the cell being tried. The recorded writes show which expressions name it."""

    def __init__(self, recording: Recording, board: Board) -> None:
        self._recording = recording
        self._sites: dict[Function, BoardWrite] = {}
        options = _index_expressions(recording, board)
        for function, line in sorted(options, key=lambda pair: pair[1].line_number):
            rows, cols = options[function, line]
            lines = recording.lines_of(function)
            loops = [loop for loop in lines if line.line_number in loop.statement.body]
            if rows and cols and loops and rows[0] != cols[0]:
                site = BoardWrite(line, loops[-1], parse(rows[0]), parse(cols[0]))
                self._sites.setdefault(function, site)

    def at(self, step: int) -> tuple[Cell, bool] | None:
        """Return the cell that is being tried, and whether this step rejects it."""
        recording = self._recording
        if step >= recording.steps or not self._sites:
            return None
        call, own_step = recording.call_at(step), step
        while call.function not in self._sites:  # a helper may make the test
            if not call.parent or call.function.is_recursive:
                return None
            own_step = recording.last_step_of(call.parent, call.began)
            call = call.parent
        site, line = self._sites[call.function], recording.line_at(own_step)
        if own_step in (call.began, call.ended) or not self._leads_to(line, site, call):
            return None
        evaluator = Evaluator(recording, call, own_step)
        row, col = evaluator.value(site.row), evaluator.value(site.col)
        if type(row) is not int or type(col) is not int:
            return None
        is_test = isinstance(line.statement.node, ast.If)
        return (row, col), is_test and self._is_refused(step, call, site)

    def _leads_to(self, line: Line, site: BoardWrite, call: Call) -> bool:
        """Return whether a line is in the loop before the write, when the cell is already known."""
        first, end = line.line_number, site.line.line_number
        if not site.loop.line_number <= first < end:
            return False
        lines = self._recording.lines_of(call.function)
        between = [other for other in lines if first <= other.line_number < end]
        names = names_in(site.row) | names_in(site.col)
        return all(
            names.isdisjoint([*other.local_stores, *other.global_stores]) for other in between
        )

    def _is_refused(self, step: int, call: Call, site: BoardWrite) -> bool:
        """Return whether the loop goes on next, without another test and without the write."""
        recording = self._recording
        for later in range(step + 1, min(step + LOOK_AHEAD, recording.steps)):
            line = recording.line_at(later)
            if line is site.loop and recording.call_at(later) is call:
                return True
            is_test = isinstance(line.statement.node, ast.If)
            if is_test or recording.call_at(later) is not call or line is site.line:
                break
        return False


def _index_expressions(
    recording: Recording, board: Board
) -> dict[tuple[Function, Line], list[list[str]]]:
    """Return the expressions equal to the row and the column, by the line that writes a cell."""
    options: dict[tuple[Function, Line], list[list[str]]] = {}
    for write in board.writes[:SAMPLED_WRITES]:
        step = recording.step_that_made(write.step)
        call, line = recording.call_at(step), recording.line_at(step)
        evaluator = Evaluator(recording, call, step)
        if (call.function, line) not in options:
            texts = list(_integer_expressions(evaluator, line))
            options[call.function, line] = [texts[:], texts[:]]
        for texts, index in zip(options[call.function, line], write.cell):
            texts[:] = [text for text in texts if evaluator.value(parse(text)) == index]
    return options


def _integer_expressions(evaluator: Evaluator, line: Line) -> Iterator[str]:
    """Yield the expressions that could name a row or a column, first those that the line uses."""
    for node in ast.walk(line.statement.node) if line.statement.node else ():
        if isinstance(node, ast.Subscript) and isinstance(node.ctx, ast.Store):
            parts = [part.slice for part in (node.value, node) if isinstance(part, ast.Subscript)]
            yield from (ast.unparse(part) for part in parts if names_in(part))
    for name, value in evaluator.recording.variables(evaluator.call, evaluator.step).items():
        yield f"len({name})" if type(value) is HeapObject else name
