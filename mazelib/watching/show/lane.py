"""The lane of a program's run: its board or graph and its tree, with its source and variables."""

from collections.abc import Iterator, Sequence

from ...view.lane import Frame, Jump
from ...view.queries import StepIndex
from ...view.wording import position
from ..interpret.trace import ProgramState, ProgramTrace
from .conditions import marked_tests
from .index import ProgramIndex
from .panels import VariablesPanel, printed_panel
from .sketches import Sketcher
from .why import why_row

LINE_CAPTIONS = {
    "line": "The highlighted line is about to run.",
    "call": "The highlighted function is being called.",
    "return": "The highlighted line has just run.",
}


class ProgramLane:
    """A `Lane` for the traces of `watch_code` and `%%watch`."""

    def __init__(self, trace: ProgramTrace) -> None:
        self.trace, self.title, self.source = trace, trace.title, trace.source
        self.numbers = list(range(1, len(self.source) + 1))
        self.jumps = {kind: Jump.between(kind, steps) for kind, steps in trace.jumps.items()}
        self.jumps["over"] = Jump("Step over", trace.step_over, "Back over", trace.step_back_over)
        self._sketcher, self._variables = Sketcher(trace), VariablesPanel()
        self.index: StepIndex | None = ProgramIndex(trace, self._sketcher)

    def __len__(self) -> int:
        return len(self.trace)

    def frame(self, step: int) -> Frame:
        state = ProgramState(self.trace, step)
        caption, reason, result = position(state), state.explanation, ""
        if step == len(self) - 1:
            caption, result = f"{caption} · {self.trace.outcome}", self.trace.summary
            reason = reason.removesuffix(result)
        return Frame(
            [],
            caption,
            reason,
            state.line,
            [self._variables.at(state)],
            result=result,
            line_caption=LINE_CAPTIONS.get(
                state.action, "The highlighted line was the last to run."
            ),
            tests=marked_tests(state),
            sketches=self._sketcher.sketches(state),
            tree=self._sketcher.tree(state),
            why=why_row(state),
            printed=printed_panel(state),
        )

    def table(self) -> Iterator[Sequence[object]]:
        """Yield the rows of the CSV."""
        # No field begins with the program's text, so no spreadsheet can take one for a formula.
        yield ["step", "action", "line", "calls", "explanation"]
        for step in range(len(self)):
            state = ProgramState(self.trace, step)
            words = state.explanation
            safe = words if not words or words[0].isalnum() else f"Then {words}"
            yield [step, state.action, state.line + 1, len(state.calls), safe]
