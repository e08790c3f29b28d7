"""What `check` has to say."""

import re
from dataclasses import dataclass, field
from html import escape

from ...maze import Cell, Maze
from ...trace import Trace
from ..running.job import Run
from .mistakes import MISTAKES

UNDEFINED_HINT = "Is that name spelled right? Has the cell that defines it run, without an error?"


@dataclass(repr=False)
class Report:
    """The verdict of `check`. It is true if it passed, and explains itself as a cell's last line.

    >>> import mazelib as ml
    >>> report = ml.check(lambda maze: [maze.start, maze.goal], "path")
    >>> report.passed, report.results["start is goal"]
    (False, False)
    """

    mistake: str | None
    message: str
    results: dict[str, bool]  # for each kind of maze, whether all of that kind went right
    hint: str = ""
    notes: list[str] = field(default_factory=list)
    maze: Maze | None = None  # one on which it goes wrong
    trace: Trace | None = None
    step: int | None = None  # the first wrong one in `trace`
    marked: list[Cell] = field(default_factory=list)  # a generator's loop, gap or sealed cells
    is_unanswered: bool = False  # the answer is blank, or a name in it is not defined yet

    @property
    def passed(self) -> bool:
        """Was everything right?"""
        return self.mistake is None

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        drawing = ""
        if self.maze is not None:
            rows = [list(row) for row in str(self.maze).split("\n")]
            for row, col in self.marked:
                rows[row][col] = "!"
            drawing = "\n".join("    " + "".join(row) for row in rows)
        lines = [f"{self._verdict} {self.message}", drawing, *self._remarks]
        return "\n".join(filter(None, lines))

    def _ipython_display_(self) -> None:
        from IPython.display import display

        from ...view.player import Player
        from ...view.plot import to_png

        results = self.results.items() if any(self.results.values()) else ()
        kinds = " &nbsp; ".join(f"{'✗✓'[ok]}&nbsp;{escape(kind)}" for kind, ok in results)
        message = re.sub("`([^`]+)`", r"<code>\1</code>", escape(self.message))
        html = (
            f'<div style="border-left:4px solid {"#2a9d6f" if self else "#e0197d"};'
            f'padding:2px 10px" class="tex2jax_ignore mathjax_ignore"><b>{self._verdict}</b> '
            f'<span style="white-space:pre-wrap">{message}</span>'
            + "".join(f"<br>{escape(remark)}" for remark in self._remarks)
            + f"<br><small>{kinds}</small></div>"
        )
        display({"text/html": html, "text/plain": repr(self)}, raw=True)
        if self.trace is not None:
            display(Player(self.trace, step=self.step or 0))
        elif self.maze is not None:
            display({"image/png": to_png(self.maze, self.marked)}, raw=True)

    @property
    def _verdict(self) -> str:
        return "✓ Passed." if self else "✗ Not yet."

    @property
    def _remarks(self) -> list[str]:
        step = [f"Look at step {self.step} in the player."] * (self.step is not None)
        hint = [f"Hint: {self.hint}"] * bool(self.hint)
        return step + hint + [f"Note: {note}" for note in self.notes]


def failure(mistake: str, symptom: str, results: dict[str, bool], error: str = "") -> Report:
    """A report that names the mistake and then says what was seen."""
    words, hint = MISTAKES[mistake]
    if mistake != "other":
        return Report(mistake, f"{words} {symptom}", results, hint)
    if error == "NameError":
        return Report(mistake, symptom, results, UNDEFINED_HINT, is_unanswered=True)
    return Report(mistake, symptom, results, hint)


def refusal(run: Run, results: dict[str, bool]) -> Report | None:
    """A report on code that is not written yet, or that has the library do its work."""
    nothing = dict.fromkeys(results, False)
    if run.used_library:
        message = "Your function has mazelib's own solver or generator do the work. Write your own."
        return Report("other", message, nothing)
    is_blank = run.ending == "returned" and run.lines <= 1 and run.value in (None, ...)
    if is_blank or run.error == "NotImplementedError":
        return Report(
            "other",
            "There is no answer here yet. Write it, and run the cell again.",
            nothing,
            is_unanswered=True,
        )
    return None
