"""Blocks of text and pictures, measured before they are painted. Lengths are in pixels."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import NamedTuple, Self

from matplotlib.font_manager import FontProperties, findfont, get_font
from PIL import Image, ImageDraw, ImageFont

from .style import COLORS, drawable_title

LINE = 26  # the height of a line of text
BASELINE = 19


class Pen(NamedTuple):
    """How some text is written."""

    family: str = "DejaVu Sans"
    weight: str = "normal"
    size: int = 17
    color: str = COLORS["ink"]
    ground: str | None = None


class Mark(NamedTuple):
    """A rectangle that holds a picture, or a color, or a color through a stencil of letters."""

    left: int
    top: int
    size: tuple[int, int]
    paint: Image.Image | str | Callable[[], Image.Image]  # a function is called only if needed
    stencil: Image.Image | None = None


@dataclass
class Block:
    """Marks, from the back to the front, and the room that they take."""

    width: int
    height: int = 0
    marks: list[Mark] = field(default_factory=list)

    def place(self, other: "Block", left: int, top: int) -> Self:
        """Put another block in this one, which grows to hold it."""
        for mark in other.marks:
            self.marks.append(Mark(mark.left + left, mark.top + top, *mark[2:]))
        self.width = max(self.width, left + other.width)
        self.height = max(self.height, top + other.height)
        return self

    def shade(self, color: str, width: int | None = None) -> Self:
        """Put a color behind the block, or behind a strip down its left side."""
        self.marks.insert(0, Mark(0, 0, (width or self.width, self.height), color))
        return self

    def image(self) -> Image.Image:
        image = Image.new("RGBA", (self.width, self.height), "white")
        for left, top, (width, height), paint, stencil in self.marks:
            source = paint() if callable(paint) else paint
            image.paste(source, (left, top, left + width, top + height), stencil)
        return image


def column(blocks: Iterable[Block], gap: int = 0) -> Block:
    """Return the blocks one under another."""
    whole = Block(0)
    for block in blocks:
        whole.place(block, 0, whole.height + gap if whole.height else 0)
    return whole


def paragraph(runs: Iterable[tuple[str, Pen]], width: int, indent: int = 0, hang: int = 0) -> Block:
    """Return text that wraps at `width`. It begins at `indent`, and later lines `hang` more."""
    block, left, top = Block(width), indent, 0
    margin = indent + hang
    for text, pen in runs:
        for word in _words(text, pen, width - margin):
            stencil = _stencil(word, pen)
            if left + stencil.width > width:
                left, top = margin, top + LINE
                if word.isspace():
                    continue
            if pen.ground:
                block.marks.append(Mark(left, top, stencil.size, pen.ground))
            block.marks.append(Mark(left, top, stencil.size, pen.color, stencil))
            left += stencil.width
    block.height = top + LINE
    return block


def _words(text: str, pen: Pen, room: int) -> list[str]:
    """Return the parts that stay on one line: words and cells, or a long word's letters."""
    words = []
    for word in re.findall(r"\S*\(\d+, \d+\)\S*|\S+| +", re.sub(r"\s", " ", text.expandtabs(4))):
        words += [word] if _stencil(word, pen).width <= room else list(word)
    return words


@lru_cache(maxsize=2000)
def _stencil(word: str, pen: Pen) -> Image.Image:
    """Return a word's shape. Words come again and again in a run, so each is drawn once."""
    fonts = [_font_for(letter, pen) for letter in word]
    widths = [font.getlength(letter) for font, letter in zip(fonts, word)]
    stencil, left = Image.new("L", (round(sum(widths)), LINE)), 0.0
    draw = ImageDraw.Draw(stencil)
    for letter, font, width in zip(word, fonts, widths):
        draw.text((round(left), BASELINE), letter, 255, font, anchor="ls")
        left += width
    return stencil


@cache
def _font_for(letter: str, pen: Pen) -> ImageFont.FreeTypeFont:
    file: str = findfont(FontProperties(family=pen.family, weight=pen.weight, style="normal"))
    if not get_font(file).get_char_index(ord(letter)):
        _, file = drawable_title(letter)
    return _font(file, pen.size)


@cache
def _font(file: str, size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(file, size)
