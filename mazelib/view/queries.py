"""Answer queries about a run, such as "when does this line run next?"."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from typing import Any, Protocol


class StepIndex(Protocol):
    """The steps of a run, indexed by line. static/program_lane.js sends the queries."""

    def setup(self) -> dict[str, Any]:
        """Return how often each line ran, what was printed when, and the steps to pass over."""

    def steps_of(self, subject: str) -> Sequence[int]:
        """Return the sorted steps of a subject such as "line 4". Lines count from 0."""

    def subjects(self) -> Iterable[str]:
        """Return every subject that has at least one step."""

    def key_steps(self) -> Sequence[int]:
        """Return the steps to keep of a run that is too long for a page."""


def answer(index: StepIndex, tries: list[list[str]], step: int) -> int | None:
    """Return the first step that a [subject, direction] leads to. page.js does the same."""
    for subject, direction in tries:
        steps = index.steps_of(subject)
        found = {
            "before": steps[: bisect_left(steps, step)][-1:],
            "after": steps[bisect_right(steps, step) :][:1],
            "first": steps[:1],
            "last": steps[-1:],
        }[direction]
        if len(found):
            return int(found[0])
    return None
