"""A picture of a maze that tells Python which cell was pressed, and which key."""

from collections.abc import Callable
from typing import Any

import anywidget
import traitlets

from ..trace import State
from .frames import FrameRenderer, as_png
from .style import asset


class MazeInput(anywidget.AnyWidget):
    """Calls `listener` with {"type": "down", "move" or "up", "cell": …} or {"type": "key", …}."""

    _esm = asset("maze_input.js")
    png = traitlets.Bytes().tag(sync=True)
    frame = traitlets.Dict().tag(sync=True)  # where the cells lie in the picture
    label = traitlets.Unicode().tag(sync=True)
    has_cursor = traitlets.Bool().tag(sync=True)  # arrows then move a cursor, and space presses

    def __init__(self, listener: Callable[[dict[str, Any]], None], **traits: Any) -> None:
        super().__init__(**traits)
        self.on_msg(lambda _, event, __: listener(event))

    def show(self, renderer: FrameRenderer, state: State) -> None:
        """Show a state as the renderer sees it."""
        maze = state.trace.maze
        sizes = {
            name: getattr(renderer, name) for name in ["left", "top", "cell", "width", "height"]
        }
        self.frame = sizes | {"rows": maze.rows, "cols": maze.cols}
        self.png = as_png(renderer.render(state))
