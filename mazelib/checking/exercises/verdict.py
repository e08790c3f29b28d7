"""What an exercise says about an answer."""

from collections.abc import Callable
from typing import Any, NamedTuple


class Verdict(NamedTuple):
    is_right: bool
    words: str
    printed: str = ""  # by the answer, in the call that the words are about


Judge = Callable[[Any], Verdict]
BLANK = Verdict(False, "There is no answer here yet. Replace the ... and run the cell again.")


def wrong(words: str, printed: str = "") -> Verdict:
    return Verdict(False, words, printed)
