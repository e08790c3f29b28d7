"""The panels beside a program's source: its calls, its container and what it has printed."""

import numpy as np

from ...trace.words import pluralize
from ...view.panels import Panel, Piece, Row, entry, more, note
from ...view.wording import LISTING_ORDERS
from ..interpret.frontier import Frontier
from ..interpret.trace import ProgramState
from ..record.calls import OpenCall
from ..record.snapshots import parts_of, shorten, to_text

CALLS, ENTRIES, OUTPUT_LINES = 4, 5, 6  # how many of each are shown
VALUE_LENGTH = 48


def panels(state: ProgramState) -> list[Panel]:
    """All the panels of one step."""
    parts = [_calls(state)]
    frontier = state.trace.frontier
    if frontier and not frontier.is_calls:
        parts.append(_container(state, frontier))
    if state.trace.output:
        parts.append(_output(state.output))
    if state.trace.notes:
        parts.append(Panel("", "", [note(" ".join(state.trace.notes))]))
    return parts


def _calls(state: ProgramState) -> Panel:
    calls = state.calls[::-1]
    shown: dict[str, str] = {}
    rows = [_call(call, shown) for call in calls[:CALLS]]
    if len(calls) > CALLS:
        rows.append(more(len(calls) - CALLS))
    top_level = _call(state.top_level, shown)
    if len(top_level.pieces) > 1:
        rows.append(top_level)
    about = f"{pluralize(len(calls), 'open call')}, newest first" if calls else "no open call"
    return Panel("Variables", about, rows)


def _call(call: OpenCall, shown: dict[str, str]) -> Row:
    """One call's variables. A long value that a newer call has shown is not repeated."""
    changed, pieces = call.changed, [Piece(call.name, "name")]
    for name, text in call.variables.items():
        is_repeat = len(text) > VALUE_LENGTH / 2 and shown.get(name) == text
        shown[name] = text
        if is_repeat or text.startswith(("<function", "<module", "<class", "<built-in")):
            continue
        chip = f"{name} = {shorten(text, VALUE_LENGTH)}"
        pieces.append(Piece(chip, "changed" if name in changed else "chip", whole=text))
    if call.ending in ("returns", "yields"):
        ending = Piece(f"{call.ending} {shorten(call.result, VALUE_LENGTH)}", "changed")
        return Row([*pieces, ending], "leaving")
    return Row(pieces, "call")


def _container(state: ProgramState, frontier: Frontier) -> Panel:
    held = frontier.held_at(state.step)
    if frontier.kind == "heap":
        held.sort(key=lambda entry: _priority(frontier.entries[entry]))
    elif frontier.kind != "queue":
        held.reverse()
    gone = np.flatnonzero(frontier.left == state.step)[:1]
    rows = [entry(_piece(frontier, index), leaves="out") for index in gone] or [Row()]
    for index in held[:ENTRIES]:
        is_new = frontier.entered[index] == state.step
        rows.append(entry(_piece(frontier, index), enters="in" if is_new else ""))
    if len(held) > ENTRIES:
        rows.append(more(len(held) - ENTRIES))
    about = f"{len(held):,} in it, {LISTING_ORDERS[frontier.kind]}" if held else "empty"
    return Panel(frontier.name, about, rows)


def _priority(entry: object) -> list[float]:
    """The numbers in an entry of a heap, and in its tuples, but not those of a path or a parent."""
    numbers: list[float] = []
    for part in parts_of(entry) or [entry]:
        if isinstance(part, int | float):
            numbers.append(part)
        elif type(part) is tuple and part:
            numbers += _priority(part)
    return numbers


def _piece(frontier: Frontier, index: int) -> Piece:
    return Piece(shorten(to_text(frontier.entries[index]), VALUE_LENGTH), "code")


def _output(output: str) -> Panel:
    lines = output.removesuffix("\n").split("\n") if output else []
    about = "nothing yet" if not lines else pluralize(len(lines), "line")
    if len(lines) > OUTPUT_LINES:
        about = f"the last {OUTPUT_LINES} of {about}"
    rows = [Row([Piece(shorten(line, 200), "code")], "printed") for line in lines[-OUTPUT_LINES:]]
    return Panel("Printed", about, rows)
