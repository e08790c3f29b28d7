"""The calls that a player passes over: helpers that change neither the board nor a container."""

import numpy as np

from ..record.calls import Call
from .trace import ProgramTrace


def passed_calls(trace: ProgramTrace) -> list[Call]:
    """Return the outermost of them, in order."""
    calls = [call for call in trace.recording.calls[1:] if call.ended < len(trace) - 1]
    events = trace.jumps["change"][1:].tolist()
    events += [call.began for call in trace.recording.calls if call.function.is_recursive]
    steps = np.unique(events)
    if not len(steps) or not calls:
        return []
    firsts = steps.searchsorted([call.began for call in calls], side="right")
    lasts = steps.searchsorted([call.ended for call in calls], side="right")
    found: list[Call] = []
    for call, is_idle in zip(calls, (firsts == lasts).tolist()):
        is_inside_one = bool(found) and call.began < found[-1].ended
        if is_idle and not is_inside_one and not call.function.is_recursive:
            found.append(call)
    # If the helpers are all that the program does, they are no helpers.
    is_all = found and max(call.ended - call.began for call in found) > 0.8 * len(trace)
    return [] if is_all and len(steps) < 4 else found
