"""Find the helper calls that a player skips. They change neither the board nor a container."""

import numpy as np

from ..record.calls import Call
from .trace import ProgramTrace


def helper_calls(trace: ProgramTrace) -> list[Call]:
    """Return the outermost helper calls, in order."""
    calls = [call for call in trace.recording.calls[1:] if call.ended < len(trace) - 1]
    events = trace.jumps["change"][1:].tolist()
    events += [call.began for call in trace.recording.calls if call.function.is_recursive]
    steps = np.unique(events)
    if not len(steps) or not calls:
        return []
    firsts = steps.searchsorted([call.began for call in calls], side="right")
    lasts = steps.searchsorted([call.ended for call in calls], side="right")
    found: list[Call] = []
    for call, sets_nothing in zip(calls, (firsts == lasts).tolist()):
        is_inside_one = bool(found) and call.began < found[-1].ended
        if sets_nothing and not is_inside_one and not call.function.is_recursive:
            found.append(call)
    # If one call is nearly the whole run, skipping it would leave nothing to watch.
    is_all = found and max(call.ended - call.began for call in found) > 0.8 * len(trace)
    return [] if is_all and len(steps) < 4 else found
