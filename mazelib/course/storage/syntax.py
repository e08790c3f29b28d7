"""Read the statements and names of a code cell without running it."""

import ast
import re
import symtable
from collections.abc import Iterable
from functools import lru_cache

from IPython.core.inputtransformer2 import TransformerManager

_WATCHING = re.compile(r"\A(\s*%%(watch|time)\b.*\n?)+")
DEFINITIONS = (ast.Import, ast.ImportFrom, ast.FunctionDef, ast.ClassDef)
_HARMLESS_CALLS = {"set", "list", "dict", "tuple", "range", "len", "deque", "namedtuple", "Stack"}


def plain_cell(source: str) -> str:
    """Return the cell without `%%watch` or a magic that only times it.

    >>> plain_cell("%%watch --stack todo\\nsolve()")
    'solve()'
    """
    return _WATCHING.sub("", source)


@lru_cache(maxsize=256)  # every student of a class has the same locked cells
def statements(source: str) -> list[ast.stmt]:
    """Return the cell's top-level statements. There are none if it is not valid Python."""
    try:
        return ast.parse(TransformerManager().transform_cell(plain_cell(source))).body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return []


@lru_cache(maxsize=256)
def symbols(source: str) -> list[symtable.Symbol]:
    """Return the global names that the cell assigns, defines or imports."""
    code = "\n".join(map(ast.unparse, statements(source)))
    try:
        found = symtable.symtable(code, "cell", "exec").get_symbols()
    except SyntaxError:
        return []
    return [symbol for symbol in found if symbol.is_assigned() or symbol.is_imported()]


def assigned_names(source: str) -> set[str]:
    """Return the global names that the cell assigns or defines."""
    return {symbol.get_name() for symbol in symbols(source) if symbol.is_assigned()}


def defined_names(source: str) -> set[str]:
    """Return the names of the functions and classes that the cell defines."""
    return {symbol.get_name() for symbol in symbols(source) if symbol.is_namespace()}


def global_names(statement: ast.stmt) -> tuple[set[str], set[str]]:
    """Return the global names that a statement defines, and those that it or its functions use.

    >>> global_names(ast.parse("def f(x): return g(x)").body[0])
    ({'f'}, {'g'})
    """
    try:
        top = symtable.symtable(ast.unparse(statement), "cell", "exec")
    except (SyntaxError, RecursionError):
        return set(), set()
    defined, used, tables = set(), set(), [top]
    while tables:
        table = tables.pop()
        tables += table.get_children()
        for symbol in table.get_symbols():
            if table is top or symbol.is_global():
                if symbol.is_assigned() or symbol.is_imported():
                    defined.add(symbol.get_name())
                if symbol.is_referenced():
                    used.add(symbol.get_name())
    return defined, used


def identifiers(sources: Iterable[str]) -> set[str]:
    """Return everything in these cells that could be a name, even inside a string."""
    return set(re.findall(r"[^\W\d]\w*", "\n".join(sources)))


def definitions(source: str) -> str:
    """Return the imports, functions and classes, and the assignments that run none of them."""
    kept = []
    for statement in statements(source):
        is_assignment = isinstance(statement, ast.Assign | ast.AnnAssign)
        if isinstance(statement, DEFINITIONS) or (is_assignment and not _calls(statement)):
            kept.append(ast.unparse(statement))
    return "\n".join(kept)


def given_statements(test: str, answers: set[str]) -> list[str]:
    """Return the statements of a test that define something, and use no answer and no marks.

    >>> given_statements("import math\\nsize = math.isqrt(9)\\ngot = solve(size)", {"solve"})
    ['import math', 'size = math.isqrt(9)']
    """
    kept, unwanted = [], answers | {"marks"}
    for statement in statements(test):
        names = {node.id for node in ast.walk(statement) if isinstance(node, ast.Name)}
        is_assignment = isinstance(statement, ast.Assign | ast.AnnAssign)
        if isinstance(statement, DEFINITIONS) or (is_assignment and not names & unwanted):
            kept.append(ast.unparse(statement))
        if isinstance(statement, ast.FunctionDef | ast.ClassDef) and names & unwanted:
            unwanted.add(statement.name)
    return kept


def computing_line(cells: list[str]) -> str | None:
    """Return the first statement that calls a function or reads a name from another cell.

    >>> computing_line(["top = (1, 2)\\nall = [top]", "top = run[3]"])
    'top = run[3]'
    """
    for source in cells:
        own = {symbol.get_name() for symbol in symbols(source)}
        for statement in statements(source):
            names = {node.id for node in ast.walk(statement) if isinstance(node, ast.Name)}
            if _calls(statement) - {"print"} or names - own - _HARMLESS_CALLS - {"print", "ml"}:
                return ast.unparse(statement).split("\n")[0]
    return None


def _calls(statement: ast.stmt) -> set[str]:
    """Return the names of the functions that a statement calls, except for the harmless ones."""
    called = (node.func for node in ast.walk(statement) if isinstance(node, ast.Call))
    return {ast.unparse(function).split(".")[-1] for function in called} - _HARMLESS_CALLS
