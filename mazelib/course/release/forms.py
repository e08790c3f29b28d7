"""Empty the forms of a release. A form is an answer cell with blanks, such as `top = ...`."""

import ast
import re

NO_ID = "type your id here"
_TYPED_ID = re.compile(r"""^(STUDENT_ID *= *)(".*?"|'.*?'|\d+)""", re.MULTILINE)


def without_trial_id(source: str) -> str:
    """Return the cell, without an id that the instructor has typed to try it out."""
    return _TYPED_ID.sub(rf'\1"{NO_ID}"', source)


def blank_form(source: str, asked: set[str]) -> str | None:
    """Return a form without the instructor's answers, or None if the cell is not a form.

    `asked` has the names that the tests of hand traces use.

    >>> blank_form("top = (1, 2)  # (row, col)\\nprint(top)", {"top"})
    'top = ...  # (row, col)'
    >>> blank_form("size = 7", {"top"})
    """
    try:
        statements = ast.parse(source).body
    except SyntaxError:
        return None
    if "BEGIN SOLUTION" in source or not _is_form(statements, asked):
        return None
    is_trace = any(name in asked for name, _ in filter(None, map(_assigned, statements)))
    lines = source.split("\n")
    for statement in reversed(statements):
        first, last = statement.lineno - 1, statement.end_lineno or 0
        name, value = _assigned(statement) or ("", None)
        if value is None or (is_trace and name not in asked and not _is_blank(value)):
            lines[first:last] = []
        elif name != "STUDENT_ID":
            comment = lines[last - 1].encode()[statement.end_col_offset :].decode()
            lines[first:last] = [f"{name} = ...{comment}"]
    return "\n".join(lines)


def _is_form(statements: list[ast.stmt], asked: set[str]) -> bool:
    """Return whether a cell defines no code, and has a blank or sets a name that is asked for."""
    if any(isinstance(statement, ast.FunctionDef | ast.ClassDef) for statement in statements):
        return False
    assignments = filter(None, map(_assigned, statements))
    return any(_is_blank(value) or name in asked | {"STUDENT_ID"} for name, value in assignments)


def _assigned(statement: ast.stmt) -> tuple[str, ast.expr] | None:
    """Return the name and the value of a statement `name = value`, or None for any other."""
    match statement:
        case ast.Assign(targets=[ast.Name(name)], value=value):
            return name, value
    return None


def _is_blank(value: ast.expr) -> bool:
    return isinstance(value, ast.Constant) and value.value is ...
