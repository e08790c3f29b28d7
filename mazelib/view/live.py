"""What our widgets share: their style, a still picture for readers, and tidying up."""

from collections.abc import Callable, Iterator
from io import BytesIO
from typing import Any

import ipywidgets as widgets
from IPython.core.getipython import get_ipython
from IPython.display import display
from PIL import Image

from .style import COLORS, asset

_by_cell: dict[str, tuple[str, list["Live"]]] = {}  # each cell's last run, and what it made


def stylesheet() -> str:
    """The panels' CSS, with the picture's colors as variables."""
    colors = "".join(f"--ml-{name}:{color};" for name, color in COLORS.items())
    return f".ml-live{{{colors}}}\n{asset('panels.css')}"


class Live(widgets.VBox):  # type: ignore[misc]
    """A box of widgets that closes when the cell that made it runs again."""

    def __init__(self, children: list[widgets.Widget], still: Callable[[], bytes]) -> None:
        style = widgets.HTML(f"<style>{stylesheet()}</style>", layout={"display": "none"})
        super().__init__([style, *children])
        self.add_class("ml-live")
        self._still = still
        request = getattr(get_ipython(), "parent_header", None) or {}
        if cell := request.get("metadata", {}).get("cellId"):
            run, made = _by_cell.get(cell, ("", []))
            while made and run != request["header"]["msg_id"]:
                made.pop().close()
            _by_cell[cell] = request["header"]["msg_id"], [*made, self]

    def close(self) -> None:
        """Close every widget inside as well, or the kernel would keep them all."""
        for part in list(_inside(self)) if self.comm else []:
            part.close()
        super().close()

    def _ipython_display_(self) -> None:
        # Two outputs, because a reopened notebook shows an error for one that holds both.
        # The stylesheet hides the picture for as long as the widget is alive.
        view = {"version_major": 2, "version_minor": 0, "model_id": self.model_id}
        display({"application/vnd.jupyter.widget-view+json": view}, raw=True)
        still = self._still()
        size = {"width": min(Image.open(BytesIO(still)).width * 2 // 3, 820)}
        display({"image/png": still}, raw=True, metadata={"image/png": size})


def button(label: str, tooltip: str, action: Callable[[], Any]) -> widgets.Button:
    """A button as wide as its label."""
    made = widgets.Button(description=label, tooltip=tooltip, layout={"width": "auto"})
    made.on_click(lambda _: action())
    return made


def box(kind: str, *children: widgets.Widget) -> widgets.Box:
    """A box that the stylesheet lays out by its class."""
    return widgets.Box(children).add_class(kind)


def _inside(widget: widgets.Widget) -> Iterator[widgets.Widget]:
    for part in [*getattr(widget, "children", ()), widget.layout, getattr(widget, "style", None)]:
        if isinstance(part, widgets.DOMWidget):
            yield from _inside(part)
        if part is not None:
            yield part
