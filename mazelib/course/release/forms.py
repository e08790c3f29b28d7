"""A form is an answer cell of lines such as `top = ...`, which a student fills in by hand."""

import ast
import re

NO_ID = "type your id here"
_TYPED_ID = re.compile(r"""^(STUDENT_ID *= *)(".*?"|'.*?'|\d+)""", re.MULTILINE)


def without_trial_id(source: str) -> str:
    """Return the cell, without an id that the instructor has typed to try it out."""
    return _TYPED_ID.sub(rf'\1"{NO_ID}"', source)


def blank_form(source: str, asked: set[str]) -> str | None:
    """Return the form without trial answers, or None if it is no form. A hand trace uses `asked`.

    >>> blank_form("top = (1, 2)  # (row, col)\\nprint(top)", {"top"})
    'top = ...  # (row, col)'
    >>> blank_form("size = 7", {"top"})
    """
    try:
        statements = ast.parse(source).body
    except SyntaxError:
        return None
    values = {statement: _assigned(statement) for statement in statements}
    assignments = list(filter(None, values.values()))
    names = {name for name, _ in assignments}
    has_blank = any(_is_blank(value) for _, value in assignments)
    has_asked = not names.isdisjoint(asked | {"STUDENT_ID"})
    has_code = any(
        isinstance(statement, ast.FunctionDef | ast.ClassDef) for statement in statements
    )
    if has_code or "BEGIN SOLUTION" in source or not (has_blank or has_asked):
        return None
    is_trace = not names.isdisjoint(asked)
    lines = source.split("\n")
    for statement, value in reversed(values.items()):
        first, last = statement.lineno - 1, statement.end_lineno or 0
        if value is None or (is_trace and value[0] not in asked and not _is_blank(value[1])):
            lines[first:last] = []
        elif value[0] != "STUDENT_ID":
            comment = lines[last - 1].encode()[statement.end_col_offset :].decode()
            lines[first:last] = [f"{value[0]} = ...{comment}"]
    return "\n".join(lines)


def _assigned(statement: ast.stmt) -> tuple[str, ast.expr] | None:
    match statement:
        case ast.Assign(targets=[ast.Name(name)], value=value):
            return name, value
    return None


def _is_blank(value: ast.expr) -> bool:
    return isinstance(value, ast.Constant) and value.value is ...
