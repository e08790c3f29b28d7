"""The base of our widgets: their part in the browser, their still picture, and closing them."""

from html import escape
from threading import RLock
from typing import Any

import anywidget
import ipywidgets as widgets
import traitlets
from IPython.core.getipython import get_ipython
from IPython.display import DisplayHandle, display

from .lane import Picture
from .style import asset, stylesheet

_by_cell: dict[str, tuple[str, list["LiveWidget"]]] = {}  # each cell's last run, and what it made


class View(anywidget.AnyWidget):
    """The part of a widget that scripts from `static/` draw in the browser."""

    _css = stylesheet()
    setup = traitlets.Dict().tag(sync=True)
    frame = traitlets.Dict().tag(sync=True)
    step = traitlets.Int().tag(sync=True, echo_update=False)
    still_id = traitlets.Unicode().tag(sync=True)

    def __init__(self, *scripts: str, **traits: Any) -> None:
        self._esm = asset("lane.js", "keys.js", "connection.js", *scripts)
        super().__init__(_dom_classes=["ml-view"], **traits)
        self.still_id = f"ml-{self.model_id}"


class LiveWidget(widgets.VBox):  # type: ignore[misc]
    """A box around a View. It closes when the cell that made it runs again."""

    def __init__(self, view: View, *others: widgets.Widget) -> None:
        self._view = view
        self._still_output: DisplayHandle | None = None
        self._lock = RLock()  # JupyterLab may have a second thread handle the browser's messages
        super().__init__([*others, view], _dom_classes=["ml-live"])
        view.on_msg(self._receive)
        request = getattr(get_ipython(), "parent_header", None) or {}
        metadata = request.get("metadata", {})
        if cell := metadata.get("cellId") or metadata.get("colab", {}).get("cell_id"):
            run, made = _by_cell.get(cell, ("", []))
            while made and run != request["header"]["msg_id"]:
                made.pop().close()
            _by_cell[cell] = request["header"]["msg_id"], [*made, self]

    def close(self) -> None:
        """Close the widget and free its memory, because IPython's `Out` keeps a closed widget."""
        if self.comm is None:
            return
        with self._lock:
            for part in [self, *self.children]:
                part.layout.close()
                if hasattr(part, "style"):
                    part.style.close()
                widgets.Widget.close(part)
            self._view.frame = self._view.setup = {}
            self._release()

    def _receive(self, _view: View, message: dict[str, Any], _buffers: object) -> None:
        with self._lock:
            if self.comm is not None:
                self._view.send({"reply": self._on_message(message)})

    def _ipython_display_(self) -> None:
        # Two outputs, because a reopened notebook shows only an error for one that holds both.
        if self.comm is None:
            print(f"This {type(self).__name__} is closed. Run the cell that made it again.")
            return
        with self._lock:
            still = self._still_bundle()
        bundle, metadata = self._view._repr_mimebundle_() or ({}, {})  # Colab needs the metadata
        kind = "application/vnd.jupyter.widget-view+json"
        display({kind: bundle[kind] | {"model_id": self.model_id}}, metadata=metadata, raw=True)
        self._still_output = display(still, raw=True, display_id=self._view.still_id)

    def _update_still(self) -> None:
        if self._still_output is not None:
            self._still_output.update(self._still_bundle(), raw=True)

    def _still_bundle(self) -> dict[str, Any]:
        picture = self._still()
        source = picture.to_json()["src"]
        html = asset("still.html").format(
            id=self._view.still_id,
            src=source,
            alt=escape(picture.alt),
            width=picture.pixels.shape[1] * 2 // 3,
        )
        return {"text/html": html, "image/png": source.partition(",")[2]}

    def _still(self) -> Picture:
        """Return the picture for a reader who has no kernel."""
        raise NotImplementedError

    def _on_message(self, message: dict[str, Any]) -> object:
        """Act on what the browser sent, and return the reply."""
        raise NotImplementedError

    def _release(self) -> None:
        """Drop the figures and traces."""
        raise NotImplementedError
