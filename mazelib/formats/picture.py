"""A maze drawn in a PNG, with dark pixels for walls."""

import zlib
from io import BytesIO
from itertools import pairwise

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from PIL import Image, PngImagePlugin

from ..core.maze import MAX_SIDE, OPEN, WALL, Grid, MazeError
from .legends import PLAIN, Mask, is_all_round, is_corridor_of_walls, read_symbols
from .lines import GOAL, MIN_WALLED_SIDE, START, Hints, Line

Edges = list[int]  # the pixels at which the cells begin along one axis, and where the last ends

MID_GRAY, PAPER = 128, 250  # a pixel below the first is dark, and one above the second is blank
FLAT_COLORS = 4  # a wall, a floor and two marks, with no blur or text
SHADE = 48  # how far, out of 255, a cell may be from the usual wall or the usual floor
VIVID = 64  # how far apart a color's channels are, if it is not a gray
MIN_FRAME = 0.75  # the share of an outer wall that is dark
MIN_THIN_WALL = 0.15  # the share of its strip that a thin wall fills, at least
MAX_BLUR = 0.4  # the share of a cell that may have the other color
THIN = 1.6  # how many times as wide as a thin wall a room is, at least
SMALL = 32  # a picture of this many pixels across is too small to have been enlarged
AXES = 3  # the line round a plot is at most this many pixels wide
QUARTILE = 0.25  # the lower quartile is a small value that a few stray pixels do not move
MIN_RESIZED = 3  # pixels: smaller cells cannot be counted once they are resized
NARROW, MIN_NARROW = 3, 2 / 3  # most strips have at most 3 cells; with grid lines only half do
BLUR_PIXELS, ROOM_SLACK = 2, 0.1  # how far an edge may move, and at most as a share of a room
MIN_SINGLE = 0.6  # the share of a resized picture's strips that are one cell wide
MAX_SINGLE = 1.5  # a strip that is wider than this many cells rounds to two
SLACK_PIXELS, SLACK_CELLS = 1.5, 0.2  # how far resizing may change the width of a strip
ROUNDING = 0.501  # how far an edge moves when it is rounded to a whole pixel
RED, GREEN, BLUE = range(3)
UNREADABLE = (
    "The cells of this picture cannot be made out. A photograph, a scan, grid lines or a drawn "
    "route cannot be read. Crop it to the maze, in two flat colors with dark for walls. "
    "If each pixel is a cell, add wall=1."
)


def read_png(data: bytes, hints: Hints) -> Grid:
    """Crop the picture to its outer wall, find its rows and columns, and read each cell's color."""
    if hints.wall not in (None, "0", "1"):
        raise MazeError("In a PNG, wall=1 means that dark is the wall, and wall=0 that light is.")
    image, notes = _open_png(data)
    if "Maze" in notes:
        if notes.get("Checksum") != checksum(image):
            raise MazeError("This picture was changed after its export. Export the maze again.")
        rows = enumerate(notes["Maze"].split("\n"), 1)
        return read_symbols([Line(number, row, row) for number, row in rows], PLAIN, hints)
    dark = _dark_pixels(image)
    frame = _find_frame(image, dark, hints)
    grid = _read_cells(np.asarray(image)[frame], dark[frame], hints)
    if hints.wall == "0":
        return np.where(grid <= WALL, 1 - grid, grid)

    walls = grid == WALL
    has_margin = dark[frame].shape != dark.shape
    is_frayed = has_margin and not is_all_round(walls) and not _border(dark[frame]).all()
    if hints.wall is None and (is_frayed or is_corridor_of_walls(walls.astype(np.int8))):
        raise MazeError("The walls of this picture may be light or dark. Add wall=0 or wall=1.")
    if hints.wall is None and not _border(walls).any():
        raise MazeError(
            "This maze has no outer wall, so the light edge may be a margin or open cells. "
            "Crop it to the maze or, if the edge is part of the maze, add wall=1."
        )
    return grid


def checksum(image: Image.Image) -> str:
    """`export` notes this in a PNG, beside the maze, so that a later change to it shows."""
    return str(zlib.crc32(image.tobytes()))


def _dark_pixels(image: Image.Image) -> Mask:
    """A red mark is dark too, but it is more vivid than the walls, and is left out."""
    dark = np.asarray(image.convert("L")) < MID_GRAY
    if dark.any():
        vividness = np.ptp([np.asarray(channel) for channel in image.split()], axis=0)
        dark &= vividness < np.quantile(vividness[dark], QUARTILE) + VIVID
    return dark


def _read_cells(pixels: NDArray[np.uint8], dark: Mask, hints: Hints) -> Grid:
    """Cut the picture into cells, and read the color at the center of each."""
    thin_walls = _find_thin_walls(dark)
    down, across = thin_walls or _find_squares(dark, hints)
    counts = np.add.reduceat(dark, down[:-1], axis=0, dtype=np.int32)
    dark_share = np.add.reduceat(counts, across[:-1], axis=1, dtype=np.float32)
    dark_share /= np.outer(np.diff(down), np.diff(across))
    centers = np.ix_(_centers(down), _centers(across))
    is_wall, colors = dark[centers], pixels[centers]
    if thin_walls:
        is_wall = dark_share > MIN_THIN_WALL
        is_wall[::2, ::2] = True  # the posts
        colors[is_wall] = 0  # a thin wall may miss the center, so paint it black
        is_unreadable = _border(is_wall).all() and not _border(is_wall[1:-1, 1:-1]).any()  # axes
    else:
        is_unreadable = (abs(dark_share - is_wall) > MAX_BLUR).any()
    if is_unreadable:
        raise MazeError(UNREADABLE)
    return _read_colors(colors, is_wall, hints)


def _centers(edges: Edges) -> list[int]:
    return [(before + after) // 2 for before, after in pairwise(edges)]


def _border(dark: Mask) -> Mask:
    return np.concatenate([dark[0], dark[-1], dark[:, 0], dark[:, -1]])


def _find_frame(image: Image.Image, dark: Mask, hints: Hints) -> tuple[slice, slice]:
    """The part inside the outer wall, without a margin or a plot's labels. With no wall, all."""
    ink = [dark.sum(axis=1), dark.sum(axis=0)]
    rows, cols = (np.flatnonzero(2 * counts >= counts.max()) for counts in ink)
    frame = slice(rows[0], rows[-1] + 1), slice(cols[0], cols[-1] + 1)
    inside = dark[frame]
    stray = dark.sum() - inside.sum()
    above = np.asarray(image.convert("L"))[: rows[0]] < PAPER
    has_grid_lines = (above.sum(axis=1) > inside.shape[1]).any()  # then the maze goes on up there
    is_flat = image.getcolors(FLAT_COLORS) is not None
    has_only_labels = not (is_flat or has_grid_lines or _border(dark).any())
    is_wall = _border(inside).mean() >= (1 if hints.wall == "0" else MIN_FRAME)
    has_corridors = all(len(_peaks(side, 0)) > MIN_WALLED_SIDE for side in (inside, inside.T))
    if is_wall and has_corridors and (stray == 0 or has_only_labels):
        return frame
    return slice(None), slice(None)


def _find_thin_walls(dark: Mask) -> tuple[Edges, Edges] | None:
    """The edges down and across, if thin walls and wide rooms take turns inside an outer wall."""
    down, across = _fit_rooms(dark), _fit_rooms(dark.T)
    if not down or not across or _border(dark).mean() < MIN_FRAME:
        return None
    rooms = dark[np.ix_(_centers(down)[1::2], _centers(across)[1::2])]
    return (down, across) if rooms.size > 1 and not rooms.any() else None


def _find_squares(dark: Mask, hints: Hints) -> tuple[Edges, Edges]:
    """The edges down and across: of squares that fit exactly, or of squares that were resized."""
    widths = np.concatenate([np.diff(_peaks(side, 0)) for side in (dark, dark.T)])
    size = np.gcd.reduce(widths) if len(widths) > 2 else 1  # a plain picture has one each way
    exact = list(range(0, len(dark) + 1, size)), list(range(0, len(dark.T) + 1, size))
    may_be_exact = size > 1 or not (_is_stretched(dark) and _is_stretched(dark.T))
    if may_be_exact and np.mean(widths <= NARROW * size) > MIN_NARROW:
        return exact
    fewest = MIN_WALLED_SIDE if size > BLUR_PIXELS else 2  # fewer cells than this fit by chance
    down = _fit_squares(_peaks(dark, _thickness(dark) // 2), fewest)
    across = _fit_squares(_peaks(dark.T, _thickness(dark.T) // 2), fewest)
    if down and across and _border(dark).any():  # an open edge all round may be a margin
        return down, across
    if (may_be_exact and max(dark.shape) <= SMALL * size) or hints.wall == "1":
        return exact
    raise MazeError(UNREADABLE)


def _is_stretched(dark: Mask) -> bool:
    """Could its rows be fewer rows, some of them repeated at even intervals?"""
    edges = _peaks(dark, 0)[1:-1]
    for rows in range(len(edges) + 1, len(dark)):
        pitch = len(dark) / rows
        nearest = np.rint(edges / pitch)
        if np.diff(nearest).all() and (abs(edges - nearest * pitch) <= ROUNDING).all():
            return True
    return False


def _thickness(dark: Mask) -> int:
    """The height in pixels of a thin stripe, whether it is wall or corridor."""
    inside = dark[AXES:-AXES] if len(dark) > SMALL else dark
    starts = np.ones(inside.shape, bool)
    starts[1:] = inside[1:] != inside[:-1]
    return int(np.quantile(np.diff(np.flatnonzero(starts.T), append=inside.size), QUARTILE))


def _peaks(dark: Mask, reach: int) -> NDArray[np.intp]:
    """The edges of strips: the rows where more pixels change color than in others within reach."""
    counts = np.array([np.inf, *(dark[1:] != dark[:-1]).sum(axis=1), np.inf])
    best = sliding_window_view(np.pad(counts, reach), 2 * reach + 1).argmax(axis=1)
    return np.union1d(np.flatnonzero((best == reach) & (counts > reach // 2)), [len(dark)])


def _fit_rooms(dark: Mask) -> Edges | None:
    """The fewest rooms that put every edge on a wall, if walls are as thick as the outer one."""
    edges, depths = _peaks(dark, 0), dark.argmin(axis=0)
    wall = int(np.quantile(depths[depths > 0], QUARTILE)) if depths.any() else 1
    for rooms in range(1, int((len(dark) - wall) / (wall + THIN * wall)) + 1):
        pitch = (len(dark) - wall) / rooms
        slack = min(BLUR_PIXELS, ROOM_SLACK * pitch)
        if ((edges + slack) % pitch <= wall + 2 * slack).all():
            bounds = np.add.outer(np.arange(rooms + 1) * pitch, [-slack, wall + slack]).ravel()
            return np.rint(bounds).astype(int).clip(0, len(dark)).tolist()
    return None


def _fit_squares(edges: NDArray[np.intp], fewest: int) -> Edges | None:
    """Each strip must be a whole number of cells, and most must be one."""
    widths = np.diff(edges)
    unit = widths[widths <= MAX_SINGLE * widths.min()].mean()
    cells = np.rint(widths / unit).astype(int)
    fits = (abs(widths - cells * unit) <= max(SLACK_PIXELS, SLACK_CELLS * unit)).all()
    if not fits or cells.sum() < fewest or unit < MIN_RESIZED or np.mean(cells == 1) <= MIN_SINGLE:
        return None
    return np.interp(range(cells.sum() + 1), np.cumsum([0, *cells]), edges).astype(int).tolist()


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


def _open_png(data: bytes) -> tuple[Image.Image, dict[str, str]]:
    """The picture in RGB, laid on white paper, and the notes that stand before its pixels."""
    try:
        image: Image.Image = PngImagePlugin.PngImageFile(BytesIO(data))  # reads only the header
        notes = {str(key): str(value) for key, value in image.info.items()}
        if max(image.size) <= (2 * MAX_SIDE if "Maze" in notes else MAX_SIDE):
            if image.mode.startswith("I"):  # 16 bits of gray
                image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
            paper = Image.new("RGBA", image.size, "white")
            return Image.alpha_composite(paper, image.convert("RGBA")).convert("RGB"), notes
    except (OSError, SyntaxError, ValueError) as error:
        raise MazeError(f"This PNG is damaged or cut short ({error}).") from None
    raise MazeError(
        f"A picture of {image.width} by {image.height} pixels is too large. "
        f"The limit is {MAX_SIDE} by {MAX_SIDE}."
    )
