"""A lane is one run, as the player, the exported page, the GIF and the still picture see it."""

import base64
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from io import BytesIO
from typing import Any, Literal, NamedTuple, Protocol, Self

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from .asking import Index
from .panels import Panel, Row
from .sketch import Sketch


@dataclass(frozen=True, eq=False)
class Picture:
    """What Matplotlib drew. Steps that share one Picture object store and pack it only once."""

    pixels: NDArray[np.uint8]  # opaque RGBA, as from `np.array(canvas.buffer_rgba())`
    alt: str
    palette: Image.Image | None = None  # its colors, if known, which makes packing faster

    @cached_property
    def png(self) -> bytes:
        """The picture, packed quickly rather than tightly."""
        image = Image.fromarray(self.pixels).convert("RGB")
        image = image.quantize(
            method=Image.Quantize.FASTOCTREE, palette=self.palette, dither=Image.Dither.NONE
        )
        buffer = BytesIO()
        image.save(buffer, "png", compress_level=1)
        return buffer.getvalue()

    def to_json(self) -> dict[str, Any]:
        """The attributes of an <img> that shows the picture."""
        return {
            "src": f"data:image/png;base64,{base64.b64encode(self.png).decode()}",
            "alt": self.alt,
        }


Outcome = Literal["true", "false", "both", "skipped"]


class Test(NamedTuple):
    """A part of a line of source, and how it came out."""

    line: int
    first: int
    end: int
    outcome: Outcome
    tag: str  # what is written after it


class Frame(NamedTuple):
    """All that a lane shows for one step. `chart` is HTML, and every other string is text."""

    pictures: Sequence[Picture]
    caption: str  # such as "step 3 of 28 · 4 visited"
    reason: str
    line: int  # the index of the line of source to light
    panels: Sequence[Panel]
    chart: str = ""  # a strip across the lane that shows the whole run
    result: str = ""  # how the run ended, at its last step
    lit: str = "The highlighted line has just run."  # what it means that the line is lit
    # Only a program has these.
    tests: Sequence[Test] = ()
    sketches: Sequence[Sketch] = ()  # of its values, the main one first
    tree: Sketch | None = None
    why: Row | None = None  # the values that the line reads
    printed: Panel | None = None  # for a still: a player lists all the output itself

    def to_json(self, store: Callable[[Picture], Any] = Picture.to_json) -> dict[str, Any]:
        """The frame as static/lane.js takes it."""
        return self._asdict() | {
            "pictures": [store(picture) for picture in self.pictures],
            "panels": "".join(panel.html() for panel in self.panels),
            "tests": [test._asdict() for test in self.tests],
            "sketches": [sketch.svg() for sketch in self.sketches],
            "tree": self.tree.svg() if self.tree else "",
            "why": self.why.html() if self.why else "",
            "printed": None,
        }


class Jump(NamedTuple):
    """A button. Its functions lead from a step to another, or to None where there is none."""

    label: str
    forward: Callable[[int], int | None]
    back_label: str
    back: Callable[[int], int | None]

    @classmethod
    def between(cls, kind: str, steps: NDArray[np.intp]) -> Self:
        """The jump to the nearest of some sorted steps."""

        def forward(step: int) -> int | None:
            index = bisect_right(steps.data, step)
            return int(steps[index]) if index < len(steps) else None

        def back(step: int) -> int | None:
            index = bisect_left(steps.data, step)
            return int(steps[index - 1]) if index > 0 else None

        return cls(f"Next {kind}", forward, f"Previous {kind}", back)


class Lane(Protocol):
    """What each kind of run supplies. Its length is the number of its steps."""

    title: str
    source: list[str]
    numbers: list[int]  # of the lines of `source`, if they have any. A gap has 0.
    jumps: dict[str, Jump]
    index: Index | None

    def __len__(self) -> int: ...

    def frame(self, step: int) -> Frame:
        """What to show for a step. Steps are asked for in any order."""

    def table(self) -> Iterator[Sequence[object]]:
        """The rows of the exported CSV: the headings, and then one for each step."""
