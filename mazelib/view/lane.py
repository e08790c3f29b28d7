"""The interface between a run and its views.

A player shows several runs side by side, each in its own lane. A `Lane` turns a step of its run
into a `Frame`, which the player, the exported page, the GIF and the still picture all draw.
"""

import base64
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from io import BytesIO
from itertools import chain
from typing import Any, Literal, NamedTuple, Protocol, Self

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from .panels import Panel, Row
from .queries import StepIndex
from .sketch import Sketch


@dataclass(frozen=True, eq=False)
class Picture:
    """An image that Matplotlib drew. Steps that share one Picture store it only once."""

    pixels: NDArray[np.uint8]  # opaque RGBA, as from `np.array(canvas.buffer_rgba())`
    alt: str
    palette: Image.Image | None = None  # its colors, if known, which makes the PNG faster

    @cached_property
    def png(self) -> bytes:
        """The picture as a PNG, compressed for speed and not for size."""
        image = Image.fromarray(self.pixels).convert("RGB")
        image = image.quantize(
            method=Image.Quantize.FASTOCTREE, palette=self.palette, dither=Image.Dither.NONE
        )
        buffer = BytesIO()
        image.save(buffer, "png", compress_level=1)
        return buffer.getvalue()

    def to_json(self) -> dict[str, Any]:
        """Return the attributes of an <img> that shows the picture."""
        return {
            "src": f"data:image/png;base64,{base64.b64encode(self.png).decode()}",
            "alt": self.alt,
        }


ConditionResult = Literal["true", "false", "both", "skipped"]


class ConditionMark(NamedTuple):
    """A condition in a line of source, with its result."""

    line: int
    first: int
    end: int
    outcome: ConditionResult
    tag: str  # what is written after it


class Frame(NamedTuple):
    """All that a lane shows for one step. `chart` is HTML, and every other string is text."""

    pictures: Sequence[Picture]
    caption: str  # such as "step 3 of 28 · 4 visited"
    reason: str
    line: int  # the index of the highlighted line
    panels: Sequence[Panel]
    chart: str = ""  # a strip across the lane that shows the whole run
    result: str = ""  # how the run ended, at its last step
    line_caption: str = "The highlighted line has just run."
    # Only a program has these.
    tests: Sequence[ConditionMark] = ()
    sketches: Sequence[Sketch] = ()  # of its values, the main one first
    tree: Sketch | None = None
    why: Row | None = None  # the values that the line reads
    printed: Panel | None = None  # for a still: a player lists all the output itself

    def to_json(self, store: Callable[[Picture], Any] = Picture.to_json) -> dict[str, Any]:
        """Return the frame in the form that static/lane.js takes."""
        return self._asdict() | {
            "pictures": [store(picture) for picture in self.pictures],
            "panels": "".join(panel.html() for panel in self.panels),
            "tests": [test._asdict() for test in self.tests],
            "sketches": list(chain.from_iterable(sketch.fragments for sketch in self.sketches)),
            "tree": self.tree.fragments if self.tree else [],
            "why": self.why.html() if self.why else "",
            "printed": None,
        }


class Jump(NamedTuple):
    """A pair of buttons. Each function returns the step that its button goes to, or None."""

    label: str
    forward: Callable[[int], int | None]
    back_label: str
    back: Callable[[int], int | None]

    @classmethod
    def between(cls, kind: str, steps: NDArray[np.intp]) -> Self:
        """Return a jump to the next and the previous of some sorted steps."""

        def forward(step: int) -> int | None:
            index = bisect_right(steps.data, step)
            return int(steps[index]) if index < len(steps) else None

        def back(step: int) -> int | None:
            index = bisect_left(steps.data, step)
            return int(steps[index - 1]) if index > 0 else None

        return cls(f"Next {kind}", forward, f"Previous {kind}", back)


class Lane(Protocol):
    """One run, prepared for display. Its length is the number of its steps."""

    title: str
    source: list[str]
    numbers: list[int]  # of the lines of `source`, if they have any. A gap has 0.
    jumps: dict[str, Jump]
    index: StepIndex | None

    def __len__(self) -> int: ...

    def frame(self, step: int) -> Frame:
        """Return what to show at a step. The steps may be requested in any order."""

    def table(self) -> Iterator[Sequence[object]]:
        """Yield the rows of the exported CSV: the headings, and then one for each step."""
