"""The legend beside a program's board or graph."""

from typing import Any

from matplotlib.artist import Artist
from matplotlib.figure import FigureBase
from matplotlib.patches import Patch

from ...view.style import COLORS, usual_font_has
from ..interpret.text import shorten

WIDTH = 0.95  # inches
LONGEST_LABEL = 12


def swatch(label: str, color: Any) -> Patch:
    """A color, with a word that may be the student's."""
    text = shorten(label.lstrip("_"), LONGEST_LABEL) if usual_font_has(label) else "…"
    return Patch(facecolor=color, edgecolor=COLORS["rule"], linewidth=0.5, label=text or "'_'")


def add_legend(figure: FigureBase, handles: list[Artist]) -> None:
    """Put a legend in one column on the right."""
    spacing = {"handlelength": 1, "handletextpad": 0.4, "borderpad": 0, "borderaxespad": 0.2}
    legend = figure.legend(
        handles=handles,
        loc="center right",
        frameon=False,
        fontsize=8,
        labelcolor=COLORS["ink"],
        **spacing,
    )
    for text in legend.get_texts():
        text.set_parse_math(False)  # a student's wall may be "$"
