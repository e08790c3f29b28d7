"""Answer questions about loops, `match` statements and comprehensions, from the logged values."""

import ast
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from typing import Any

import numpy as np

from ..record.calls import LINE, Call
from ..record.lines import Line
from ..record.objects import UNSET, HeapObject, Recorded
from ..record.sites import LoggedKind, Site
from .recording import Recording

MAX_CALLS = 200  # only the loops of so many of the newest calls are examined
# These evaluate their header once, although Python reports its line again after the block.
EVALUATED_ONCE = (ast.For, ast.AsyncFor, ast.With, ast.AsyncWith)


def logged_at(recording: Recording, step: int) -> Iterator[tuple[Site, Any]]:
    """Yield each value that was logged between a step and the next, with its site."""
    for number, logged in recording.probe_log.logged.items():
        places = range(0, len(logged), 2)
        first = bisect_left(places, step + 1, key=logged.__getitem__)
        for at in places[first : bisect_right(places, step + 1, key=logged.__getitem__)]:
            yield recording.probe_log.sites[number], logged[at + 1]


def sites_around(recording: Recording, line: Line, kind: LoggedKind) -> list[Site]:
    """Return the `for` loops or the `match` statements around a line, outermost first."""
    sites = (recording.probe_log.sites[number] for number in sorted(recording.probe_log.logged))
    return [
        site
        for site in sites
        if site.kind == kind and site.span and site.span.file == line.file
        if site.span.line < line.line_number <= site.span.last_line
    ]


def last_logged(recording: Recording, site: Site, call: Call, step: int) -> tuple[int, Recorded]:
    """Return the step and the value that a site last logged in one call, up to a step."""
    logged = recording.probe_log.logged[site.number]
    places = range(0, len(logged), 2)
    while count := bisect_right(places, step + 1, key=logged.__getitem__):
        step, value = logged[2 * count - 2] - 1, logged[2 * count - 1]
        inner = recording.call_after(step)
        if inner is call:
            return step, value
        if inner.began <= call.began:
            break
        step = inner.began - 1
    return 0, UNSET


def is_return(line: Line) -> bool:
    """Return whether a line has a `return` statement, as `if done: return` does too."""
    return isinstance(line.statement.exit, ast.Return)


def is_back_at_header(recording: Recording, step: int) -> bool:
    """Return whether a step comes back to a `for` or a `with` line from the block under it."""
    node = recording.line_at(step).statement.node
    if not isinstance(node, EVALUATED_ONCE) or step == 0:
        return False
    before = recording.line_at(_last_own_step(recording, recording.call_at(step), step))
    return node.body[0].lineno <= before.line_number <= (node.body[-1].end_lineno or 0)


def loop_start(recording: Recording, step: int) -> tuple[int, Recorded] | None:
    """Return the first step and the items of the `for` loop that a step comes back to, if known."""
    line, call = recording.line_at(step), recording.call_at(step)
    if not is_back_at_header(recording, step):
        return None
    last_in_block = _last_own_step(recording, call, step)
    for site in _loops_around(recording, recording.line_at(last_in_block)):
        logged, items = last_logged(recording, site, call, step)
        began = _last_own_step(recording, call, logged + 1)
        if recording.line_at(began).statement is line.statement:
            return began, items
    return None


def _last_own_step(recording: Recording, call: Call, step: int) -> int:
    """Return a call's last step before `step` that is not in a lambda or a generator expression."""
    step = recording.last_step_of(call, step)
    while step > call.began and recording.line_at(step).is_anonymous:
        step = recording.last_step_of(call, step)
    return step


def looping_over(recording: Recording, obj: HeapObject, step: int) -> Call | None:
    """Return the newest open call that has a `for` loop going through an object."""
    call, line = recording.call_after(step), recording.line_after(step)
    for _ in range(MAX_CALLS):
        for site in _loops_around(recording, line):
            if last_logged(recording, site, call, step)[1] is obj:
                return call
        if call.parent is None:
            break
        call, line, step = call.parent, recording.lines[call.called_from], call.began - 1
    return None


def items_to_go(recording: Recording, step: int) -> tuple[Site, int] | None:
    """Return the loop that a step's `break` or `return` leaves early, and how many items remain."""
    line, call = recording.line_at(step), recording.call_at(step)
    statement = line.statement
    if not statement.exit or step in recording.errors or line.line_number != statement.lines[0]:
        return None
    loops = _loops_around(recording, line)
    if not loops or not (span := loops[-1].span):
        return None
    header = line.source.statements[span.line]
    inner = (line.source.statements.get(number) for number in header.body)
    is_in_while = any(other and line.line_number in other.body for other in inner)
    if is_in_while and isinstance(statement.exit, ast.Break):
        return None
    if statement.node is not statement.exit and not _is_left(recording, step, header.lines):
        return None
    began, items = last_logged(recording, loops[-1], call, step)
    size = len(items.at(step)) if type(items) is HeapObject else items
    if type(size) is not int:
        return None
    # Each iteration but the first begins with a step from the body back to the header.
    is_own = np.array(recording.step_calls[began + 1 : step + 1]) == call.number
    lines = np.array(recording.step_lines[began + 1 : step + 1])[is_own]
    header_lines = [other.number for other in recording.lines if other.statement is header]
    in_header = np.isin(lines, header_lines)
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
