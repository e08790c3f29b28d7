"""Propose where the cells lie in a picture. picture.py then checks each proposed layout."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .legends import Mask

Numbers = NDArray[np.intp]
BLUR = 2  # pixels: how far resizing and smoothing may move the edge of a wall
MIN_RESIZED = 3  # pixels: smaller cells cannot be counted once they are resized
MIN_SEEN = 0.6  # the share of the lines between resized cells that must show as an edge
LARGE = 64  # cells: a larger picture with no narrow gap is likelier a drawing in thin lines


class Axis(NamedTuple):
    """The rows or the columns of a layout."""

    edges: Numbers  # the pixel at which each cell begins, and then where the last one ends
    tolerance: int  # how many pixels the edge of a wall may be from there

    @property
    def centers(self) -> Numbers:
        """The pixel at the center of each cell."""
        return (self.edges[:-1] + self.edges[1:]) // 2

    @property
    def is_even(self) -> bool:
        """Whether all the cells but the outer two have about the same width."""
        widths = np.diff(self.edges)[1:-1]
        return bool(widths.max() < 1.5 * widths.min())


def layouts(dark: Mask, is_forced: bool) -> Iterator[tuple[Axis, Axis, bool]]:
    """Yield rows, columns, and whether they are rooms between walls, with the likeliest first."""
    sides = dark, dark.T
    edges = list(map(_edges, sides))
    widths = np.concatenate([np.diff(side) for side in edges])
    size = int(np.gcd.reduce(widths)) if dark.any() else 1
    down, across = (Axis(np.arange(0, side + 1, size), 0) for side in dark.shape)
    fits = [_fit_rooms] if size > BLUR else [_fit_rooms, _fit_squares]
    if (widths == size).all():  # every row and column differs from the next, so each is a cell
        fits, is_forced = [], True
    for fit in fits:
        if (rows := fit(dark, edges[0])) and (cols := fit(dark.T, edges[1])):
            if fit is _fit_rooms and rows.is_even and cols.is_even:
                yield rows, cols, False  # if these are square cells, a missing post is an open cell
            yield rows, cols, fit is _fit_rooms
    if not is_forced:
        if _has_larger_cells(dark[::size, ::size], [side // size for side in edges]):
            return
        if size == 1 and _is_slightly_enlarged(dark, *edges):
            return
    yield down, across, False


def _edges(dark: Mask) -> Numbers:
    """Return 0, the index of each row that differs from the row above it, and the height."""
    differs = (dark[1:] != dark[:-1]).any(axis=1)
    return np.flatnonzero(np.r_[True, differs, True])


def runs(mask: Mask, inner: bool = True) -> Numbers:
    """Return the lengths of the runs of True along the rows. An inner run touches neither end."""
    padded = np.zeros((len(mask), mask.shape[1] + 2), bool)
    padded[:, 1:-1] = mask
    changes = np.flatnonzero(padded[:, 1:] != padded[:, :-1])
    starts, ends = changes.reshape(-1, 2).T % (mask.shape[1] + 1)
    return (ends - starts)[(starts > 0) & (ends < mask.shape[1])] if inner else ends - starts


def _lower_quartile(lengths: Numbers) -> int:
    """Return a typical small length, which a few stray pixels do not change."""
    return int(np.quantile(lengths, 0.25)) if len(lengths) else 0


def _fit_rooms(dark: Mask, edges: Numbers) -> Axis | None:
    """Return the fewest rooms that put each edge on a wall. The outer wall may be cut short."""
    wall = _lower_quartile(runs(dark.T))
    depths = dark.argmin(axis=0), dark[::-1].argmin(axis=0)  # of the outer wall, in each column
    first, last = (_lower_quartile(depth[depth > 0]) for depth in depths)
    if not 0 < wall <= 4 * min(first, last):  # a much thinner outer wall is the frame of a plot
        return None
    span, inner = len(dark) - first - last + wall, edges[1:-1]
    inner = inner[(inner > first) & (inner < len(dark) - last)] - first + wall
    for rooms in range(2, int(span / (2 * wall) + 0.5) + 1):
        pitch = span / rooms
        if pitch < 3 * wall and (wall < MIN_RESIZED or max(first, last) > 1.5 * wall):
            break  # these are square cells, and a thick outer wall is several of them
        tolerance = int(min(max(BLUR, wall / 4), (pitch - wall + 1) / 5))
        if ((inner + tolerance + 0.5) % pitch <= wall + 2 * tolerance + 1).all():
            lines = np.add.outer(np.arange(rooms + 1) * pitch + first, [-wall, 0]).ravel()
            return Axis(np.r_[0, np.floor(lines[1:-1] + 0.5).astype(int), len(dark)], tolerance)
    return None


def _fit_squares(dark: Mask, edges: Numbers) -> Axis | None:
    """Return the equal cells that fit best, where the thinnest walls or corridors are one cell."""
    unit = min(_lower_quartile(runs(side, inner=False)) or len(dark) for side in (dark.T, ~dark.T))
    size = np.gcd.reduce(np.diff(edges[1:-1])) if len(edges) > 2 * MIN_RESIZED else 1
    if unit < MIN_RESIZED or (size > BLUR and (edges % size).any()):  # it was cut, not resized
        return None
    weights = np.count_nonzero(dark[edges[1:-1]] != dark[edges[1:-1] - 1], axis=1)
    counts = np.arange(max(len(dark) // (unit + BLUR), 1), len(dark) // (unit - 1) + 1)
    places = np.outer(counts, edges[1:-1]) / len(dark)
    count = counts[(abs(places - np.rint(places)) @ weights).argmin()]
    if len(set(np.rint(edges * count / len(dark)))) - 1 < MIN_SEEN * count:
        return None
    lines = np.rint(np.linspace(0, len(dark), count + 1)).astype(int)
    return Axis(lines, max(1, min(BLUR + 1, unit // 5)))


def _has_larger_cells(dark: Mask, edges: list[Numbers]) -> bool:
    """Return whether these squares look like pieces of larger cells, which no layout fitted."""
    walls, gaps = (np.r_[runs(side, False), runs(side.T, False)] for side in (dark, ~dark))
    is_drawing = _lower_quartile(walls) > BLUR or (max(dark.shape) > LARGE and 1 not in gaps)
    return (is_drawing and _lower_quartile(gaps) > BLUR) or all(map(_is_stretched, edges))


def _is_slightly_enlarged(dark: Mask, rows: Numbers, cols: Numbers) -> bool:
    """Return whether a few rows or columns seem to be drawn twice, perhaps on one side only."""
    if dark[::2, ::2].all() and not dark[1::2, 1::2].any():
        return False  # a repeated row would have moved the posts and the rooms out of step
    return _have_one_scale(rows, cols) or _have_one_scale(cols, rows)


def _have_one_scale(shown: Numbers, other: Numbers) -> bool:
    """Return whether one side's edges show an enlargement, and the other side fits that scale."""
    if not _is_stretched(shown):
        return False
    other_counts = _cell_counts(other)
    if (np.diff(other) == 1).all():
        other_counts.append(other[-1])
    pairs = product(_cell_counts(shown), other_counts)
    return any(other_count * shown[-1] // count == other[-1] for count, other_count in pairs)


def _is_stretched(edges: Numbers) -> bool:
    """Return whether the edges repeat evenly, as grid lines do, or as stretched cells do."""
    pairs, length = edges[2:] - edges[:-2], edges[-1]
    if len(pairs) > 2 * BLUR and 2 * BLUR < np.median(pairs) <= np.quantile(pairs, 0.25) + 1:
        return True
    most = length - 1 if np.diff(edges).max() > BLUR else length  # a wide room can hide one repeat
    return any(count < most for count in _cell_counts(edges))


def _cell_counts(edges: Numbers) -> list[int]:
    """Return each number of cells that gives these edges when it is stretched to their length."""
    length, counts = edges[-1], []
    for count in range(len(edges) - 1, min(length, int(len(edges) / MIN_SEEN))):
        nearest = np.rint(edges * count / length)
        if np.diff(nearest).all() and (abs(edges * count - nearest * length) <= count / 2).all():
            counts.append(count)
    return counts
