"""The verdict of an exercise on an answer."""

from collections.abc import Callable
from typing import Any, NamedTuple

from ..report import Report


class Verdict(NamedTuple):
    """Whether an answer is right, and the explanation that the student reads."""

    is_right: bool
    message: str
    printed: str = ""  # by the answer, in the call that the message is about


AnswerJudge = Callable[[Any], Verdict | Report]  # a Report can show a maze or a player too
BLANK = Verdict(False, "There is no answer here yet. Replace the ... and run the cell again.")


def wrong(message: str, printed: str = "") -> Verdict:
    """Return the verdict on a wrong answer."""
    return Verdict(False, message, printed)
