"""Boxes, lines and words that change at every step. A page gets them as SVG, to be clicked."""

from collections.abc import Iterator, Sequence
from html import escape
from typing import Literal, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Rectangle
from numpy.typing import NDArray

from .style import COLORS, usual_font_has

FONT_SIZE, LETTER = 11, 6.65  # pixels: the height of a word, and the width of each of its letters
POINTS = 0.72  # in one of a sketch's pixels, of which an inch has 100


class Box(NamedTuple):
    """A rectangle round a center. The edge's width is in pixels, whatever the sketch's unit."""

    x: float
    y: float
    width: float
    height: float
    fill: str = "none"
    edge: str = "none"
    edge_width: float = 1
    is_dashed: bool = False

    def svg(self) -> str:
        place = f'x="{self.x - self.width / 2:g}" y="{self.y - self.height / 2:g}"'
        look = f'fill="{self.fill}" stroke="{self.edge}" stroke-width="{self.edge_width}"'
        dashes = ' stroke-dasharray="4 2"' * self.is_dashed
        return f'<rect {place} width="{self.width:g}" height="{self.height:g}" {look}{dashes}/>'

    def draw(self, ax: Axes) -> None:
        corner = self.x - self.width / 2, self.y - self.height / 2
        box = Rectangle(corner, self.width, self.height, fc=self.fill, ec=self.edge, zorder=6)
        box.set(lw=self.edge_width * POINTS, ls="--" if self.is_dashed else "-", clip_on=False)
        ax.add_artist(box)


class Stroke(NamedTuple):
    """A straight line."""

    start: tuple[float, float]
    end: tuple[float, float]
    color: str
    width: float = 1

    def svg(self) -> str:
        path = "M{:g} {:g}L{:g} {:g}".format(*self.start, *self.end)
        return f'<path d="{path}" stroke="{self.color}" stroke-width="{self.width}"/>'

    def draw(self, ax: Axes) -> None:
        xs, ys = zip(self.start, self.end)
        ax.add_artist(Line2D(xs, ys, c=self.color, lw=self.width * POINTS, zorder=5, clip_on=False))


class Words(NamedTuple):
    """One line of text. A click on it may go to a step."""

    x: float
    y: float
    text: str
    color: str = COLORS["ink"]
    anchor: Literal["middle", "start"] = "middle"
    step: int | None = None

    def svg(self) -> str:
        link = "" if self.step is None else f' data-goes-to="{self.step}"'
        place = f'x="{self.x:g}" y="{self.y + 0.35 * FONT_SIZE:g}" text-anchor="{self.anchor}"'
        return f'<text {place} fill="{self.color}"{link}>{escape(self.text)}</text>'

    def draw(self, ax: Axes) -> None:
        text = "".join(letter if usual_font_has(letter) else "?" for letter in self.text)
        side = "center" if self.anchor == "middle" else "left"
        words = ax.text(self.x, self.y, text, ha=side, va="center_baseline", color=self.color)
        words.set(family="DejaVu Sans Mono", size=FONT_SIZE * POINTS, parse_math=False, zorder=7)


class Link(NamedTuple):
    """Shapes that go to a step when they are chosen and, when the player is there, to another."""

    shapes: Sequence[Box | Words]
    title: str
    step: int
    then: int | None = None

    def svg(self) -> str:
        then = "" if self.then is None else f' data-then="{self.then}"'
        inside = f"<title>{escape(self.title)}</title>{''.join(one.svg() for one in self.shapes)}"
        return f'<g data-goes-to="{self.step}"{then}>{inside}</g>'

    def draw(self, ax: Axes) -> None:
        for shape in self.shapes:
            shape.draw(ax)


Shape = Box | Stroke | Words | Link


class Sketch(NamedTuple):
    """`view` is the left, top, width and height of what is shown. y counts downward."""

    view: tuple[float, float, float, float]
    shapes: Sequence[Shape]
    alt: str = ""

    def svg(self) -> str:
        view = " ".join(f"{number:g}" for number in self.view)
        role = f'role="img" aria-label="{escape(self.alt)}"' if self.alt else 'aria-hidden="true"'
        size = f'style="--width:{self.view[2]:g};--height:{self.view[3]:g}"'
        return f'<svg viewBox="{view}" {size} {role}>{"".join(self._svgs())}</svg>'

    def _svgs(self) -> Iterator[str]:
        return (shape.svg() for shape in self.shapes)

    def draw(self, ax: Axes) -> None:
        """Fill an Axes with it."""
        left, top, width, height = self.view
        ax.set(xlim=(left, left + width), ylim=(top + height, top))
        ax.set_axis_off()
        for shape in self.shapes:
            shape.draw(ax)

    def pixels(self, dpi: int, under: NDArray[np.uint8] | None = None) -> NDArray[np.uint8]:
        """It as a picture: on white, or on top of another."""
        size = (
            np.divide(self.view[2:], 100) if under is None else np.divide(under.shape[1::-1], dpi)
        )
        figure = Figure(tuple(size + 1e-6), dpi, facecolor="white")
        figure.set_layout_engine("none")
        if under is not None:
            figure.figimage(under, zorder=-1)
        self.draw(figure.add_axes((0, 0, 1, 1)))
        canvas = FigureCanvasAgg(figure)
        canvas.draw()
        return np.array(canvas.buffer_rgba())
