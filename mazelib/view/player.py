"""The player: one slider that moves the maze, the stack, the code and the reason together."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

import ipywidgets as widgets
import numpy as np

from ..core.maze import MazeError
from ..trace.trace import Trace
from .lane import Picture
from .live import LiveWidget, View
from .page import page_steps, to_page
from .playback import Playback
from .queries import answer

STEPS_PER_REPORT = 250


class Player(LiveWidget):
    """Step through a run, or through several side by side. It opens at `step`.

    >>> import mazelib as ml
    >>> player = Player(ml.solve(ml.example("classic")))
    >>> player.next_backtrack()
    >>> player.slider.value
    10
    """

    def __init__(self, *traces: Trace, step: int = 0) -> None:
        if not traces or not all(isinstance(trace, Trace) for trace in traces):
            raise MazeError(
                "Player shows a run, as in Player(solve(maze)) or Player(carve(9, 13)). "
                "For a maze alone, use plot(maze)."
            )
        last = max(map(len, traces)) - 1
        if not isinstance(step, int | np.integer) or not -last - 1 <= step <= last:
            raise MazeError(f"There is no step {step!r}: the steps go from 0 to {last}.")
        step = int(step) % (last + 1)
        self.traces, self._playback = traces, Playback(traces)
        setup, frame = self._playback.setup(), self._playback.to_json(step)
        view = View(
            "fitting.js",
            "program_lane.js",
            "player.js",
            "player_widget.js",
            setup=setup,
            frame=frame,
            step=step,
        )
        self.slider = widgets.IntSlider(step, max=last)
        self._link = widgets.jslink((self.slider, "value"), (view, "step"))
        super().__init__(view, self.slider)
        self.slider.observe(self._on_slider, "value")

    @cached_property
    def image(self) -> widgets.Image:
        """A widget whose `value` is the PNG of the first run's picture, at the slider's step."""
        return widgets.Image(value=self._first_png())

    def next_backtrack(self) -> None:
        """Move to where a run next turns back from a dead end, as the button does."""
        if self.traces and (target := self._playback.target("backtrack", self.slider.value)):
            self.slider.value = target

    def _first_png(self) -> bytes:
        with self._lock:
            pictures = self._playback.frames(self.slider.value)[0].pictures if self.traces else []
        return pictures[0].png if pictures else b""

    def _on_slider(self, _change: object) -> None:
        if "image" in vars(self):  # few ask for it, and it costs a second picture for each step
            self.image.value = self._first_png()
        # The browser asks for the frames that it lacks, but a busy kernel cannot answer. So when
        # Python moves the slider, which ipywidgets then has not locked, send the frame at once.
        if "value" not in self.slider._property_lock:
            with self._lock:
                self._view.frame = self._playback.to_json(self.slider.value)

    def _on_message(self, message: dict[str, Any]) -> list[dict[str, Any]]:
        if "export" in message:
            try:
                steps = self._with_progress(page_steps(self._playback))
                return [{"page": to_page(self._playback, steps)}]
            except MazeError as error:
                return [{"refusal": str(error)}]
        if "question" not in message:
            return [self._playback.to_json(step) for step in message["steps"]]
        index = self._playback.lanes[message["lane"]].index
        step = answer(index, message["tries"], message["step"]) if index else None
        frames = [] if step is None else [self._playback.to_json(step)]
        return [*frames, {"question": message["question"], "answer": step}]

    def _with_progress(self, steps: Sequence[int]) -> Iterator[int]:
        """Yield the steps, and tell the browser from time to time what share of them is done."""
        for done, step in enumerate(steps):
            if done % STEPS_PER_REPORT == 0:
                self._view.send({"progress": done / len(steps)})
            yield step

    def _still(self) -> Picture:
        return self._playback.still_image(self.slider.value or self.slider.max).picture()

    def _release(self) -> None:
        self.slider.unobserve(self._on_slider, "value")
        self._link.close()
        if "image" in vars(self):
            self.image.layout.close()
            self.image.close()
        self.traces = ()
        del self._playback
