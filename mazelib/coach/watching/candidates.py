"""Read a recording: what might its stack be, and how does each candidate behave?"""

from collections import deque
from typing import NamedTuple

from ...maze import Cell
from ...measures import manhattan
from ...trace.narration import ENTERS, LEAVES, Container
from ...trace.program.calls import NEVER, Call, Function
from .cells import AT_START, Fit, Ground, best_reading
from .recorder import Recorder
from .track import Change, Moment, Track

NO_FIT = Fit(0, 0, 0, 0)


class Candidate(NamedTuple):
    """A container or a recursive function, with its entries read as cells where they are."""

    track: Track
    cells: list[Cell | None]  # for each entry
    changes: list[Change]
    fit: Fit  # NO_FIT if its entries are not cells
    kind: Container
    is_route: bool  # whether each entry leads on from the one below it
    is_popped: bool  # whether it was popped, or the code has a line that would pop it
    calls_itself: bool  # directly, rather than by way of another function

    @property
    def has_cells(self) -> bool:
        """Are its entries cells?"""
        return self.fit is not NO_FIT

    @property
    def span(self) -> int:
        """The steps from its first change to its last."""
        return self.changes[-1].moment.step - self.changes[0].moment.step

    def is_named(self, name: str) -> bool:
        """Would a student call it by this name?"""
        return any(f".{name}." in f".{own.replace(' and ', '.')}." for own in self.track.names)


def candidates(recorder: Recorder, ground: Ground | None) -> list[Candidate]:
    """Every container and recursive function of a run, the likeliest to be the stack first."""
    removals = {name: how for line in recorder.lines for name, how in line.source.removals.items()}
    recursive = [
        function for function in list(recorder.functions.values()) if function.is_recursive
    ]
    found = []
    for function in recursive:
        calls = [call for call in list(recorder.calls) if call.function is function]
        calls = [call for call in calls if call.ending != "is closed"]
        is_direct = any(call.parent and call.parent.function is function for call in calls)
        found.append(_candidate(_track_of_calls(function, calls, recorder), ground, "", is_direct))
    for track in list(recorder.tracks.views):
        if track.changes:
            found.append(_candidate(track, ground, removals.get(track.name.split(".")[-1], "")))

    longest = max((one.span for one in found if one.has_cells), default=0)

    def likelihood(one: Candidate) -> tuple[float, ...]:
        return (
            one.has_cells,
            one.fit.beginning,
            one.is_popped,
            not one.track.is_made_anew,
            one.span >= longest / 2,  # a short one only reads the route back
            # Where the calls and a list both hold the route, the calls also show each cell that
            # was tried. But a search that is spread over several functions is plainer in its list.
            one.calls_itself,
            not one.track.is_calls,
            one.track.name.split(".")[-1] in removals,
            one.fit.closeness or one.fit.walk or one.track.pops,
            len(one.changes),
            not one.track.name.startswith("self."),
        )

    return sorted(found, key=likelihood, reverse=True)


def _track_of_calls(function: Function, calls: list[Call], recorder: Recorder) -> Track:
    """The calls of one function as a stack, whose entries are their arguments."""
    track = Track(function.name, is_calls=True)
    for entry, call in enumerate(calls):
        track.entries.append(recorder.variables.log.arguments(call))
        if entry == 0:  # the line that made the first call may lie outside the function
            called = Moment(call.began, call, recorder.step_lines[call.began])
        else:
            called = Moment(call.began, call.parent or call, call.called_from)
        track.changes.append(Change(ENTERS, entry, called))
        if call.ended < min(NEVER, len(recorder.actions)):
            returned = Moment(call.ended + 1, call, recorder.step_lines[call.ended])
            track.changes.append(Change(LEAVES, entry, returned))
            track.pops += 1
    track.changes.sort(key=lambda change: (change.moment.step, change.change))
    return track


def _candidate(
    track: Track, ground: Ground | None, removal: str, calls_itself: bool = False
) -> Candidate:
    changes = list(track.changes)
    cells: list[Cell | None] = [None] * len(track.entries)
    fit = NO_FIT
    if ground and (best := best_reading(track, ground)):
        reading, fit = best
        cells = [reading.cell(entry, ground.shape[1]) for entry in track.entries]
        if track.is_calls and ground.maze and cells[0] is None:  # as in `def f(cell=None)`
            cells[0] = ground.maze.start
            fit = fit._replace(beginning=AT_START)
    if track.is_calls:
        return Candidate(track, cells, changes, fit, "stack", True, True, calls_itself)
    kind, is_route = _behavior(changes, cells, reach=1 if ground and ground.maze else 2)
    if removal == "heappop" and not (ground and ground.is_given):
        kind, is_route = "heap", False
    return Candidate(track, cells, changes, fit, kind, is_route, bool(track.pops or removal), False)


def _behavior(
    changes: list[Change], cells: list[Cell | None], reach: int
) -> tuple[Container, bool]:
    """What kind of container it behaves as, and whether its entries make a route."""
    held: deque[int] = deque()
    takes_newest = takes_oldest = True
    pushes = steps_on = 0
    for change, entry, _ in changes:
        if change == ENTERS:
            if held:
                below, cell = cells[held[-1]], cells[entry]
                pushes += 1
                if below is None or cell is None or manhattan(below, cell) <= reach:
                    steps_on += 1
            held.append(entry)
            continue
        takes_newest = takes_newest and held[-1] == entry
        takes_oldest = takes_oldest and held[0] == entry
        if takes_newest:
            held.pop()
        elif takes_oldest:
            held.popleft()
        else:
            return "list", False
    # A search that pops a cell in order to push its neighbors keeps no route.
    pops_at_once = len(changes) > 2 and changes[1].change == LEAVES
    is_put_back = pops_at_once and cells[0] is not None and cells[1] == cells[0]
    is_route = takes_newest and steps_on >= 0.7 * pushes and (is_put_back or not pops_at_once)
    if takes_newest and takes_oldest and not is_route:  # it never had two entries to choose from
        return "list", False
    return ("stack" if takes_newest else "queue"), is_route
