"""The types that the readers share. Each returns a grid of OPEN, WALL and the codes below."""

from typing import NamedTuple

from ..core.maze import MazeError

START, GOAL, START_AND_GOAL = 2, 3, 4
MAX_GAPS = 2  # a wall all round may still have an entrance and an exit
MIN_WALLED_SIDE = 3  # a wall, a corridor and a wall


class Hints(NamedTuple):
    """The arguments that settle what a file leaves unclear. Each is None unless given."""

    start: object
    goal: object
    wall: str | None

    @property
    def has_ends(self) -> bool:
        """Whether both the start and the goal were given."""
        return self.start is not None and self.goal is not None


class TextLine(NamedTuple):
    """One row of the maze, and the line of the text that it came from."""

    number: int  # from 1, as an editor counts
    text: str  # the row, after the changes made so far
    typed: str  # the line as it stands in the text

    def with_text(self, text: str) -> "TextLine":
        """Return this line with another text, and the same place in the file."""
        return self._replace(text=text)

    def error(self, piece: str, why: str, column: int | None = None) -> MazeError:
        """Return an error at a column, counted from 0, or else where `piece` first stands."""
        column = max(self.typed.find(piece), 0) if column is None else column
        return MazeError(f"Line {self.number}, column {column + 1}: {piece[:20]!r} {why}")


def numbered(rows: list[str]) -> list[TextLine]:
    """Return the rows as lines that are numbered from 1."""
    return [TextLine(number, row, row) for number, row in enumerate(rows, 1)]


def refuse_gaps(lines: list[TextLine]) -> None:
    """Refuse an empty line inside a maze, which may be a lost row or end the first of two mazes."""
    for line in lines:
        if not line.text.strip():
            raise MazeError(
                f"Line {line.number} is empty, in the middle of the maze. "
                "Remove it, and keep one maze in a file."
            )
