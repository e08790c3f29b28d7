"""What a line of the program may do, read from its source. The code itself is never changed."""

import ast
import linecache
import operator
from collections import defaultdict, deque
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from types import FrameType, FunctionType
from typing import Any, NamedTuple

import numpy as np

from ...core.maze import Maze
from ...running.tracer import is_student_code
from .snapshots import ATOMS, attributes

UNKNOWN: Any = object()  # the value of an expression that cannot be worked out safely
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
OPERATORS = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
}
# Calls that change no list, set or dict. Any other call of a library may.
READING_FUNCTIONS = (len, print, abs, min, max, sum, any, all, sorted, isinstance, divmod, next)
READING_METHODS = {"index", "count", "get", "keys", "values", "items", "copy", "peek", "is_empty"}
REMOVALS = {"pop", "popleft", "heappop"}


class Lookup(NamedTuple):
    """`grid[row][col]`, or `grid[cell]`."""

    grid: ast.expr
    cell: ast.expr
    is_store: bool


class Transform(NamedTuple):
    """How the code turns a number of its own into an index: `scale * number + offset`."""

    scale: int = 1
    offset: int = 0

    def of(self, number: int) -> int:
        return self.scale * number + self.offset


Transforms = tuple[Transform, Transform]  # for the row, and for the column
UNCHANGED = Transform(), Transform()


@dataclass
class Source:
    """The facts about one file or notebook cell."""

    nodes: dict[int, list[ast.AST]] = field(default_factory=lambda: defaultdict(list))  # by line
    shared_names: set[str] = field(default_factory=set)  # declared global or nonlocal
    counters: set[str] = field(default_factory=set)  # counted down, as the top of a stack is
    removals: dict[str, str] = field(default_factory=dict)  # {"todo": "pop"} for `todo.pop()`


@lru_cache(maxsize=64)
def read_source(text: str) -> Source:
    """Parse a file. All the lines of a statement share its nodes, without those of its block."""
    source = Source()
    try:
        tree = ast.parse(text)
    except (SyntaxError, ValueError):
        return source
    blocks = (ast.stmt, ast.ExceptHandler, ast.match_case)
    for statement in ast.walk(tree):
        if not isinstance(statement, ast.stmt):
            continue
        parts = [part for part in ast.iter_child_nodes(statement) if not isinstance(part, blocks)]
        nodes = [statement, *(node for part in parts for node in ast.walk(part))]
        last_line = max([statement.lineno, *(getattr(n, "end_lineno", 0) for n in nodes[1:])])
        for number in range(statement.lineno, last_line + 1):
            source.nodes[number] += nodes
        for node in nodes:
            _note_names(node, source)
    return source


def _note_names(node: ast.AST, source: Source) -> None:
    match node:
        case ast.Global(names) | ast.Nonlocal(names):
            source.shared_names.update(names)
        case ast.AugAssign(target, ast.Sub()):
            source.counters.add(_last_name(target))
        case ast.Assign([target], ast.BinOp(left, ast.Sub())):
            if _last_name(target) == _last_name(left):
                source.counters.add(_last_name(target))
        case ast.Call(function, arguments) if _last_name(function) in REMOVALS:
            if _last_name(function) == "heappop" and arguments:
                source.removals[_last_name(arguments[0])] = "heappop"
            elif isinstance(function, ast.Attribute):
                source.removals[_last_name(function.value)] = function.attr


def _last_name(node: ast.expr) -> str:
    return ast.unparse(node).rpartition(".")[2]


class Line:
    """One line of the program, made the first time that it runs."""

    def __init__(self, number: int, frame: FrameType, line_number: int) -> None:
        self.number = number  # among all the lines that have run
        self.file, self.line_number = frame.f_code.co_filename, line_number
        self.runs = self.samples = 0
        self.source = read_source("".join(linecache.getlines(self.file)))
        nodes = self.source.nodes.get(line_number, [])
        self.lookups = [lookup for node in nodes if (lookup := _as_lookup(node))]
        # Each object that the line may change, with the index that it is changed at.
        self.targets = [target for node in nodes for target in _targets(node, frame)]
        stored = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
        self.has_stale_targets = bool(stored) and sum(isinstance(n, ast.stmt) for n in nodes) > 1
        self.sets_outer_variable = not nodes or not stored.isdisjoint(self.source.shared_names)
        self.mutates = bool(self.targets) or self.sets_outer_variable
        self.is_one_step = not self.mutates and any(isinstance(n, COMPREHENSIONS) for n in nodes)


def _as_lookup(node: ast.AST) -> Lookup | None:
    match node:
        case ast.Subscript(ast.Subscript(grid, row), col, context):
            is_variable = [any(isinstance(n, ast.Name) for n in ast.walk(i)) for i in (row, col)]
            cell = ast.Tuple([row, col])
            if all(is_variable):  # `moves[i][0]` reads a table, not a board
                return Lookup(grid, cell, isinstance(context, ast.Store))
        case ast.Subscript(ast.Name() | ast.Attribute() as grid, ast.Name() | ast.Tuple() as cell):
            return Lookup(grid, cell, isinstance(node.ctx, ast.Store))
    return None


def _targets(node: ast.AST, frame: FrameType) -> list[tuple[ast.expr, ast.expr | None]]:
    match node:
        case ast.Subscript(ast.Subscript(grid, row), _, ast.Store()) if isinstance(
            evaluate(grid, frame), np.ndarray
        ):
            return [(grid, row)]
        case ast.Subscript(container, index, ast.Store() | ast.Del()):
            return [(container, index)]
        case ast.Attribute(owner, _, ast.Store() | ast.Del()):
            return [(owner, None)]
        case ast.AugAssign(ast.Name() as name) if type(evaluate(name, frame)) not in ATOMS:
            return [(name, None)]
        case ast.Call(function, arguments) if _may_mutate(function, frame):
            owner = function.value if isinstance(function, ast.Attribute) else function
            return [(changed, None) for changed in [owner, *arguments]]
    return []


def _may_mutate(function: ast.expr, frame: FrameType) -> bool:
    """Might this call change something unseen? The student's own functions are traced instead."""
    called = evaluate(function, frame)
    if isinstance(function, ast.Attribute):
        owner = evaluate(function.value, frame)
        if function.attr in READING_METHODS or type(owner) in (*ATOMS, tuple, Maze):
            return False
        called = getattr(type(owner), function.attr, None)
    if isinstance(called, FunctionType):
        return not is_student_code(called.__code__.co_filename)
    return not isinstance(called, type) and all(called is not one for one in READING_FUNCTIONS)


def evaluate(node: ast.expr | None, frame: FrameType) -> Any:
    """An expression's value, or UNKNOWN if finding it out could run the student's code."""
    match node:
        case ast.Name(name):
            return variable(name, frame)
        case ast.Constant(value):
            return value
        case ast.Attribute(owner, name):
            return attribute(evaluate(owner, frame), name)
        case ast.Tuple(parts):
            return tuple([evaluate(part, frame) for part in parts])
        case ast.UnaryOp(ast.USub(), operand):
            number = evaluate(operand, frame)
            return -number if is_whole(number) else UNKNOWN
        case ast.BinOp(left, operation, right) if type(operation) in OPERATORS:
            one, other = evaluate(left, frame), evaluate(right, frame)
            if is_whole(one) and is_whole(other):
                with suppress(ZeroDivisionError):
                    return OPERATORS[type(operation)](int(one), int(other))
        case ast.Subscript(container, index):
            return _item(evaluate(container, frame), evaluate(index, frame))
        case ast.Call(ast.Name("len"), [argument]) if variable("len", frame) is len:
            value = evaluate(argument, frame)
            if type(value) in (list, tuple, str):
                return len(value)
    return UNKNOWN


def transforms_of(lookup: Lookup, frame: FrameType) -> Transforms:
    """What a lookup does to its numbers. `grid[3 - y][x + 1]` flips one, and shifts the other."""
    match lookup.cell:
        case ast.Tuple([row, col]):
            return _transform(row, frame), _transform(col, frame)
    return UNCHANGED


def _transform(index: ast.expr, frame: FrameType) -> Transform:
    match index:
        case ast.BinOp(rest, ast.Add() | ast.Sub() as sign, ast.Constant(int(amount))):
            scale, offset = _transform(rest, frame)
            return Transform(scale, OPERATORS[type(sign)](offset, amount))
        case ast.BinOp(last, ast.Sub(), _):
            return Transform(-1, int(evaluate(last, frame)))
    return Transform()


def variable(name: str, frame: FrameType) -> Any:
    """What a name means in a frame."""
    for names in (frame.f_locals, frame.f_globals, frame.f_builtins):
        if name in names:
            return names[name]
    return UNKNOWN


def attribute(owner: Any, name: str) -> Any:
    """An attribute that is stored on an object, rather than worked out by a property."""
    if isinstance(owner, Maze):
        return owner if name == "grid" else UNKNOWN  # a Maze counts as its own grid
    if isinstance(owner, tuple) and name in getattr(owner, "_fields", ()):
        return getattr(owner, name)
    return attributes(owner).get(name, UNKNOWN)


def _item(container: Any, index: Any) -> Any:
    if isinstance(container, dict) and type(index) in ATOMS:
        return dict.get(container, index, UNKNOWN)  # a defaultdict would add the key
    is_array = isinstance(container, np.ndarray) and container.ndim > 0
    if (is_array or isinstance(container, list | tuple | deque)) and is_whole(index):
        return container[index] if -len(container) <= index < len(container) else UNKNOWN
    return UNKNOWN


def is_whole(value: object) -> bool:
    """Is it an int, or one of NumPy's, and no bool?"""
    return type(value) is int or isinstance(value, np.integer)
