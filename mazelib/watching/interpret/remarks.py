"""Look up what the probes remarked on loops, `match` statements and comprehensions."""

import ast
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from typing import Any

import numpy as np

from ..record.calls import LINE, Call
from ..record.lines import Line
from ..record.objects import UNSET, HeapObject
from ..record.sites import RemarkKind, Site
from .recording import Recording

MAX_CALLS = 200  # the newest open calls, whose loops are looked at


def remarks_at(recording: Recording, step: int) -> Iterator[tuple[Site, Any]]:
    """Yield each value that was remarked between a step and the next, with its site."""
    for number, remarks in recording.probe_log.remarks.items():
        places = range(0, len(remarks), 2)
        first = bisect_left(places, step + 1, key=remarks.__getitem__)
        for at in places[first : bisect_right(places, step + 1, key=remarks.__getitem__)]:
            yield recording.probe_log.sites[number], remarks[at + 1]


def sites_around(recording: Recording, line: Line, kind: RemarkKind) -> list[Site]:
    """Return the `for` loops or the `match` statements round a line, outermost first."""
    sites = (recording.probe_log.sites[number] for number in sorted(recording.probe_log.remarks))
    return [
        site
        for site in sites
        if site.kind == kind and site.span and site.span.file == line.file
        if site.span.line < line.line_number <= site.span.last_line
    ]


def latest_remark(recording: Recording, site: Site, call: Call, step: int) -> tuple[int, Any]:
    """Return the step and the value of a site's last remark in one call, up to a step."""
    remarks = recording.probe_log.remarks[site.number]
    places = range(0, len(remarks), 2)
    while count := bisect_right(places, step + 1, key=remarks.__getitem__):
        step, value = remarks[2 * count - 2] - 1, remarks[2 * count - 1]
        inner = recording.call_after(step)
        if inner is call:
            return step, value
        if inner.began <= call.began:
            break
        step = inner.began - 1
    return 0, UNSET


def looping_over(recording: Recording, obj: HeapObject, step: int) -> Call | None:
    """Return the newest open call that has a `for` loop going through an object."""
    call, line = recording.call_after(step), recording.line_after(step)
    for _ in range(MAX_CALLS):
        for site in _loops_around(recording, line):
            if latest_remark(recording, site, call, step)[1] is obj:
                return call
        if call.parent is None:
            break
        call, line, step = call.parent, recording.lines[call.called_from], call.began - 1
    return None


def items_to_go(recording: Recording, step: int) -> tuple[Site, int] | None:
    """Return the loop that a step's `break` or `return` leaves early, and how many items remain."""
    line, call = recording.line_at(step), recording.call_at(step)
    statement = line.statement
    loops = (
        _loops_around(recording, line) if statement.exit and step not in recording.errors else []
    )
    if not loops or line.line_number != statement.lines[0] or not (span := loops[-1].span):
        return None
    header = line.source.statements[span.line]
    inner = (line.source.statements.get(number) for number in header.body)
    is_in_while = any(other and line.line_number in other.body for other in inner)
    if is_in_while and isinstance(statement.exit, ast.Break):
        return None
    if statement.node is not statement.exit and not _is_left(recording, step, header.lines):
        return None
    began, items = latest_remark(recording, loops[-1], call, step)
    size = len(items.at(step)) if type(items) is HeapObject else items
    if type(size) is not int:
        return None
    # Each iteration but the first begins with a step from the body back to the header.
    is_own = np.array(recording.step_calls[began + 1 : step + 1]) == call.number
    lines = np.array(recording.step_lines[began + 1 : step + 1])[is_own]
    in_header = np.isin(
        lines, [other.number for other in recording.lines if other.statement is header]
    )
    remaining = size - 1 - int((in_header[1:] & ~in_header[:-1]).sum())
    return (loops[-1], remaining) if remaining > 0 else None


def _loops_around(recording: Recording, line: Line) -> list[Site]:
    """Return the `for` loops that have a line in their body, and not in their `else`."""
    sites, statements = sites_around(recording, line, "loop"), line.source.statements
    return [s for s in sites if s.span and line.line_number in statements[s.span.line].body]


def _is_left(recording: Recording, step: int, header: range) -> bool:
    """Return whether the call ends or is past the loop after a line such as `if found: break`."""
    call = recording.call_at(step)
    if step + 1 == recording.steps or recording.actions[step + 1] != LINE:
        return call.ended == step + 1 and call.ending == "returns"
    following = recording.line_at(step + 1)
    body = recording.line_at(step).source.statements[header[0]].body
    is_inside = following.line_number in body or following.line_number in header
    return not (is_inside or following.is_anonymous)
