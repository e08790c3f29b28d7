"""Find the mocks and patches in tests. They cannot reach an answer in another process."""

import ast
from collections.abc import Iterator

from ..namespaces import BUILTINS
from ..storage.syntax import global_names, statements

REMEDY = (
    "The answer runs in a process of its own, so a mock or a patch does not reach it. To ban a "
    'function, give marks.for_cases forbid=["itertools.permutations"]. To ban or require '
    "recursion, give it recursive=False or True. To read what an answer prints, use "
    "contextlib.redirect_stdout."
)
SEED_REMEDY = (
    "The test sets a seed, which does not reach the answer's process. Let the answer take a "
    "random.Random as an argument, and pass it random.Random(seed)."
)
_TRACING = {"sys.settrace", "sys.setprofile"}


def patches(tests: list[str], answers: set[str]) -> Iterator[tuple[int, str]]:
    """Yield each patch in these locked cells, as the cell's position and the patch's code.

    `answers` are the names of the functions and classes that students write.

    >>> list(patches(["import itertools", "itertools.permutations = None"], set()))
    [(1, 'itertools.permutations')]
    """
    imported: dict[str, str] = {}  # from a name in the tests to the full name of what it is
    cells = [statements(test) for test in tests]
    used = {name for cell in cells for statement in cell for name in global_names(statement)[1]}
    for position, cell in enumerate(cells):
        for statement in cell:
            imported |= _imports(statement)
            for node in ast.walk(statement):
                if _is_patch(node, imported | {name: name for name in answers}):
                    yield position, ast.unparse(node)
            if not _imports(statement):
                # A built-in name that no test uses can only be meant for the answer.
                for name in sorted(global_names(statement)[0] & (answers | (BUILTINS - used))):
                    yield position, name


def sets_seed(test: str) -> bool:
    """Return whether the cell calls a function named `seed`."""
    nodes = [node for statement in statements(test) for node in ast.walk(statement)]
    called = [ast.unparse(node.func) for node in nodes if isinstance(node, ast.Call)]
    return any(name.rpartition(".")[2] == "seed" for name in called)


def _imports(statement: ast.stmt) -> dict[str, str]:
    """Return the full name of what a statement imports, by the name that it gets."""
    found = {}
    for node in ast.walk(statement):
        if isinstance(node, ast.Import):
            for alias in node.names:
                package = alias.name.partition(".")[0]
                found[alias.asname or package] = alias.name if alias.asname else package
        elif isinstance(node, ast.ImportFrom):
            found |= {
                alias.asname or alias.name: f"{node.module}.{alias.name}" for alias in node.names
            }
    return found


def _is_patch(node: ast.AST, shared: dict[str, str]) -> bool:
    """Return whether this changes a module or a class of which the answer has its own copy."""

    def full_name(expression: ast.expr) -> str:
        first, dot, rest = ast.unparse(expression).partition(".")
        return shared[first] + dot + rest if first in shared else ""

    match node:
        case ast.Attribute(ctx=ast.Store() | ast.Del()):
            return full_name(node) not in ("", "sys.stdout")  # what an answer prints does arrive
        case ast.Subscript(value=ast.Attribute(attr="__globals__"), ctx=ast.Store() | ast.Del()):
            return True
        case ast.Call(func=ast.Name("setattr" | "delattr"), args=[owner, *_]):
            return bool(full_name(owner))
        case ast.Call(args=[ast.Constant("sys.stdout"), *_]):
            return False
        case ast.Call(func=function, args=arguments):
            name = full_name(function)
            if name == "sys.setrecursionlimit" and isinstance(arguments[0], ast.Constant):
                return int(str(arguments[0].value)) < 1000  # which is meant to ban recursion
            return "mock.patch" in name or name in _TRACING
    return False
