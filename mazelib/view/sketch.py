"""A picture made of boxes, lines and words. It is SVG in a page, and Matplotlib in a still."""

import math
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from html import escape
from itertools import groupby
from typing import Literal, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from matplotlib.font_manager import get_font
from matplotlib.lines import Line2D
from matplotlib.patches import FancyBboxPatch
from matplotlib.text import Text
from numpy.typing import NDArray

from .style import COLORS, drawable_title

FONT_SIZE, LETTER, LINE = 11, 6.65, 13  # the size of all text, a letter's width, a line's height
FONTS = "'DejaVu Sans Mono',Menlo,Consolas,monospace"
EDGE, FAINT = "#8792a2", "#5f6673"
Point = tuple[float, float]


class Canvas(NamedTuple):
    """Where Matplotlib draws: an Axes, the points in one unit, and the place of (0, 0)."""

    ax: Axes
    scale: float
    x: float = 0
    y: float = 0


class Box(NamedTuple):
    """A rectangle around a center."""

    x: float
    y: float
    width: float
    height: float
    fill: str = "none"
    edge: str = "none"
    edge_width: float = 1
    is_dashed: bool = False
    radius: float = 0

    def svg(self) -> str:
        place = f'x="{self.x - self.width / 2:.5g}" y="{self.y - self.height / 2:.5g}"'
        size = f'width="{self.width:.5g}" height="{self.height:.5g}" rx="{self.radius:.3g}"'
        look = f'fill="{self.fill}"{_stroke(self.edge, self.edge_width, self.is_dashed)}'
        return f"<rect {place} {size} {look}/>"

    def draw(self, canvas: Canvas) -> None:
        corner = canvas.x + self.x - self.width / 2, canvas.y + self.y - self.height / 2
        style = f"round,pad=0,rounding_size={self.radius}" if self.radius else "square,pad=0"
        box = FancyBboxPatch(corner, self.width, self.height, style, fc=self.fill, ec=self.edge)
        box.set(lw=self.edge_width * canvas.scale, ls="--" if self.is_dashed else "-", zorder=1)
        canvas.ax.add_artist(box)


class Stroke(NamedTuple):
    """A line through some points."""

    points: Sequence[Point]
    color: str
    width: float = 1
    is_dashed: bool = False

    def svg(self) -> str:
        path = " ".join([f"{x:.5g} {y:.5g}" for x, y in self.points])
        return f'<path d="M{path}" fill="none"{_stroke(self.color, self.width, self.is_dashed)}/>'

    def draw(self, canvas: Canvas) -> None:
        xs, ys = np.add(self.points, (canvas.x, canvas.y)).T
        line = Line2D(xs, ys, c=self.color, lw=self.width * canvas.scale, zorder=1)
        line.set_linestyle("--" if self.is_dashed else "-")
        canvas.ax.add_artist(line)


class Label(NamedTuple):
    """One line of text. `y` is its middle."""

    x: float
    y: float
    text: str
    color: str = COLORS["ink"]
    anchor: Literal["middle", "start", "end"] = "middle"
    is_bold: bool = False

    def svg(self) -> str:
        look = "" if self.anchor == "middle" else f' text-anchor="{self.anchor}"'
        if self.is_bold:
            look += ' font-weight="bold"'
        place = f'x="{self.x:.5g}" y="{self.y + 0.35 * FONT_SIZE:.5g}"'
        return f'<text {place} fill="{self.color}"{look}>{_escaped(self.text)}</text>'

    def draw(self, canvas: Canvas) -> None:
        letters = [letter if _family_for(letter) else "?" for letter in self.text]
        words = Text(canvas.x + self.x, canvas.y + self.y + 0.35 * FONT_SIZE, "".join(letters))
        words.set(
            color=self.color,
            family=list(dict.fromkeys(["DejaVu Sans Mono", *map(_family_for, letters)])),
            weight="bold" if self.is_bold and self.text.isascii() else "normal",
            size=FONT_SIZE * canvas.scale,
            ha={"middle": "center", "start": "left", "end": "right"}[self.anchor],
            parse_math=False,
            zorder=1,
        )
        canvas.ax.add_artist(words)


class Cells(NamedTuple):
    """A row of colored cells, from a top left corner. `steps` says where a click on each goes."""

    x: float
    y: float
    width: float  # of one cell
    height: float
    fills: Sequence[str]
    steps: str
    first: tuple[int, int]  # the row and the column of the first one

    def svg(self) -> str:
        paths: dict[str, str] = {}
        for fill, left, width in self._runs():
            run = f"M{left:.5g} {self.y:.5g}h{width:.5g}v{self.height:.5g}h{-width:.5g}"
            paths[fill] = paths.get(fill, "") + run
        inside = "".join(f'<path d="{path}" fill="{fill}"/>' for fill, path in paths.items())
        data = f'data-cells="{self.steps}" data-from="{self.first[0]} {self.first[1]}"'
        return f'<g {data} shape-rendering="crispEdges">{inside}</g>'

    def draw(self, canvas: Canvas) -> None:
        top, bottom = canvas.y + self.y, canvas.y + self.y + self.height
        runs = [
            (fill, canvas.x + left, canvas.x + left + width) for fill, left, width in self._runs()
        ]
        corners = [[(a, top), (b, top), (b, bottom), (a, bottom)] for _, a, b in runs]
        cells = PolyCollection(corners, fc=[run[0] for run in runs], lw=0, antialiased=False)
        canvas.ax.add_collection(cells, autolim=False)

    def _runs(self) -> Iterable[tuple[str, float, float]]:
        left = self.x
        for fill, run in groupby(self.fills):
            width = len(list(run)) * self.width
            yield fill, left, width
            left += width


class Clickable(NamedTuple):
    """Shapes that the reader can click. A click goes to `step`, and a second click to `then`."""

    shapes: Sequence["Shape"]
    title: str
    step: int
    then: int | None = None
    remark: str = ""  # what the player says about that step

    def svg(self) -> str:
        data = f'data-goes-to="{self.step}"'
        if self.then is not None:
            data += f' data-then="{self.then}"'
        if self.remark:
            data += f' data-remark="{_escaped(self.remark)}"'
        inside = "".join([shape.svg() for shape in self.shapes])
        return f"<g {data}><title>{_escaped(self.title)}</title>{inside}</g>"

    def draw(self, canvas: Canvas) -> None:
        for shape in self.shapes:
            shape.draw(canvas)


@dataclass(frozen=True, eq=False)
class Layer:
    """Shapes that many steps can share. Their SVG is made once, and a page stores it once."""

    shapes: Sequence["Shape"]
    x: float = 0
    y: float = 0

    def svg(self) -> str:
        return "".join(self.fragments)

    @cached_property
    def fragments(self) -> list[str]:
        """Its SVG, cut at the edges of the layers inside it."""
        inside = _fragments(self.shapes)
        if self.x or self.y:
            return [f'<g transform="translate({self.x:.5g} {self.y:.5g})">', *inside, "</g>"]
        return inside

    def draw(self, canvas: Canvas) -> None:
        for shape in self.shapes:
            shape.draw(canvas._replace(x=canvas.x + self.x, y=canvas.y + self.y))


Shape = Box | Stroke | Label | Cells | Clickable | Layer


@dataclass(frozen=True, eq=False)
class Sketch:
    """Shapes in a rectangle, from the back to the front. y counts downward from its top."""

    width: float
    height: float
    shapes: Sequence[Shape]
    alt: str

    def svg(self) -> str:
        """Return an <svg> element."""
        return "".join(self.fragments)

    @cached_property
    def fragments(self) -> list[str]:
        """Its SVG, cut at the edges of each Layer, so that a page can store each layer once."""
        width, height = math.ceil(self.width), math.ceil(self.height)
        style = f"--width:{width};--height:{height};font:{FONT_SIZE}px {FONTS}"
        start_tag = (
            f'<svg viewBox="0 0 {width} {height}" style="{style}" text-anchor="middle" '
            f'stroke-linejoin="round" role="img" aria-label="{_escaped(self.alt)}">'
        )
        return [start_tag, *_fragments(self.shapes), "</svg>"]

    def draw(self, ax: Axes) -> None:
        """Draw it as large as fits in an Axes."""
        width, height = np.multiply(ax.bbox.size, 72 / ax.figure.dpi)
        scale = min(width / self.width, height / self.height)
        left, top = (self.width - width / scale) / 2, (self.height - height / scale) / 2
        ax.set(xlim=(left, self.width - left), ylim=(self.height - top, top))
        ax.set_axis_off()
        for shape in self.shapes:
            shape.draw(Canvas(ax, scale))

    def pixels(self, dpi: int) -> NDArray[np.uint8]:
        """Return the sketch as an image on white, with 100 of its units to the inch."""
        figure = Figure((self.width / 100, self.height / 100), dpi, facecolor="white")
        figure.set_layout_engine("none")
        self.draw(figure.add_axes((0, 0, 1, 1)))
        canvas = FigureCanvasAgg(figure)
        canvas.draw()
        return np.array(canvas.buffer_rgba())


def joined(sketches: Sequence[Sketch], is_across: bool, gap: float = 6) -> Sketch:
    """Return one sketch with these side by side, or one under another."""
    layers, x, y = [], 0.0, 0.0
    for sketch in sketches:
        layers.append(Layer(sketch.shapes, x, y))
        x, y = (x + sketch.width + gap, y) if is_across else (x, y + sketch.height + gap)
    width = max(layer.x + sketch.width for layer, sketch in zip(layers, sketches))
    height = max(layer.y + sketch.height for layer, sketch in zip(layers, sketches))
    return Sketch(width, height, layers, " ".join(sketch.alt for sketch in sketches))


def curve(start: Point, end: Point, bend: float = 0) -> list[Point]:
    """Return the points of an arc whose middle is `bend` units to the left of the straight line."""
    if not bend:
        return [start, end]
    across, down, length = end[0] - start[0], end[1] - start[1], math.dist(start, end) or 1
    bulges = [(index / 8, bend * index * (8 - index) / 16 / length) for index in range(9)]
    return [
        (start[0] + share * across + bulge * down, start[1] + share * down - bulge * across)
        for share, bulge in bulges
    ]


def with_arrowhead(points: Sequence[Point]) -> list[Point]:
    """Return the points of a line, with a head at its end."""
    (last_x, last_y), (x, y) = points[-2:]
    angle = math.atan2(last_y - y, last_x - x)
    barbs = [
        (x + 5 * math.cos(angle + turn), y + 5 * math.sin(angle + turn)) for turn in (-0.5, 0.5)
    ]
    return [*points, barbs[0], (x, y), barbs[1]]


def text_width(text: str) -> float:
    """Return the width of a line of text. A Chinese character is wider than a letter.

    >>> text_width("ab"), text_width("入")
    (13.3, 11.0)
    """
    if text.isascii():
        return LETTER * len(text)
    is_wide = [unicodedata.east_asian_width(letter) in "WF" for letter in text]
    return sum(float(FONT_SIZE) if wide else LETTER for wide in is_wide)


def _fragments(shapes: Sequence[Shape]) -> list[str]:
    """Return the SVG of some shapes. The shapes between two layers make one fragment."""
    fragments, loose = [], ""
    for shape in shapes:
        if type(shape) is Layer:
            if loose:
                fragments.append(loose)
                loose = ""
            fragments += shape.fragments
        else:
            loose += shape.svg()
    return [*fragments, loose] if loose else fragments


def _stroke(color: str, width: float, is_dashed: bool) -> str:
    dashes = ' stroke-dasharray="4 2"' if is_dashed else ""
    return "" if color == "none" else f' stroke="{color}" stroke-width="{width:.3g}"{dashes}'


def _escaped(text: str) -> str:
    return escape(text).replace("\n", " ")


@lru_cache(maxsize=2000)
def _family_for(letter: str) -> str:
    """Return the name of an installed font that has this letter, or an empty string."""
    if letter.isascii() and letter.isprintable():
        return "DejaVu Sans Mono"
    drawable, file = drawable_title(letter)
    return get_font(file).family_name if drawable == letter else ""
