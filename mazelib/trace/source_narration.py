"""The narration of a solver that has no pseudocode. It shows the solver's source code."""

import inspect
from collections import Counter
from collections.abc import Callable, Generator
from numbers import Integral
from typing import Any

from ..core.maze import MazeError
from .narration import ENTERS, LEAVES, Container, Narration, StepKind
from .recorder import STEP_RULE

CONTAINER_STEPS: dict[str, tuple[Container, int]] = {
    "push": ("stack", ENTERS),
    "pop": ("stack", LEAVES),
    "enqueue": ("queue", ENTERS),
    "dequeue": ("queue", LEAVES),
    "heappush": ("heap", ENTERS),
    "heappop": ("heap", LEAVES),
}


class SourceNarrator:
    """Makes a Narration from the names that a solver yields, and the lines that yield them."""

    def __init__(self, solver: Callable[..., object]) -> None:
        self._name = solver.__name__
        self._source, self._first_line = inspect.getsourcelines(solver)
        self._kinds: dict[str, StepKind] = {}
        self._container: Container | None = None
        self._has_numbers = False
        self._held: Counter[int] = Counter()

    def follow(self, search: Any) -> Generator[Any, None, Any]:
        """Yield the steps of a search, each with the number of its line added to its name."""
        while True:
            try:
                step = next(search)
            except StopIteration as end:
                return end.value
            line = search.gi_frame.f_lineno - self._first_line
            self._check(step, line)
            name, *rest = step
            key = f"{name} at line {line}"
            if key not in self._kinds:
                container, change = CONTAINER_STEPS.get(name, (None, 0))
                action = {ENTERS: "push", LEAVES: "pop"}.get(change, name)
                self._kinds[key] = StepKind(action, line, f"{name.capitalize()} {{cell}}.")
                self._container = container or self._container
                self._has_numbers = self._has_numbers or len(rest) > 1
            yield key, *rest

    def _check(self, step: object, line: int) -> None:
        """Raise a MazeError, which quotes the line, if the player could not show a step."""
        where = f"In {self._name}, `{self._source[line].strip()}`"
        if not (isinstance(step, tuple) and len(step) in (2, 3) and isinstance(step[0], str)):
            raise MazeError(f'{where} must give a name and a cell, as in `yield "push", cell`.')
        if not all(isinstance(part, Integral) for part in step[1:]):
            raise MazeError(f"{where} gave {step!r}. {STEP_RULE}")
        container, change = CONTAINER_STEPS.get(step[0], (None, 0))
        if container and self._container not in (None, container):
            raise MazeError(
                f"{where} uses a {container}, but earlier steps used a {self._container}."
            )
        self._held[step[1]] += change
        if self._held[step[1]] < 0:
            raise MazeError(f"{where} takes out a cell that no earlier step put in.")

    def narration(self) -> Narration:
        """Return the narration for the steps that `follow` has yielded."""
        if not self._kinds:
            raise MazeError(f"{self._name} made no step. Yield one for the start, at least.")
        source = [line.rstrip() for line in self._source]
        value_name = "priority" if self._container == "heap" else "value"
        return Narration(
            self._name,
            source,
            self._kinds,
            self._container,
            value_name=value_name if self._has_numbers else "",
        )
