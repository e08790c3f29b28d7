"""The quiz: predict each step of a run before it is shown."""

from typing import Any

from ..core.maze import DIRECTIONS, Cell, MazeError
from ..trace.maze_trace import MazeState, MazeTrace
from .lane import Picture
from .live import LiveWidget, View
from .maze_lane import MazeLane
from .still_image import StillImage

PROMPT = "What is the next step? Click the cell to push or pop, or press a button."


class Quiz(LiveWidget):
    """Asks for each next push or pop. `score` counts the steps that were right first time.

    >>> import mazelib as ml
    >>> quiz = Quiz(ml.solve(ml.example("classic")))
    >>> quiz.answer("down"), quiz.answer((1, 2)), quiz.answer("right"), quiz.score
    (False, True, True, 1)
    """

    def __init__(self, trace: MazeTrace) -> None:
        if not isinstance(trace, MazeTrace):
            raise MazeError("Quiz asks about a run on a maze, as in Quiz(solve(maze)).")
        self._lane = lane = MazeLane(trace)
        setup = {"title": lane.title, "source": lane.source, "geometry": lane.renderer.geometry()}
        super().__init__(View("maze_input.js", "quiz.js", setup=setup))
        self.restart()

    def restart(self) -> None:
        """Go back to the first step, with no score."""
        self.step = self.score = 0
        self._missed = False
        if self.comm is not None:
            self._show()

    def answer(self, guess: Cell | str) -> bool:
        """Predict the next step: its cell, or "up", "down", "left", "right" or "pop"."""
        is_cell = isinstance(guess, tuple | list) and len(guess) == 2
        if not is_cell and guess not in (*DIRECTIONS, "pop"):
            raise MazeError(f"Answer with a cell, a direction or 'pop', not {guess!r}.")
        if self.comm is None or self.step == len(self._lane) - 1:
            return False
        coming = self._lane.trace[self.step + 1]
        is_right = tuple(guess) == coming.cell if is_cell else guess == _word_for(coming)
        if is_right:
            self.step += 1
            if not self._missed:
                self.score += 1
        self._missed = not is_right
        self._show()
        return is_right

    def _show(self) -> None:
        """Send the question with both verdicts, so that an answer needs no round trip to show."""
        question = {"now": self._frame(self.step, self.score)}
        if self.step < len(self._lane) - 1:
            coming = self._lane.trace[self.step + 1]
            reason = f"{coming.explanation} Now make that step."
            wrong = question["now"] | {"verdict": "✗ Not that.", "reason": reason, "wrong": True}
            right = self._frame(self.step + 1, self.score if self._missed else self.score + 1)
            question = {
                "now": wrong if self._missed else question["now"],
                "wrong": wrong,
                "right": right,
                "key": {"word": _word_for(coming), "cell": coming.cell, "near": _near(coming)},
            }
        self._view.frame = question

    def _frame(self, step: int, score: int) -> dict[str, Any]:
        frame, tally = self._lane.frame(step), f"{score} of {step} right first time"
        data = frame._replace(chart="", caption=f"{frame.caption} · {tally}").to_json()
        if step == len(self._lane) - 1:
            verdict = f"Finished. Your score: {tally}."
            return data | {"verdict": verdict, "reason": frame.result, "result": ""}
        return data | ({"verdict": "✓ Right."} if step else {"reason": PROMPT})

    def _on_message(self, message: dict[str, Any]) -> None:
        for guess in message["events"]:
            if guess == "restart":
                self.restart()
            else:
                self.answer(guess)

    def _still(self) -> Picture:
        return StillImage([self._lane], [self._lane.frame(self.step)]).picture()

    def _release(self) -> None:
        del self._lane


def _origin(coming: MazeState) -> Cell:
    """Return the cell that a step starts from: the top of the stack, or the last one removed."""
    trace, state = coming.trace, coming.trace[coming.step - 1]
    if trace.stack_is_route:
        return trace[state.pushed_at[-1]].cell if len(state.pushed_at) else state.cell
    while trace.container and state.step > 0 and state.change >= 0:
        state = trace[state.step - 1]
    return state.cell


def _near(coming: MazeState) -> list[Cell]:
    """Return the cells that count as an answer: the right one, and the neighbors of its origin."""
    maze, origin = coming.trace.maze, _origin(coming)
    return [coming.cell, *(maze.neighbors(origin) if maze.in_bounds(origin) else [])]


def _word_for(coming: MazeState) -> str | None:
    """Return the answer that makes a step: "pop", or a direction."""
    if coming.change < 0:
        return "pop"
    down, right = (to - at for to, at in zip(coming.cell, _origin(coming)))
    heading = max(-1, min(1, down)), max(-1, min(1, right))
    return next((way for way, move in DIRECTIONS.items() if move == heading), None)
