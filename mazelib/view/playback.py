"""Several lanes that move together. One that ends early waits at its last step."""

import math
from collections.abc import Callable, Sequence
from functools import singledispatch
from typing import Any

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from ..trace.maze_trace import MazeTrace
from ..trace.trace import Trace
from .lane import Frame, Lane, Picture
from .maze_lane import MazeLane
from .style import COLORS, drawable_title

SHEET_COLUMNS = 3  # the lanes in one row of a sheet
SHEET_MARGIN, SHEET_HEADING, SHEET_FONT_SIZE = 20, 64, 19  # pixels


@singledispatch
def lane_for(trace: Trace) -> Lane:
    """The lane of a run. Each kind of run registers its own."""
    raise NotImplementedError(f"No lane is registered for a {type(trace).__name__}.")


lane_for.register(MazeTrace, MazeLane)


class Playback:
    """What the player, the exported page, the GIF and the still picture show at each step."""

    def __init__(self, traces: Sequence[Trace]) -> None:
        self.lanes = [lane_for(trace) for trace in traces]
        self.last = max(map(len, self.lanes)) - 1
        self._jumps = {kind: jump for lane in self.lanes for kind, jump in lane.jumps.items()}

    def frames(self, step: int) -> list[Frame]:
        """Each lane's frame."""
        return [lane.frame(min(step, len(lane) - 1)) for lane in self.lanes]

    def target(self, kind: str, step: int, forward: bool = True) -> int | None:
        """The nearest step that any lane's jump of this kind leads to."""
        targets = []
        for lane in self.lanes:
            jump = lane.jumps.get(kind)
            if jump and not forward:
                targets.append(jump.back(min(step, len(lane))))
            elif jump and step < len(lane):
                targets.append(jump.forward(step))
        found = [target for target in targets if target is not None]
        return min(found, key=lambda target: abs(target - step), default=None)

    def setup(self) -> dict[str, Any]:
        """What static/player.js needs once."""
        return {
            "last": self.last,
            "lanes": [{"title": lane.title, "source": lane.source} for lane in self.lanes],
            "jumps": [[jump.back_label, jump.label] for jump in self._jumps.values()],
        }

    def to_json(
        self, step: int, store: Callable[[Picture], Any] = Picture.to_json
    ) -> dict[str, Any]:
        """What static/player.js needs for one step."""
        targets = [
            [self.target(kind, step, forward=False), self.target(kind, step)]
            for kind in self._jumps
        ]
        lanes = [frame.to_json(store) for frame in self.frames(step)]
        return {"step": step, "lanes": lanes, "targets": targets}

    def sheet(self, step: int) -> Picture:
        """All the pictures of a step as one, under each lane's title and caption."""
        frames = self.frames(step)
        cards = [_card(lane.title, frame) for lane, frame in zip(self.lanes, frames)]
        width, height = np.max([card.size for card in cards], axis=0).tolist()
        columns = min(len(cards), SHEET_COLUMNS)
        rows = math.ceil(len(cards) / columns)
        sheet = Image.new("RGBA", (columns * width, rows * height), "white")
        for index, card in enumerate(cards):
            row, column = divmod(index, columns)
            sheet.paste(card, (column * width, row * height))
        alts = [f"{lane.title}, {frame.caption}." for lane, frame in zip(self.lanes, frames)]
        return Picture(np.asarray(sheet), " ".join(alts))


def _card(title: str, frame: Frame) -> Image.Image:
    title, font_file = drawable_title(title)
    font = ImageFont.truetype(font_file, SHEET_FONT_SIZE)
    images = [Image.fromarray(picture.pixels) for picture in frame.pictures]
    text_width = int(max(map(font.getlength, [title, frame.caption]))) + 2 * SHEET_MARGIN
    width = max(text_width, sum(image.width for image in images))
    height = SHEET_HEADING + max((image.height for image in images), default=0)
    card, left = Image.new("RGBA", (width, height), "white"), 0
    ImageDraw.Draw(card).text((SHEET_MARGIN, 10), f"{title}\n{frame.caption}", COLORS["ink"], font)
    for image in images:
        card.paste(image, (left, SHEET_HEADING))
        left += image.width
    return card
