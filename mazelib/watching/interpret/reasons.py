"""Why a test came out as it did: the part that decided, with its values."""

from ..record.calls import Call
from ..record.objects import GAP, UNSET
from ..record.sites import ProbeEvent
from .recording import Recording
from .text import in_words, shorten, to_text

LONGEST_PART, LONGEST_VALUE, MOST_VALUES = 60, 30, 4
LEADING_STEPS = 4  # a test this close before a return is what led to it
MAX_EVENTS = 300  # that are gone through, backwards, to find the last test


def tests_of(recording: Recording, step: int) -> list[ProbeEvent]:
    """The parts of tests that were worked out between a step and the next."""
    return [event for event in recording.probe_log.of_step(step) if event.site.kind == "test"]


def is_smallest(event: ProbeEvent) -> bool:
    """Is it a part with no parts of its own? `not (a and b)` has two."""
    return event.site in event.site.siblings


def reason(tests: list[ProbeEvent], step: int) -> str:
    """A sentence on the last of these tests. Python stops at the part that decides."""
    parts = list(filter(is_smallest, tests))
    if not parts:
        return ""
    last = parts[-1]
    siblings = last.site.siblings
    own = parts[-len(siblings) :]
    ran_all = len(siblings) > 1 and [part.site for part in own] == siblings
    if not last.site.is_part and not is_smallest(whole := tests[-1]):  # as in `not (a and b)`
        inside = own if ran_all and all(part.holds == last.holds for part in own) else [last]
        if len(inside) == 1:
            return f"{_told(last, inside, step)} So {_told(whole, [], step)}"
        return _told(whole, inside, step)
    are_alike = all(part.site.is_part and part.holds == last.holds for part in own)
    if ran_all and are_alike:
        return f"Every part of the test is {last.holds}{_since(own, step)}."
    words = _told(last, [last], step)
    if len(parts) > 1 and not last.site.operands and _is_inside(parts[-2], last):  # as in `any(…)`
        return f"{reason(parts[:-1], step)} So {words}"
    return words


def deciding_step(recording: Recording, call: Call) -> int | None:
    """The step of the test that led straight to a call's return, if one did."""
    for step in range(call.ended - 1, max(call.began, call.ended - LEADING_STEPS), -1):
        is_loop = recording.line_at(step).statement.body and not tests_of(recording, step)
        if recording.step_calls[step] != call.number or is_loop:
            return None
        if tests_of(recording, step):
            return step
    return None


def last_reason(recording: Recording, step: int) -> tuple[str, int]:
    """The reason of the last test before a step, and the step of that test."""
    facts = recording.probe_log
    end = facts.indexes(step, step).start
    for index in range(end - 1, max(-1, end - MAX_EVENTS), -1):
        if facts[index].site.kind == "test":
            its_step = recording.step_of_event(index)
            first = max(facts.indexes(its_step, its_step).start, index - MAX_EVENTS)
            tests = [
                facts[one] for one in range(first, index + 1) if facts[one].site.kind == "test"
            ]
            return reason(tests, its_step), its_step
    return "", 0


def _told(test: ProbeEvent, parts: list[ProbeEvent], step: int) -> str:
    return f"`{_as_one_line(test.site.text)}` is {test.holds}{_since(parts, step)}."


def _since(parts: list[ProbeEvent], step: int) -> str:
    values = {}
    for site, _, recorded in parts:
        for operand, value in zip(site.operands, recorded):
            text = "" if value is UNSET else to_text(value, step, LONGEST_VALUE)
            # A set that is cut short may leave out the very item that was looked for.
            is_cut = GAP in text and site.text.endswith(f" in {operand}")
            if text and not is_cut and not (operand == site.text and type(value) is bool):
                subject = "it" if operand == site.text and len(parts) == 1 else operand
                values[_as_one_line(subject)] = text
    clauses = [f"{name} is {text}" for name, text in values.items()][-MOST_VALUES:]
    return f", since {in_words(clauses)}" if clauses else ""


def _as_one_line(text: str) -> str:
    return shorten(" ".join(line.strip() for line in text.split("\n")), LONGEST_PART)


def _is_inside(inner: ProbeEvent, outer: ProbeEvent) -> bool:
    one, other = inner.site.span, outer.site.span
    return bool(one and other and other[:3] <= one[:3] and one[3:] <= other[3:])
