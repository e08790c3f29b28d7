"""Decide which symbols of a grid are walls, open cells, the start and the goal."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..core.maze import OPEN, WALL, Grid, MazeError, border_openings, check_size
from ..core.measures import count_beside, find_regions
from .lines import GOAL, MAX_GAPS, MIN_WALLED_SIDE, START, START_AND_GOAL, Hints, TextLine

Mask = NDArray[np.bool_]
STARTS, GOALS, BOTH = "SA", "GEFB", "&"
USUAL_WALLS, USUAL_OPENS = "#*Xx█■%@+1▓⬛🧱", " .Oo□0-_·░⬜"
MAX_STRAYS = 2  # a symbol that is this rare may be a typing mistake or a mark, and not a wall
MIN_INVERTED_SIDE = 5  # in a smaller grid, a few joined walls in an open field are common


class Legend(NamedTuple):
    """The symbols of one kind of maze. Lower case is the same."""

    name: str
    opens: str
    walls: str
    starts: str = ""
    goals: str = ""
    both: str = ""
    is_numeric: bool = False
    is_always_walled: bool = False  # so a space before or after a row is never a cell

    def codes(self) -> dict[str, int]:
        """Return the number in the grid for each symbol, such as WALL or START."""
        roles = {OPEN: self.opens, WALL: self.walls, START: self.starts, GOAL: self.goals}
        roles[START_AND_GOAL] = self.both
        exact = {symbol: code for code, symbols in roles.items() for symbol in symbols}
        return {symbol.lower(): code for symbol, code in exact.items()} | exact

    def with_wall(self, wall: str | None) -> "Legend":
        """Return this legend with `wall` as the only wall symbol, and the usual ones open."""
        if wall is None:
            return self
        others = (self.walls + self.opens, self.starts, self.goals, self.both)
        opens, starts, goals, both = (symbols.replace(wall.upper(), "") for symbols in others)
        return self._replace(opens=opens, walls=wall, starts=starts, goals=goals, both=both)

    def __str__(self) -> str:
        roles = {"Wall": self.walls, "Open": self.opens, "Start": self.starts, "Goal": self.goals}
        sentences = []
        for role, symbols in roles.items():
            if symbols:
                sentences.append(f"{role}: {' '.join(map(repr, symbols))}.")
        return " ".join(sentences)


PLAIN = Legend("a character grid", " .O□", "#*X█■", STARTS, GOALS, BOTH)
WITH_PATH = PLAIN._replace(walls="#X█■", opens=" .O□+*")
NUMBERS = Legend("a number grid", "0", "1", "2" + STARTS, "3" + GOALS, BOTH, is_numeric=True)
PACMAN = Legend("a Pacman layout", " GO1234", "%", "P", ".", is_always_walled=True)
STANFORD = Legend("a CS106B maze", "-", "@")
RUNESTONE = Legend("a Runestone maze", " ", "+", "S", GOALS)


def choose_legend(lines: list[TextLine], wall: str | None) -> Legend:
    """Return a known legend that explains every symbol, or else one for any two symbols."""
    rows = [line.text.strip() for line in lines]
    text = "".join(rows)
    symbols = set(text)
    if wall == "1" and wall not in symbols:  # 1 is the default of Maze(grid, wall=1)
        wall = None
    known = [WITH_PATH if "#" in symbols else PLAIN, NUMBERS, STANFORD, RUNESTONE]
    if "%" in symbols and not symbols.isdisjoint("Pp"):
        known.insert(0, PACMAN)
    known = [legend.with_wall(wall) for legend in known]
    legend = next((legend for legend in known if symbols <= legend.codes().keys()), None)
    letters = _common_letters(rows, symbols)
    if legend is PACMAN or (legend and not letters):
        return legend
    closest = legend or max(known, key=lambda legend: sum(map(text.count, legend.codes())))
    return _legend_of_two_symbols(rows, closest, letters, wall)


def _common_letters(rows: list[str], symbols: set[str]) -> set[str]:
    """Return the letters that usually mark an end, but are so common that they may be cells."""
    text = "".join(rows)
    letters = {symbol for symbol in symbols if symbol.upper() in "ABEF"}
    common = {letter for letter in letters if text.count(letter) > MAX_STRAYS}
    if "G" in symbols and is_wall(rows[0] + rows[-1], "G"):
        common.add("G")
    return common


def _legend_of_two_symbols(
    rows: list[str], closest: Legend, letters: set[str], wall: str | None
) -> Legend:
    """Return a legend for a grid with only two symbols apart from its ends, or else `closest`."""
    text = "".join(rows)
    marks = (NUMBERS if closest.is_numeric else PLAIN).with_wall(wall)
    codes = marks.codes()
    pair = {symbol for symbol in set(text) if codes.get(symbol, WALL) in (OPEN, WALL)}
    if len(pair) < 2:
        pair |= letters
    if len(pair) > 2:
        pair.discard(" ")  # it only spaces the cells out
    if len(pair) != 2:
        return closest
    if wall is None:
        unusual = pair - set(USUAL_WALLS + USUAL_OPENS)
        if any(text.count(symbol) <= MAX_STRAYS for symbol in unusual):
            return closest
        wall = _choose_wall(rows, *sorted(pair))
    if wall not in pair:
        return closest
    opens = (pair - {wall}).pop()
    marks = marks.with_wall(opens).with_wall(wall)  # neither of the two marks an end any more
    return marks._replace(name="a grid of two symbols", opens=opens, is_numeric=False)


def _choose_wall(rows: list[str], first: str, second: str) -> str:
    """Return which of two symbols is the wall: the one round the edge, or the usual one.

    If those two signs disagree, or there is neither, raise MazeError.
    """
    rows = [row[::2] if not row[1::2].strip() and first != " " else row for row in rows if row]
    edge = rows[0] + rows[-1] + "".join(row[0] + row[-1] for row in rows)
    walls = {symbol for symbol in (first, second) if is_wall(edge, symbol)}
    orders = [(first, second), (second, first)]
    usual = {wall for wall, floor in orders if wall in USUAL_WALLS or floor in USUAL_OPENS}
    if len(usual) == 1 and (walls or {first.upper(), second.upper()}.isdisjoint(STARTS + GOALS)):
        walls |= usual
    if len(walls) != 1:
        raise MazeError(f"Say which symbol is the wall: add wall={first!r} or wall={second!r}.")
    return walls.pop()


def is_wall(side: Sequence[str], walls: str) -> bool:
    """Return whether this side of the maze is a wall, with at most an entrance and an exit."""
    gaps = sum(symbol.upper() not in walls.upper() for symbol in side)
    return gaps <= MAX_GAPS and gaps * 2 < len(side)


def read_symbols(lines: list[TextLine], legend: Legend, hints: Hints) -> Grid:
    """Return the grid of lines that have one symbol for each cell."""
    width, codes = len(lines[0].text), legend.codes()
    check_size(len(lines), max(len(line.text) for line in lines))
    for line in lines:
        if strays := set(line.text) - codes.keys():
            stray = next(symbol for symbol in line.text if symbol in strays)
            raise line.error(stray, f"has no meaning in {legend.name}. {legend}")
        if len(line.text) != width:
            raise MazeError(
                f"Line {line.number} has {len(line.text)} cells, but line {lines[0].number} has "
                f"{width}. Make every row the same length."
            )
    text = "".join(line.text for line in lines)
    cells = text.translate({ord(symbol): code for symbol, code in codes.items()})
    grid = np.frombuffer(cells.encode(), np.int8).reshape(len(lines), width).copy()
    if legend in (PLAIN, WITH_PATH):
        _refuse_second_wall(lines, text, grid)
    if legend.is_numeric:
        _refuse_unclear_numbers(grid, text, hints)
    return grid


def _refuse_second_wall(lines: list[TextLine], text: str, grid: Grid) -> None:
    """Refuse an X that may be the exit, and many * or + that may be walls and not a drawn path."""
    crosses, symbol = text.count("X") + text.count("x"), max("*+", key=text.count)
    is_rare = 0 < crosses <= MAX_STRAYS and np.count_nonzero(grid == WALL) > 2 * crosses
    if is_rare and not (START in grid and GOAL in grid):
        line = next(line for line in lines if "X" in line.text.upper())
        why = "may be a wall or the exit. Write S and G for the ends, and one symbol for all walls."
        raise line.error("X" if "X" in line.text else "x", why)
    if 0 < text.count("#") < text.count(symbol):
        is_outer_wall = is_wall(lines[0].text + lines[-1].text, symbol)
        if is_outer_wall or text.count("#") <= MAX_STRAYS:
            why = f"stands among many {symbol!r}. Add wall='#' or wall={symbol!r}."
            raise next(line for line in lines if "#" in line.text).error("#", why)


def _refuse_unclear_numbers(grid: Grid, text: str, hints: Hints) -> None:
    """Refuse numbers on which courses differ: which one is the wall, and what a lone 2 is."""
    marks, gaps = np.count_nonzero(grid > WALL), len(border_openings(grid))
    if marks:
        is_each_beside_one = count_beside(grid == WALL)[grid > WALL].all()
        is_inverted = is_all_round(grid == OPEN) and bool(is_each_beside_one)
    else:
        has_ends_on_walls = grid[0, 0] == grid[-1, -1] == WALL and gaps > MAX_GAPS
        is_inverted = hints.start is None and (has_ends_on_walls or is_corridor_of_walls(grid))
    if is_inverted and hints.wall is None:
        raise MazeError(
            "This grid looks as if 1 means open, and some courses write it so. "
            "Say which number is the wall: add wall=0 or wall=1 to the call, as in "
            "parse(text, wall=0) or load(path, wall=0). On the command line, add --wall 0."
        )
    has_no_ends = hints.start is None and hints.goal is None
    if text.count("2") == marks == 1 and has_no_ends and not 0 < gaps <= MAX_GAPS:
        cell = divmod(text.index("2"), grid.shape[1])
        raise MazeError(
            f"The grid marks only one end, the 2 at {cell}. If that is the goal, add "
            f"start=(row, col), goal={cell}. If it is the start, add goal=(row, col)."
        )


def is_all_round(cells: Mask) -> bool:
    """Return whether these cells could be an outer wall, with at most an entrance and an exit."""
    gaps = border_openings(cells.astype(np.int8))
    return min(cells.shape) >= MIN_WALLED_SIDE and len(gaps) <= MAX_GAPS


def is_corridor_of_walls(grid: Grid) -> bool:
    """Return whether it would be one connected, walled maze if wall and open were swapped."""
    is_large = min(grid.shape) >= MIN_INVERTED_SIDE
    return is_large and is_all_round(grid == OPEN) and len(find_regions(1 - grid)) == 1
