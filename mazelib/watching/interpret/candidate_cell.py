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

JUDGED_WRITES, LOOK_AHEAD = 100, 8


class Placing(NamedTuple):
    """A line inside a loop that writes to the board, with expressions for its row and column."""

    line: Line
    loop: Line
    row: ast.expr
    col: ast.expr


class CandidateCells:
    """Learns from the writes that were made which variables name the cell."""

    def __init__(self, recording: Recording, board: Board) -> None:
        self._recording = recording
        options: dict[tuple[Function, Line], list[list[str]]] = {}
        for write in board.writes[:JUDGED_WRITES]:
            step = recording.step_that_made(write.step)
            call = recording.call_at(step)
            evaluator = Evaluator(recording, call, step)
            key = call.function, recording.line_at(step)
            known = options.get(key) or [list(_integer_expressions(evaluator, key[1]))] * 2
            options[key] = [
                [text for text in texts if evaluator.value(parse(text)) == index]
                for texts, index in zip(known, write.cell)
            ]
        self._placings: dict[Function, Placing] = {}
        for (function, line), (rows, cols) in sorted(options.items(), key=_line_number):
            loops = [
                loop
                for loop in recording.lines_of(function)
                if line.line_number in loop.statement.body
            ]
            if rows and cols and loops and rows[0] != cols[0]:
                self._placings.setdefault(
                    function, Placing(line, loops[-1], parse(rows[0]), parse(cols[0]))
                )

    def at(self, step: int) -> tuple[Cell, bool] | None:
        """Return the cell that is being tried, and whether this step refuses it."""
        recording = self._recording
        if step >= recording.steps or not self._placings:
            return None
        call, own_step = recording.call_at(step), step
        while call.function not in self._placings:  # a helper may make the test
            if not call.parent or call.function.is_recursive:
                return None
            own_step = recording.last_step_of(call.parent, call.began)
            call = call.parent
        placing, line = self._placings[call.function], recording.line_at(own_step)
        if own_step in (call.began, call.ended) or not self._leads_to(line, placing, call):
            return None
        evaluator = Evaluator(recording, call, own_step)
        row, col = evaluator.value(placing.row), evaluator.value(placing.col)
        if type(row) is not int or type(col) is not int:
            return None
        is_test = isinstance(line.statement.node, ast.If)
        return (row, col), is_test and self._is_refused(step, call, placing)

    def _leads_to(self, line: Line, placing: Placing, call: Call) -> bool:
        """Return whether a line is in the loop before the write, when the cell is already known."""
        first, end = line.line_number, placing.line.line_number
        if not placing.loop.line_number <= first < end:
            return False
        lines = self._recording.lines_of(call.function)
        between = [other for other in lines if first <= other.line_number < end]
        names = names_in(placing.row) | names_in(placing.col)
        return all(
            names.isdisjoint([*other.local_stores, *other.global_stores]) for other in between
        )

    def _is_refused(self, step: int, call: Call, placing: Placing) -> bool:
        """Return whether the loop goes on next, without another test and without the write."""
        recording = self._recording
        for later in range(step + 1, min(step + LOOK_AHEAD, recording.steps)):
            line = recording.line_at(later)
            if line is placing.loop and recording.call_at(later) is call:
                return True
            is_undecided = (
                isinstance(line.statement.node, ast.If) or recording.call_at(later) is not call
            )
            if is_undecided or line is placing.line:
                break
        return False


def _integer_expressions(evaluator: Evaluator, line: Line) -> Iterator[str]:
    """Yield the expressions that could name a row or a column, first those that the line uses."""
    for node in ast.walk(line.statement.node) if line.statement.node else ():
        if isinstance(node, ast.Subscript) and isinstance(node.ctx, ast.Store):
            parts = [part.slice for part in (node.value, node) if isinstance(part, ast.Subscript)]
            yield from (ast.unparse(part) for part in parts if names_in(part))
    for name, value in evaluator.recording.variables(evaluator.call, evaluator.step).items():
        yield f"len({name})" if type(value) is HeapObject else name


def _line_number(option: tuple[tuple[Function, Line], object]) -> int:
    return option[0][1].line_number
