"""What the readers share. Each gives a grid of OPEN, WALL, START, GOAL and START_AND_GOAL."""

from typing import Any, NamedTuple

from ..core.maze import MazeError

START, GOAL, START_AND_GOAL = 2, 3, 4
MAX_GAPS = 2  # a wall all round may still have an entrance and an exit
MIN_WALLED_SIDE = 3  # a wall, a corridor and a wall


class Hints(NamedTuple):
    """The arguments that settle what a file leaves unclear. Each is None unless given."""

    start: Any
    goal: Any
    wall: str | None

    @property
    def has_ends(self) -> bool:
        return self.start is not None and self.goal is not None


class TextLine(NamedTuple):
    """One row of the maze, and the line of the text that it came from."""

    number: int  # from 1, as an editor counts
    text: str  # the row, as far as it has been tidied
    typed: str  # the line as it stands in the text

    def with_text(self, text: str) -> "TextLine":
        return self._replace(text=text)

    def error(self, piece: str, why: str, column: int | None = None) -> MazeError:
        """Return an error at a column, counted from 0, or else where `piece` first stands."""
        column = max(self.typed.find(piece), 0) if column is None else column
        return MazeError(f"Line {self.number}, column {column + 1}: {piece[:20]!r} {why}")


def numbered(rows: list[str]) -> list[TextLine]:
    return [TextLine(number, row, row) for number, row in enumerate(rows, 1)]


def refuse_gaps(lines: list[TextLine]) -> None:
    """Refuse an empty line inside a maze, which may be a lost row or end the first of two mazes."""
    for line in lines:
        if not line.text.strip():
            raise MazeError(
                f"Line {line.number} is empty, in the middle of the maze. "
                "Remove it, and keep one maze in a file."
            )
