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


class TextStyle(NamedTuple):
    """The font and the colors of some text."""

    family: str = "DejaVu Sans"
    weight: str = "normal"
    size: int = 17
    color: str = COLORS["ink"]
    background: str | None = None


class Patch(NamedTuple):
    """A rectangle that holds a picture, or a color, or a color in the shape of some letters."""

    left: int
    top: int
    size: tuple[int, int]
    paint: Image.Image | str | Callable[[], Image.Image]  # a function is called only if needed
    mask: Image.Image | None = None


@dataclass
class Block:
    """Patches, from the back to the front, and the room that they take."""

    width: int
    height: int = 0
    patches: list[Patch] = field(default_factory=list)

    def place(self, other: "Block", left: int, top: int) -> Self:
        """Put another block in this one, which grows to hold it."""
        for patch in other.patches:
            self.patches.append(Patch(patch.left + left, patch.top + top, *patch[2:]))
        self.width = max(self.width, left + other.width)
        self.height = max(self.height, top + other.height)
        return self

    def shade(self, color: str, width: int | None = None) -> Self:
        """Put a color behind the block, or behind a strip down its left side."""
        self.patches.insert(0, Patch(0, 0, (width or self.width, self.height), color))
        return self

    def image(self) -> Image.Image:
        image = Image.new("RGBA", (self.width, self.height), "white")
        for left, top, (width, height), paint, mask in self.patches:
            source = paint() if callable(paint) else paint
            image.paste(source, (left, top, left + width, top + height), mask)
        return image


def column(blocks: Iterable[Block], gap: int = 0) -> Block:
    """Return the blocks one under another."""
    whole = Block(0)
    for block in blocks:
        whole.place(block, 0, whole.height + gap if whole.height else 0)
    return whole


def paragraph(
    runs: Iterable[tuple[str, TextStyle]], width: int, indent: int = 0, hang: int = 0
) -> Block:
    """Return text that wraps at `width`. It begins at `indent`, and later lines `hang` more."""
    block, left, top = Block(width), indent, 0
    margin = indent + hang
    for text, style in runs:
        for word in _words(text, style, width - margin):
            mask = _mask(word, style)
            if left + mask.width > width:
                left, top = margin, top + LINE
                if word.isspace():
                    continue
            if style.background:
                block.patches.append(Patch(left, top, mask.size, style.background))
            block.patches.append(Patch(left, top, mask.size, style.color, mask))
            left += mask.width
    block.height = top + LINE
    return block


def _words(text: str, style: TextStyle, room: int) -> list[str]:
    """Return the parts that stay on one line: words and cells, or a long word's letters."""
    words = []
    for word in re.findall(r"\S*\(\d+, \d+\)\S*|\S+| +", re.sub(r"\s", " ", text.expandtabs(4))):
        words += [word] if _mask(word, style).width <= room else list(word)
    return words


@lru_cache(maxsize=2000)
def _mask(word: str, style: TextStyle) -> Image.Image:
    """Return a word's shape. A run repeats its words, so each is drawn once."""
    fonts = [_font_for(letter, style) for letter in word]
    widths = [font.getlength(letter) for font, letter in zip(fonts, word)]
    mask, left = Image.new("L", (round(sum(widths)), LINE)), 0.0
    draw = ImageDraw.Draw(mask)
    for letter, font, width in zip(word, fonts, widths):
        draw.text((round(left), BASELINE), letter, 255, font, anchor="ls")
        left += width
    return mask


@cache
def _font_for(letter: str, style: TextStyle) -> ImageFont.FreeTypeFont:
    file: str = findfont(FontProperties(family=style.family, weight=style.weight, style="normal"))
    if not get_font(file).get_char_index(ord(letter)):
        _, file = drawable_title(letter)
    return _font(file, style.size)


@cache
def _font(file: str, size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(file, size)
