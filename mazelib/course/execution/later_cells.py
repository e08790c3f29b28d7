"""Find what a student's cell needs from a later cell, which the student happened to run first."""

import ast
from collections import defaultdict
from typing import NamedTuple

from ..namespaces import BUILTINS
from ..storage.syntax import DEFINITIONS, global_names, statements


class Definition(NamedTuple):
    """A statement that gives a name its value."""

    cell: int  # the index of its cell
    name: str
    statement: ast.stmt


def needed_from_later_cells(
    cells: dict[int, str], students_cells: set[int]
) -> dict[int, list[Definition]]:
    """Return, for each of the student's cells, the later statements that define what it uses.

    >>> cells = {0: "def f(): return deque()", 1: "from collections import deque"}
    >>> [definition.name for definition in needed_from_later_cells(cells, {0, 1})[0]]
    ['deque']
    """
    defines: dict[int, set[str]] = defaultdict(set)
    uses: dict[int, set[str]] = defaultdict(set)
    first: dict[str, tuple[Definition, set[str]]] = {}  # with the names that it uses in turn
    for index, source in cells.items():
        for statement in statements(source):
            defined, used = global_names(statement)
            defines[index] |= defined
            uses[index] |= used
            is_definition = isinstance(statement, (*DEFINITIONS, ast.Assign, ast.AnnAssign))
            if index in students_cells and is_definition:
                for name in defined:
                    first.setdefault(name, (Definition(index, name, statement), used))
    needed, known = {}, set(BUILTINS)
    for index in cells:
        known |= defines[index]
        found: dict[str, Definition] = {}
        waiting = list(uses[index]) if index in students_cells else []
        while waiting:
            name = waiting.pop()
            if name in first and name not in known and name not in found:
                found[name], used = first[name]
                waiting += used
        needed[index] = sorted(found.values(), key=_position)
    return needed


def _position(definition: Definition) -> tuple[int, int, str]:
    return definition.cell, definition.statement.lineno, definition.name
