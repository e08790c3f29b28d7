"""The quiz: predict each step of a run before it is shown."""

from html import escape
from typing import Any

import ipywidgets as widgets

from ..maze import DIRECTIONS, Cell, MazeError
from ..trace import State, Trace
from .frames import FrameRenderer
from .live import Live, box, button
from .maze_input import MazeInput
from .panels import Panels

ARROWS = {"up": "↑", "down": "↓", "left": "←", "right": "→"}


class Quiz(Live):
    """Asks for each next push or pop. `score` counts the steps that were right first time.

    >>> import mazelib as ml
    >>> quiz = Quiz(ml.solve(ml.example("classic")))
    >>> quiz.answer("down"), quiz.answer((1, 2)), quiz.answer("right"), quiz.score
    (False, True, True, 1)
    """

    def __init__(self, trace: Trace) -> None:
        if not isinstance(trace, Trace):
            raise MazeError("Quiz asks about a run, as in Quiz(solve(maze)).")
        self._trace, self._renderer, self._panels = trace, FrameRenderer(trace), Panels(trace)
        self._input = MazeInput(
            self._on_event, label="Maze. An arrow key pushes that way, and P pops."
        )
        self._above, self._beside = widgets.HTML(), widgets.HTML()
        controls = box(
            "ml-controls",
            *(self._button(f"{arrow} {way.title()}", way) for way, arrow in ARROWS.items()),
            self._button("Pop", "pop"),
            button("Start again", "Back to the first step, with no score", self.restart),
        )
        lane = box("ml-lane", self._above, self._input, self._beside).add_class("ml-alone")
        super().__init__([controls, lane], lambda: self._input.png)
        self.restart()

    def restart(self) -> None:
        """Go back to the first step, with no score."""
        self.step = self.score = 0
        self._missed = False
        self._show(
            "What is the next step? Click the cell to push or pop. "
            "After a click on the maze, the arrow keys push and P pops."
        )

    def answer(self, guess: Cell | str) -> bool:
        """Predict the next step: its cell, or "up", "down", "left", "right" or "pop"."""
        is_cell = isinstance(guess, tuple | list) and len(guess) == 2
        if not is_cell and guess not in (*DIRECTIONS, "pop"):
            raise MazeError(f"Answer with a cell, a direction or 'pop', not {guess!r}.")
        if self.step == len(self._trace) - 1:
            return False
        coming = self._trace[self.step + 1]
        right = tuple(guess) == coming.cell if is_cell else guess == self._word_for(coming)
        if right:
            self.step, self.score = self.step + 1, self.score + (not self._missed)
        self._missed = not right
        verdict = "✓ Right." if right else "✗ Not that."
        again = "" if right else " Now make that step."
        self._show(f"<b>{verdict}</b> {escape(coming.explanation)}{again}")
        return right

    def _word_for(self, coming: State) -> str | None:
        """The key that makes a step: a direction from the cell at work, or "pop"."""
        if coming.change < 0:
            return "pop"
        trace, now = self._trace, self._trace[self.step]
        if trace.stack_is_route and len(now.pushed_at):
            now = self._trace[now.pushed_at[-1]]
        while trace.container and not trace.stack_is_route and now.step and now.change >= 0:
            now = self._trace[now.step - 1]  # back to the cell that was last taken out
        down, right = (to - at for to, at in zip(coming.cell, now.cell))
        heading = (down > 0) - (down < 0), (right > 0) - (right < 0)
        return next((way for way, move in DIRECTIONS.items() if move == heading), None)

    def _button(self, label: str, guess: str) -> widgets.Button:
        return button(label, f"Predict: {guess}", lambda: self.answer(guess))

    def _on_event(self, event: dict[str, Any]) -> None:
        if event["type"] == "down":
            self.answer(event["cell"])
        elif event["type"] == "key" and event["key"] in (*DIRECTIONS, "pop"):
            self.answer(event["key"])

    def _show(self, message: str) -> None:
        state, panels = self._trace[self.step], self._panels
        score = f"{self.score} of {self.step} right first time"
        if self.step == len(self._trace) - 1:
            message = f"<b>Finished. Your score: {score}.</b> {escape(self._trace.summary)}"
        self._input.show(self._renderer, state)
        kind = "ml-wrong" if self._missed else ""
        self._above.value = f'{panels.heading(state)}<div class="ml-reason {kind}">{message}</div>'
        self._beside.value = f"{panels.container(state)}{panels.source(state)}<p>{score}</p>"
