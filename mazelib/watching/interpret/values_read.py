"""The values that a line reads, each with the step that gave it. They answer "why?"."""

import ast
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from ..record.calls import CALL, LINE, Call
from ..record.lines import Line
from ..record.objects import UNSET, HeapObject, Recorded, is_same
from ..record.sites import ProbeEvent
from ..record.source import REMOVALS, last_name
from .control_flow import is_back_at_header, is_return
from .evaluation import Evaluator, as_stored, expressions_of
from .operands import (
    TESTS,
    Operand,
    Role,
    arguments_of,
    has_outcome,
    only_copies,
    operands_of,
    whole_value,
)
from .origins import Origins
from .recording import Recording
from .text import is_definition, to_text

MAX_CALLS, MAX_STEPS, MAX_EVENTS, MAX_COPIES = 6, 40, 200, 50


class ValueRead(NamedTuple):
    """A variable, field, item or call that a line reads. `origin` is the step that gave it."""

    text: str
    value: Recorded
    step: int  # at which it had that value
    origin: int
    is_result: bool = False
    is_removed: bool = False  # the call took it out of a collection, and may not have returned it
    role: Role = "value"


class ValuesRead:
    """Finds the values that the line of any step reads."""

    def __init__(self, recording: Recording, origins: Origins) -> None:
        self._recording, self._origins = recording, origins
        self._operands, self._expressions = cache(operands_of), cache(expressions_of)
        self._copies = cache(only_copies)
        self._extents = lru_cache(maxsize=256)(self._extent)
        self.of_line = lru_cache(maxsize=4096)(self._find)
        self._calculated: dict[tuple[int, int, bool], int] = {}

    def line_step(self, step: int) -> int:
        """Return the step of the line that a step belongs to. A call belongs to its caller's."""
        recording = self._recording
        step = min(step, recording.steps - 1)
        if recording.actions[step] == LINE:
            return step
        call = recording.call_at(step)
        if recording.actions[step] == CALL and call.parent:
            call = call.parent
        return recording.last_step_of(call, step)

    def first_origin(self, read: ValueRead) -> int:
        """Return the step that made a value, going back past the lines that only pass it on."""
        key = read.origin, id(read.value), self._is_argument(read)
        if key not in self._calculated:
            changed = self._origins.last_change(read.value, read.step, -1)
            step = read.origin
            for _ in range(MAX_COPIES):
                source = None if step == changed else self._source_of(read)
                if source is None:
                    break
                read, step = source, source.origin
                if known := self._calculated.get((step, key[1], self._is_argument(read))):
                    step = known
                    break
            self._calculated[key] = step
        return self._calculated[key]

    def _is_argument(self, read: ValueRead) -> bool:
        """Return whether a value was read in a call that the line of its origin makes."""
        return read.origin < read.step <= self._extents(read.origin)[1]

    def _source_of(self, read: ValueRead) -> ValueRead | None:
        """Return what the line of a value's origin read, if it surely only passed that on."""
        line, is_argument = self._recording.line_at(read.origin), self._is_argument(read)
        if not self._copies(line) or self._may_calculate(read, is_argument):
            return None
        if read.is_result and read.value is None and not is_return(line):
            return None  # the function ended without a `return`
        # An argument is passed on to a parameter, or by a line such as `stack.append(x)`.
        roles = ("value", "argument") if is_argument or whole_value(line) else ("value",)
        same = [
            other
            for other in self.of_line(read.origin)
            if is_same(other.value, read.value) and other.step <= read.step and other.role in roles
        ]
        is_sure = len({other.origin for other in same}) == 1 and same[0].origin != read.origin
        return same[0] if is_sure else None

    def _may_calculate(self, read: ValueRead, is_argument: bool) -> bool:
        """Return whether a constant, or an argument such as `n - 1`, may have given a value."""
        if type(read.value) is HeapObject:  # those would give a new object
            return False
        recording = self._recording
        evaluator = Evaluator(recording, recording.call_at(read.origin), read.origin)
        for node in self._expressions(recording.line_at(read.origin)):
            if isinstance(node, ast.Constant) and is_same(node.value, read.value):
                return True
            for argument in arguments_of(node) if is_argument else []:
                value = evaluator.value(argument)
                is_copy = isinstance(argument, ast.Name | ast.Attribute | ast.Subscript)
                if value is UNSET or (not is_copy and is_same(value, read.value)):
                    return True
        return False

    def last_test(self, step: int) -> int | None:
        """Return the step of the call's last test or loop header before a line's step."""
        recording, call = self._recording, self._recording.call_at(step)
        statement = recording.line_at(step).statement
        for _ in range(MAX_STEPS):
            step = recording.last_step_of(call, step)
            if step <= call.began:
                break
            other = recording.line_at(step).statement
            if isinstance(other.node, TESTS) and other is not statement:
                return step
        return None

    def fields(self, step: int) -> set[tuple[Recorded, Recorded]]:
        """Return the object and the name of each field that a line's step reads."""
        recording = self._recording
        evaluator = Evaluator(recording, recording.call_at(step), step)
        operands = self._that_run(recording.line_at(step), step, self._extents(step)[1])
        return {
            evaluator.place(read.stored)
            for read in operands
            if isinstance(read.stored, ast.Attribute)
        }

    def _find(self, step: int) -> list[ValueRead]:
        """Return the results of a line's calls, the items that it pops, and its other values."""
        recording = self._recording
        call, line = recording.call_at(step), recording.line_at(step)
        first, last, callees = self._extents(step)
        before, found = Evaluator(recording, call, first), {}
        for operand in self._that_run(line, first, last):
            if operand.earlier_calls and callees:
                read = self._read_after_a_call(operand, before, callees)
            else:
                read = self._read(operand, before)
            if read:
                found[operand.text] = read
        results = [
            self._result_of(callee)
            for callee in callees[-MAX_CALLS:]
            if callee.ending in ("returns", "yields") and callee.ended < recording.steps
            if callee.function.name != "__init__"
            if not (callee.resumes and callee.ending == "returns")  # a generator only ends
        ]
        return [*results, *self._popped(line, before, last), *found.values()]

    def _read(self, operand: Operand, evaluator: Evaluator) -> ValueRead | None:
        value = evaluator.value(operand.stored)
        if value is UNSET or is_definition(value):
            return None
        origin = self._origins.of_value(operand.stored, evaluator)
        return ValueRead(operand.text, value, evaluator.step, origin, role=operand.role)

    def _read_after_a_call(
        self, operand: Operand, before: Evaluator, callees: list[Call]
    ) -> ValueRead | None:
        """Return an operand as the line's earlier calls left it, or None if that is not known."""
        recording = self._recording
        later = [callee for callee in callees if callee.function.name in operand.later_calls]
        is_clear = operand.later_calls.isdisjoint(operand.earlier_calls)
        step = later[0].began if later and is_clear else callees[-1].ended
        if step >= recording.steps:
            return self._read(operand, before)
        read = self._read(operand, Evaluator(recording, before.call, step))
        if later and not is_clear:  # as in `f() + k + f()`, where either call may have changed it
            first = self._read(operand, before)
            return first if first and read and first.origin == read.origin else None
        return read

    def _result_of(self, call: Call) -> ValueRead:
        recording, origin = self._recording, self.line_step(call.ended)
        if call.ending == "returns" and call.result is not None:
            # A `finally` block or the end of a `with` may run after the `return`.
            while origin > call.began and not is_return(recording.line_at(origin)):
                origin = recording.last_step_of(call, origin)
        return ValueRead(self._call_text(call), call.result, call.ended, origin, is_result=True)

    def _call_text(self, call: Call) -> str:
        """Return a call with its arguments, if they are a few short values."""
        arguments = self._recording.log.arguments(call)
        is_simple = HeapObject not in map(type, arguments) and len(arguments) <= 2
        if call.resumes:  # the generator's parameters may have changed since it was called
            is_simple = False
        text = ", ".join(to_text(value, call.began) for value in arguments) if is_simple else "…"
        return f"{call.function.name}({text if len(text) <= 8 else '…'})"

    def _extent(self, step: int) -> tuple[int, int, list[Call]]:
        """Return the first and the last step of a statement's run, and the calls that it makes."""
        recording, first, callees = self._recording, step, list[Call]()
        call, line = recording.call_at(step), recording.line_at(step)
        # Python reports such a statement again after each of its lines or of its calls.
        is_long = line.statement.is_one_step and not line.statement.body
        for _ in range(MAX_STEPS if is_long else 0):
            earlier = recording.last_step_of(call, first)
            if earlier <= call.began or recording.line_at(earlier).statement is not line.statement:
                break
            first = earlier
        last = first
        while last + 1 < recording.steps and len(callees) < MAX_EVENTS:
            following = recording.call_at(last + 1)
            is_same_statement = recording.line_at(last + 1).statement is line.statement
            if following.parent is call:
                callees.append(following)
                last = min(following.ended, recording.steps - 1)
            elif is_long and following is call and is_same_statement and last + 1 != call.ended:
                last += 1
            else:
                break
        return first, last, callees

    def _that_run(self, line: Line, first: int, last: int) -> Iterator[Operand]:
        """Yield the operands that Python does not skip in this run of a line."""
        # A lambda or a generator expression does not run the statement that made it again.
        if self._recording.line_at(first).is_anonymous or is_back_at_header(self._recording, first):
            return
        operands, log = self._operands(line), self._recording.probe_log
        events: list[ProbeEvent] = []
        if any(operand.guards for operand in operands):
            call, step = self._recording.call_at(first), first
            while step <= last:  # what the line does after a call is recorded at its return
                inner = self._recording.call_at(step)
                step = step if inner is call else min(inner.ended, last)
                events += map(log.__getitem__, log.indexes(step, step)[:MAX_EVENTS])
                step += 1
        for operand in operands:
            if all(has_outcome(test, outcome, events) for test, outcome in operand.guards):
                yield operand

    def _popped(self, line: Line, evaluator: Evaluator, last: int) -> Iterator[ValueRead]:
        """Yield what the line takes out of a list or a dict that it names."""
        if not self._recording.has_edits(evaluator.step, last + 1):
            return
        done = set()
        calls = [node for node in self._expressions(line) if isinstance(node, ast.Call)]
        # In `stack.append(stack.pop())`, two calls name the list, and the pop goes first.
        for node in sorted(calls, key=lambda call: last_name(call.func) not in REMOVALS):
            parts = [getattr(node.func, "value", node.func), *node.args[:1]]
            for obj in (evaluator.value(as_stored(part, line)) for part in parts):
                if type(obj) is HeapObject and obj not in done:
                    done.add(obj)
                    removed = self._origins.of_removed(obj, evaluator.step, last + 1, line)
                    for value, origin in removed[:MAX_CALLS]:
                        text, is_unused = ast.unparse(node), node is whole_value(line)
                        yield ValueRead(text, value, last + 1, origin, True, is_unused)
