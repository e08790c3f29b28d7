"""Several lanes that move together. One that ends early waits at its last step."""

from collections.abc import Callable, Sequence
from functools import singledispatch
from typing import Any

from ..trace.maze_trace import MazeTrace
from ..trace.trace import Trace
from .lane import Frame, Lane, Picture
from .maze_lane import MazeLane
from .still_image import StillImage


@singledispatch
def lane_for(trace: Trace) -> Lane:
    """Return the lane of a run. Each kind of run registers its own."""
    raise NotImplementedError(f"No lane is registered for a {type(trace).__name__}.")


lane_for.register(MazeTrace, MazeLane)


class Playback:
    """What the player, the exported page, the GIF and the still picture show at each step."""

    def __init__(self, traces: Sequence[Trace]) -> None:
        self.lanes = [lane_for(trace) for trace in traces]
        self.last = max(map(len, self.lanes)) - 1
        self._jumps = {kind: jump for lane in self.lanes for kind, jump in lane.jumps.items()}

    def frames(self, step: int) -> list[Frame]:
        """Return each lane's frame."""
        return [lane.frame(min(step, len(lane) - 1)) for lane in self.lanes]

    def target(self, kind: str, step: int, forward: bool = True) -> int | None:
        """Return the nearest step that any lane's jump of this kind leads to."""
        targets = []
        for lane in self.lanes:
            jump = lane.jumps.get(kind)
            if jump and not forward:
                targets.append(jump.back(min(step, len(lane))))
            elif jump and step < len(lane):
                targets.append(jump.forward(step))
        found = [target for target in targets if target is not None]
        return min(found, key=lambda target: abs(target - step), default=None)

    def setup(self) -> dict[str, Any]:
        """Return the data that static/player.js needs once."""
        return {
            "last": self.last,
            "lanes": [
                {
                    "title": lane.title,
                    "source": lane.source,
                    "numbers": lane.numbers,
                    "index": lane.index and lane.index.setup(),
                }
                for lane in self.lanes
            ],
            "jumps": [
                {"kind": kind, "back": jump.back_label, "forward": jump.label}
                for kind, jump in self._jumps.items()
            ],
        }

    def to_json(
        self, step: int, store: Callable[[Picture], Any] = Picture.to_json
    ) -> dict[str, Any]:
        """Return the data that static/player.js needs for one step."""
        targets = [
            [self.target(kind, step, forward=False), self.target(kind, step)]
            for kind in self._jumps
        ]
        lanes = [frame.to_json(store) for frame in self.frames(step)]
        return {"step": step, "lanes": lanes, "targets": targets}

    def still_image(self, step: int) -> StillImage:
        """Return all that the player shows at a step, as one image."""
        return StillImage(self.lanes, self.frames(step))
