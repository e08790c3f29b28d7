"""The legend beside a program's board or graph, and the words that stand in for one."""

from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import FigureBase
from matplotlib.patches import Patch
from matplotlib.text import Text

from ...view.style import COLORS, usual_font_has
from ..interpret.text import shorten

WIDTH = 0.95  # inches
LONGEST_LABEL = 12


def swatch(label: str, color: Any) -> Patch:
    """A color, with a word that may be the student's."""
    text = shorten(label.lstrip("_"), LONGEST_LABEL) if usual_font_has(label) else "…"
    return Patch(facecolor=color, edgecolor=COLORS["rule"], linewidth=0.5, label=text or "'_'")


def add_absence(ax: Axes, name: str) -> Text:
    """Words to show in place of a board or a graph, at the steps before the program makes it."""
    subject = shorten(name, LONGEST_LABEL) if usual_font_has(name) else "It"
    text = ax.text(0.5, 0.5, f"{subject}\nis not made yet", transform=ax.transAxes, zorder=8)
    text.set(ha="center", va="center", size=9, color=COLORS["ink"], parse_math=False)
    text.set(bbox={"fc": "white", "ec": "none"}, visible=False)
    return text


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
