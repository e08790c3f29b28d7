"""The base classes of the mistakes."""

from collections.abc import Callable
from typing import NamedTuple

from ...running.faults import Symptom
from ...trace.maze_trace import MazeTrace
from ..steps import first_wrong_step
from ..trials import SearchTester, Trial

MOST = 0.6  # the share of the failures that a mistake must explain


class Wording(NamedTuple):
    """The message and the hint that a student reads."""

    message: str
    hint: str


class Mistake:
    """A mistake in a beginner's words, with a hint that does not give the solution away."""

    name = "other"
    message = "Something goes wrong, and the cause is not one that this check knows."
    hint = "Solve this case on paper, and find the first step at which your code differs from you."


class SearchMistake(Mistake):
    """A cause of wrong answers, recognized by the mazes on which a search fails."""

    def evidence(self, tester: SearchTester) -> list[Trial]:
        """Return the trials that show this mistake, the best first, or [] if it was not made."""
        return tester.failed_with_path or tester.failed

    def example(self, tester: SearchTester, trial: Trial) -> Trial:
        """Return the trial to show, which is usually this one on a smaller maze."""
        return tester.shrink(trial)

    def wrong_step(self, trace: MazeTrace, trial: Trial) -> int | None:
        """Return the step that shows the mistake, or None to show the last step."""
        may_follow_early_pop = self is OTHER and trial.run.error == "IndexError"
        if trial.symptom is Symptom.CRASHED and not may_follow_early_pop:
            return None  # the crash is the step to see
        return first_wrong_step(trace, trial)

    def wording(self, tester: SearchTester, trial: Trial) -> Wording:
        """Return the message and the hint for this student's function."""
        return Wording(self.message, self.hint)


OTHER = SearchMistake()


def mostly(shows: Callable[[Trial], bool], trials: list[Trial]) -> list[Trial]:
    """Return the trials for which `shows` is true, or [] unless their share is over MOST."""
    shown = list(filter(shows, trials))
    return shown if len(shown) > MOST * len(trials) else []
