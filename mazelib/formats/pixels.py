"""Where the cells lie in a picture. Each layout is a proposal, which picture.py then checks."""

from collections.abc import Iterator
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
    slack: int  # how many pixels the edge of a wall may be from there

    @property
    def centers(self) -> Numbers:
        return (self.edges[:-1] + self.edges[1:]) // 2


def layouts(dark: Mask, is_forced: bool) -> Iterator[tuple[Axis, Axis, bool]]:
    """Yield rows, columns, and whether they are rooms between walls, with the likeliest first."""
    sides = dark, dark.T
    edges = [np.flatnonzero(np.r_[True, (s[1:] != s[:-1]).any(axis=1), True]) for s in sides]
    widths = np.concatenate([np.diff(side) for side in edges])
    size = int(np.gcd.reduce(widths)) if dark.any() else 1
    down, across = (Axis(np.arange(0, side + 1, size), 0) for side in dark.shape)
    fits = [_fit_rooms] if size > BLUR else [_fit_rooms, _fit_squares]
    if (widths == size).all():  # every row and column differs from the next, so each is a cell
        fits, is_forced = [], True
    for fit in fits:
        if (rows := fit(dark, edges[0])) and (cols := fit(dark.T, edges[1])):
            yield rows, cols, fit is _fit_rooms
    if is_forced or not _has_larger_cells(dark[::size, ::size], [side // size for side in edges]):
        yield down, across, False


def runs(mask: Mask, inner: bool = True) -> Numbers:
    """Return the lengths of the runs of True along the rows. An inner run touches neither end."""
    padded = np.zeros((len(mask), mask.shape[1] + 2), bool)
    padded[:, 1:-1] = mask
    changes = np.flatnonzero(padded[:, 1:] != padded[:, :-1])
    starts, ends = changes.reshape(-1, 2).T % (mask.shape[1] + 1)
    return (ends - starts)[(starts > 0) & (ends < mask.shape[1])] if inner else ends - starts


def _thin(lengths: Numbers) -> int:
    """Return the lower quartile, which is a small length that a few stray pixels do not move."""
    return int(np.quantile(lengths, 0.25)) if len(lengths) else 0


def _fit_rooms(dark: Mask, edges: Numbers) -> Axis | None:
    """Return the fewest rooms that put each edge on a wall. The outer wall may be cut short."""
    wall = _thin(runs(dark.T))
    first, last = (_thin(d[d > 0]) for d in (dark.argmin(axis=0), dark[::-1].argmin(axis=0)))
    if not 0 < wall <= 4 * min(first, last):  # a much thinner outer wall is the frame of a plot
        return None
    span, inner = len(dark) - first - last + wall, edges[1:-1]
    inner = inner[(inner > first) & (inner < len(dark) - last)] - first + wall
    for rooms in range(2, int(span / (2 * wall) + 0.5) + 1):
        pitch = span / rooms
        if pitch < 3 * wall and (wall < MIN_RESIZED or max(first, last) > 1.5 * wall):
            break  # these are square cells, and a thick outer wall is several of them
        slack = int(min(max(BLUR, wall / 4), (pitch - wall + 1) / 5))
        if ((inner + slack + 0.5) % pitch <= wall + 2 * slack + 1).all():
            lines = np.add.outer(np.arange(rooms + 1) * pitch + first, [-wall, 0]).ravel()
            return Axis(np.r_[0, np.floor(lines[1:-1] + 0.5).astype(int), len(dark)], slack)
    return None


def _fit_squares(dark: Mask, edges: Numbers) -> Axis | None:
    """Return the equal cells that fit best, where the thinnest walls or corridors are one cell."""
    unit = min(_thin(runs(side, inner=False)) or len(dark) for side in (dark.T, ~dark.T))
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
    is_drawing = _thin(walls) > BLUR or (max(dark.shape) > LARGE and 1 not in gaps)
    return (is_drawing and _thin(gaps) > BLUR) or all(map(_is_enlarged, edges))


def _is_enlarged(edges: Numbers) -> bool:
    """Return whether the edges repeat evenly, as grid lines do, or as stretched cells do."""
    pairs, length = edges[2:] - edges[:-2], edges[-1]
    if len(pairs) > 2 * BLUR and 2 * BLUR < np.median(pairs) <= np.quantile(pairs, 0.25) + 1:
        return True
    most = length - 1 if np.diff(edges).max() > BLUR else length  # a wide room can hide one repeat
    for count in range(len(edges) - 1, min(most, int(len(edges) / MIN_SEEN))):
        nearest = np.rint(edges * count / length)
        if np.diff(nearest).all() and (abs(edges * count - nearest * length) <= count / 2).all():
            return True
    return False
