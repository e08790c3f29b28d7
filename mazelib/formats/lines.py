"""What every reader of text shares: numbered lines, and turning their symbols into cells."""

from typing import NamedTuple

import numpy as np

from ..maze import Cell, Grid, MazeError, check_size

STARTS, GOALS, BOTH = "SA", "GEFB", "&"


class Line(NamedTuple):
    """One row of the maze, and the line of the text that it came from."""

    number: int  # from 1, as an editor counts
    text: str  # the row, as far as it has been tidied
    typed: str  # the line as it stands in the text

    def but(self, text: str) -> "Line":
        """The same line, tidied further."""
        return self._replace(text=text)

    def fault(self, piece: str, why: str, column: int | None = None) -> MazeError:
        """An error at a column, counted from 0, or else where `piece` first stands."""
        column = max(self.typed.find(piece), 0) if column is None else column
        return MazeError(f"Line {self.number}, column {column + 1}: {piece[:20]!r} {why}")


class Legend(NamedTuple):
    """What the symbols of one kind of maze mean. Upper and lower case are the same."""

    name: str
    walls: str
    opens: str
    starts: str = ""
    goals: str = ""
    both: str = ""

    def with_wall(self, wall: str | None) -> "Legend":
        """This legend with `wall` as the only wall symbol, and the usual ones open."""
        if wall is None:
            return self
        others = (self.walls + self.opens, self.starts, self.goals, self.both)
        return Legend(self.name, wall, *(symbols.replace(wall.upper(), "") for symbols in others))


class Reading(NamedTuple):
    """A grid, and the ends that its file marks."""

    grid: Grid
    starts: list[Cell]
    goals: list[Cell]


def read_symbols(lines: list[Line], legend: Legend) -> Reading:
    """Read lines that have one symbol for each cell."""
    width = len(lines[0].text)
    check_size(len(lines), max(len(line.text) for line in lines))
    groups = [legend.opens, legend.walls, legend.starts, legend.goals, legend.both]
    meaning = {
        ord(symbol): code
        for code, symbols in enumerate(groups)
        for symbol in symbols + symbols.lower()
    }
    rows = []
    for line in lines:
        if any(ord(symbol) not in meaning for symbol in set(line.text)):
            stray = next(symbol for symbol in line.text if ord(symbol) not in meaning)
            if stray == "\ufffd":
                raise line.fault(stray, "is in an old encoding. Save the file as UTF-8.")
            raise line.fault(stray, f"has no meaning in {legend.name}. {_explain(legend)}")
        if len(line.text) != width:
            raise MazeError(
                f"Line {line.number} has {len(line.text)} cells, but line {lines[0].number} has "
                f"{width}. Make every row the same length."
            )
        rows.append(line.text.translate(meaning).encode())
    codes = np.frombuffer(b"".join(rows), np.int8).reshape(len(lines), width)
    starts, goals = (np.argwhere((codes == code) | (codes == 4)).tolist() for code in (2, 3))
    return Reading(
        (codes == 1).astype(np.int8), [(r, c) for r, c in starts], [(r, c) for r, c in goals]
    )


def refuse_gaps(lines: list[Line]) -> None:
    """An empty line inside a maze may be a lost row, or the gap before a second maze."""
    for line in lines:
        if not line.text.strip():
            raise MazeError(
                f"Line {line.number} is empty, in the middle of the maze. "
                "Remove it, and keep one maze in a file."
            )


def _explain(legend: Legend) -> str:
    roles = zip(["Wall", "Open", "Start", "Goal"], legend[1:5])
    return " ".join(f"{role}: {' '.join(map(repr, marks))}." for role, marks in roles if marks)
