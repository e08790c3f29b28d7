"""Pictures of a Scene, fast enough to follow a slider."""

from collections.abc import Set
from functools import cache
from itertools import product

import numpy as np
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from PIL import Image

from ..trace.maze_trace import MazeState, MazeTrace
from .blitting import DPI, Blitter
from .lane import Picture
from .layout import add_legend, lay_out, legend_handles
from .scene import PALETTE, Scene
from .style import COLORS
from .wording import position

TYPE_SIZE, LABELS = 11.5, 48  # 18 px on a projector of 1280 by 720, and the room for such labels
EMS_PER_LETTER, EMS_PER_MARK = 0.55, 2.5  # the width of an entry of the legend
_RGBA = PALETTE(np.arange(PALETTE.N), bytes=True).view(np.uint32).ravel()


class FrameRenderer:
    """Draws the text of a picture once, and for each step only the cells and the markers."""

    def __init__(self, trace: MazeTrace, width: int = 480, marks: Set[str] = COLORS.keys()) -> None:
        figure = Figure(dpi=DPI)
        ax = lay_out(figure, trace.maze, trace, width, title=0, labels=LABELS)
        self.scene = Scene(ax, trace.maze, trace)
        ax.tick_params(labelsize=TYPE_SIZE)
        for axis in (ax.xaxis, ax.yaxis):
            axis.label.set_fontsize(TYPE_SIZE)
        handles = legend_handles(self.scene, marks)
        ems = sum(EMS_PER_LETTER * len(str(mark.get_label())) + EMS_PER_MARK for mark in handles)
        add_legend(figure, handles, min(TYPE_SIZE, 72 * figure.get_figwidth() / max(ems, 1)))
        self._blitter = Blitter(figure, [self.scene.image, *self.scene.lines.values()])
        (left, top), (right, _) = ax.transData.transform([(-0.5, -0.5), (0.5, 0.5)])
        height = len(self._blitter.pixels)
        self.left, self.top, self.cell = round(left), round(height - top), right - left

    def render(self, state: MazeState) -> Picture:
        """Return the picture of one state. At the last step it shows how the run ended."""
        scene, maze = self.scene, self.scene.maze
        scene.show(state, finished=state.step == len(state.trace) - 1)
        zoom = round(self.cell * scene.block)
        cells = _RGBA[scene.codes].repeat(zoom, axis=1).repeat(zoom, axis=0)
        self._blitter.clear()
        from_corner = self._blitter.pixels.view(np.uint32)[self.top :, self.left :, 0]
        from_corner[: cells.shape[0], : cells.shape[1]] = cells
        about = f"A {maze.rows} by {maze.cols} maze with its start at {maze.start}"
        alt = f"{about}, at {position(state)}: {state.action} {state.cell}"
        return Picture(self._blitter.draw(scene.lines.values()), alt, _palette())

    def geometry(self) -> dict[str, float]:
        """Return where the cells lie in the picture, for static/maze_input.js."""
        rows, cols = self.scene.maze.grid.shape
        return {"left": self.left, "top": self.top, "cell": self.cell, "rows": rows, "cols": cols}


@cache
def _palette() -> Image.Image:
    """Return our colors and their blends. A PNG with a palette compresses five times as fast."""
    backgrounds = [to_rgb(COLORS[name]) for name in ["open", "wall", "visited", "top"]]
    blends = [
        np.multiply(background, share) + np.multiply(to_rgb(color), 1 - share)
        for background, color, share in product(backgrounds, COLORS.values(), [0, 0.3, 0.6])
    ]
    colors = np.vstack([PALETTE(np.arange(PALETTE.N))[:, :3], blends])
    image = Image.new("P", (1, 1))
    image.putpalette(np.unique((colors * 255).round().astype(np.uint8), axis=0).tobytes())
    return image
