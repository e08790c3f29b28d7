"""The values that a line reads."""

import ast
from typing import Any

from .evaluation import Evaluator, as_stored, expressions_of
from .trace import ProgramState


def fields_read(state: ProgramState) -> set[tuple[Any, Any]]:
    """Return the object and the name of each field that a step's line reads."""
    if state.action != "line":
        return set()
    recording = state.trace.recording
    line, evaluator = recording.line_at(state.step), Evaluator(recording, state.call, state.step)
    nodes = [node for node in expressions_of(line) if isinstance(node, ast.Attribute)]
    stored = [as_stored(node, line) for node in nodes if isinstance(node.ctx, ast.Load)]
    return {evaluator.place(node) for node in stored if isinstance(node, ast.Attribute)}
