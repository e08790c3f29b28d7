"""The report that `check` returns, and functions that build one."""

import sys
from dataclasses import dataclass, field

from ..core.maze import Cell, Maze
from ..running.job import Run
from ..trace.maze_trace import MazeTrace
from .mistakes.base import OTHER, Mistake, Wording

MAX_PRINTED_LINES = 20
NO_ANSWER = "There is no answer here yet. Write it, and run the cell again."
LIBRARY_USED = "Your function has mazelib's own solver or generator do the work. Write your own."
MEASURE_NOTE = (
    "Your function calls `ml.measure`. It may check your result, but it must not do the search."
)
UNDEFINED_HINT = (
    "Is that name spelled right? Has the cell that defines it run, without an error? "
    "In a class, an object's own variables begin with `self.`"
)


@dataclass(repr=False)
class Report:
    """The verdict of `check`. It is true if it passed, and a notebook shows it with a player.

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
    trace: MazeTrace | None = None
    step: int | None = None  # the first wrong one in `trace`, or else its last
    is_step_wrong: bool = False  # if not, only the result is known to be wrong
    marked: list[Cell] = field(default_factory=list)  # a generator's loop, gap or sealed cells
    is_unanswered: bool = False  # the answer is blank, or a name in it is not defined yet
    printed: str = ""  # by the function, in the call that went wrong
    shows_results: bool = True  # whether a notebook lists `results`
    task: str = ""  # the one that `check` was given

    @property
    def passed(self) -> bool:
        """Whether everything was right."""
        return self.mistake is None

    def __bool__(self) -> bool:
        return self.passed

    def __str__(self) -> str:
        return printable(repr(self))

    def __repr__(self) -> str:
        drawing = ""
        if self.maze is not None:
            rows = [list(row) for row in str(self.maze).split("\n")]
            for row, col in self.marked:
                rows[row][col] = "!"
            drawing = "\n".join("    " + "".join(row) for row in rows)
        lines = [f"{self.verdict} {self.message}", drawing, *self.remarks]
        return "\n".join(filter(None, lines))

    @property
    def verdict(self) -> str:
        """The words that the report opens with."""
        return "✓ Passed." if self else "✗ Not yet."

    @property
    def remarks(self) -> list[str]:
        """The lines that follow the message."""
        remarks = []
        if self.is_step_wrong:
            remarks.append(f"Look at step {self.step} in the player.")
        if self.hint:
            remarks.append(f"Hint: {self.hint}")
        return remarks + [f"Note: {note}" for note in self.notes] + printed_lines(self.printed)


def printable(text: str) -> str:
    """Return the text in a form that `print` can write. On Windows, a pipe may lack ✓."""
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    if not "✓".encode(encoding, "ignore"):
        text = text.replace("✓ ", "").replace("✗ ", "")
    return text.encode(encoding, "backslashreplace").decode(encoding)


def printed_lines(printed: str) -> list[str]:
    """Return what a student's function printed, under a heading, or [] if it printed nothing."""
    lines = printed.splitlines()
    if len(lines) > MAX_PRINTED_LINES:
        lines[MAX_PRINTED_LINES:] = ["…"]
    return ["It printed:", *(f"    {line}" for line in lines)] if lines else []


def failure(
    mistake: Mistake,
    symptom: str,
    results: dict[str, bool],
    run: Run | None = None,
    wording: Wording | None = None,
) -> Report:
    """Return a report that names a mistake and its symptom. `wording` replaces its own text."""
    message, hint = wording or (mistake.message, mistake.hint)
    if mistake.name != OTHER.name:
        return Report(mistake.name, f"{message} {symptom}", results, hint)
    error = run.error if run else ""
    if error == "NameError":
        hint = UNDEFINED_HINT
    is_unanswered = error in ("NameError", "NotImplementedError")
    return Report(mistake.name, symptom, results, hint, is_unanswered=is_unanswered)


def refusal(run: Run, results: dict[str, bool]) -> Report | None:
    """Return a report on code that is not written yet or calls the library's solver, or None."""
    all_wrong = dict.fromkeys(results, False)
    if run.used_library:
        return Report(OTHER.name, LIBRARY_USED, all_wrong)
    is_blank = run.ending == "returned" and run.lines <= 1 and run.value in (None, ...)
    if is_blank or run.error == "NotImplementedError":
        return Report(OTHER.name, NO_ANSWER, all_wrong, is_unanswered=True)
    return None
