"""The exercise whose answer is a stack with a fixed number of slots."""

from contextlib import suppress
from typing import Any

from ...running.arguments import fitting_form
from ...running.blanks import is_blank
from ...running.faults import how_it_failed
from ...running.job import Job
from ...running.runner import Runner
from .verdict import BLANK, Verdict, wrong

FILLED = "The test fills the stack, pushes once more, empties it, pops once more, and repeats."


def judge(stack_class: Any) -> Verdict:
    fitting_form(stack_class, ["(capacity)"])
    if all(is_blank(getattr(stack_class, name, None)) for name in ("push", "pop")):
        return BLANK
    with Runner(stack_class) as runner:
        for capacity in (2, 1, 5):
            run = runner.run(Job((capacity,), driver=_first_fault))
            if run.ending != "returned":
                return wrong(f"{FILLED} With a capacity of {capacity}, it {how_it_failed(run)}.")
            if run.value:
                return wrong(f"With a capacity of {capacity}, {run.value}.")
    return Verdict(True, "It fills, overflows, empties and underflows, and then works as before.")


def _first_fault(stack_class: Any, capacity: int) -> str | None:
    """Fill and empty one stack twice, going one call too far each way."""
    stack, items = stack_class(capacity), list(range(capacity))
    for when in ("", "after an overflow and an underflow, "):
        for item in items:
            stack.push(item)
        if len(stack.slots) != capacity:
            return f"{when}the length of `slots` changed to {len(stack.slots)}"
        with suppress(OverflowError):
            stack.push(capacity)
            return f"{when}a push onto the full stack did not raise OverflowError"
        if (popped := [stack.pop() for _ in items]) != items[::-1]:
            return f"{when}it was pushed {items}, and its pops gave {popped}, not {items[::-1]}"
        with suppress(IndexError):
            stack.pop()
            return f"{when}a pop from the empty stack did not raise IndexError"
    return None
