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
from ..record.objects import UNSET, HeapObject, Summary, is_same, shape_of
from .evaluation import Evaluator, as_stored, expressions_of, item_of, names_in, parse
from .recording import Recording


class Indexing(NamedTuple):
    """The code has `owner[key]`. If `axis` is 1, the key chooses a column of `owner`."""

    owner: ast.expr
    key: ast.expr
    text: str  # of the key
    axis: int


class Pointer(NamedTuple):
    """An expression, and the index, key or node that it stands at."""

    text: str
    at: Any
    axis: int = 0
    is_index: bool = True  # False for a loop's variable, which holds the item and not its index


class PointerFinder:
    """Reads each function's code once, and then gives the pointers of any step."""

    def __init__(self, recording: Recording) -> None:
        self._recording = recording
        self._indexings = cache(self._find_indexings)
        self._own_indexings = cache(self._find_own_indexings)
        self._through_fields = cache(self._find_through_fields)
        self._turns = cache(self._count_turns)

    def pointers(self, evaluator: Evaluator, value: Any, name: str) -> list[Pointer]:
        """Return the pointers of the evaluator's call into a value, which is also called `name`."""
        found = self._evaluate(self._indexings(evaluator.call.function), evaluator, value)
        found = found or self._evaluate(self._through_fields(name), evaluator, value)
        cursors = [
            cursor for cursor in self._cursors(evaluator, value) if (cursor.text, 0) not in found
        ]
        return [*found.values(), *cursors]

    def _evaluate(
        self, indexings: list[Indexing], evaluator: Evaluator, value: Any
    ) -> dict[tuple[str, int], Pointer]:
        found: dict[tuple[str, int], Pointer] = {}
        owners: dict[ast.expr, Any] = {}
        for owner, index, text, axis in indexings:
            if owner not in owners:
                owners[owner] = evaluator.value(owner)
            if (text, axis) not in found and is_same(owners[owner], value):
                key = evaluator.value(index)
                if _is_plain_key(key) and (type(key) is int or shape_of(value) == "dict"):
                    found[text, axis] = Pointer(text, key, axis)
        return found

    def _find_indexings(self, function: Function) -> list[Indexing]:
        """Return a function's own indexings, and those of others that use only global names."""
        found = list(self._own_indexings(function))
        own_names = function.local_names
        for other in self._recording.functions:
            local = {*other.local_names, *other.borrowed, *own_names}
            for indexing in self._own_indexings(other) if other is not function else ():
                if local.isdisjoint(names_in(indexing.owner) | names_in(indexing.key)):
                    found.append(indexing)
        return found

    def _find_through_fields(self, name: str) -> list[Indexing]:
        """For `stack.data`, turn a method's `self.data[self.top]` into `stack.data[stack.top]`."""
        holder, _, field = name.rpartition(".")
        found = []
        for function in self._recording.functions if re.fullmatch(r"[\w.]+", holder) else ():
            for owner, index, text, axis in self._own_indexings(function):
                variable, _, its_field = ast.unparse(owner).partition(".")
                if its_field == field and names_in(index) == {variable} and variable != holder:
                    moved = re.sub(rf"\b{re.escape(variable)}\.", f"{holder}.", text)
                    found.append(Indexing(parse(name), parse(moved), moved, axis))
        return found

    def _find_own_indexings(self, function: Function) -> list[Indexing]:
        lines, found = self._recording.lines_of(function), {}
        bounds = _bounds(lines)
        for line in lines:
            for owner, index, axis in _indexings_in(line):
                if any(
                    isinstance(part, ast.Slice | ast.Starred)
                    for part in [index, *getattr(index, "elts", [])]
                ):
                    continue
                owner = parse(ast.unparse(as_stored(owner, line)))
                texts = [ast.unparse(as_stored(index, line))] if names_in(index) else []
                texts += bounds[ast.unparse(index)]
                for text in texts:
                    found[owner, text, axis] = Indexing(owner, parse(text), text, axis)
        return list(found.values())

    def _cursors(self, evaluator: Evaluator, value: Any) -> Iterator[Pointer]:
        """Yield the variable of each open `for item in value`, at the item that it holds."""
        recording, step = self._recording, evaluator.step
        for line in open_loops(recording, step):
            loop = line.statement.node
            assert isinstance(loop, ast.For)
            if is_same(evaluator.value(loop.iter), value) and shape_of(value) != "dict":
                steps, turns = self._turns(line).get(evaluator.call.number, ([], []))
                runs = bisect_left(steps, step)
                turn = turns[runs - 1] if runs else UNSET
                item = item_of(value, turn, step)
                if item is not UNSET and is_same(item, evaluator.value(loop.target)):
                    yield Pointer(ast.unparse(loop.target), turn, is_index=False)

    def _count_turns(self, loop: Line) -> dict[int, tuple[list[int], list[int]]]:
        """For each call, return the steps of a loop's first line, and the turn that each begins."""
        recording = self._recording
        runs: dict[int, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
        for step in recording.runs_of(loop).tolist():
            call = recording.call_at(step)
            steps, turns = runs[call.number]
            before = recording.line_at(recording.last_step_of(call, step))
            goes_on = turns and before.line_number in loop.statement.body
            turns.append(turns[-1] + 1 if goes_on else 0)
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


def _indexings_in(line: Line) -> Iterator[tuple[ast.expr, ast.expr, int]]:
    """Yield the owner, the index and the axis of each lookup in a line."""
    for node in expressions_of(line):
        match node:
            case ast.Subscript(owner, ast.Slice(lower, upper)):
                yield from ((owner, bound, 0) for bound in (lower, upper) if bound)
            case ast.Subscript(owner, index):
                yield owner, index, 0
                if isinstance(owner, ast.Subscript):
                    yield owner.value, index, 1
                if isinstance(index, ast.Tuple) and len(index.elts) == 2:  # as in NumPy
                    yield from ((owner, part, axis) for axis, part in enumerate(index.elts))
            case ast.Call(ast.Attribute(owner, "get"), [index, *_]):
                yield owner, index, 0
    match line.statement.node:
        case ast.For(ast.Tuple([index, _]), ast.Call(ast.Name("enumerate"), [owner], [])):
            yield owner, index, 0
        case ast.For(ast.Tuple([index, _]), ast.Call(ast.Attribute(owner, "items"))):
            yield owner, index, 0


def _bounds(lines: list[Line]) -> dict[str, list[str]]:
    """For `mid`, return `low` and `high`: it is calculated from them, and they from it."""
    sources: dict[str, set[str]] = defaultdict(set)
    for line in lines:
        match line.statement.node:
            case ast.Assign([ast.Name(name)], ast.BinOp() | ast.Name() as value):
                sources[name] |= names_in(value) - {name}
    bounds: dict[str, list[str]] = defaultdict(list)
    for name, others in sources.items():
        bounds[name] = sorted(other for other in others if name in sources.get(other, ()))
    return bounds


def _is_plain_key(key: Any) -> bool:
    if type(key) is tuple:
        return all(map(_is_plain_key, key))
    return type(key) not in (HeapObject, Summary)
