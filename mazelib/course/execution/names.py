"""Find the names that pass from the student's cells to the tests."""

import ast
import re
from typing import TYPE_CHECKING, NamedTuple

from ..namespaces import BUILTINS
from ..storage.syntax import assigned_names, global_names, identifiers, statements, symbols

if TYPE_CHECKING:  # the tests' shell imports this module, and nbformat is slow to load
    from nbformat import NotebookNode


class SharedNames(NamedTuple):
    """The names that pass between the student's code and the tests.

    They come from the model answer, so that a student's `marks` or `sorted` never reaches a test.
    """

    exported: set[str]  # the tests take these from the student
    imports: list[str]  # the model answer's statements, which the tests run for themselves
    shared: list[str]  # a function that a test calls sees the test's values of these
    rebound: list[str]  # and it may give these a new value
    operators: dict[str, list[str]]  # for each answer: the special methods in its model's cell


def find_names(cells: list["NotebookNode"], model: "NotebookNode | None") -> SharedNames:
    """Return the names that the tests share with the student's code.

    `cells` are the notebook's cells of code, and `model` is the source notebook or None.
    """
    from nbgrader.utils import is_locked  # the tests' shell needs `SharedNames`, but not nbgrader

    locked = [cell.source for cell in cells if is_locked(cell)]
    models = [cell for cell in (model.cells if model else []) if cell.cell_type == "code"]
    answers = [cell.source for cell in models if not is_locked(cell)]
    operators = {}
    for source in answers:
        for name in assigned_names(source):
            operators[name] = re.findall(r"__\w+__", source)
    used, in_answers, in_tests = identifiers(locked), set(operators), _defined_in(locked)
    exported = used & in_answers if model else used - in_tests - BUILTINS
    assigned, read = _globals_of_functions(answers)
    shared = (assigned | read) & (in_tests | exported)
    rebound = shared & (exported | assigned)
    imports = _imports(answers) if used & (_defined_in(answers) - in_answers) else []
    return SharedNames(exported, imports, sorted(shared), sorted(rebound), operators)


def _defined_in(cells: list[str]) -> set[str]:
    return {symbol.get_name() for source in cells for symbol in symbols(source)}


def _imports(cells: list[str]) -> list[str]:
    top_level = [statement for source in cells for statement in statements(source)]
    return [
        ast.unparse(node) for node in top_level if isinstance(node, ast.Import | ast.ImportFrom)
    ]


def _globals_of_functions(cells: list[str]) -> tuple[set[str], set[str]]:
    """Return the global names that the cells' functions assign, and those that they read."""
    assigned: set[str] = set()
    read: set[str] = set()
    for source in cells:
        for statement in statements(source):
            if isinstance(statement, ast.FunctionDef):
                defined, used = global_names(statement)
                assigned |= defined - {statement.name}
                read |= used
    return assigned, read
