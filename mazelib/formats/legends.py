"""What the symbols of a grid mean."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..core.maze import OPEN, WALL, Grid, MazeError, border_openings, check_size
from ..core.measures import count_beside, find_regions
from .lines import GOAL, MAX_GAPS, MIN_WALLED_SIDE, START, START_AND_GOAL, Hints, Line

Mask = NDArray[np.bool_]
STARTS, GOALS, BOTH = "SA", "GEFB", "&"
USUAL_WALLS, USUAL_OPENS = "#*Xx█■%@+1▓⬛🧱", " .Oo□0-_·░⬜"
MAX_STRAYS = 2  # a symbol that is this rare may be a slip or a mark, so it is not guessed at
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
    first_row_sets_width: bool = False
    is_always_walled: bool = False  # so a space before or after a row is never a cell

    def codes(self) -> dict[str, int]:
        roles = {OPEN: self.opens, WALL: self.walls, START: self.starts, GOAL: self.goals}
        roles[START_AND_GOAL] = self.both
        exact = {symbol: code for code, symbols in roles.items() for symbol in symbols}
        return {symbol.lower(): code for symbol, code in exact.items()} | exact

    def with_wall(self, wall: str | None) -> "Legend":
        """This legend with `wall` as the only wall symbol, and the usual ones open."""
        if wall is None:
            return self
        others = (self.walls + self.opens, self.starts, self.goals, self.both)
        opens, starts, goals, both = (symbols.replace(wall.upper(), "") for symbols in others)
        return self._replace(opens=opens, walls=wall, starts=starts, goals=goals, both=both)

    def __str__(self) -> str:
        roles = {"Wall": self.walls, "Open": self.opens, "Start": self.starts, "Goal": self.goals}
        return " ".join(f"{role}: {' '.join(map(repr, s))}." for role, s in roles.items() if s)


PLAIN = Legend("a character grid", " .O□", "#*X█■", STARTS, GOALS, BOTH)
WITH_PATH = PLAIN._replace(walls="#X█■", opens=" .O□+*")
NUMBERS = Legend("a number grid", "0", "1", "2" + STARTS, "3" + GOALS, BOTH, is_numeric=True)
PACMAN = Legend("a Pacman layout", " GO1234", "%", "P", ".", is_always_walled=True)
STANFORD = Legend("a CS106B maze", "-", "@")
RUNESTONE = Legend("a Runestone maze", " ", "+", "S", GOALS, first_row_sets_width=True)


def choose_legend(lines: list[Line], wall: str | None) -> Legend:
    """A known legend if one fits, or else one for any two symbols."""
    rows = [line.text.strip() for line in lines]
    text = "".join(rows)
    if wall == "1" and wall not in text:  # 1 is the default of Maze(grid, wall=1)
        wall = None
    known = _known_legend(text.upper())
    legend = known.with_wall(wall)
    if set(text) <= legend.codes().keys():
        return legend
    marks = NUMBERS if known.is_numeric else PLAIN
    return _legend_of_two_symbols(rows, marks.with_wall(wall), wall) or legend


def _legend_of_two_symbols(rows: list[str], marks: Legend, wall: str | None) -> Legend | None:
    """A legend for the rows, if they have just two symbols beside the start and the goal."""
    text, codes = "".join(rows), marks.codes()
    pair = {symbol for symbol in set(text) if codes.get(symbol, WALL) in (OPEN, WALL)}
    if len(pair) > 2:
        pair.discard(" ")  # it only spaces the cells out
    if len(pair) != 2:
        return None
    if wall is None:
        unusual = pair - set(USUAL_WALLS + USUAL_OPENS)
        if any(text.count(symbol) <= MAX_STRAYS for symbol in unusual):
            return None
        wall = _choose_wall(rows, *sorted(pair))
    if wall not in pair:
        return None
    pair.remove(wall)
    return Legend("a grid of two symbols", pair.pop(), wall, marks.starts, marks.goals, marks.both)


def _known_legend(text: str) -> Legend:
    """The legend whose telltale symbols are the commonest."""
    if "%" in text and "P" in text and "#" not in text:  # food may outnumber the walls
        return PACMAN
    telltales = {PLAIN: PLAIN.walls + ".", STANFORD: "@-", RUNESTONE: "+", NUMBERS: "0123"}
    if " " in text:  # without spaces, % and . are a wall and an open cell
        telltales[PACMAN] = "%"
    legend = max(telltales, key=lambda legend: sum(map(text.count, telltales[legend])))
    return WITH_PATH if legend in (PLAIN, RUNESTONE) and "#" in text else legend


def _choose_wall(rows: list[str], one: str, other: str) -> str:
    """The symbol that runs round the edge, or that is usually the wall. The two must agree."""
    rows = [row[::2] if not row[1::2].strip() and one != " " else row for row in rows if row]
    edge = rows[0] + rows[-1] + "".join(row[0] + row[-1] for row in rows)
    walls = {symbol for symbol in (one, other) if is_wall(edge, symbol)}
    usual = {a for a, b in [(one, other), (other, one)] if a in USUAL_WALLS or b in USUAL_OPENS}
    if len(usual) == 1:
        walls |= usual
    if len(walls) != 1:
        raise MazeError(f"Say which symbol is the wall: add wall={one!r} or wall={other!r}.")
    return walls.pop()


def is_wall(side: Sequence[str], walls: str) -> bool:
    """Is this side of the maze a wall, with at most an entrance and an exit in it?"""
    gaps = sum(symbol.upper() not in walls.upper() for symbol in side)
    return gaps <= MAX_GAPS and gaps * 2 < len(side)


def read_symbols(lines: list[Line], legend: Legend, hints: Hints) -> Grid:
    """Read lines that have one symbol for each cell."""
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
    if "X" in legend.walls:
        _refuse_unclear_cross(lines, grid)
    if legend is WITH_PATH and hints.wall is None:
        _refuse_unclear_path(lines, text, grid)
    if legend.is_numeric:
        _refuse_unclear_numbers(grid, text, hints)
    return grid


def _refuse_unclear_path(lines: list[Line], text: str, grid: Grid) -> None:
    """Beside #, * is a route and + a dead end. Where they outnumber #, they may be the walls."""
    symbol = max("*+", key=text.count)
    if text.count(symbol) <= text.count("#"):
        return
    cells = np.array([list(line.text) for line in lines])
    stars, route = cells == "*", (cells == "*") | (grid > WALL)
    if stars.any():  # a route leads into each of its cells and out again, and is all in one piece
        is_path = count_beside(route)[stars].min() >= 2 and _is_joined(stars | (grid == START))
    else:  # a search that finds no route leaves nothing beside a dead end unvisited
        is_path = not count_beside((grid == OPEN) & (cells != "+"))[cells == "+"].any()
    if not is_path or not (grid > WALL).any() or is_all_round(cells == symbol):
        why = f"stands among many {symbol!r}. Add wall='#' or wall={symbol!r}."
        raise next(line for line in lines if "#" in line.text).error("#", why)


def _refuse_unclear_cross(lines: list[Line], grid: Grid) -> None:
    """One or two X among walls of another symbol may mark the exit."""
    crosses = sum(line.text.upper().count("X") for line in lines)
    is_rare = 0 < crosses <= MAX_STRAYS and np.count_nonzero(grid == WALL) > 2 * crosses
    if is_rare and not (START in grid and GOAL in grid):
        line = next(line for line in lines if "X" in line.text.upper())
        why = "may be a wall or the exit. Write S and G for the ends, and one symbol for all walls."
        raise line.error("X" if "X" in line.text else "x", why)


def _refuse_unclear_numbers(grid: Grid, text: str, hints: Hints) -> None:
    """Courses differ on whether 1 is the wall, and on whether a lone 2 is the start."""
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
    """Could these cells be an outer wall, with at most an entrance and an exit in it?"""
    gaps = border_openings(cells.astype(np.int8))
    return min(cells.shape) >= MIN_WALLED_SIDE and len(gaps) <= MAX_GAPS


def _is_joined(cells: Mask) -> bool:
    return len(find_regions((~cells).astype(np.int8))) == 1


def is_corridor_of_walls(grid: Grid) -> bool:
    """Would it be a walled maze, all in one piece, if wall and open were swapped?"""
    is_large = min(grid.shape) >= MIN_INVERTED_SIDE
    return is_large and is_all_round(grid == OPEN) and _is_joined(grid == WALL)
