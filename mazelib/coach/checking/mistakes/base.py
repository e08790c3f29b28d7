"""What every mistake has."""

from collections.abc import Callable

from ....trace import Trace
from ...running.faults import Symptom
from ..steps import first_wrong_step
from ..trials import SearchTester, Trial

MOST = 0.6  # the share of the failures that a mistake must explain


class Mistake:
    """A mistake in a beginner's words, with a hint that does not give the solution away."""

    name = "other"
    message = "Something goes wrong, and the cause is not one that this check knows."
    hint = "Work this case by hand, and find the first place where your code does something else."


class SearchMistake(Mistake):
    """A cause of wrong answers, known by where a search fails and where it does not."""

    def evidence(self, tester: SearchTester) -> list[Trial]:
        """The trials that show this mistake, the best first, or none if it was not made."""
        return tester.unsolved or tester.failed

    def example(self, tester: SearchTester, trial: Trial) -> Trial:
        """The trial to show."""
        return tester.shrink(trial)

    def wrong_step(self, trace: Trace, trial: Trial) -> int | None:
        """The step that shows it, or None for the last."""
        if trial.symptom is Symptom.CRASHED and (
            self is not OTHER or trial.run.error != "IndexError"
        ):
            return None  # the crash is the step to see, unless an early pop may have caused it
        return first_wrong_step(trace, trial)

    def wording(self, tester: SearchTester, trial: Trial) -> tuple[str, str]:
        """The message and the hint, for this function."""
        return self.message, self.hint


OTHER = SearchMistake()


def mostly(shows: Callable[[Trial], bool], trials: list[Trial]) -> list[Trial]:
    """The trials that show something, if most of them do."""
    shown = list(filter(shows, trials))
    return shown if len(shown) > MOST * len(trials) else []
