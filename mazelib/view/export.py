"""Export a maze or a run to a file."""

from collections.abc import Iterable, Iterator, Sequence
from io import BytesIO
from pathlib import Path
from typing import TypeVar

import numpy as np
from matplotlib.image import imsave
from PIL import GifImagePlugin, Image, ImageChops, PngImagePlugin
from tqdm.auto import tqdm

from ..core.maze import Maze, MazeError
from ..core.measures import Measures
from ..formats.files import PathLike, as_path, replacing
from ..formats.picture import checksum
from ..formats.spreadsheets import write_csv
from ..trace.maze_trace import MazeState, MazeTrace
from ..trace.trace import State, Trace
from .blitting import DPI
from .editor import Editor
from .page import page_steps, to_page
from .playback import Playback
from .player import Player
from .plot import Drawable, OnMaze, drawing_of, to_figure, to_still_image
from .still_image import StillImage

T = TypeVar("T")
MAX_GIF_FRAMES = 2000
GIF_LENGTH, SHORTEST_PAUSE, LONGEST_PAUSE, FINAL_PAUSE = 12_000, 60, 400, 2500  # milliseconds
PROGRESS_DELAY = 0.5  # seconds


def export(thing: Drawable | Player | Editor, path: PathLike, *, frames: int = 200) -> None:
    """Write a picture (.png, .svg, .pdf) or, of a run, a .gif, an .html player or a .csv table.

    A Player stands for its runs, and an Editor for its search. A GIF of a longer run is thinned
    to `frames` pictures.

    >>> import mazelib as ml
    >>> export(ml.solve(ml.example("classic")), "steps.csv")
    >>> Path("steps.csv").read_text(encoding="utf-8-sig").splitlines()[0]
    'step,action,row,col,size,explanation'
    """
    suffix = as_path(path).suffix.lower()
    if isinstance(thing, Editor):
        thing = thing.trace
    if isinstance(thing, Player) and not thing.traces:
        raise MazeError("This Player is closed. Run the cell that made it again.")
    if suffix not in (".png", ".svg", ".pdf", ".gif", ".html", ".csv"):
        raise MazeError(
            f"Cannot export to {path}: end the name with .png, .svg, .pdf, .gif, .html or .csv. "
            "For a maze as text, use save."
        )
    if suffix == ".csv":
        write_csv(path, _table_rows(_playback(thing, suffix)))
        return
    with replacing(path) as draft:
        if suffix == ".gif":
            _write_gif(_playback(thing, suffix), draft, frames)
        elif suffix == ".html":
            _write_page(_playback(thing, suffix), draft)
        else:
            picture, maze = _picture(thing, suffix[1:]), _maze_of(thing)
            draft.write_bytes(_with_maze(picture, maze) if suffix == ".png" and maze else picture)


def _playback(thing: Drawable | Player, suffix: str) -> Playback:
    if isinstance(thing, Player):
        return Playback(thing.traces)
    if isinstance(thing, Trace):
        return Playback([thing])
    raise MazeError(
        f"A {suffix} file holds a whole run, such as solve(maze), not a {type(thing).__name__}. "
        "For a maze alone, export a .png, .svg or .pdf, or use save."
    )


def _picture(thing: Drawable | Player, kind: str) -> bytes:
    """Return the bytes of a picture. If Matplotlib wrote the file, it would hide a disk error."""
    buffer = BytesIO()
    if isinstance(thing, Player):  # a player that is still at step 0 shows the end of its run
        still = Playback(thing.traces).still_image(thing.slider.value or thing.slider.max)
        _write_still_image(still, buffer, kind)
    elif isinstance(thing, Trace | State) and not isinstance(thing, OnMaze):
        _write_still_image(to_still_image(thing), buffer, kind)
    else:
        dpi = max(200, drawing_of(thing).side // 4 + 1)  # at least a pixel for each cell
        to_figure(thing, dpi).savefig(buffer, format=kind, dpi=dpi, facecolor="white")
    return buffer.getvalue()


def _maze_of(thing: Drawable | Player) -> Maze | None:
    """Return the maze that a picture shows, or None unless there is one complete maze."""
    if isinstance(thing, Player):
        step = thing.slider.value or thing.slider.max
        mazes = {_maze_of(trace[min(step, len(trace) - 1)]) for trace in thing.traces}
        return mazes.pop() if len(mazes) == 1 else None
    if isinstance(thing, MazeState):
        return thing.trace.maze if np.array_equal(thing.grid, thing.trace.maze.grid) else None
    if isinstance(thing, MazeTrace | Measures):
        return thing.maze
    return thing if isinstance(thing, Maze) else None


def _with_maze(png: bytes, maze: Maze) -> bytes:
    """Return the PNG with the maze in its metadata, where `load` finds it."""
    image = Image.open(BytesIO(png)).convert("RGB")
    notes, buffer = PngImagePlugin.PngInfo(), BytesIO()
    notes.add_text("Maze", str(maze))
    notes.add_text("Checksum", checksum(image))
    image.save(buffer, "png", pnginfo=notes, dpi=image.info["dpi"])
    return buffer.getvalue()


def _write_still_image(still: StillImage, buffer: BytesIO, kind: str) -> None:
    picture = still.picture()
    imsave(buffer, picture.pixels, format=kind, dpi=DPI, metadata={"Title": picture.alt})


def _write_page(playback: Playback, path: Path) -> None:
    path.write_bytes(to_page(playback, _progress(page_steps(playback))).encode())


def _write_gif(playback: Playback, path: Path, frames: int) -> None:
    """Write a GIF one frame at a time. Pillow's `save` would keep all the frames in memory."""
    if not isinstance(frames, int) or not 2 <= frames <= MAX_GIF_FRAMES:
        raise MazeError(f"frames={frames!r} must be a whole number from 2 to {MAX_GIF_FRAMES}.")
    last = playback.last
    steps = np.linspace(0, last, min(frames, last + 1)).round().astype(int).tolist()
    pause = min(LONGEST_PAUSE, max(SHORTEST_PAUSE, GIF_LENGTH // len(steps)))
    heights = np.max([playback.still_image(step).heights for step in _progress(steps)], axis=0)

    def draw(step: int) -> Image.Image:
        still = playback.still_image(step)
        still.heights = heights  # the same for every frame, so that nothing jumps or is cut off
        return Image.fromarray(still.picture().pixels).convert("RGB")

    previous = Image.new("RGB", np.maximum(draw(0).size, draw(last).size).tolist())
    with path.open("wb") as stream:
        stream.writelines(GifImagePlugin.getheader(previous.quantize(), info={"loop": 0})[0])
        for step in _progress(steps):
            image = Image.new("RGB", previous.size, "white")
            image.paste(draw(step))
            box = ImageChops.difference(image, previous).getbbox() or (0, 0, 1, 1)
            patch, previous = image.crop(box).quantize(method=Image.Quantize.FASTOCTREE), image
            options = {
                "duration": FINAL_PAUSE if step == last else pause,
                "include_color_table": True,
            }
            stream.writelines(GifImagePlugin.getdata(patch, box[:2], **options))
        stream.write(b";")  # the end of a GIF


def _table_rows(playback: Playback) -> Iterator[Sequence[object]]:
    """Yield the headings and a row for each step. With several runs, a column numbers them."""
    if len({type(lane) for lane in playback.lanes}) > 1:
        raise MazeError("A program and a run on a maze have different columns. Export each alone.")
    for number, lane in enumerate(playback.lanes, 1):
        rows = lane.table()
        headings: Sequence[object] = next(rows)
        if len(playback.lanes) > 1:
            headings, rows = ["run", *headings], ([number, *row] for row in rows)
        if number == 1:
            yield headings
        yield from _progress(rows)


def _progress(steps: Iterable[T]) -> Iterable[T]:
    """Return the steps with a progress bar, which appears only after half a second."""
    return tqdm(steps, unit="step", delay=PROGRESS_DELAY, leave=False, disable=None)
