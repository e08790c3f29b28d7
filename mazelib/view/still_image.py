"""What a player shows at one step, drawn as one picture: for a still, a PNG, a PDF or a GIF."""

from collections.abc import Sequence
from functools import lru_cache, partial

import numpy as np
from PIL import Image

from .blitting import DPI
from .lane import Frame, Lane, Picture
from .panels import PieceStyle, Row, RowStyle
from .sketch import Sketch
from .style import COLORS, drawable_title
from .typesetting import LINE, Block, Patch, TextStyle, column, paragraph

COLUMNS = 3  # the lanes in one row of the image
SOURCE_LINES, SHARED_SOURCE_LINES = 20, 9  # at most, for a lane alone and for one of several
WIDTH, MARGIN, GAP, INSET, EDGE = 600, 16, 10, 10, 5  # pixels

HIGHLIGHT, PALE, TINT, FAINT = "#ffe6ad", "#fff7e5", COLORS["visited"], COLORS["cross"]
TEXT, BOLD, SMALL = TextStyle(), TextStyle(weight="bold"), TextStyle(size=16, color=FAINT)
CODE = TextStyle("DejaVu Sans Mono")
TEXT_STYLES: dict[PieceStyle, TextStyle] = {
    "text": TEXT,
    "index": CODE._replace(color=FAINT),
    "name": CODE._replace(weight="bold"),
    "code": CODE,
    "chip": CODE,
    "changed": CODE._replace(background=HIGHLIGHT),
    "tag": BOLD,
}
OUTCOMES = {"true": "#c9f0d3", "false": "#fbd0cc", "both": "#e2e4e8"}
ROW_BACKGROUNDS: dict[RowStyle, str] = {
    "entry": TINT,
    "in": HIGHLIGHT,
    "call": TINT,
    "leaving": TINT,
}


class StillImage:
    """The frames of one step as one image. Each lane is a card, made of horizontal bands.

    `heights` has the height of each band.
    """

    def __init__(self, lanes: Sequence[Lane], frames: Sequence[Frame]) -> None:
        make_card = _wide_card if len(lanes) == 1 else _narrow_card
        self._cards = [make_card(lane, frame) for lane, frame in zip(lanes, frames)]
        self.heights = np.max([[band.height for band in card] for card in self._cards], axis=0)
        self._alt = " ".join(
            f"{lane.title}, {frame.caption}. {frame.reason} {frame.result}".strip()
            for lane, frame in zip(lanes, frames)
        )

    def picture(self) -> Picture:
        """Paint the cards side by side, with their bands level."""
        card_width = max(band.width for card in self._cards for band in card) + MARGIN
        *tops, card_height = np.cumsum([0, *(self.heights + GAP)]).tolist()
        still = Block(0)
        for index, bands in enumerate(self._cards):
            card = Block(card_width, card_height)
            for band, top in zip(bands, tops):
                card.place(band, 0, top)
            row, col = divmod(index, COLUMNS)
            still.place(card, MARGIN + col * card_width, GAP + row * card_height)
        return Picture(np.asarray(still.image()), self._alt)


def _wide_card(lane: Lane, frame: Frame) -> list[Block]:
    """Return two columns: the pictures beside the code and the panels, or the code beside those."""
    source, panels = _source(lane, frame, SOURCE_LINES), _panels(frame)
    if frame.pictures or frame.sketches or frame.tree:
        left, right = _pictures(frame), column([source, panels], GAP)
    else:
        left, right = source, panels
    body = Block(0).place(left, 0, 0).place(right, left.width + MARGIN, 0)
    return [_heading(lane, frame, body.width), _reason(frame, body.width), body]


def _narrow_card(lane: Lane, frame: Frame) -> list[Block]:
    pictures = _pictures(frame)
    width = max(WIDTH, pictures.width)
    return [
        _heading(lane, frame, width),
        _reason(frame, width),
        pictures,
        _source(lane, frame, SHARED_SOURCE_LINES),
        _panels(frame),
    ]


def _heading(lane: Lane, frame: Frame, width: int) -> Block:
    title = drawable_title(lane.title)[0]
    return paragraph([(title, BOLD._replace(size=19)), (f"  {frame.caption}", SMALL)], width)


def _reason(frame: Frame, width: int) -> Block:
    runs = [
        (f"{frame.reason} ".lstrip().replace("`", ""), TEXT._replace(size=19)),
        (frame.result, BOLD._replace(size=19)),
    ]
    block = Block(width).place(paragraph(runs, width - INSET, indent=EDGE + INSET), 0, EDGE)
    block.height += EDGE
    return block.shade(COLORS["top"], EDGE).shade(PALE)


def _pictures(frame: Frame) -> Block:
    images = [Image.fromarray(picture.pixels) for picture in frame.pictures]
    blocks = [Block(*image.size, [Patch(0, 0, image.size, image)]) for image in images]
    for sketch in filter(None, [*frame.sketches, frame.tree]):
        size = int(sketch.width * DPI / 100), int(sketch.height * DPI / 100)
        blocks.append(
            Block(
                max(WIDTH, size[0]), size[1], [Patch(0, 0, size, partial(_painted, sketch, size))]
            )
        )
    return column(blocks)


@lru_cache(maxsize=8)
def _painted(sketch: Sketch, size: tuple[int, int]) -> Image.Image:
    return Image.fromarray(sketch.pixels(DPI)).crop((0, 0, *size))


def _source(lane: Lane, frame: Frame, max_lines: int) -> Block:
    """Return the lines around the highlighted line."""
    first = max(0, min(frame.line - max_lines // 2, len(lane.source) - max_lines))
    lines = []
    for index, text in enumerate(lane.source[first : first + max_lines], first):
        runs, done = [(f"{index + 1:>2} ", TEXT_STYLES["index"])] if lane.index else [], 0
        for test in sorted(frame.tests):
            if test.line == index and test.first >= done and test.outcome in OUTCOMES:
                marked = CODE._replace(background=OUTCOMES[test.outcome])
                runs += [(text[done : test.first], CODE), (text[test.first : test.end], marked)]
                runs.append((f" {test.tag}".rstrip(), marked._replace(weight="bold")))
                done = test.end
        line = paragraph([*runs, (text[done:], CODE)], WIDTH, indent=INSET, hang=WIDTH // 6)
        lines.append(
            line.shade(COLORS["top"], EDGE).shade(HIGHLIGHT) if index == frame.line else line
        )
    return column(lines).shade(COLORS["rule"], 1)


def _panels(frame: Frame) -> Block:
    blocks = [Block(WIDTH)]
    for panel in filter(None, [*frame.panels, frame.printed]):
        heading = paragraph([(panel.title, BOLD), (f"  {panel.about}", SMALL)], WIDTH)
        rows = [_row(row) for row in panel.rows]
        blocks.append(column([heading, *rows] if panel.title else rows, gap=2))
    return column(blocks, GAP)


def _row(row: Row) -> Block:
    runs = []
    for piece in row.pieces:
        style = TEXT_STYLES[piece.style]
        if row.style in ("out", "more", "note"):
            style = style._replace(color=FAINT)
        runs += [(piece.text, style), (row.gap * 3, TEXT)]
    block = paragraph(runs[:-1], WIDTH, indent=INSET) if runs else Block(WIDTH, LINE)
    if row.style == "printed":
        return block.shade(COLORS["rule"], EDGE)
    return block.shade(ROW_BACKGROUNDS[row.style]) if row.style in ROW_BACKGROUNDS else block
