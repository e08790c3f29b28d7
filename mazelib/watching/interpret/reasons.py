"""Explain the result of a test: name the part that decided it, with its values."""

import ast

from ..record.calls import Call
from ..record.objects import GAP, UNSET
from ..record.sites import ProbeEvent
from .recording import Recording
from .text import in_words, shorten, to_text

LONGEST_PART, LONGEST_VALUE, MAX_VALUES = 60, 30, 4
LEADING_STEPS = 4  # a test this close before a return is what led to it
MAX_EVENTS = 300  # the search for the last test goes back so many events


def tests_of(recording: Recording, step: int) -> list[ProbeEvent]:
    """Return the parts of tests that were evaluated between a step and the next."""
    return [event for event in recording.probe_log.of_step(step) if event.site.kind == "test"]


def is_smallest(event: ProbeEvent) -> bool:
    """Return whether a part of a test has no parts of its own. `not (a and b)` has two."""
    return event.site in event.site.siblings


def reason(tests: list[ProbeEvent], step: int, is_past: bool = False) -> str:
    """Return a sentence on the last of these tests. Python stops at the part that decides."""
    parts = list(filter(is_smallest, tests))
    if not parts:
        return ""
    last = parts[-1]
    # The variables of a comprehension or a lambda no longer exist when the sentence is shown.
    verb = "was" if is_past or last.site.is_repeated else "is"

    def told(test: ProbeEvent, evidence: list[ProbeEvent]) -> str:
        return f"{code(test.site.text)} {verb} {test.holds}{_since(evidence, step, verb)}."

    siblings = last.site.siblings
    own = parts[-len(siblings) :]
    ran_all = len(siblings) > 1 and [part.site for part in own] == siblings
    are_alike = ran_all and all(part.holds == last.holds for part in own)
    if not last.site.is_part and not is_smallest(whole := tests[-1]):  # as in `not (a and b)`
        return told(whole, own) if are_alike else f"{told(last, [last])} So {told(whole, [])}"
    if are_alike and all(part.site.is_part for part in own):
        return f"Every part of the condition {verb} {last.holds}{_since(own, step, verb)}."
    if len(parts) > 1 and not last.site.operands and _is_inside(parts[-2], last):  # as in `any(…)`
        return f"{_reason_of_items(parts[:-1], step, is_past)} So {told(last, [last])}"
    return told(last, [last])


def _reason_of_items(parts: list[ProbeEvent], step: int, is_past: bool) -> str:
    """Return a sentence on the item that decided an `any` or an `all`, or else on all its items."""
    last = parts[-1]
    results = [part.holds for part in parts if part.site is last.site]
    if len(results) > 1 and len(set(results)) == 1:
        return f"{code(last.site.text)} was {last.holds} every time."
    return reason(parts, step, is_past)


def deciding_step(recording: Recording, call: Call) -> int | None:
    """Return the step of the condition that led straight to a call's return, if one did."""
    if call.ending != "returns" or call.ended >= recording.steps:
        return None
    last_line = recording.line_at(call.ended)
    for step in range(call.ended - 1, max(call.began, call.ended - LEADING_STEPS), -1):
        statement, tests = recording.line_at(step).statement, tests_of(recording, step)
        node = statement.node
        if recording.step_calls[step] != call.number or (statement.body and not tests):
            return None
        if not tests:
            continue
        if isinstance(node, ast.Return):
            is_filter = tests[-1].site.is_repeated and statement.names.isdisjoint({"any", "all"})
            return None if is_filter else step
        if isinstance(node, ast.If | ast.While):
            is_inside = last_line.line_number <= (node.end_lineno or 0)
            goes_to_return = recording.line_at(step + 1).line_number > (node.end_lineno or 0)
            return step if is_inside or (goes_to_return and step + 2 == call.ended) else None
    return None


def last_reason(recording: Recording, step: int) -> tuple[str, int]:
    """Return the reason of the last test before a step, and the step of that test."""
    log = recording.probe_log
    end = log.indexes(step, step).start
    for index in range(end - 1, max(-1, end - MAX_EVENTS), -1):
        if log[index].site.kind == "test":
            its_step = recording.step_of_event(index)
            first = max(log.indexes(its_step, its_step).start, index - MAX_EVENTS)
            tests = [log[at] for at in range(first, index + 1) if log[at].site.kind == "test"]
            return reason(tests, its_step, is_past=True), its_step
    return "", 0


def code(text: str) -> str:
    """Return a piece of the program as it is quoted in a sentence: on one line, in backticks."""
    return f"`{_as_one_line(text)}`"


def _since(parts: list[ProbeEvent], step: int, verb: str) -> str:
    """Return a clause such as ", since n is 3" with the operands of some parts, or ""."""
    values = {}
    for site, holds, recorded in parts:
        if site.fixes_operand == holds:
            continue  # "`node is None` is True" has said what node is
        for operand, value in zip(site.operands, recorded):
            text = "" if value is UNSET else to_text(value, step, LONGEST_VALUE)
            # A set that is cut short may leave out the very item that was looked for.
            is_truncated = GAP in text and site.text.endswith(f" in {operand}")
            if (
                text
                and not is_truncated
                and not (type(value) is bool and _is_whole(operand, site.text))
            ):
                subject = "it" if operand == site.text and len(parts) == 1 else operand
                values[_as_one_line(subject)] = text
    clauses = [f"{name} {verb} {text}" for name, text in values.items()][-MAX_VALUES:]
    return f", since {in_words(clauses)}" if clauses else ""


def _is_whole(operand: str, test: str) -> bool:
    return operand == test.removeprefix("not ")


def _as_one_line(text: str) -> str:
    return shorten(" ".join(line.strip() for line in text.split("\n")), LONGEST_PART)


def _is_inside(inner: ProbeEvent, outer: ProbeEvent) -> bool:
    small, large = inner.site.span, outer.site.span
    return bool(small and large and large[:3] <= small[:3] and small[3:] <= large[3:])
