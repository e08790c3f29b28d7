"""The player as one HTML file. Python makes every picture and word, and the page shows them."""

import base64
import gzip
import json
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import count
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from jinja2 import Environment

from ..core.maze import MazeError
from .lane import Picture
from .playback import Playback
from .style import asset, stylesheet

MAX_PAGE_STEPS = 100_000
MAX_PATCH_BYTES = 400_000_000  # what the browser must hold of the pictures, once unpacked
_to_json = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


class PictureSequence:
    """Pictures of one size, each stored as a patch: its XOR with the picture before it."""

    def __init__(self, height: int, width: int) -> None:
        self.height, self.width = height, width
        self.changes: list[tuple[int, int]] = []  # each picture's first changed pixel, and patch
        self.pixels = np.zeros(height * width, np.uint32)


class PictureStore:
    """Keeps each picture once, and each patch once, however many steps use it."""

    def __init__(self) -> None:
        self.sequences: dict[str, PictureSequence] = {}
        self.patches: dict[bytes, int] = {}
        self.place = 0  # counts the pictures of a step, so that each place has its own sequence
        self._stored = WeakKeyDictionary[Picture, dict[str, Any]]()
        self._bytes = 0

    def add(self, picture: Picture) -> dict[str, Any]:
        """Store a picture, and return where static/page.js will find it."""
        self.place += 1
        if picture not in self._stored:
            height, width, _ = picture.pixels.shape
            name = f"{self.place}:{width}x{height}"
            if name not in self.sequences:
                self.sequences[name] = PictureSequence(height, width)
            sequence = self.sequences[name]
            self._append(sequence, picture.pixels.reshape(-1).view(np.uint32))
            self._stored[picture] = {"sequence": name, "index": len(sequence.changes) - 1}
        return self._stored[picture] | {"alt": picture.alt}

    def _append(self, sequence: PictureSequence, pixels: np.ndarray) -> None:
        changed = np.flatnonzero(pixels != sequence.pixels)
        if len(changed) == 0:
            return
        values = pixels[changed] ^ sequence.pixels[changed]
        gaps = np.diff(changed, prepend=changed[0] - 1) - 1
        # A patch is a list of runs: the pixels to skip, the pixels to change, and their XOR.
        starts = np.flatnonzero((gaps > 0) | (np.diff(values, prepend=0) != 0))
        runs = [gaps[starts], np.diff(starts, append=len(changed)), values[starts]]
        patch = np.transpose(runs).astype("<u4").tobytes()
        if patch not in self.patches:
            self.patches[patch] = len(self.patches)
            self._bytes += len(patch)
        if self._bytes > MAX_PATCH_BYTES:
            raise MazeError("The pictures of this run are too much for one page. Export a .gif.")
        sequence.changes.append((int(changed[0]), self.patches[patch]))
        sequence.pixels = pixels


def page_steps(playback: Playback) -> Sequence[int]:
    """Return the steps that a page holds: all of them, unless the run is too long."""
    if playback.last < MAX_PAGE_STEPS:
        return range(playback.last + 1)
    indexes = [lane.index for lane in playback.lanes if lane.index]
    if len(indexes) < len(playback.lanes):
        raise MazeError(f"A page holds up to {MAX_PAGE_STEPS:,} steps. Export a .gif instead.")
    return sorted({step for index in indexes for step in index.key_steps()})


def to_page(playback: Playback, steps: Iterable[int]) -> str:
    """Return a page that plays these steps of the runs. The steps must be in order."""
    store = PictureStore()
    # Each fragment of HTML gets a number and is stored once, however many steps use it.
    fragment_numbers: dict[str, int] = defaultdict(count().__next__)
    frames: dict[int, str] = {}
    for step in steps:
        store.place = 0
        frame = playback.to_json(step, store.add)
        for lane in frame["lanes"]:
            for part in ("panels", "chart"):
                lane[part] = re.split("(?=<div |<i )", lane[part])
            for part in ("panels", "chart", "sketches", "tree"):
                lane[part] = list(map(fragment_numbers.__getitem__, lane[part]))
        frames[step] = _to_json(frame)
    indexes = [lane.index for lane in playback.lanes]
    sequences = store.sequences.items()
    run = {
        "setup": playback.setup(),
        "steps": list(frames),
        "subjects": [
            index and {name: list(map(int, index.steps_of(name))) for name in index.subjects()}
            for index in indexes
        ],
        "fragments": list(fragment_numbers),
        "sequences": {
            name: [sequence.width, sequence.height, sequence.changes]
            for name, sequence in sequences
        },
        "patchLengths": [len(patch) // 4 for patch in store.patches],
    }
    page = Environment(autoescape=True).from_string(asset("page.html"))
    return page.render(
        title=" and ".join(lane.title for lane in playback.lanes),
        kept=len(frames),
        total=playback.last + 1,
        has_program=any(indexes),
        style=stylesheet(),
        script=asset("lane.js", "keys.js", "fitting.js", "program_lane.js", "player.js", "page.js"),
        run=_pack(_to_json(run).encode()),
        frames=_pack("\n".join(frames.values()).encode()),
        patches=_pack(b"".join(store.patches)),
    )


def _pack(data: bytes) -> str:
    return base64.b64encode(gzip.compress(data, compresslevel=6, mtime=0)).decode()
