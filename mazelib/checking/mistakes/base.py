"""What every mistake has."""

from collections.abc import Callable
from typing import NamedTuple

from ...running.faults import Symptom
from ...trace.maze_trace import MazeTrace
from ..steps import first_wrong_step
from ..trials import SearchTester, Trial

MOST = 0.6  # the share of the failures that a mistake must explain


class Wording(NamedTuple):
    """What a student is told."""

    message: str
    hint: str


class Mistake:
    """A mistake in a beginner's words, with a hint that does not give the solution away."""

    name = "other"
    message = "Something goes wrong, and the cause is not one that this check knows."
    hint = "Solve this case on paper, and find the first step at which your code differs from you."


class SearchMistake(Mistake):
    """A cause of wrong answers, known by where a search fails and where it does not."""

    def evidence(self, tester: SearchTester) -> list[Trial]:
        """The trials that show this mistake, the best first, or none if it was not made."""
        return tester.unsolved or tester.failed

    def example(self, tester: SearchTester, trial: Trial) -> Trial:
        """The trial to show."""
        return tester.shrink(trial)

    def wrong_step(self, trace: MazeTrace, trial: Trial) -> int | None:
        """The step that shows it, or None for the last."""
        may_follow_early_pop = self is OTHER and trial.run.error == "IndexError"
        if trial.symptom is Symptom.CRASHED and not may_follow_early_pop:
            return None  # the crash is the step to see
        return first_wrong_step(trace, trial)

    def wording(self, tester: SearchTester, trial: Trial) -> Wording:
        """The message and the hint, for this function."""
        return Wording(self.message, self.hint)


OTHER = SearchMistake()


def mostly(shows: Callable[[Trial], bool], trials: list[Trial]) -> list[Trial]:
    """The trials that show something, if most of them do."""
    shown = list(filter(shows, trials))
    return shown if len(shown) > MOST * len(trials) else []
