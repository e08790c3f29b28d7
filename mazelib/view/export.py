"""Take a maze or a run out of the notebook, as a file."""

import csv
from collections.abc import Iterable
from pathlib import Path
from typing import TypeVar

import numpy as np
from matplotlib import get_data_path
from PIL import Image, ImageDraw, ImageFont
from tqdm.auto import tqdm

from ..formats.files import PathLike, as_path, replacing
from ..maze import MazeError
from ..trace import Trace
from .frames import FrameRenderer
from .page import to_page
from .plot import Drawable, ending, parts, to_figure

T = TypeVar("T")
MAX_PAGE_STEPS, MAX_PAGE_SIDE = 100_000, 501


def export(thing: Drawable, path: PathLike, *, frames: int = 200) -> None:
    """Write a picture (.png, .svg, .pdf) or, of a run, a .gif, an .html player or a .csv table.

    A GIF of a longer run is thinned to `frames` pictures.

    >>> import mazelib as ml
    >>> export(ml.solve(ml.example("classic")), "steps.csv")
    >>> Path("steps.csv").read_text(encoding="utf-8-sig").splitlines()[0]
    'step,action,row,col,size,explanation'
    """
    (maze, _), suffix = parts(thing), as_path(path).suffix.lower()
    if suffix in (".png", ".svg", ".pdf"):
        dpi = max(200, max(maze.grid.shape) // 4 + 1)  # at least a pixel for each cell
        with replacing(path) as draft:
            to_figure(thing, dpi).savefig(draft, format=suffix[1:], dpi=dpi, facecolor="white")
        return
    if suffix not in (".gif", ".html", ".csv"):
        raise MazeError(
            f"Cannot export to {path}: end the name with .png, .svg, .pdf, .gif, .html or .csv. "
            "For a maze as text, use save."
        )
    if not isinstance(thing, Trace):
        raise MazeError(
            f"A {suffix} file holds a whole run, such as solve(maze). "
            "For a maze alone, export a .png, .svg or .pdf, or use save."
        )
    if not isinstance(frames, int) or not 2 <= frames <= 2000:
        raise MazeError(f"frames={frames!r} must be a whole number from 2 to 2000.")
    if suffix == ".html" and (len(thing) > MAX_PAGE_STEPS or max(maze.grid.shape) > MAX_PAGE_SIDE):
        raise MazeError(
            f"A page holds up to {MAX_PAGE_STEPS:,} steps, on a maze of up to {MAX_PAGE_SIDE} by "
            f"{MAX_PAGE_SIDE}. Export a .gif, or use a smaller maze."
        )
    with replacing(path) as draft:
        if suffix == ".gif":
            _write_gif(thing, draft, frames)
        elif suffix == ".csv":
            _write_table(thing, draft)
        else:
            draft.write_bytes(to_page(thing, progress(thing, "step")).encode())


def progress(work: Iterable[T], unit: str) -> Iterable[T]:
    """Show a bar once the work has taken half a second."""
    return tqdm(work, unit=unit, delay=0.5, leave=False)


def _write_gif(trace: Trace, path: Path, frames: int) -> None:
    renderer = FrameRenderer(trace, width=640)
    font = ImageFont.truetype(Path(get_data_path(), "fonts", "ttf", "DejaVuSans.ttf"), 19)
    steps = np.linspace(0, len(trace) - 1, min(frames, len(trace))).round().astype(int).tolist()
    pictures = []
    for step in progress(steps, "frame"):
        state = trace[step]
        now = ending(trace) if step == steps[-1] else f"{state.action} {state.cell}"
        picture = Image.new("RGB", (renderer.width, renderer.height + 60), "white")
        picture.paste(renderer.render(state), (0, 60))
        caption = f"{trace.title}\nstep {step:,} of {steps[-1]:,}: {now}"
        ImageDraw.Draw(picture).text((20, 10), caption, "black", font)
        pictures.append(picture.quantize(method=Image.Quantize.FASTOCTREE))
    pause = min(400, max(60, 12_000 // len(steps)))
    durations = [pause] * (len(steps) - 1) + [2500]
    pictures[0].save(
        path, "gif", save_all=True, append_images=pictures[1:], duration=durations, loop=0
    )


def _write_table(trace: Trace, path: Path) -> None:
    """No text here comes first from a user, so no spreadsheet can take it for a formula."""
    sizes = trace.changes.cumsum()
    with path.open("w", encoding="utf-8-sig", newline="") as stream:  # Excel needs the mark
        table = csv.writer(stream)
        table.writerow(["step", "action", "row", "col", "size", "explanation"])
        for state, size in zip(progress(trace, "step"), sizes):
            table.writerow([state.step, state.action, *state.cell, size, state.explanation])
