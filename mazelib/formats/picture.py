"""A maze drawn in a PNG, with dark pixels for walls."""

from io import BytesIO
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from PIL import Image, PngImagePlugin

from ..maze import MAX_SIDE, OPEN, WALL, Grid, MazeError
from .legends import count_gaps, is_corridor_of_walls
from .lines import GOAL, MAX_GAPS, START, Hints

Mask = NDArray[np.bool_]
Integers = NDArray[np.int_]

SHADE = 48  # how far, out of 255, a cell may be from the usual wall or the usual floor
VIVID = 64  # how far apart a color's channels are, if it is not a gray
MIN_FRAME = 0.75  # the share of an outer wall that is dark
MIN_THIN_WALL = 0.15  # the share of its strip that a thin wall fills, at least
MAX_BLUR = 0.4  # the share of a cell that may have the other color
THIN = 1.6  # how many times as wide as a thin wall a room is, at least
SMALL = 32  # a picture of this many pixels across is too small to have been enlarged
AXES = 3  # the line round a plot is at most this many pixels wide
RED, GREEN, BLUE = range(3)
UNREADABLE = (
    "The cells of this picture cannot be made out. A photograph, a scan, grid lines or a drawn "
    "route cannot be read. Crop it to the maze, in two flat colors with dark for walls. "
    "If each pixel is a cell, add wall=1."
)


class Bands(NamedTuple):
    """The strips of pixels along one axis that no wall's edge divides."""

    edges: Integers
    cells: Integers  # how many cells each strip holds
    is_thin: bool  # thin walls and wide rooms take turns

    @property
    def centers(self) -> Integers:
        return (self.edges[:-1] + self.edges[1:]) // 2


def read_png(data: bytes, hints: Hints) -> Grid:
    """Crop the picture to its outer wall, find its rows and columns, and read each cell's color."""
    if hints.wall not in (None, "0", "1"):
        raise MazeError("In a PNG, wall=1 means that dark is the wall, and wall=0 that light is.")
    image = _pixels(data)
    pixels, dark = np.asarray(image), np.asarray(image.convert("L")) < 128
    red, green, blue = np.moveaxis(pixels, 2, 0)
    vividness = np.maximum(np.maximum(red, green), blue) - np.minimum(np.minimum(red, green), blue)
    if dark.any():  # a red mark is dark, but no wall
        dark &= vividness < np.quantile(vividness[dark], 0.25) + VIVID
    is_flat = image.getcolors(4) is not None  # a wall, a floor and two marks, with no blur or text
    frame = _find_frame(dark, is_flat, hints)
    has_margin = dark[frame].shape != dark.shape
    pixels, dark = pixels[frame], dark[frame]
    down, across = _find_bands(dark, hints)

    counts = np.add.reduceat(dark, down.edges[:-1], axis=0, dtype=np.int32)
    share = np.add.reduceat(counts, across.edges[:-1], axis=1, dtype=np.float32)
    share /= np.outer(np.diff(down.edges), np.diff(across.edges))
    centers = np.ix_(down.centers, across.centers)
    if down.is_thin:
        is_wall = share > MIN_THIN_WALL
        is_wall[::2, ::2] = True
        inner_ring = np.concatenate([*is_wall[[1, -2], 1:-1], *is_wall.T[[1, -2], 1:-1]])
        if not inner_ring.any() and _edge(is_wall).all():  # the frame is a plot's axes
            raise MazeError(UNREADABLE)
        colors = np.where(is_wall[..., None], 0, pixels[centers])
    else:
        is_wall, colors = dark[centers], pixels[centers]
        if (abs(share - is_wall) > MAX_BLUR).any():
            raise MazeError(UNREADABLE)
    grid = _read_colors(colors, is_wall, hints)
    grid = grid.repeat(down.cells, axis=0).repeat(across.cells, axis=1)

    walls = (grid == WALL).astype(np.int8)
    is_frayed = has_margin and count_gaps(walls) > MAX_GAPS and not _edge(dark).all()
    if hints.wall is None and (is_frayed or (walls.mean() > 0.25 and is_corridor_of_walls(walls))):
        raise MazeError("The walls of this picture may be light or dark. Add wall=0 or wall=1.")
    if hints.wall == "0":
        grid = np.where(grid <= WALL, 1 - grid, grid)
    return grid


def _edge(dark: Mask) -> Mask:
    return np.concatenate([dark[0], dark[-1], dark[:, 0], dark[:, -1]])


def _find_frame(dark: Mask, is_flat: bool, hints: Hints) -> tuple[slice, slice]:
    """The part inside the outer wall, without a margin or a plot's labels. With no wall, all."""
    ink = [dark.sum(axis=1), dark.sum(axis=0)]
    rows, cols = (np.flatnonzero(2 * counts >= counts.max()) for counts in ink)
    frame = slice(rows[0], rows[-1] + 1), slice(cols[0], cols[-1] + 1)
    inside = dark[frame]
    stray = dark.sum() - inside.sum()
    has_only_labels = not is_flat and not _edge(dark).any()
    is_wall = _edge(inside).mean() >= (1 if hints.wall == "0" else MIN_FRAME)
    if is_wall and min(inside.shape) > 2 and not inside.all() and (stray == 0 or has_only_labels):
        return frame
    return slice(None), slice(None)


def _find_bands(dark: Mask, hints: Hints) -> list[Bands]:
    """Try thin walls, then squares that fit exactly, then squares that were resized."""
    changes = [(side[1:] != side[:-1]).sum(axis=1) for side in (dark, dark.T)]
    edges = [_peaks(counts, 0) for counts in changes]
    down, across = map(_fit_thin_walls, (dark, dark.T), edges)
    if down and across and len(down.cells) * len(across.cells) > 3 * 3:
        has_open_rooms = not dark[np.ix_(down.centers[1::2], across.centers[1::2])].any()
        if has_open_rooms and _edge(dark).mean() >= MIN_FRAME:
            return [down, across]

    widths = np.concatenate([np.diff(positions) for positions in edges])
    size = np.gcd.reduce(widths) if len(widths) > 2 else 1
    thickness = [_thickness(dark), _thickness(dark.T)]
    is_fine = np.mean(widths <= 3 * size) > 2 / 3  # between grid lines, every other strip is wide
    if is_fine and (size > 1 or min(thickness) == 1):
        return [_equal_bands(length, size) for length in dark.shape]
    down, across = (_fit_squares(_peaks(c, thick // 2)) for c, thick in zip(changes, thickness))
    if down and across and _edge(dark).any():  # an open edge all round may be a margin
        return [down, across]
    if max(dark.shape) <= SMALL * size or hints.wall == "1":
        return [_equal_bands(length, size) for length in dark.shape]
    raise MazeError(UNREADABLE)


def _thickness(dark: Mask) -> int:
    """The height in pixels of a thin stripe, whether it is wall or corridor."""
    inside = dark[AXES:-AXES] if len(dark) > SMALL else dark
    starts = np.ones(inside.shape, bool)
    starts[1:] = inside[1:] != inside[:-1]
    return int(np.quantile(np.diff(np.flatnonzero(starts.T), append=inside.size), 0.25))


def _peaks(changes: Integers, reach: int) -> Integers:
    """The edges: where more pixels change color than anywhere else within reach."""
    counts = np.array([np.inf, *changes, np.inf])
    best = sliding_window_view(np.pad(counts, reach), 2 * reach + 1).argmax(axis=1)
    return np.union1d(np.flatnonzero((best == reach) & (counts > reach // 2)), [len(changes) + 1])


def _equal_bands(length: int, size: int) -> Bands:
    return Bands(np.arange(0, length + 1, size), np.ones(length // size, int), is_thin=False)


def _fit_thin_walls(dark: Mask, edges: Integers) -> Bands | None:
    """The fewest rooms that put every edge on a wall, if walls are as thick as the outer one."""
    depths = dark.argmin(axis=0)
    wall = int(np.quantile(depths[depths > 0], 0.25)) if depths.any() else 1
    for rooms in range(1, int((len(dark) - wall) / (wall + THIN * wall)) + 1):
        pitch = (len(dark) - wall) / rooms
        slack = min(2, pitch / 10)
        if ((edges + slack) % pitch <= wall + 2 * slack).all():
            bounds = np.add.outer(np.arange(rooms + 1) * pitch, [-slack, wall + slack]).ravel()
            bounds = np.rint(bounds).astype(int).clip(0, len(dark))
            return Bands(bounds, np.ones(2 * rooms + 1, int), is_thin=True)
    return None


def _fit_squares(edges: Integers) -> Bands | None:
    """Each strip must be a whole number of cells, and most must be one."""
    widths = np.diff(edges)
    unit = widths[widths <= 1.5 * widths.min()].mean()
    cells = np.rint(widths / unit).astype(int)
    fits = (abs(widths - cells * unit) <= max(1.5, unit / 5)).all()
    return Bands(edges, cells, False) if fits and unit > 2 and np.mean(cells == 1) > 0.6 else None


def _read_colors(colors: NDArray[np.uint8], dark: Mask, hints: Hints) -> Grid:
    """Dark is a wall. Green is the start and red the goal, and blue is whichever is left."""
    is_odd = np.zeros_like(dark)
    for side in (dark, ~dark):
        for channel in np.moveaxis(colors, 2, 0) if side.any() else ():
            is_odd[side] |= abs(channel[side] - np.median(channel[side])) > SHADE
    grid, marks = np.where(dark & ~is_odd, WALL, OPEN).astype(np.int8), colors[is_odd]
    if (np.ptp(marks, axis=1) < VIVID).any():
        raise MazeError(UNREADABLE)
    hues = marks.argmax(axis=1)
    if len(hues) <= 2 and len(set(hues)) == len(hues) and list(hues) != [BLUE]:
        grid[is_odd] = np.where(hues == (GREEN if GREEN in hues else BLUE), START, GOAL)
    elif not hints.has_ends:
        raise MazeError(
            f"This picture has {len(hues):,} colored cells, not a green start and a red goal. "
            "Add start= and goal=, and they count as open. A photograph cannot be read."
        )
    return grid


def _pixels(data: bytes) -> Image.Image:
    """The picture in RGB, laid on white paper."""
    try:
        image: Image.Image = PngImagePlugin.PngImageFile(BytesIO(data))  # reads only the header
        if max(image.size) <= MAX_SIDE:
            if image.mode.startswith("I"):  # 16 bits of gray
                image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
            paper = Image.new("RGBA", image.size, "white")
            return Image.alpha_composite(paper, image.convert("RGBA")).convert("RGB")
    except (OSError, SyntaxError, ValueError) as error:
        raise MazeError(f"This PNG is damaged or cut short ({error}).") from None
    raise MazeError(
        f"A picture of {image.width} by {image.height} pixels is too large. "
        f"The limit is {MAX_SIDE} by {MAX_SIDE}."
    )
