"""What the text of a line says about the values that it reads, and how it uses them."""

import ast
from collections.abc import Iterator
from typing import Literal, NamedTuple

from ..record.lines import Line
from ..record.sites import ProbeEvent
from ..record.source import last_name
from .control_flow import EVALUATED_ONCE
from .evaluation import as_stored, expressions_of, names_in, own_nodes

TESTS = (ast.If, ast.While, ast.For, ast.Match)
CALCULATIONS = (
    ast.BinOp,
    ast.Compare,
    ast.UnaryOp,
    ast.JoinedStr,
    ast.AugAssign,
    ast.comprehension,
)


Role = Literal["value", "argument", "index"]  # how a line uses an operand


class Operand(NamedTuple):
    """An expression that a line may read."""

    text: str
    stored: ast.expr  # with the names that Python gives to private fields
    role: Role
    earlier_calls: set[str]  # the names of the functions that the line calls before it
    later_calls: set[str]  # and after it
    guards: list[tuple[ast.expr, bool]]  # it runs only if these tests have these results


def operands_of(line: Line) -> list[Operand]:
    """Return the variables, fields and items that a line may read, from left to right."""
    statement, nodes = line.statement.node, expressions_of(line)
    calls = [node for node in nodes if isinstance(node, ast.Call)]
    hidden = _owners_in(statement, nodes)
    guards = dict(_guards_in(statement)) if statement else {}
    roles, unknown, found = _roles_in(nodes), _unknown_in(statement, nodes), []
    for node in nodes:
        is_updated = isinstance(statement, ast.AugAssign) and node is statement.target
        if not isinstance(node, ast.Name | ast.Attribute | ast.Subscript) or node in hidden:
            continue
        if (is_updated or isinstance(node.ctx, ast.Load)) and node not in unknown:
            start = _start_of(node)
            earlier = {last_name(call.func) for call in calls if _end_of(call) <= start}
            later = {last_name(call.func) for call in calls if _end_of(call) > start}
            text, stored = ast.unparse(node), as_stored(node, line)
            role = roles.get(node, "value")
            found.append(Operand(text, stored, role, earlier, later, guards.get(node, [])))
    return found


def arguments_of(node: ast.expr) -> list[ast.expr]:
    """Return the arguments of a call, or nothing for any other expression."""
    if not isinstance(node, ast.Call):
        return []
    return [*node.args, *(keyword.value for keyword in node.keywords)]


def whole_value(line: Line) -> ast.expr | None:
    """Return the expression of a line that only evaluates one, such as `items.remove(x)`."""
    statement = line.statement.node
    return statement.value if isinstance(statement, ast.Expr) else None


def _owners_in(statement: ast.AST | None, nodes: list[ast.expr]) -> set[ast.expr]:
    """Return each called function and each holder of a value, such as the `self` of `self.top`."""
    hidden = {node.func for node in nodes if isinstance(node, ast.Call)}
    for node in nodes:
        match node:
            case ast.Subscript(owner, index) if not isinstance(index, ast.Slice):
                hidden.add(owner)
            case ast.Attribute(ast.Name() as owner) if node not in hidden:
                hidden.add(owner)
            case ast.Attribute(owner) if isinstance(statement, ast.Expr) and node in hidden:
                hidden.add(owner)  # as in `stack.append(cell)`
    return hidden


def _roles_in(expressions: list[ast.expr]) -> dict[ast.AST, Role]:
    """Return the role of each node that is inside an argument or an index."""
    roles: dict[ast.AST, Role] = {}
    for outer in expressions:
        for argument in arguments_of(outer):
            roles.update((node, roles.get(node, "argument")) for node in ast.walk(argument))
        if isinstance(outer, ast.Subscript):
            roles.update((node, "index") for node in ast.walk(outer.slice))
    return roles


def _unknown_in(statement: ast.AST | None, expressions: list[ast.expr]) -> set[ast.expr]:
    """Return the expressions whose value the line may replace before it reads them."""
    unknown: set[ast.expr] = set()
    if isinstance(statement, EVALUATED_ONCE):  # as in `for x in items: print(x)`
        unknown.update(
            node for node in expressions if _start_of(node) >= _start_of(statement.body[0])
        )
    for part in own_nodes(statement):  # as in `if (x := f()) and x > 1`
        if isinstance(part, ast.NamedExpr | ast.stmt):
            names = (node for node in ast.walk(part) if isinstance(node, ast.Name))
            stored = {name.id for name in names if isinstance(name.ctx, ast.Store)}
            after = (node for node in expressions if _start_of(node) >= _end_of(part))
            unknown.update(node for node in after if stored & names_in(node))
    return unknown


def _start_of(node: ast.expr | ast.stmt) -> tuple[int, int]:
    return node.lineno, node.col_offset


def _end_of(node: ast.expr | ast.stmt) -> tuple[int, int]:
    return node.end_lineno or 0, node.end_col_offset or 0


def _guards_in(
    node: ast.AST, guards: tuple[tuple[ast.expr, bool], ...] = ()
) -> Iterator[tuple[ast.AST, list[tuple[ast.expr, bool]]]]:
    """Yield each node of a statement, with the tests that decide whether it is evaluated."""
    yield node, list(guards)
    for child in ast.iter_child_nodes(node):
        more: tuple[tuple[ast.expr, bool], ...] = ()
        if isinstance(node, ast.BoolOp) and child in node.values[1:]:
            more = ((node.values[node.values.index(child) - 1], isinstance(node.op, ast.And)),)
        elif isinstance(node, ast.IfExp | ast.If | ast.While) and child is not node.test:
            otherwise = node.orelse if isinstance(node.orelse, list) else [node.orelse]
            more = ((node.test, child not in otherwise),)
        if not isinstance(child, ast.stmt) or child.lineno == getattr(node, "lineno", 0):
            yield from _guards_in(child, guards + more)


def has_outcome(test: ast.expr, outcome: bool, events: list[ProbeEvent]) -> bool:
    """Return whether a test had this result. The last of its parts that ran decides."""
    start, end = _start_of(test), _end_of(test)
    for site, holds, _ in reversed(events):
        span = site.span
        if site.kind == "test" and span and start <= span[1:3] and span[3:] <= end:
            return holds == outcome
    return False


def only_copies(line: Line) -> bool:
    """Return whether a line calculates nothing, apart from its indexes and its calls' arguments."""
    waiting = [line.statement.node] if line.statement.node else []
    for node in waiting:  # the list grows as the loop goes through it
        if isinstance(node, (*CALCULATIONS, *TESTS)):
            return False
        is_method_call = isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute)
        if is_method_call or not isinstance(node, ast.Subscript | ast.Call):
            waiting += ast.iter_child_nodes(node)
    return True
