"""The forms in which people write and draw a maze."""

import io
import sys
import unicodedata

import numpy as np
from PIL import Image, ImageDraw

GREEN, RED, BLUE = (0, 160, 0), (255, 0, 0), (0, 0, 255)


def png(image):
    buffer = io.BytesIO()
    image.save(buffer, "png")
    return buffer.getvalue()


def drawn(maze, wall=1, room=1, margin=0, colors=None):
    pixels = np.stack([255 * (1 - maze.grid.astype(np.uint8))] * 3, axis=-1)
    for cell, color in (colors or {}).items():
        pixels[cell] = color
    for axis in (0, 1):
        pixels = pixels.repeat(np.resize([wall, room], pixels.shape[axis]), axis)
    return Image.fromarray(np.pad(pixels, [(margin,) * 2] * 2 + [(0, 0)], constant_values=255))


def lined(maze, pitch, width):
    """Walls drawn as lines from post to post, so that the edge cuts the outer wall in half."""
    image = Image.new("RGB", (maze.cols // 2 * pitch + 1, maze.rows // 2 * pitch + 1), "white")
    for row, col in np.argwhere(maze.grid).tolist():
        if row % 2 != col % 2:
            ends = [col // 2, row // 2, (col + 1) // 2, (row + 1) // 2]
            ImageDraw.Draw(image).line([end * pitch for end in ends], "black", width)
    return image


def art(maze):
    walls = [["+", "---"], ["|", "   "]]
    return joined(
        [walls[r % 2][c % 2] if cell else "   " if c % 2 else " " for c, cell in enumerate(row)]
        for r, row in enumerate(maze.grid)
    )


def rows(maze, symbols):
    """The rows, in the symbols for a wall, an open cell and, if given, a start and a goal."""
    table = dict(zip("#.SG", [*symbols, symbols[1], symbols[1]]))
    return [[table[symbol] for symbol in row] for row in str(maze).split()]


def joined(grid, between=""):
    return "\n".join(between.join(map(str, row)) for row in grid)


def strings(maze):
    return list(map("".join, rows(maze, "# SG")))


def printed(array):
    return np.array2string(np.array(array), threshold=sys.maxsize)


def with_headings(maze, first, columns, between=","):
    body = [[number, *row] for number, row in enumerate(rows(maze, "10SG"), first)]
    return joined([["", *columns[: maze.cols]], *body], between)


def judged(maze, first, ends_last=False):
    ends = joined(np.add([maze.start, maze.goal], first), " ")
    parts = [ends, joined(rows(maze, "#."))]
    return "\n".join([f"{maze.rows} {maze.cols}", *(parts[::-1] if ends_last else parts)])


def boxes(maze, width, has_room_lines):
    names = {"UP": (-1, 0), "DOWN": (1, 0), "LEFT": (0, -1), "RIGHT": (0, 1)}
    walls = np.pad(maze.grid, 1)

    def symbol(row, col):
        arms = " AND ".join(n for n, (r, c) in names.items() if walls[row + r + 1, col + c + 1])
        arms = arms.replace("UP AND DOWN", "VERTICAL").replace("LEFT AND RIGHT", "HORIZONTAL")
        if not arms or not maze.grid[row, col]:
            return " "
        return unicodedata.lookup(f"BOX DRAWINGS LIGHT {arms}")

    return joined(
        [symbol(row, col) * (width if col % 2 else 1) for col in range(maze.cols)]
        for row in range(0, maze.rows, 1 if has_room_lines else 2)
    )


LETTERS = [*"ABCDEFGHIJKLMNOPQRSTUVWXYZ", "AA", "AB", "AC", "AD", "AE"]
PAIRS = ["#-", "*0", "⬛⬜", "🌲🌾", "█░", "WP", "@.", "+-", "%.", "▓ ", "1 ", "X_", "~="]
UNMARKED = {
    **{pair: lambda maze, pair=pair: joined(rows(maze, pair)) for pair in PAIRS},
    "two symbols, spaced": lambda maze: joined(rows(maze, "#-"), " "),
    "two symbols in CSV": lambda maze: joined(rows(maze, "WP"), ","),
    "emoji with a selector": lambda maze: joined(rows(maze, ["⬛\ufe0f", "⬜\ufe0f"])),
    "doubled blocks": lambda maze: joined(rows(maze, ["██", "  "])),
    "doubled, with ends": lambda maze: joined(rows(maze, ["██", "  ", "S ", " G"])),
    "empty cells": lambda maze: joined(rows(maze, ["X", ""]), ","),
    "empty cells and ones": lambda maze: joined(rows(maze, ["1", ""]), ";"),
    "empty cells and tabs": lambda maze: joined(rows(maze, ["#", "", "S", "G"]), "\t"),
    "boxes": lambda maze: boxes(maze, 1, False),
    "wide boxes": lambda maze: boxes(maze, 3, False),
    "boxes with room lines": lambda maze: boxes(maze, 2, True),
    "ends from 0": lambda maze: judged(maze, 0),
    "ends from 1, last": lambda maze: judged(maze, 1, ends_last=True),
}
MARKED = {
    "saved": str,
    "CSV": lambda maze: joined(rows(maze, "10SG"), ","),
    "numbers": lambda maze: joined(rows(maze, "1023"), " "),
    "a lone size": lambda maze: f"{maze.rows}\n{maze}",
    "a spreadsheet's headings": lambda maze: with_headings(maze, 1, LETTERS),
    "a data frame's headings": lambda maze: with_headings(maze, 0, range(99), "\t"),
    "a printed data frame": lambda maze: with_headings(maze, 0, range(99), "  "),
    "a list of strings": lambda maze: str(strings(maze)),
    "a list of lists": lambda maze: str(rows(maze, "# SG")),
    "an array of characters": lambda maze: printed(rows(maze, "# SG")),
    "an array of strings": lambda maze: printed(strings(maze)),
    "an array's repr": lambda maze: repr(np.array(rows(maze, "#.SG"))),
    "the repr of an array of strings": lambda maze: repr(np.array(strings(maze))),
}
STYLES = UNMARKED | MARKED
