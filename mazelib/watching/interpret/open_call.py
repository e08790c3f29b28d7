"""The state of a call at one step."""

from functools import cached_property

from ..record.calls import Call
from ..record.objects import Recorded
from .recording import Recording
from .text import to_text

PANEL_VALUE_LENGTH = 44  # characters of a value


class OpenCall:
    """An active call at one step, with its function's `name` and its `variables`."""

    def __init__(self, call: Call, recording: Recording, step: int) -> None:
        self.call, self._recording, self._step = call, recording, step
        self.name = call.function.name
        self.ending = call.ending if call.ended == step else None  # if it ends at this step

    @cached_property
    def values(self) -> dict[str, Recorded]:
        """Each variable's recorded value."""
        return self._recording.variables(self.call, self._step)

    @cached_property
    def variables(self) -> dict[str, str]:
        """Each variable's value, as text."""
        return {name: to_text(value, self._step) for name, value in self.values.items()}

    @property
    def changed(self) -> list[str]:
        """The variables that are new or different since the step before."""
        recording, step = self._recording, self._step
        assigned = recording.assignments(step, self.call)
        has_edits = recording.has_edits(step - 1, step)
        return [
            name
            for name, value in self.values.items()
            if name in assigned
            or (
                has_edits and recording.texts.text(value, step, PANEL_VALUE_LENGTH)[1].start == step
            )
        ]

    def __repr__(self) -> str:
        return f"<Call of {self.name}: {self.variables}>"
