"""Many short texts as one shape, which Matplotlib draws far faster than as text."""

from collections.abc import Mapping
from functools import lru_cache

import numpy as np
from matplotlib.axes import Axes
from matplotlib.font_manager import FontProperties
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.textpath import TextPath

from ...core.maze import Cell
from ...view.scene import BOLD, centered
from ...view.style import COLORS, drawable_title

MAX_LETTERS, MAX_TEXT_WIDTH = 5, 0.86  # of a value that is shown, and as a share of its cell


class Lettering(PathPatch):
    """A text in each of some cells. `shift` moves it from the middle, across and down."""

    def __init__(
        self, ax: Axes, color: str, is_bold: bool = False, scale: float = 1, shift: Cell = (0, 0)
    ) -> None:
        super().__init__(Path(np.empty((0, 2))), color=COLORS[color], linewidth=0, zorder=4)
        self._is_bold, self._scale, self._shift = is_bold, scale, np.multiply(shift, 0.25)
        ax.add_patch(self)

    def write(self, texts: Mapping[Cell, str]) -> None:
        """Show these texts, in place of the last ones."""
        paths = []
        for (row, col), text in texts.items():
            if glyphs := _glyphs(text, self._is_bold):
                vertices = np.multiply(glyphs.vertices, self._scale) + self._shift + (col, row)
                paths.append(Path(vertices, glyphs.codes))
        self.set_path(Path.make_compound_path(*paths))


@lru_cache(maxsize=2000)
def _glyphs(text: str, is_bold: bool) -> Path | None:
    """A short text, centered on (0, 0) and sized to fit a cell."""
    drawable, font_file = drawable_title(text)
    if not text.strip() or len(text) > MAX_LETTERS or drawable != text or not text.isprintable():
        return None
    font = BOLD if is_bold else FontProperties(fname=font_file)
    size = 0.95 if text == "♛" else 0.62
    path = centered(TextPath((0, 0), text.replace("$", r"\$"), size=size, prop=font))
    scale = min(1, MAX_TEXT_WIDTH / path.get_extents().width)
    return Path(np.multiply(path.vertices, (scale, -scale)), path.codes)  # rows count downward
