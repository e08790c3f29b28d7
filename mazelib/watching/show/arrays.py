"""Draw a string, a flat sequence or a dict as a row of boxes, or as a column if they are wide."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from ...view.sketch import (
    EDGE,
    FAINT,
    LINE,
    Box,
    Clickable,
    Label,
    Layer,
    Shape,
    Sketch,
    Stroke,
    curve,
    joined,
    text_width,
    with_arrowhead,
)
from ..interpret.evaluation import items_of
from ..interpret.origins import Origins
from ..interpret.pictures import DataPicture
from ..interpret.text import as_written, shorten
from ..record.objects import UNSET, HeapObject
from .common import (
    POINTER,
    READ,
    READ_ENTRY,
    TITLE,
    WHITE,
    WIDTH,
    WRITTEN,
    WRITTEN_ENTRY,
    label_of,
    outline,
    title_line,
    title_width,
)

BOX, WIDEST_IN_A_ROW, MAX_IN_A_COLUMN = 18, 66, 10
LONGEST_ITEM, LONGEST_KEY = 26, 14  # letters


class ArraySize(NamedTuple):
    """What stays the same in a value's picture through the whole run."""

    box_width: float
    max_length: int
    with_quotes: bool  # whether strings are written with quotes


Sizes = Callable[[Any], ArraySize]  # `size_of`, with a cache that lasts as long as the run


class ArraySlot(NamedTuple):
    """One box. A slot with no `text` is empty, or stands for boxes that are left out."""

    heading: str  # its index or its key
    text: str | None = None
    origin: int = 0


GAP = ArraySlot("…")


class ArrayView(NamedTuple):
    """The part of a sequence or a dict that is drawn. The marks go by the slots' positions."""

    title: str
    slots: tuple[ArraySlot, ...]
    pointers: tuple[tuple[int, str], ...]
    read: frozenset[int]
    written: frozenset[int]
    swapped: tuple[int, ...]
    capacity: int  # the slots to keep room for
    box_width: float
    is_dict: bool
    origin: int  # of the whole value


def view_of(
    picture: DataPicture, origins: Origins, sizes: Sizes, row: Any = UNSET, title: str = ""
) -> ArrayView:
    """Return the boxes of a picture's value or of one row. A long one shows the part in use."""
    value, markers = (picture.value, picture.markers) if row is UNSET else (row, [])
    step, made = picture.step, origins.of_picture(picture)
    items = items_of(value, step)
    is_dict, length = type(items) is dict, len(items)
    keys = None
    if is_dict:  # a key that is looked up and is missing stands after the others
        missing = dict.fromkeys(marker.at for marker in markers if marker.at not in items)
        keys = [*items, *missing]
    read = set()
    for at in _positions(picture.keys_read(value), keys):
        read.add(at + length if -length <= at < 0 else at)
    written = _positions(picture.keys_changed(value), keys)
    pointed = _positions((marker.at for marker in markers), keys)
    box_width, longest, with_quotes = sizes(value)
    room = MAX_IN_A_COLUMN if box_width > WIDEST_IN_A_ROW else int(WIDTH // box_width) - 2
    focus = [*sorted(read)[:2], *pointed, *written[:2]] or [_last_edited(value, step, length)]
    shown = sorted({*_in_use(length, focus, room), *pointed, *read.intersection([length])})
    steps = origins.of_items(value, step) if type(value) is HeapObject else None

    def slot(at: int) -> ArraySlot:
        key = at if keys is None else keys[at]
        heading = label_of(key, step, LONGEST_KEY) if is_dict else str(at)
        if not 0 <= at < length:
            return ArraySlot(heading)
        text = _item_text(items, key, step, with_quotes)
        return ArraySlot(heading, text, made if steps is None else steps[key])

    slots, places = _with_gaps({at: slot(at) for at in shown}, length)
    return ArrayView(
        title or picture.title,
        slots,
        tuple((places[at], as_written(marker.text)) for at, marker in zip(pointed, markers)),
        frozenset(_places_of(read, places)),
        frozenset(_places_of(written, places)),
        tuple(_places_of(picture.swapped(value) or (), places)),
        min(longest, room),
        box_width,
        is_dict,
        made,
    )


def _positions(wanted: Iterable[Any], keys: list[Any] | None) -> list[int]:
    """Return the positions of the wanted keys. For a sequence, `keys` is None."""
    if keys is None:
        return [key for key in wanted if type(key) is int]
    return [keys.index(key) for key in wanted if key in keys]


def _item_text(items: Any, key: Any, step: int, with_quotes: bool) -> str:
    """Return the text in an item's box. A printable letter of a string has no quotes."""
    is_letter = type(items) is str and items[key].isprintable()
    return items[key] if is_letter else label_of(items[key], step, LONGEST_ITEM, with_quotes)


def _places_of(positions: Iterable[int], places: dict[int, int]) -> list[int]:
    """Return the slot number of each position that is drawn."""
    return [places[at] for at in positions if at in places]


def _with_gaps(
    shown: dict[int, ArraySlot], length: int
) -> tuple[tuple[ArraySlot, ...], dict[int, int]]:
    """Return the slots with a gap wherever some are left out, and the new position of each."""
    slots: list[ArraySlot] = []
    places, expected = {}, 0
    for at, slot in shown.items():
        if at > expected:
            slots.append(GAP)
        places[at], expected = len(slots), at + 1
        slots.append(slot)
    return (*slots, GAP) if expected < length else tuple(slots), places


def needs_column(view: ArrayView) -> bool:
    """Return whether a view's boxes are too wide to stand in a row."""
    return view.box_width > WIDEST_IN_A_ROW


@lru_cache(maxsize=256)
def row_sketch(view: ArrayView) -> Sketch:
    """Return a row of boxes, with the indexes above them and the pointers below."""
    widths = [
        max(view.box_width, text_width(slot.heading) + 3, text_width(slot.text or "") + 5)
        for slot in view.slots
    ]
    left = 14.0 if view.is_dict else view.box_width + 2  # the place of index -1
    if view.slots and view.slots[0] == ArraySlot("-1") and not view.is_dict:
        left -= widths[0]
    y, boxes = TITLE + LINE + BOX / 2 - 1, []
    for width in widths:
        boxes.append(Box(left + width / 2, y, width, BOX, WHITE, EDGE))
        left += width
    shapes: list[Shape] = [_slot(slot, box, is_in_row=True) for slot, box in zip(view.slots, boxes)]
    if not any(slot.text is not None for slot in view.slots):
        shapes.append(_empty(view, left + 24, y))
    full = max(left + 4, (view.capacity + 2) * view.box_width + 4, title_width(view.title))
    pointers, right = _pointers_below(view, boxes)
    shapes += pointers
    if len(view.swapped) == 2:
        start, end = ((boxes[position].x, y - BOX / 2 - 1) for position in view.swapped)
        shapes.append(_both_ways(curve(start, end, 11)))
    shapes += _marks(view, boxes)
    return Sketch(max(full, right), y + BOX / 2 + 8 + 2 * LINE, [Layer(shapes)], _alt(view))


def _pointers_below(view: ArrayView, boxes: list[Box]) -> tuple[list[Shape], float]:
    """Return the arrows and labels under a row of boxes, and the right edge of the labels."""
    shapes: list[Shape] = []
    ends = [0.0, 0.0]  # of the labels on each of two lines
    for position, text in _by_position(view.pointers):
        x, bottom = boxes[position].x, boxes[position].y + BOX / 2
        half = text_width(text) / 2
        middle = max(x, half + 1)
        line = 0 if middle - half >= ends[0] else 1
        middle = max(middle, ends[line] + half)
        ends[line] = middle + half + 4
        top = bottom + 8 + line * (LINE - 1)
        shapes.append(Stroke(with_arrowhead([(x, top), (x, bottom + 2)]), POINTER, 1.2))
        shapes.append(Label(middle, top + 6, text, POINTER, is_bold=True))
    return shapes, max(ends)


@lru_cache(maxsize=256)
def column_sketch(view: ArrayView, with_legend: bool = True) -> Sketch:
    """Return a column of boxes. A sequence has index 0 at the bottom, as a stack does."""
    headings = max([13.0, *(text_width(slot.heading) for slot in view.slots)]) + 5
    width = max([view.box_width, 30, *(text_width(slot.text or "") + 6 for slot in view.slots)])
    count = max(view.capacity, len(view.slots), 1)
    rows = range(len(view.slots)) if view.is_dict else range(count - 1, -1, -1)
    boxes = [
        Box(headings + width / 2, TITLE + (row + 0.5) * BOX, width, BOX, WHITE, EDGE)
        for row in rows
    ]
    shapes: list[Shape] = [
        _slot(slot, box, is_in_row=False) for slot, box in zip(view.slots, boxes)
    ]
    if not view.slots:
        first_row = 0 if view.is_dict else count - 1
        shapes.append(_empty(view, headings + width / 2, TITLE + (first_row + 0.5) * BOX))
    right, labels = headings + width, 14.0
    for position, text in _by_position(view.pointers):
        y = boxes[position].y
        shapes.append(Stroke(with_arrowhead([(right + 10, y), (right + 2, y)]), POINTER, 1.2))
        shapes.append(Label(right + 12, y, text, POINTER, "start", is_bold=True))
        labels = max(labels, text_width(text) + 14)
    if len(view.swapped) == 2:
        start, end = sorted((right + 1, boxes[position].y) for position in view.swapped)
        shapes.append(_both_ways(curve(start, end, 11)))
    shapes += _marks(view, boxes, with_legend)
    needed = title_width(view.title) if with_legend else title_width(view.title, ())
    return Sketch(max(right + labels, needed), TITLE + count * BOX + 2, [Layer(shapes)], _alt(view))


def pegs_sketch(views: list[ArrayView]) -> Sketch:
    """Return stacks that stand side by side, on one level."""
    capacity = min(MAX_IN_A_COLUMN, max(view.capacity for view in views))
    capacity = max(capacity, *(len(view.slots) for view in views))
    columns = [column_sketch(view._replace(capacity=capacity), False) for view in views]
    return joined(columns, is_across=True)


def value_sketch(picture: DataPicture, origins: Origins) -> Sketch:
    """Return one box, for a number or any other value that has no picture of its own."""
    text = label_of(picture.value, picture.step, 60)
    box = Box(text_width(text) / 2 + 8, TITLE + BOX / 2, text_width(text) + 12, BOX, WHITE, EDGE)
    link = Clickable([box, Label(box.x, box.y, text)], text, origins.of_picture(picture))
    width = max(box.width + 4, title_width(picture.title))
    return Sketch(
        width, TITLE + BOX + 2, [*title_line(picture.title), link], f"{picture.title}: {text}."
    )


@lru_cache(maxsize=4096)
def _slot(slot: ArraySlot, box: Box, is_in_row: bool) -> Layer:
    if is_in_row:
        heading = Label(box.x, box.y - BOX / 2 - 6, slot.heading, FAINT)
    else:
        heading = Label(box.x - box.width / 2 - 3, box.y, slot.heading, FAINT, "end")
    if slot == GAP:
        return Layer([Label(box.x, box.y, "…" if is_in_row else "⋮", FAINT)])
    if slot.text is None:
        return Layer([heading, box._replace(fill="none", is_dashed=True, edge_width=0.6)])
    label = Label(box.x, box.y, slot.text)
    if slot.text == "None":
        label = label._replace(color=FAINT)
    return Layer([heading, Clickable([box, label], f"{slot.heading}: {slot.text}", slot.origin)])


def _empty(view: ArrayView, x: float, y: float) -> Clickable:
    return Clickable([Label(x, y, "empty", FAINT)], "empty", view.origin)


def _marks(view: ArrayView, boxes: list[Box], with_legend: bool = True) -> Iterator[Shape]:
    yield from (outline(boxes[position], WRITTEN) for position in sorted(view.written))
    for position in sorted(view.read):
        yield outline(boxes[position], READ, 2 if position in view.written else 0)
    legend = []
    if view.read:
        legend.append(READ_ENTRY)
    if view.written:
        legend.append(WRITTEN_ENTRY._replace(meaning="swapped") if view.swapped else WRITTEN_ENTRY)
    yield from title_line(view.title, legend if with_legend else ())


def _both_ways(points: list[tuple[float, float]]) -> Stroke:
    """Return a line with an arrowhead at each end."""
    return Stroke([*with_arrowhead(points[::-1])[::-1], *with_arrowhead(points)[-3:]], WRITTEN, 1.4)


def _by_position(pointers: Sequence[tuple[int, str]]) -> list[tuple[int, str]]:
    """Return one label for each position, with the three shortest names that point there."""
    labels: dict[int, list[str]] = {}
    for position, text in pointers:
        labels.setdefault(position, []).append(shorten(text, 16))
    return sorted((at, ", ".join(sorted(texts, key=len)[:3])) for at, texts in labels.items())


def _alt(view: ArrayView) -> str:
    texts = [slot.text for slot in view.slots if slot.text is not None]
    return f"{view.title}: {', '.join(texts) or 'empty'}."


def _in_use(length: int, focus: list[int], room: int) -> Sequence[int]:
    """Return the positions to draw: all of them, or else those nearest to the ones in use."""
    if length <= room:
        return range(length)
    centers = dict.fromkeys(min(max(at, 0), length - 1) for at in focus[:4])
    shown: dict[int, None] = {}
    for distance in range(room):
        near = [center + way * distance for center in centers for way in (-1, 1)]
        shown |= dict.fromkeys(at for at in near if 0 <= at < length)
        if len(shown) >= room:
            break
    return list(shown)[: max(len(centers), room - len(centers))]  # each gap takes a slot


def _last_edited(value: Any, step: int, length: int) -> int:
    """Return the position that changed last, or 0."""
    edit = value.last_edit(step) if type(value) is HeapObject else None
    if edit is None or edit.moves:
        return 0
    return edit.at if type(value.items) is list else length - 1


def size_of(value: Any) -> ArraySize:
    """Return the width of a value's boxes, its greatest length, and whether strings get quotes."""
    if type(value) is str:
        box_width = max([BOX, *(text_width(letter) + 5 for letter in value)])
        return ArraySize(box_width, len(value), with_quotes=False)
    if type(value) is tuple:
        return _width_of([(item, 0) for item in value], len(value))
    length = longest = len(value.first)
    for edit in value.edits:
        length += len(edit.added) - len(edit.removed)
        longest = max(longest, length)
    is_dict = type(value.items) is dict
    first = [*value.first, *value.first.values()] if is_dict else value.first
    items = [(item, value.created.step) for item in first[:: len(first) // 40 + 1]]
    for edit in value.edits[:: len(value.edits) // 40 + 1]:
        added = [edit.at, *edit.added] if is_dict else edit.added[:3]
        items += [(item, edit.timestamp.step) for item in added]
    return _width_of(items, longest)


def _width_of(items: list[tuple[Any, int]], longest: int) -> ArraySize:
    """Return the size for a sample of items. If one string needs quotes, all get quotes."""
    with_quotes = any(type(item) is str and label_of(item, 0)[0] in "'\"" for item, _ in items)
    labels = (label_of(item, step, LONGEST_ITEM, with_quotes) for item, step in items)
    return ArraySize(max([BOX, *(text_width(label) + 5 for label in labels)]), longest, with_quotes)
