"""Read a maze from a PNG. A grid is accepted only if drawing it gives the same picture."""

import zlib
from io import BytesIO

import numpy as np
from PIL import Image, ImageChops, PngImagePlugin

from ..core.maze import MAX_SIDE, OPEN, WALL, Grid, MazeError
from .legends import PLAIN, Mask, is_all_round, is_corridor_of_walls, read_symbols
from .lines import GOAL, START, Hints, numbered
from .pixels import BLUR, Axis, layouts, runs

FLOOR, LIGHT, DARK, SOLID, RED, GREEN, BLUE, OTHER = range(8)  # the kinds of pixel
END_COLORS = [{GREEN, RED}, {BLUE, RED}, {GREEN, BLUE}, {GREEN}, {RED}]
SHADE = 40  # how far, out of 255, a color may be from another and still count as the same
MAX_COLORS = 2**16  # a picture with more is a photograph
MIN_OUTER_WALL = 0.75  # the share of an outer wall that is dark
UNREADABLE = (
    "No grid of cells matches this picture. A photograph, a scan or grid lines cannot be read. "
    "Crop it to the maze, in two flat colors with dark for walls. "
    "If each pixel is a cell, add wall=1."
)
UNCLEAR_MARKS = (
    "The colors in this picture are not one green start and one red goal, each in an open cell. "
    "Add start= and goal=, and colored cells count as open. A photograph cannot be read."
)


def read_png(data: bytes, hints: Hints) -> Grid:
    """Return the grid that a PNG shows, with dark for walls, a green start and a red goal."""
    if hints.wall not in (None, "0", "1"):
        raise MazeError("In a PNG, wall=1 means that dark is the wall, and wall=0 that light is.")
    image, notes = _open_png(data)
    if "Maze" in notes:
        if notes.get("Checksum") != checksum(image):
            raise MazeError("This picture was changed after its export. Export the maze again.")
        return read_symbols(numbered(notes["Maze"].split("\n")), PLAIN, hints)
    image = _without_surround(image)
    whole = _classify(image)
    rows, cols = _find_frame(whole)
    pixels = whole[rows, cols]
    has_margin, marks = pixels.shape != whole.shape, np.count_nonzero(whole >= RED)
    if marks > np.count_nonzero(pixels >= RED) and not hints.has_ends:
        raise MazeError(UNCLEAR_MARKS)
    if marks and has_margin:  # the margin's white may have been taken for the floor
        pixels = _classify(image.crop((cols.start, rows.start, cols.stop, rows.stop)))
    grid, axes = _read_cells(pixels, hints, has_margin)
    if hints.wall == "0":
        grid = np.where(pixels[np.ix_(*(axis.centers for axis in axes))] >= RED, OPEN, 1 - grid)
    elif hints.wall is None:
        _refuse_unclear_outside(grid, _is_dark(pixels), has_margin)
    if marks and not hints.has_ends:
        _mark_ends(grid, pixels, axes)
    return grid


def checksum(image: Image.Image) -> str:
    """Return the number that `export` notes in a PNG, so that a later change to it shows."""
    return str(zlib.crc32(image.tobytes()))


def _without_surround(image: Image.Image) -> Image.Image:
    """Return the image without a screenshot's dark surround, if the maze lacks that color."""
    corner = image.crop((0, 0, 1, 1))
    color = np.asarray(corner)[0]
    if color.mean() > 127 or (_border(np.asarray(image)) != color).any():
        return image
    inside = image.crop(ImageChops.difference(image, corner.resize(image.size)).getbbox())
    if corner.getpixel((0, 0)) in [used for _, used in inside.getcolors(MAX_COLORS) or []]:
        return image
    dark = _is_dark(_classify(inside))
    return inside if _is_walled(dark[_bounds(dark)]) else image


def _classify(image: Image.Image) -> Grid:
    """Return the kind of each pixel: a blend of the floor's color and the walls', or a mark."""
    if not (found := image.getcolors(MAX_COLORS)):
        raise MazeError(UNREADABLE)
    counts, colors = (np.array(column) for column in zip(*found))
    is_dark, vividness = colors @ [0.3, 0.59, 0.11] < 128, np.ptp(colors, axis=1)
    # A gray is likelier to be the wall or the floor than a vivid color that is a little commoner.
    weights = counts / (1 + vividness / SHADE)
    wall = colors[(weights * is_dark).argmax()] if is_dark.any() else np.zeros(3)
    floor = colors[(weights * ~is_dark).argmax()] if not is_dark.all() else np.full(3, 255)
    blend = (colors - floor) @ (wall - floor) / np.sum((wall - floor) ** 2)
    tint = colors - floor - np.outer(blend, wall - floor)
    low, middle, high = np.sort(colors).T
    hues = np.where(high - middle > middle - low, RED + colors.argmax(axis=1), OTHER)
    is_mark = (np.ptp(tint, axis=1) > SHADE) & (vividness > SHADE)
    kinds = np.zeros(2**24, np.int8)
    kinds[colors @ [1, 2**8, 2**16]] = np.where(is_mark, hues, np.digitize(blend, [0.2, 0.5, 0.8]))
    packed = np.frombuffer(image.tobytes("raw", "RGBX"), "<u4") & 0xFFFFFF
    return kinds.take(packed).reshape(image.height, image.width)


def _is_dark(pixels: Grid) -> Mask:
    return (pixels == DARK) | (pixels == SOLID)


def _border(cells: Mask) -> Mask:
    return np.concatenate([cells[0], cells[-1], cells[:, 0], cells[:, -1]])


def _is_walled(dark: Mask) -> bool:
    """Return whether a wall runs round the edge, with corridors inside it."""
    has_corridors = (dark != dark[:1]).any() and (dark != dark[:, :1]).any()
    return has_corridors and _border(dark).mean() >= MIN_OUTER_WALL


def _bounds(mask: Mask, share: float = 0) -> tuple[slice, ...]:
    """Return the slices that cover the rows and columns in which the mask is true.

    With `share`, a row or a column counts only if it has this share of the fullest one's count.
    """
    counts = np.count_nonzero(mask, axis=1), np.count_nonzero(mask, axis=0)
    used = (np.flatnonzero(side >= max(share * side.max(), mask.any())) for side in counts)
    return tuple(slice(side[0], side[-1] + 1) for side in used)


def _find_frame(pixels: Grid) -> tuple[slice, ...]:
    """Return the slices that cover the outer wall without a margin or labels, or else all."""
    dark = _is_dark(pixels)
    frame = _bounds(dark, share=0.5)
    outside = pixels.copy()
    outside[frame] = FLOOR
    # Labels are smoothed and keep off the edge, while more of the maze would be neither.
    has_only_labels = (outside == LIGHT).any() and not _border(dark).any()
    has_grid_lines = (outside[: frame[0].start] > FLOOR).sum(axis=1) > dark[frame].shape[1] + BLUR
    is_alone = (has_only_labels or not _is_dark(outside).any()) and not has_grid_lines.any()
    return frame if is_alone and _is_walled(dark[frame]) else np.s_[:, :]


def _read_cells(pixels: Grid, hints: Hints, has_margin: bool) -> tuple[Grid, list[Axis]]:
    """Return the walls and the cells' edges, in the first layout that redraws as the picture."""
    dark, marks = _is_dark(pixels), pixels >= RED
    if marks.any():  # a mark may have a smoothed edge
        marks |= _grow(marks, BLUR) & ((pixels == LIGHT) | (pixels == DARK))
    for down, across, has_rooms in layouts(dark, is_forced=hints.wall == "1"):
        tolerance = max(down.tolerance, across.tolerance)
        if tolerance and not (pixels == LIGHT).any():  # in sharp lines, even a tiny gap is meant
            gaps = np.r_[runs(~dark), runs(~dark.T)]
            tolerance = min(tolerance, (gaps.min(initial=len(dark)) - 1) // 2)
        seen = _grow(dark, tolerance) if has_rooms else dark  # a thin wall may miss the center
        walls = seen[np.ix_(down.centers, across.centers)]
        ignored = marks
        if has_rooms:  # lines meet at a post in many ways, and a room is always open
            posts = np.zeros_like(walls)
            walls[1::2, 1::2], walls[::2, ::2], posts[::2, ::2] = False, True, True
            ignored = ignored | _draw(posts, down, across)
        if not (_differences(pixels, _draw(walls, down, across), tolerance) & ~ignored).any():
            return walls.astype(np.int8), [down, across]
    if has_margin and _border(dark).all() and min(dark.shape) > 4 * BLUR:
        without_axes = np.pad(pixels[BLUR:-BLUR, BLUR:-BLUR], BLUR, mode="edge")
        return _read_cells(without_axes, hints, has_margin=False)
    raise MazeError(UNREADABLE)


def _draw(cells: Mask, down: Axis, across: Axis) -> Mask:
    """Return the pixels of these cells, in this layout."""
    return cells.repeat(np.diff(across.edges), axis=1).repeat(np.diff(down.edges), axis=0)


def _differences(pixels: Grid, drawn: Mask, tolerance: int) -> Mask:
    """Return where the picture differs from the drawing, except near the edge of a wall."""
    extra = (pixels != FLOOR) & ~_grow(drawn, tolerance)
    faded = (pixels != SOLID) & ~_grow(~drawn, tolerance)
    return extra | faded | (drawn & ~_grow(pixels >= DARK, tolerance))


def _grow(mask: Mask, distance: int) -> Mask:
    """Return the mask with every pixel added that is within this distance of it."""
    for _ in range(distance):
        padded = np.pad(mask, 1)
        rows = padded[:-2] | padded[1:-1] | padded[2:]
        mask = rows[:, :-2] | rows[:, 1:-1] | rows[:, 2:]
    return mask


def _refuse_unclear_outside(grid: Grid, dark: Mask, has_margin: bool) -> None:
    """Refuse walls that may be the floor, and open cells that may be a margin."""
    walls = grid == WALL
    has_broken_border = has_margin and not is_all_round(walls) and not _border(dark).all()
    if has_broken_border or is_corridor_of_walls(grid):
        raise MazeError("The walls of this picture may be light or dark. Add wall=0 or wall=1.")
    inside = dark[_bounds(~dark)]
    core = inside[_bounds(inside)]
    is_framed = core.shape != inside.shape and _is_walled(core)
    is_island = len(runs(~_border(core)[None])) == 1  # a maze in a frame has two gaps, or none
    if not _border(walls).any() or (is_framed and not is_island):
        raise MazeError(
            "The light band round this maze may be a margin or open cells. "
            "Crop it to the maze or, if the band is part of the maze, add wall=1."
        )


def _mark_ends(grid: Grid, pixels: Grid, axes: list[Axis]) -> None:
    """Mark the green cell as the start and the red one as the goal. Blue can be either."""
    hues = {hue for hue in (RED, GREEN, BLUE, OTHER) if (pixels == hue).any()}
    for hue in hues:
        cell, is_one_mark = _cell_under(pixels == hue, axes)
        if not is_one_mark or grid[cell] != OPEN or hues not in END_COLORS:
            raise MazeError(UNCLEAR_MARKS)
        start_hue = GREEN if GREEN in hues else BLUE
        grid[cell] = START if hue == start_hue else GOAL


def _cell_under(mark: Mask, axes: list[Axis]) -> tuple[tuple[int, ...], bool]:
    """Return the cell under the center of a mark, and whether the mark is about one cell large."""
    cell, is_small = [], True
    for span, axis in zip(_bounds(mark), axes):
        center = (span.start + span.stop - 1) / 2
        cell.append(int(np.sum(axis.edges <= center)) - 1)
        if span.stop - span.start >= 1.5 * np.diff(axis.edges).max():
            is_small = False
    return tuple(cell), is_small


def _open_png(data: bytes) -> tuple[Image.Image, dict[str, str]]:
    """Return the picture in RGB on a white background, and the texts in its header."""
    try:
        image: Image.Image = PngImagePlugin.PngImageFile(BytesIO(data))  # reads only the header
        notes = {str(key): str(value) for key, value in image.info.items()}
        if max(image.size) <= (2 * MAX_SIDE if "Maze" in notes else MAX_SIDE):
            if image.mode.startswith("I"):  # 16 bits of gray
                image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
            if not image.has_transparency_data:
                return image.convert("RGB"), notes
            paper = Image.new("RGBA", image.size, "white")
            return Image.alpha_composite(paper, image.convert("RGBA")).convert("RGB"), notes
    except (OSError, SyntaxError, ValueError) as error:
        raise MazeError(f"This PNG is damaged or cut short ({error}).") from None
    raise MazeError(
        f"A picture of {image.width} by {image.height} pixels is too large. "
        f"The limit is {MAX_SIDE} by {MAX_SIDE}."
    )
