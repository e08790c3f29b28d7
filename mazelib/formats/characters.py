"""Grids with one character for each cell: ours, CS50, Pacman, CS106B, Runestone and MovingAI."""

import re
from collections import Counter
from os.path import commonprefix
from statistics import mode
from unicodedata import east_asian_width

from ..core.maze import OPEN, Grid, MazeError, check_side, check_size
from .headers import check_size_line
from .legends import Legend, choose_legend, is_wall, read_symbols
from .lines import MAX_GAPS, MIN_WALLED_SIDE, START, Hints, TextLine, refuse_gaps

MOVING_AI = Legend("a MovingAI map", ".GS", "@OTW")
DOTS = "Remove it, or write . in every open cell."
TWO_ROOMS = 5  # cells, with the walls between and around them
_DOUBLED = re.compile(r"(?:(.)\1|[SAGEFB] | [SAGEFB])*", re.IGNORECASE)


def read_characters(lines: list[TextLine], hints: Hints, size: list[int]) -> Grid:
    """Return the grid of characters, whatever the spaces around and between its cells."""
    check_side(len(lines), "rows")
    check_side(max(len(line.text.strip()) // 2 for line in lines), "columns")  # even if spaced out
    legend = choose_legend(lines, hints.wall)
    lines = _remove_spacing(_trim(lines, legend), legend)
    if _has_spaces(lines, legend):
        lines = fill_rows(lines, legend)
    else:
        refuse_gaps(lines)
    has_stated_size = sorted(size) == sorted([len(lines), len(lines[0].text)])
    if not has_stated_size and not legend.is_numeric:
        lines = _remove_doubling(lines, legend.walls, is_certain=len(size) == 2)
    return read_symbols(lines, legend, hints)


def read_moving_ai(lines: list[TextLine], hints: Hints) -> Grid:
    """Return the grid of a map that starts with the lines `type`, `height`, `width` and `map`."""
    header = " ".join(line.text for line in lines[:4]).lower()
    sizes = dict(re.findall(r"(height|width)\s+(\d{1,18})\b", header))
    if len(sizes) != 2 or not header.rstrip().endswith("map"):
        raise MazeError("A MovingAI map starts with four lines: type, height N, width N and map.")
    size = [int(sizes["height"]), int(sizes["width"])]
    check_size(*size)
    rows = [line.with_text(line.text.strip()) for line in lines[4:] if line.text.strip()]
    check_size_line((len(rows), len(rows[0].text) if rows else 0), size)
    return read_symbols(rows, MOVING_AI.with_wall(hints.wall), hints)


def _has_spaces(lines: list[TextLine], legend: Legend) -> bool:
    """Return whether a space is a cell here, and not only spacing around the cells."""
    if " " not in legend.opens + legend.walls or legend.is_always_walled:
        return False
    has_dots = any(symbol in line.text for line in lines for symbol in ".Oo□")
    return not has_dots or any(" " in line.text.strip() for line in lines)


def _trim(lines: list[TextLine], legend: Legend) -> list[TextLine]:
    """Return the rows without indentation. Where a space is a cell, the outer wall shows it."""
    if not _has_spaces(lines, legend):
        return [line.with_text(line.text.strip()) for line in lines]
    margin = len(_indent(lines))
    rows = [line.text[margin:].lstrip("\t") for line in lines]
    has_left_wall = is_wall([row[0] for row in rows if row.strip()], legend.walls)
    is_walled = has_left_wall and all(
        is_wall(rows[index].strip(), legend.walls) for index in (0, -1)
    )
    spaces = len(lines[-1].text.lstrip("\t")) - len(rows[-1])
    if spaces and not is_walled and not all(map(_is_spaced_out, rows)):
        if spaces > 1 or has_left_wall:
            raise MazeError(f"The leading space may be an open cell, or only indentation. {DOTS}")
        rows = [line.text.lstrip("\t") for line in lines]  # nobody indents by one space
    return [line.with_text(row) for line, row in zip(lines, rows)]


def align_first_row(lines: list[TextLine]) -> list[TextLine]:
    """Return the lines with the first indented like the others, if pasting has moved it."""
    first, *rest = lines
    moved = first.with_text(_indent(rest) + first.text.lstrip())
    width, widths = len(moved.text.rstrip()), [len(line.text.rstrip()) for line in rest]
    follows_quotes = first.number == 1 and not first.text[:1].isspace() and _indent(rest) != " "
    is_walled = len(rest) > 1 and widths.count(width) >= max(2, len(rest) - MAX_GAPS)
    sticks_out = is_walled and len(first.text.rstrip()) > width
    fits = width == max(widths, default=0)
    return [moved, *rest] if fits and (follows_quotes or sticks_out) else lines


def _indent(lines: list[TextLine]) -> str:
    """Return the indentation that all the lines have in common."""
    rows = [line.text for line in lines if line.text.strip()]
    return commonprefix([row.removesuffix(row.lstrip()) for row in rows])


def _is_spaced_out(row: str) -> bool:
    return not row[1::2].strip()


def _remove_spacing(lines: list[TextLine], legend: Legend) -> list[TextLine]:
    """Return the lines with `# . #` as three cells, if a space follows every cell."""
    others = [line for line in lines if not _is_spaced_out(line.text)]
    spaced = [line.with_text(line.text[::2]) for line in lines if _is_spaced_out(line.text)]
    if len(spaced) < 2 or len(others) > 1:
        return lines
    is_large = min(len(spaced), len(spaced[0].text)) >= MIN_WALLED_SIDE
    has_open_symbol = not _has_spaces(spaced, legend)
    if not others and (has_open_symbol or (is_large and is_wall(spaced[0].text, legend.walls))):
        return spaced
    if others and is_large and has_open_symbol and _has_spaces(lines, legend):
        raise others[0].error(others[0].text, "needs a space after each cell, as the others have.")
    return lines


def fill_rows(lines: list[TextLine], legend: Legend) -> list[TextLine]:
    """Return rows of one width, with the spaces put back that an editor trimmed off their ends."""
    rows, walls = [line.text.rstrip() for line in lines], legend.walls
    width, lengths = max(map(len, rows)), {len(line.text) for line in lines}
    check_size(len(lines), width // 2)  # even if doubled
    has_left_wall = is_wall([row[:1] for row in rows], walls)
    if has_left_wall:
        refuse_gaps([line for line in lines if len(line.text) < width])  # a full one is a corridor
    if east_asian_width(walls[0]) == "W":  # an emoji is as wide as two spaces, so none are added
        return [line.with_text(line.text[:width]) for line in lines]
    usual, count = Counter(map(len, rows)).most_common(1)[0]
    has_top_or_bottom = any(is_wall(rows[index].ljust(usual), walls) for index in (0, -1))
    is_ragged = len(lengths) > 1
    if is_ragged and 2 * count > len(rows) and has_top_or_bottom:
        _check_right_wall(lines, usual, legend)
    if not _walls_show_width(lines, rows, walls, has_left_wall, is_ragged):
        width = max(lengths)  # no wall shows that the spaces at the ends are not cells
    return [line.with_text(row.ljust(width)) for line, row in zip(lines, rows)]


def _walls_show_width(
    lines: list[TextLine], rows: list[str], walls: str, has_left_wall: bool, is_ragged: bool
) -> bool:
    """Return whether the top wall or the right wall shows where the trimmed `rows` end."""
    width = max(map(len, rows))
    has_right_wall = is_wall([row.ljust(width)[-1] for row in rows], walls)
    has_top_wall = is_ragged and is_wall(rows[0], walls) and len(lines[0].text) == width
    return has_top_wall or (has_right_wall and (has_left_wall or is_ragged))


def _check_right_wall(lines: list[TextLine], width: int, legend: Legend) -> None:
    """Refuse a row that does not end at the right wall, unless it was trimmed at a needed exit."""
    rows, codes = [line.text.rstrip().ljust(width) for line in lines], legend.codes()
    border = rows[0] + rows[-1] + "".join(row[0] + row[width - 1] for row in rows[1:-1])
    ends = sum(map("".join(rows).count, [symbol for symbol in codes if codes[symbol] >= START]))
    ends += sum(codes.get(symbol) == OPEN for symbol in border)
    whole = width, mode(len(line.text) for line in lines)
    for line in sorted(lines, key=lambda line: abs(len(line.text) - width)):
        length, trimmed = len(line.text), len(line.text.rstrip())
        is_exit = ends == MAX_GAPS and trimmed == length < width - 1 and line in lines[1:-1]
        if trimmed > width or (trimmed < width and length not in whole and not is_exit):
            raise MazeError(
                f"Line {line.number} has {length} cells, but most rows have {width}. "
                "Make every row the same length, with spaces at the end if it is open there."
            )


def _every_pair_as_one(text: str) -> str:
    """Return one character for each pair: its first, or its second if the first is a space."""
    return "".join([right if left == " " else left for left, right in zip(text[::2], text[1::2])])


def _remove_doubling(lines: list[TextLine], walls: str, is_certain: bool) -> list[TextLine]:
    """Return the lines with `██` as one cell, if that gives rooms with a post at each corner."""
    texts = [line.text for line in lines]
    has_doubled_rows = texts[::2] == texts[1::2]  # then it is a maze with wide corridors
    if has_doubled_rows or not all(_DOUBLED.fullmatch(text) for text in texts):
        return lines
    rows = list(map(_every_pair_as_one, texts))
    posts = set("".join(row[::2] for row in rows[::2]).upper())
    rooms = set("".join(row[1::2] for row in rows[1::2]).upper())
    is_lattice = posts <= set(walls.upper()) and rooms.isdisjoint(posts)
    if not is_lattice or min(len(rows), len(rows[0])) < TWO_ROOMS:
        return lines
    if not is_certain and posts.isdisjoint("█▓"):  # these blocks are doubled to make them square
        raise MazeError(
            f"Each cell may be one character or two. Add the size as a first line: "
            f"'{len(rows)} {len(texts[0])}' for one, or '{len(rows)} {len(rows[0])}' for two."
        )
    return [line.with_text(row) for line, row in zip(lines, rows)]
