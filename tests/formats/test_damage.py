"""Random mazes in each form, damaged as people do it. Each reads as itself, or is refused."""

import random
import re

import numpy as np
import pytest
from forms import GREEN, RED, STYLES, art, drawn, joined, lined, png, rows
from PIL import Image, ImageOps

import mazelib as ml

TEXTS = STYLES | {
    "spaces": lambda maze: joined(rows(maze, "# ")),
    "spaces and ends": lambda maze: joined(rows(maze, "# SG")),
    "stars": lambda maze: joined(rows(maze, "* AB")),
    "Pacman": lambda maze: joined(rows(maze, "% P.")),
    "packed": lambda maze: joined(rows(maze, "10")),
    "wall art": art,
}
PICTURES = {
    "squares": lambda maze: drawn(maze, 10, 10),
    "small squares": lambda maze: drawn(maze, 4, 4),
    "thin walls": lambda maze: drawn(maze, 3, 17),
    "lines": lambda maze: lined(maze, 30, 4),
    "colored ends": lambda maze: drawn(maze, 12, 12, 0, {maze.start: GREEN, maze.goal: RED}),
}
ROUNDS = 40


def random_maze(chance):
    size = chance.randrange(9, 17, 2), chance.randrange(9, 17, 2)
    return ml.generate(*size, chance.choice(["dfs", "prim"]), chance.randrange(10**6))


def read(data):
    try:
        return ml.parse(data)
    except ml.MazeError:
        return None


def damage_text(text, chance):
    lines = text.split("\n")
    row = chance.randrange(len(lines))
    line = lines[row]
    col = chance.randrange(len(line))
    lines[row] = chance.choice(
        [
            line[:col] + line[col + 1 :],
            line[:col] + line[col + 2 :],
            line[:col] + chance.choice(line) + line[col:],
            " " * chance.choice([1, 2, 4]) + line,
            line,
        ]
    )
    if chance.random() < 0.3:
        lines = [line.rstrip(" ") for line in lines]
    return "\n".join(lines)


def is_written_as(maze, text, write):
    """Return whether the text is exactly this maze in this form, apart from padding."""
    text = re.sub(r"' ([#SG])'|'([#SG]) '", r"'\1\2'", text)
    return list(map(str.rstrip, write(maze).split("\n"))) == list(map(str.rstrip, text.split("\n")))


@pytest.mark.parametrize("form", TEXTS)
def test_damaged_text_is_the_same_maze_or_is_refused(form):
    chance = random.Random(form)
    for _ in range(ROUNDS):
        maze = random_maze(chance)
        text = TEXTS[form](maze)
        assert ml.parse(text) == maze
        found = read(damaged := damage_text(text, chance))
        assert found in (None, maze) or is_written_as(found, damaged, TEXTS[form]), damaged


def damage_picture(image, chance):
    sides = [chance.choice([0, 1, 2, 5, 10, 24]) for _ in range(4)]
    scale = chance.uniform(0.5, 2.5)
    size = round(image.width * scale), round(image.height * scale)
    return chance.choice(
        [
            ImageOps.crop(image, tuple(min(side, 5) for side in sides)),
            ImageOps.expand(image, tuple(sides), "white"),
            ImageOps.expand(image, sides[0], (30, 30, 30)),
            ImageOps.expand(ImageOps.expand(image, sides[0] + 1, "white"), sides[1], "black"),
            image.resize(size, chance.choice([Image.NEAREST, Image.BILINEAR, Image.LANCZOS])),
        ]
    )


def is_drawn_as(maze, image):
    """Return whether the picture is exactly this maze in squares, and not merely its pixels."""
    size = image.width // maze.cols
    return size > 1 and np.array_equal(drawn(maze, size, size), image)


@pytest.mark.parametrize("form", PICTURES)
def test_a_damaged_picture_is_the_same_maze_or_is_refused(form):
    chance, refusals = random.Random(form), 0
    for number in range(ROUNDS):
        maze = random_maze(chance)
        image = PICTURES[form](maze)
        assert ml.parse(png(image)) == maze
        found = read(png(damaged := damage_picture(image, chance)))
        assert found in (None, maze) or is_drawn_as(found, damaged), (number, damaged.size)
        refusals += found is None
    assert refusals < ROUNDS * 2 / 3
