"""The exercise whose answer is a stack with a fixed number of slots."""

from typing import NamedTuple

from ...running.arguments import fitting_form
from ...running.blanks import is_blank
from ...running.faults import how_it_failed
from ...running.job import Job, Run
from ...running.runner import Runner
from ..cases import Case, run_cases
from .verdict import BLANK, Verdict, wrong

MAX_LINES = 100_000
UNDEFINED = (
    "A method can use only its own parameters, and what is stored in `self`. "
    "For example, the capacity is `len(self.slots)`."
)


class ArrayCall(NamedTuple):
    """A push, or a pop if `item` is None, with what it must return or raise."""

    item: str | None
    returns: str | None = None
    raises: type[Exception] | None = None

    def __str__(self) -> str:
        return "s.pop()" if self.item is None else f"s.push({self.item!r})"


def judge(stack_class: type) -> Verdict:
    """Return the verdict on a stack class.

    Each case has one call more than the case before it, so the first case that fails ends with the
    wrong call.
    """
    fitting_form(stack_class, ["(capacity)"])
    if all(is_blank(getattr(stack_class, name, None)) for name in ("push", "pop")):
        return BLANK
    cases = []
    for capacity in (2, 1, 5):
        series = _series(capacity)
        cases += [(capacity, series[:length]) for length in range(len(series) + 1)]
    job = Job(driver=_make_calls, max_lines=MAX_LINES)
    with Runner(stack_class) as runner:
        results = run_cases(runner, {"series": cases}, _fault, job)
    for _, (capacity, calls), fault, run in results.failures:
        lines = [f"s = {stack_class.__name__}({capacity})"]
        for number, call in enumerate(calls, 1):
            was_refused = call.raises and number < len(calls)
            lines.append(f"{call}  # refused, as it should be" if was_refused else str(call))
        message = "\n    ".join([f"The last of these calls {fault}:", *lines])
        if run.error == "NameError":
            message += f"\n{UNDEFINED}"
        return wrong(message, run.printed)
    return Verdict(True, "It reports overflow and underflow, and it still works after each.")


def _series(capacity: int) -> list[ArrayCall]:
    """Return calls that fill and empty a stack twice, with one call too many each time."""
    calls = []
    for letters in ("abcde"[:capacity], "vwxyz"[:capacity]):
        calls += [ArrayCall(letter) for letter in letters]
        calls.append(ArrayCall("!", raises=OverflowError))
        calls += [ArrayCall(None, returns=letter) for letter in reversed(letters)]
        calls.append(ArrayCall(None, raises=IndexError))
    return calls


def _make_calls(
    stack_class: type, capacity: int, calls: list[ArrayCall]
) -> tuple[object, bool, int | None]:
    """Return the last call's result, whether it raised the right error, and `len(slots)`."""
    stack, result, has_raised = stack_class(capacity), None, False
    for call in calls:
        try:
            result = stack.pop() if call.item is None else stack.push(call.item)
            has_raised = False
        except Exception as error:
            if not (call.raises and isinstance(error, call.raises)):
                raise
            has_raised = True
    return result, has_raised, len(stack.slots) if hasattr(stack, "slots") else None


def _fault(run: Run, case: Case) -> str | None:
    """Return what the last call of a case did wrong, or None."""
    capacity, calls = case
    last = calls[-1] if calls else ArrayCall(None)
    if run.ending != "returned":
        wanted = f", where it should raise {last.raises.__name__}" if last.raises else ""
        return how_it_failed(run) + wanted
    result, has_raised, slots = run.value
    if slots is None:
        return "left the stack with no `slots`. Keep that name for the array"
    if slots != capacity:
        return f"changed the length of `slots` to {slots}"
    if last.raises and not has_raised:
        return f"did not raise {last.raises.__name__}"
    if last.returns and result != last.returns:
        return f"returned {result!r:.100}, but should return {last.returns!r}"
    return None
