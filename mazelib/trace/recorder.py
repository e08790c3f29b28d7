"""Record the steps that the library's algorithms yield, and make a Log of them."""

from array import array
from collections.abc import Generator
from typing import Any

from ..core.graph import GridGraph
from ..core.maze import MazeError
from .log import Log
from .narration import Narration

STEP_RULE = "A step is a name, a cell, and perhaps a whole number of up to 9 digits."


class StepRecorder:
    """Keeps steps of the form `(name, node)` or `(name, node, number)`."""

    def __init__(self, max_steps: int | None = None) -> None:
        self._max_steps = max_steps
        self.names: dict[str, int] = {}  # a small number for each name that was yielded
        self._codes = array("B")
        self._nodes = array("i")
        self._numbers = array("i")

    def __len__(self) -> int:
        return len(self._codes)

    def run(self, algorithm: Generator[Any, None, Any]) -> Any:
        """Record every step of an algorithm, and return what it returns."""
        while True:
            try:
                step = next(algorithm)
            except StopIteration as end:
                return end.value
            if len(self._codes) == self._max_steps:
                algorithm.close()  # or the error's traceback would keep all its memory
                raise MazeError(
                    f"This search was stopped after {self._max_steps:,} steps, before it could "
                    "fill the memory. Use a smaller maze. For only the length of the shortest "
                    "route, use measure(maze).route_length."
                )
            try:
                self._codes.append(self.names.setdefault(step[0], len(self.names)))
                self._nodes.append(step[1])
                self._numbers.append(step[2] if len(step) > 2 else 0)
            except (TypeError, IndexError, OverflowError):
                raise MazeError(f"Cannot record the step {step!r}. {STEP_RULE}") from None

    def to_log(self, narration: Narration, graph: GridGraph, reached_goal: bool = False) -> Log:
        """Return a Log of the steps so far."""
        if "start" in narration.kinds:
            self._codes[0] = self.names.setdefault("start", len(self.names))
        if "goal" in narration.kinds and reached_goal:
            self._codes[-1] = self.names.setdefault("goal", len(self.names))
        if unknown := self.names.keys() - narration.kinds.keys():
            raise MazeError(f"Add kinds.{min(unknown)} to the table of {narration.title}.")
        kinds = [narration.kinds[name] for name in self.names]
        return Log(narration, kinds, self._codes, graph.cells(self._nodes), self._numbers)
