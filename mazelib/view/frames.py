"""Pictures of a Scene, fast enough to follow a slider."""

from io import BytesIO
from itertools import product

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from PIL import Image

from ..trace import State, Trace
from .plot import add_legend, lay_out
from .scene import PALETTE, Scene
from .style import COLORS

_RGBA = PALETTE(np.arange(PALETTE.N), bytes=True).view(np.uint32).ravel()


def _inks() -> Image.Image:
    """Our colors and the blends at their edges. A PNG with a palette packs five times as fast."""
    grounds = [to_rgb(COLORS[name]) for name in ["open", "wall", "visited", "top"]]
    blends = [
        np.multiply(ground, share) + np.multiply(to_rgb(color), 1 - share)
        for ground, color, share in product(grounds, COLORS.values(), [0, 0.3, 0.6])
    ]
    colors = np.vstack([PALETTE(np.arange(PALETTE.N))[:, :3], blends])
    inks = Image.new("P", (1, 1))
    inks.putpalette(np.unique((colors * 255).round().astype(np.uint8), axis=0).tobytes())
    return inks


class FrameRenderer:
    """Draws the text of a picture once, and for each step only the cells and the markers."""

    def __init__(self, trace: Trace, width: int = 480, dpi: int = 150) -> None:
        figure = Figure(dpi=dpi)
        self.canvas = FigureCanvasAgg(figure)
        ax = lay_out(figure, trace.maze, trace, width, title=0)
        self.scene = Scene(ax, trace.maze, trace)
        add_legend(self.scene, COLORS)
        for artist in [self.scene.image, *self.scene.lines.values()]:
            artist.set_animated(True)  # so the first draw leaves them out
        self.canvas.draw()
        self._pixels = np.asarray(self.canvas.buffer_rgba()).view(np.uint32)[..., 0]
        self._blank, self._inks = self._pixels.copy(), _inks()
        self.height, self.width = self._pixels.shape

        (left, top), (right, _) = ax.transData.transform([(-0.5, -0.5), (0.5, 0.5)])
        self.left, self.top, self.cell = round(left), round(self.height - top), right - left

    def render(self, state: State) -> Image.Image:
        """The picture of one state. The last of a run shows how it ended."""
        scene = self.scene
        scene.show(state, finished=state.step == len(state.trace) - 1)
        zoom = round(self.cell * scene.block)
        cells = _RGBA[scene.codes].repeat(zoom, axis=1).repeat(zoom, axis=0)
        self._pixels[:] = self._blank
        self._pixels[self.top :, self.left :][: len(cells), : cells.shape[1]] = cells
        for line in scene.lines.values():
            scene.ax.draw_artist(line)
        picture = Image.frombytes(
            "RGB", (self.width, self.height), self._pixels.data, "raw", "RGBX"
        )
        return picture.quantize(palette=self._inks, dither=Image.Dither.NONE)


def as_png(picture: Image.Image) -> bytes:
    """Pack a picture quickly rather than tightly."""
    buffer = BytesIO()
    picture.save(buffer, "png", compress_level=1)
    return buffer.getvalue()
