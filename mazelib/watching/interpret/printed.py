"""What a program printed, and when."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class Printed(NamedTuple):
    """All that a program printed. From `steps[k]` on, the output is `lengths[k]` long."""

    text: str
    steps: NDArray[np.int32]
    lengths: NDArray[np.int32]

    def length_at(self, step: int) -> int:
        """Return how many characters were printed before a step."""
        writes = self.steps.searchsorted(step, side="right")
        return int(self.lengths[writes - 1]) if writes else 0

    def before(self, step: int) -> str:
        """Return what was printed before a step."""
        return self.text[: self.length_at(step)]
