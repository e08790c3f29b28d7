"""The player: one slider that moves the maze, the stack, the code and the reason together."""

from typing import Any

import ipywidgets as widgets
import numpy as np
from PIL import Image

from ..maze import MazeError
from ..trace import Trace
from .frames import FrameRenderer, as_png
from .live import Live, box, button
from .panels import SPEEDS, Panels

FRAMES = 10  # the most pictures a second: beyond that, Play skips steps


class Player(Live):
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
        self._lanes = [_Lane(trace, alone=len(traces) == 1) for trace in traces]
        self.image = self._lanes[0].image
        self.slider = widgets.IntSlider(step % (last + 1), max=last, tooltip="Step (arrow keys)")
        self._play = widgets.Play(self.slider.value, show_repeat=False)
        self._speed = widgets.Dropdown(
            options=[(f"{speed:,} step{'s' * (speed > 1)}/s", speed) for speed in SPEEDS],
            value=next((speed for speed in SPEEDS[1:] if last <= 60 * speed), SPEEDS[-1]),
            tooltip="Speed",
            layout={"width": "9.8em"},
        )
        self._jump = button("Next backtrack", "Jump to the next dead end", self.next_backtrack)
        controls = box(
            "ml-controls",
            self._play,
            button("‹ Back", "One step back", lambda: self._move(-1)),
            button("Step ›", "One step forward", lambda: self._move(+1)),
            self._jump,
            self._speed,
            self.slider,
        )
        lanes = box("ml-lanes", *(lane.widget for lane in self._lanes))
        super().__init__([controls, lanes], self._picture)
        self.slider.observe(self._show, "value")
        self._play.observe(self._follow_play, ["value", "playing"])
        self._speed.observe(self._set_speed, "value")
        self._set_speed()
        self._show()

    def next_backtrack(self) -> None:
        """Move to where a run next turns back from a dead end, as the button does."""
        self.slider.value = self._backtrack_ahead() or self.slider.value

    def _backtrack_ahead(self) -> int | None:
        ahead = (
            steps[steps.searchsorted(self.slider.value, "right") :][:1]
            for steps in (lane.panels.backtracks for lane in self._lanes)
        )
        return min((int(steps[0]) for steps in ahead if len(steps)), default=None)

    def _move(self, steps: int) -> None:
        self._play.playing = False
        self.slider.value += steps

    def _show(self, _: Any = None) -> None:
        step = self.slider.value
        for lane in self._lanes:
            lane.show(step)
        self._jump.disabled = self._backtrack_ahead() is None
        if min(self._play.value, self.slider.max) != step:
            self._play.value = step

    def _follow_play(self, change: Any) -> None:
        if change.name == "value":
            self.slider.value = change.new
        elif change.new and self.slider.value == self.slider.max:
            self.slider.value = 0

    def _set_speed(self, _: Any = None) -> None:
        stride = max(1, self._speed.value // FRAMES)
        self._play.interval, self._play.step = 1000 * stride // self._speed.value, stride
        self._play.max = self.slider.max + stride - 1  # or its last stride would stop short

    def _picture(self) -> bytes:
        """For a reader without a kernel: the step that it opens at, or else how each run ends."""
        shots = [lane.render(self.slider.value or self.slider.max) for lane in self._lanes]
        size = sum(shot.width for shot in shots), max(shot.height for shot in shots)
        sheet, left = Image.new("RGB", size, "white"), 0
        for shot in shots:
            sheet.paste(shot, (left, 0))
            left += shot.width
        return as_png(sheet.quantize(dither=Image.Dither.NONE))


class _Lane:
    """One run's picture and panels."""

    def __init__(self, trace: Trace, alone: bool) -> None:
        self.trace, self.renderer, self.panels = trace, FrameRenderer(trace), Panels(trace)
        self.image = widgets.Image(width=self.renderer.width, height=self.renderer.height)
        self.above, self.beside = widgets.HTML(), widgets.HTML()
        self.widget = box("ml-lane", self.above, self.image, self.beside)
        self.widget.add_class("ml-wide" if self.panels.is_wide else "ml-narrow")
        self.widget.add_class("ml-alone" if alone else "ml-shared")

    def render(self, step: int) -> Image.Image:
        return self.renderer.render(self.trace[min(step, len(self.trace) - 1)])

    def show(self, step: int) -> None:
        state, panels = self.trace[min(step, len(self.trace) - 1)], self.panels
        self.image.value = as_png(self.renderer.render(state))
        self.above.value = panels.chart(state) + panels.heading(state) + panels.reason(state)
        self.beside.value = panels.container(state) + panels.source(state)
