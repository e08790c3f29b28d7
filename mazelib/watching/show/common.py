"""What all the pictures of a program's values share: their colors, their text and their legends."""

from collections.abc import Iterable, Iterator
from enum import Enum
from typing import Any, NamedTuple

from ...view.sketch import EDGE, FAINT, Box, Label, Point, Shape, text_width
from ...view.style import COLORS
from ..interpret.text import shorten, to_text

READ, WRITTEN, POINTER, TRIED = "#008c9e", COLORS["fault"], "#0b57b0", COLORS["route"]
MARK, WHITE = "#e6d4fb", "#ffffff"
WIDTH, TITLE = 420, 16  # the most that a picture takes across, and the height of its title
LONGEST_TITLE = 44


class LegendEntry(NamedTuple):
    """One entry of a legend."""

    meaning: str
    fill: str = "none"
    edge: str = EDGE

    def shapes(self, x: float, y: float) -> list[Shape]:
        """Return a sample and its meaning, from `x` to the right."""
        box = Box(x + 5, y, 9, 9, self.fill, self.edge, 2 if self.fill == "none" else 0.5)
        return [box, Label(x + 13, y, self.meaning, FAINT, "start")]


READ_ENTRY, WRITTEN_ENTRY = LegendEntry("read", edge=READ), LegendEntry("written", edge=WRITTEN)


def label_of(value: Any, step: int, max_length: int = 14, with_quotes: bool = False) -> str:
    """Return a recorded value as it is written in a box. A word needs no quotes.

    >>> label_of("a", 0), label_of("7", 0), label_of(7, 0), label_of(float("inf"), 0)
    ('a', "'7'", '7', 'inf')
    """
    if type(value) is str and not with_quotes and _is_plain_text(value):
        could_be_mistaken = value.lstrip("-")[:1].isdigit() or value in ("None", "True", "False")
        return shorten(repr(value) if could_be_mistaken else value, max_length)
    if isinstance(value, Enum):
        return shorten(value._name_, max_length)
    return to_text(value, step, max_length)


def _is_plain_text(text: str) -> bool:
    """Return whether a string can be seen whole without quotes around it."""
    return text != "" and text == text.strip() and text.isprintable()


def title_line(title: str, entries: Iterable[LegendEntry] = ()) -> Iterator[Shape]:
    """Yield a picture's name, followed by a legend."""
    title = shorten(title, LONGEST_TITLE)
    yield Label(2, 7, title, anchor="start", is_bold=True)
    x = text_width(title) + 12
    for entry in entries:
        yield from entry.shapes(x, 7)
        x += text_width(entry.meaning) + 20


def title_width(title: str, entries: Iterable[LegendEntry] = (READ_ENTRY, WRITTEN_ENTRY)) -> float:
    """Return the room that `title_line` needs."""
    legend = sum(text_width(entry.meaning) + 20 for entry in entries)
    return text_width(shorten(title, LONGEST_TITLE)) + 8 + legend


def outline(box: Box, color: str, inset: float = 0) -> Box:
    """Return a mark around a box."""
    width, height = box.width - 2 * inset, box.height - 2 * inset
    return Box(box.x, box.y, width, height, edge=color, edge_width=2, radius=box.radius)


def edge_point(box: Box, toward: Point) -> Point:
    """Return where a line from a box's center toward a point leaves the box."""
    across, down = toward[0] - box.x, toward[1] - box.y
    reach = max(abs(across) / (box.width / 2 + 1), abs(down) / (box.height / 2 + 1), 1e-9)
    return box.x + across / reach, box.y + down / reach
