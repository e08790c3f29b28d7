"""Which names pass from the student's cells to the tests."""

import ast
import re
from typing import Any, NamedTuple

from ..namespaces import BUILTINS
from ..storage.syntax import assigned_names, global_names, statements, symbols, words


class Names(NamedTuple):
    """The model answer decides, so that a student's `marks` or `sorted` never reaches a test."""

    handed: set[str]  # the tests take these from the student
    imports: list[str]  # the model answer's statements, which the tests run for themselves
    shared: list[str]  # a function that a test calls sees the test's values of these
    rebound: list[str]  # and it may give these a new value
    operators: dict[str, list[str]]  # for each answer: the special methods in its model's cell


def find_names(cells: list[Any], model: Any) -> Names:
    """`cells` are the notebook's cells of code, and `model` is the source notebook or None."""
    from nbgrader.utils import is_locked  # the tests' shell needs `Names`, but not nbgrader

    locked = [cell.source for cell in cells if is_locked(cell)]
    models = [cell for cell in (model.cells if model else []) if cell.cell_type == "code"]
    answers = [cell.source for cell in models if not is_locked(cell)]
    used = words(locked)
    theirs = {name for text in answers for name in assigned_names(text)}
    imported = {one.get_name() for text in answers for one in symbols(text)} - theirs
    ours = {one.get_name() for text in locked for one in symbols(text)}
    tops = [statement for text in answers for statement in statements(text)]
    imports = [ast.unparse(one) for one in tops if isinstance(one, ast.Import | ast.ImportFrom)]
    handed = used & theirs if model else used - ours - BUILTINS
    assigned: set[str] = set()  # with `global`, by the model's functions
    read: set[str] = set()
    for function in (statement for statement in tops if isinstance(statement, ast.FunctionDef)):
        defined, used_by_it = global_names(function)
        assigned |= defined - {function.name}
        read |= used_by_it
    shared = (assigned | read) & (ours | handed)
    rebound = shared & (handed | assigned)
    operators = {
        name: re.findall(r"__\w+__", text) for text in answers for name in assigned_names(text)
    }
    imports = imports if used & imported else []
    return Names(handed, imports, sorted(shared), sorted(rebound), operators)
