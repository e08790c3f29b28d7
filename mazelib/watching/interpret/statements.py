"""The sentence for a line that changes nothing that can be seen."""

import ast
from typing import TYPE_CHECKING

from ..record.objects import UNSET, Summary
from .text import shorten, to_text

if TYPE_CHECKING:
    from .trace import ProgramState

LONGEST = 40  # characters, of a value or a piece of code
BY_STATEMENT = {
    ast.Break: "This line leaves the loop.",
    ast.Continue: "This line skips to the loop's next turn.",
    ast.Pass: "This line does nothing.",
    ast.Try: "If the lines below raise an exception, Python looks for a handler.",
    ast.ExceptHandler: "An exception was raised, and this line asks whether to handle it.",
    ast.Raise: "This line raises an exception.",
    ast.While: "The loop goes round again.",
    ast.With: "This line enters or leaves the `with` block.",
    ast.Match: "This line chooses a case.",
    ast.Delete: "This line deletes a name or an item.",
    ast.Import: "This line imports a module.",
    ast.ImportFrom: "This line imports from a module.",
}


def by_statement(state: "ProgramState") -> str:
    """Go by the kind of statement, and by what runs next."""
    recording, step = state.trace.recording, state.step
    line, call = recording.line_at(step), recording.call_at(step)
    statement, node = line.statement, line.statement.node
    if step + 2 == len(state.trace) and state.trace.outcome == "crashed":
        return "This line fails."
    if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
        return f"This line defines {node.name}."
    if call.ended == step + 1 and call.ending in ("returns", "yields") and call.result is not None:
        return f"This line {call.ending} {to_text(call.result, step + 1, LONGEST)}."
    if isinstance(node, ast.Return):
        return "This line ends the call, and returns None."
    following = recording.line_at(step + 1) if step + 1 < recording.steps else None
    if following and following.statement is statement and following is not line:
        if isinstance(node, ast.Assign):
            return f"This line is part of the new value of {_code(node.targets[0])}."
        return "This statement goes on over several lines."
    if isinstance(node, ast.For | ast.AsyncFor):
        if following and following.line_number in statement.body and call.ended != step + 1:
            return f"The loop goes on{_again(state, node.target, ' with {} = {} again')}."
        return "The loop has no more items."
    if isinstance(node, ast.AnnAssign) and not node.value:
        return f"This line gives {_code(node.target)} a type."
    if isinstance(node, ast.Assign | ast.AugAssign | ast.AnnAssign):
        target = node.targets[0] if isinstance(node, ast.Assign) else node.target
        is_variable = bool(line.local_stores or line.global_stores)
        unchanged = _again(state, target, "{} stays {}.") if is_variable else ""
        return unchanged or f"This line stores a value in {_code(target)}."
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
        return f"This line calls {_code(node.value.func)}."
    text = state.trace.listing.lines[state.line].lstrip()
    if text.startswith("@"):
        return "This line names a decorator for the definition below."
    if text.startswith("case "):
        return "This line tries a pattern."
    return BY_STATEMENT.get(type(node), "This line works out a value.")


def _again(state: "ProgramState", target: ast.expr, words: str) -> str:
    """Words on a variable that takes the value which it had already."""
    name = getattr(target, "id", "")
    values = state.top_level.values | (state.calls[-1].values if state.calls else {})
    value = values.get(name, UNSET)
    if type(value) is Summary:  # two of these may only look alike
        return ""
    return words.format(name, to_text(value, state.step, LONGEST))


def _code(node: ast.expr) -> str:
    return f"`{shorten(ast.unparse(node), LONGEST)}`"
