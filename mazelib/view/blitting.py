"""Blitting: draw the parts of a figure that never change once, and only the others each time."""

from collections.abc import Iterable

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from numpy.typing import NDArray

DPI = 150


class Blitter:
    """Keeps a picture of a figure without its moving artists. `pixels` is the figure's buffer."""

    def __init__(self, figure: Figure, moving: Iterable[Artist]) -> None:
        for artist in moving:
            artist.set_animated(True)  # so that `draw` leaves it out
        self._canvas = FigureCanvasAgg(figure)
        self._canvas.draw()
        self.pixels = np.asarray(self._canvas.buffer_rgba())
        self._background = self.pixels.copy()

    def clear(self) -> None:
        """Erase the moving artists from the picture."""
        self.pixels[:] = self._background

    def draw(self, artists: Iterable[Artist]) -> NDArray[np.uint8]:
        """Draw these artists on top, and return a copy of the picture."""
        for artist in artists:
            self._canvas.figure.draw_artist(artist)
        return self.pixels.copy()
