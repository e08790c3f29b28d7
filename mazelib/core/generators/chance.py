"""Random choices that a seed brings back, on every platform and in every version of Python."""

import operator
import random
from collections.abc import Sequence
from math import floor
from typing import TypeVar

from ..maze import MazeError

T = TypeVar("T")


class Chance:
    """Makes every choice from `random.random`.

    Python promises the same numbers from that in every version, but not from `choice` or `shuffle`.
    """

    def __init__(self, seed: int | str | None) -> None:
        self._random = random.Random(seed_text(seed)).random

    def heads(self) -> bool:
        """Toss a coin."""
        return self._random() < 0.5

    def below(self, limit: int) -> int:
        """A whole number from 0 to `limit - 1`."""
        return floor(self._random() * limit)

    def choice(self, options: Sequence[T]) -> T:
        """One of the options."""
        return options[floor(self._random() * len(options))]

    def take(self, options: list[T]) -> T:
        """Remove one of the options, and return it."""
        index = self.below(len(options))
        options[index], options[-1] = options[-1], options[index]  # the last is quick to remove
        return options.pop()


def seed_text(seed: int | str | None) -> str | None:
    """A seed as text, because `Random` takes the number -7 for 7."""
    if seed is None or isinstance(seed, str):
        return seed
    try:
        return str(operator.index(seed))
    except TypeError:
        raise MazeError(f"The seed must be a whole number or text, not {seed!r}.") from None
