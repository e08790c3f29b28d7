"""Find the expressions that a program uses to index a value, and where they point at a step."""

import ast
import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

from ..record.calls import Function
from ..record.lines import Line
from ..record.objects import (
    UNSET,
    HeapObject,
    Recorded,
    Summary,
    has_shape,
    is_overridden,
    is_same,
)
from .evaluation import Evaluator, as_stored, expressions_of, item_of, names_in, parse
from .recording import Recording


class Indexing(NamedTuple):
    """An `owner[key]` in the code. If `axis` is 1, the key chooses a column of `owner`."""

    owner: ast.expr
    key: ast.expr
    text: str  # of the key
    axis: int
    is_in_pair: bool  # whether the key is one half of `owner[a, b]`


class Pointer(NamedTuple):
    """An expression, and the index, key or node that it points to."""

    text: str
    at: Any  # an int, unless it is a key of a dict
    axis: int = 0
    is_index: bool = True  # False for a loop's variable, which holds the item and not its index


class PointerFinder:
    """Reads each function's code once, and then gives the pointers of any step."""

    def __init__(self, recording: Recording) -> None:
        self._recording = recording
        self._indexings = cache(self._find_indexings)
        self._own_indexings = cache(self._find_own_indexings)
        self._through_fields = cache(self._find_through_fields)
        self._iterations = cache(self._count_iterations)

    def pointers(self, evaluator: Evaluator, value: Recorded, name: str) -> list[Pointer]:
        """Return the pointers of the evaluator's call into a value, which is also called `name`."""
        if is_overridden(value, "__getitem__"):  # then an index may mean any item
            return []
        found = self._evaluate(self._indexings(evaluator.call.function), evaluator, value)
        found = found or self._evaluate(self._through_fields(name), evaluator, value)
        cursors = [
            cursor for cursor in self._cursors(evaluator, value) if (cursor.text, 0) not in found
        ]
        return [*found.values(), *cursors]

    def _evaluate(
        self, indexings: list[Indexing], evaluator: Evaluator, value: Recorded
    ) -> dict[tuple[str, int], Pointer]:
        """Return a pointer for each indexing that looks in this value, by its text and axis."""
        found: dict[tuple[str, int], Pointer] = {}
        owners: dict[ast.expr, Recorded] = {}
        for owner, index, text, axis, is_in_pair in indexings:
            if is_in_pair and not has_shape(value, "array"):
                continue  # only NumPy splits a pair, and in a dict the whole pair is the key
            if owner not in owners:
                owners[owner] = evaluator.value(owner)
            if (text, axis) not in found and is_same(owners[owner], value):
                key = evaluator.value(index)
                if _is_plain_key(key) and (type(key) is int or has_shape(value, "dict")):
                    found[text, axis] = Pointer(text, key, axis)
        return found

    def _find_indexings(self, function: Function) -> list[Indexing]:
        """Return a function's own indexings, and those of others that use only global names."""
        found = list(self._own_indexings(function))
        own_names = function.local_names
        for other in self._recording.functions:
            if other is function:
                continue
            local = {*other.local_names, *other.free_variables, *own_names}
            for indexing in self._own_indexings(other):
                if local.isdisjoint(names_in(indexing.owner) | names_in(indexing.key)):
                    found.append(indexing)
        return found

    def _find_through_fields(self, name: str) -> list[Indexing]:
        """Return each `self.data[self.top]` as `stack.data[stack.top]`, given "stack.data"."""
        holder, _, field = name.rpartition(".")
        if not re.fullmatch(r"[\w.]+", holder):
            return []
        found = []
        for function in self._recording.functions:
            for owner, index, text, axis, is_in_pair in self._own_indexings(function):
                variable, _, its_field = ast.unparse(owner).partition(".")
                if its_field == field and names_in(index) == {variable} and variable != holder:
                    moved = re.sub(rf"\b{re.escape(variable)}\.", f"{holder}.", text)
                    found.append(Indexing(parse(name), parse(moved), moved, axis, is_in_pair))
        return found

    def _find_own_indexings(self, function: Function) -> list[Indexing]:
        """Return the indexings in a function's lines, with the bounds of each index."""
        lines = self._recording.lines_of(function)
        found: dict[Indexing, None] = {}
        bounds = _bounds(lines)
        for line in lines:
            for owner, index, axis, is_in_pair in _indexings_in(line):
                parts = [index, *getattr(index, "elts", [])]
                if any(isinstance(part, ast.Slice | ast.Starred) for part in parts):
                    continue
                owner = parse(ast.unparse(as_stored(owner, line)))
                texts = [ast.unparse(as_stored(index, line))] if names_in(index) else []
                texts += bounds[ast.unparse(index)]
                for text in texts:
                    found[Indexing(owner, parse(text), text, axis, is_in_pair)] = None
        return list(found)

    def _cursors(self, evaluator: Evaluator, value: Recorded) -> Iterator[Pointer]:
        """Yield the variable of each open `for item in value`, at the item that it holds."""
        recording, step = self._recording, evaluator.step
        for line in open_loops(recording, step):
            loop = line.statement.node
            assert isinstance(loop, ast.For)
            if is_same(evaluator.value(loop.iter), value) and not has_shape(value, "dict"):
                steps, iterations = self._iterations(line).get(evaluator.call.number, ([], []))
                runs = bisect_left(steps, step)
                iteration = iterations[runs - 1] if runs else UNSET
                item = item_of(value, iteration, step)
                if item is not UNSET and is_same(item, evaluator.value(loop.target)):
                    yield Pointer(ast.unparse(loop.target), iteration, is_index=False)

    def _count_iterations(self, loop: Line) -> dict[int, tuple[list[int], list[int]]]:
        """Return the steps of a loop header and the iteration that each begins, by call."""
        recording = self._recording
        runs: dict[int, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
        for step in recording.runs_of(loop).tolist():
            call = recording.call_at(step)
            steps, iterations = runs[call.number]
            before = recording.line_at(recording.last_step_of(call, step))
            continues = iterations and before.line_number in loop.statement.body
            iterations.append(iterations[-1] + 1 if continues else 0)
            steps.append(step)
        return runs


def open_loops(recording: Recording, step: int) -> list[Line]:
    """Return the first line of each `for` loop that a step's line is inside, innermost first."""
    if step >= recording.steps:
        return []
    number = recording.line_at(step).line_number
    lines = recording.lines_of(recording.call_at(step).function)
    loops = [line for line in lines if number in line.statement.body and number > line.line_number]
    return [line for line in reversed(loops) if isinstance(line.statement.node, ast.For)]


def _indexings_in(line: Line) -> Iterator[tuple[ast.expr, ast.expr, int, bool]]:
    """Yield the owner, the index, the axis and `is_in_pair` of each lookup in a line."""
    for node in expressions_of(line):
        match node:
            case ast.Subscript(owner, ast.Slice(lower, upper)):
                yield from ((owner, bound, 0, False) for bound in (lower, upper) if bound)
            case ast.Subscript(owner, index):
                yield owner, index, 0, False
                if isinstance(owner, ast.Subscript):
                    yield owner.value, index, 1, False
                if isinstance(index, ast.Tuple) and len(index.elts) == 2:
                    yield from ((owner, part, axis, True) for axis, part in enumerate(index.elts))
            case ast.Call(ast.Attribute(owner, "get"), [index, *_]):
                yield owner, index, 0, False
    match line.statement.node:
        case ast.For(ast.Tuple([index, _]), ast.Call(ast.Name("enumerate"), [owner], [])):
            yield owner, index, 0, False
        case ast.For(ast.Tuple([index, _]), ast.Call(ast.Attribute(owner, "items"))):
            yield owner, index, 0, False


def _bounds(lines: list[Line]) -> dict[str, list[str]]:
    """Return each variable's bounds: `low` and `high` for the `mid` of a binary search.

    A variable is calculated from its bounds, and they are calculated from it.
    """
    sources: dict[str, set[str]] = defaultdict(set)
    for line in lines:
        match line.statement.node:
            case ast.Assign([ast.Name(name)], ast.BinOp() | ast.Name() as value):
                sources[name] |= names_in(value) - {name}
    bounds: dict[str, list[str]] = defaultdict(list)
    for name, others in sources.items():
        bounds[name] = sorted(other for other in others if name in sources.get(other, ()))
    return bounds


def _is_plain_key(key: Recorded) -> bool:
    if type(key) is tuple:
        return all(map(_is_plain_key, key))
    return type(key) not in (HeapObject, Summary)
