"""The cell that a program is trying: it asks a helper about it, and then may write to it."""

import ast
from functools import lru_cache
from typing import TYPE_CHECKING

from ...core.maze import Cell
from ..record.calls import Call
from ..record.source import Statement

if TYPE_CHECKING:
    from .trace import ProgramState, ProgramTrace

LOOK_AHEAD = 4  # the caller's steps in which the write must come, for the cell to be accepted


def cell_being_tried(state: "ProgramState") -> tuple[Cell, bool] | None:
    """The cell, and whether this step refuses it.

    That is so inside `is_safe(row, col)`, if its caller also has a line `board[row][col] = …`.
    """
    trace, recording = state.trace, state.trace.recording
    helper: Call | None = state.call
    if state.action == "line" and state.step + 2 < len(trace):  # it may be about to begin
        following = trace.call_at(state.step + 1)
        helper = following if following.began == state.step + 1 else helper
    while helper and helper.parent and not helper.function.is_recursive and trace.board:
        line = recording.lines[helper.called_from]
        values = recording.variables(helper.parent, helper.began)
        for names in _written_indexes(trace, helper.parent.function.first_line, line.file):
            row, col = (values.get(name) for name in names)
            if type(row) is type(col) is int and _passes(line.statement, names):
                is_over = state.step == helper.ended
                return (row, col), is_over and not _is_written(trace, (row, col), helper)
        helper = helper.parent
    return None


def _written_indexes(trace: "ProgramTrace", first_line: int, file: str) -> list[tuple[str, ...]]:
    """The two indexes of each store into a grid, from a function's first line on."""
    return [
        site.indexes
        for site in trace.recording.lookups
        if site.kind == "store" and len(site.indexes) == 2 and site.span
        if site.span.file == file and site.span.line >= first_line
    ]


@lru_cache(maxsize=256)
def _passes(statement: Statement, names: tuple[str, ...]) -> bool:
    """Is it an `if` whose test gives both these variables to a function?"""
    if not isinstance(statement.node, ast.If):
        return False
    calls = [node for node in ast.walk(statement.node.test) if isinstance(node, ast.Call)]
    return any({getattr(one, "id", "") for one in ast.walk(call)} >= set(names) for call in calls)


def _is_written(trace: "ProgramTrace", cell: Cell, helper: Call) -> bool:
    """Does the caller write to the cell before it asks again?"""
    for step in range(helper.ended + 1, min(helper.ended + 1 + LOOK_AHEAD, len(trace) - 1)):
        if trace.recording.step_lines[step] == helper.called_from:
            return False
        if trace.board and any(write.cell == cell for write in trace.board.writes_at(step + 1)):
            return True
        if trace.call_at(step) is not helper.parent:  # another call may do the writing
            return trace.call_at(step).parent is helper.parent
    return False
