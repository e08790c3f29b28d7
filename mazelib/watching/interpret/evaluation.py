"""Evaluate simple expressions on recorded values, without running any of the program's code."""

import ast
import operator
from collections.abc import Iterator
from functools import lru_cache

from ..record.calls import Call
from ..record.lines import Line
from ..record.objects import UNSET, HeapObject, Items, Recorded, has_shape, is_overridden
from .recording import Recording

OPERATORS = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
}


class Evaluator:
    """The values of expressions in one call at one step. An unknown value is UNSET."""

    def __init__(self, recording: Recording, call: Call, step: int) -> None:
        self.recording, self.call, self.step = recording, call, step
        self._locals = recording.variables(call, step)
        self._globals = recording.variables(recording.calls[0], step)
        self._local_names = call.function.local_names

    def call_with(self, name: str) -> Call:
        """Return the call that a variable belongs to, which may be the top level."""
        is_local = name in self._locals or name in self._local_names
        return self.call if is_local else self.recording.calls[0]

    def value(self, node: ast.AST) -> Recorded:
        """Return the recorded value of a variable, a field, an item or simple arithmetic."""
        match node:
            case ast.Name(name):
                is_local = name in self._locals or name in self._local_names
                return (self._locals if is_local else self._globals).get(name, UNSET)
            case ast.Constant(value):
                return value
            case ast.Attribute() | ast.Subscript():
                return item_of(*self.place(node), self.step)
            case ast.Tuple(parts):
                values = tuple(map(self.value, parts))
                return UNSET if UNSET in values else values
            case ast.UnaryOp(ast.USub(), operand):
                return _calculate(ast.Sub(), 0, self.value(operand))
            case ast.BinOp(left, operation, right):
                return _calculate(operation, self.value(left), self.value(right))
            case ast.Call(ast.Name("len"), [argument]):
                return self._length(self.value(argument))
        return UNSET

    def _length(self, value: Recorded) -> Recorded:
        """Return what `len(value)` gives, or UNSET if the program's own code decides that."""
        is_redefined = "len" in self._globals or "len" in self._local_names
        if is_redefined or has_shape(value, "object") or is_overridden(value, "__len__"):
            return UNSET
        items = items_of(value, self.step)
        return UNSET if items is None else len(items)

    def place(self, node: ast.Attribute | ast.Subscript) -> tuple[Recorded, Recorded]:
        """Return the object that `a.b` or `a[b]` looks in, and the key that it looks for."""
        owner = self.value(node.value)
        if isinstance(node, ast.Attribute):
            if type(owner) is HeapObject and node.attr in owner.type_info.fields:
                return owner, owner.type_info.fields.index(node.attr)
            is_computed = is_overridden(owner, node.attr) or is_overridden(
                owner, "__getattribute__"
            )
            return owner, node.attr if has_shape(owner, "object") and not is_computed else UNSET
        if is_overridden(owner, "__getitem__"):
            return owner, UNSET
        key = self.value(node.slice)
        if has_shape(owner, "array") and type(key) is tuple and len(key) == 2:
            return item_of(owner, key[0], self.step), key[1]
        return owner, UNSET if has_shape(owner, "object") else key


def items_of(value: Recorded, step: int) -> Items:
    """Return the items of a recorded string or collection, or None if they are not all known."""
    if type(value) is HeapObject:
        return None if value.is_truncated else value.at(step)
    return value if type(value) in (str, tuple) else None


def item_of(owner: Recorded, key: Recorded, step: int) -> Recorded:
    """Return the item or the field of a recorded value, or UNSET if it has none there."""
    items = items_of(owner, step)
    if type(items) is dict:
        return items.get(key, UNSET)
    is_inside = items is not None and type(key) is int and -len(items) <= key < len(items)
    return items[key] if is_inside else UNSET


def _calculate(operation: ast.operator, left: Recorded, right: Recorded) -> Recorded:
    if type(left) is not int or type(right) is not int or type(operation) not in OPERATORS:
        return UNSET
    try:
        return OPERATORS[type(operation)](left, right)
    except ZeroDivisionError:
        return UNSET


def expressions_of(line: Line) -> list[ast.expr]:
    """Return every expression of a line's statement, each before its own parts.

    Those that use a variable of a comprehension or a lambda are left out, since such variables
    are not recorded.
    """
    nodes = list(own_nodes(line.statement.node))
    unrecorded = {node.arg for node in nodes if isinstance(node, ast.arg)}
    for node in nodes:
        if isinstance(node, ast.comprehension):
            unrecorded |= names_in(node.target)
    expressions = (node for node in nodes if isinstance(node, ast.expr))
    return [node for node in expressions if not unrecorded or unrecorded.isdisjoint(names_in(node))]


def own_nodes(node: ast.AST | None) -> Iterator[ast.AST]:
    """Yield the parts of a statement, but not those on the lines of its block."""
    if node is None:
        return
    yield node
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.stmt | ast.ExceptHandler):
            if child.lineno == getattr(node, "lineno", 0):
                yield from own_nodes(child)
        elif not isinstance(child, ast.match_case | ast.arguments) or isinstance(node, ast.Lambda):
            yield from own_nodes(child)


@lru_cache(maxsize=4096)
def names_in(node: ast.AST) -> frozenset[str]:
    """Return the names that an expression uses."""
    return frozenset(part.id for part in ast.walk(node) if isinstance(part, ast.Name))


@lru_cache(maxsize=4096)
def parse(text: str) -> ast.expr:
    """Return the syntax tree of an expression."""
    return ast.parse(text, mode="eval").body


@lru_cache(maxsize=4096)
def as_stored(node: ast.expr, line: Line) -> ast.expr:
    """Return an expression with the names that Python gives to private fields inside a class."""
    text = ast.unparse(node)
    if ".__" not in text:
        return node
    for statement in reversed(line.source.statements.values()):
        owner = statement.node
        if not isinstance(owner, ast.ClassDef):
            continue
        if owner.lineno <= line.line_number <= (owner.end_lineno or 0):
            return _mangled(text, owner.name)
    return node


def _mangled(text: str, class_name: str) -> ast.expr:
    """Return the syntax tree of an expression, with `_Class__field` for each `__field`."""
    tree = ast.parse(text, mode="eval").body
    for node in ast.walk(tree):
        if isinstance(node, ast.Attribute) and node.attr[:2] == "__" and node.attr[-2:] != "__":
            node.attr = f"_{class_name.lstrip('_')}{node.attr}"
    return tree
