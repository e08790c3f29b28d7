"""The panels beside a program's source: its calls, its containers and what it has printed."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from ...trace.narration import ENTERS
from ...trace.words import pluralize
from ...view.panels import Panel, Piece, Row, entry, more, note
from ...view.wording import LISTING_ORDERS
from ..interpret.frontier import Frontier
from ..interpret.open_call import OpenCall
from ..interpret.sharing import Names, Place, are_one
from ..interpret.text import is_definition, shorten, to_text
from ..interpret.trace import ProgramState
from ..record.objects import HeapObject, is_same, parts_of, shape_of

CALLS, ENTRIES, OUTPUT_LINES = 3, 5, 6  # how many of each are shown
VALUE_LENGTH, ENTRY_LENGTH = 44, 40
TAGS = "①②③④"


def panels(state: ProgramState) -> list[Panel]:
    """The variables and the containers of one step."""
    containers = state.trace.containers
    if len(containers) > 1:
        rows = [_container_row(state, one) for one in containers]
        return [_calls(state), Panel("Containers", "newest last", rows)]
    return [_calls(state), *(_container(state, one) for one in containers)]


def printed_panel(state: ProgramState) -> Panel | None:
    """The last lines that the program has printed."""
    if not state.trace.output:
        return None
    output = state.output
    count = len(output.removesuffix("\n").split("\n")) if output else 0
    about = pluralize(count, "line") if count else "nothing yet"
    lines = output.removesuffix("\n").rsplit("\n", OUTPUT_LINES)[-OUTPUT_LINES:] if output else []
    rows = [Row([Piece(shorten(line, 200), "code")], "printed") for line in lines]
    return Panel(
        "Printed", f"the last {OUTPUT_LINES} of {about}" if count > OUTPUT_LINES else about, rows
    )


def _calls(state: ProgramState) -> Panel:
    calls, shared = state.calls[::-1], _shared(state)
    tags, shown = dict(zip(shared, TAGS)), dict[str, Any]()
    rows = [_call(call, state, tags, shown) for call in calls[:CALLS]]
    if len(calls) > CALLS:
        rows.append(more(len(calls) - CALLS))
    top_level = _call(state.top_level, state, tags, shown)
    if len(top_level.pieces) > 1:
        rows.append(top_level)
    for obj, tag in tags.items():
        rows.insert(min(1, len(rows)), note(f"{tag} {are_one(obj, shared[obj])}"))
    about = f"{pluralize(len(calls), 'open call')}, newest first" if calls else "no open call"
    return Panel("Variables", about, rows)


def _shared(state: ProgramState) -> dict[HeapObject, list[Place]]:
    """Return two objects that the lit call can reach in several ways. One that changes is first."""
    found = Names(state.trace.recording, state.call, state.step).shared()
    return dict(sorted(found.items(), key=lambda item: not item[0].edits)[:2])


def _call(
    call: OpenCall, state: ProgramState, tags: Mapping[HeapObject, str], shown: dict[str, Any]
) -> Row:
    """One call's variables. What a newer call has shown under the same name is not repeated."""
    step, changed, pieces = state.step, call.changed, [Piece(call.name, "name")]
    board = state.trace.board.grid_at(step) if state.trace.board and not state.graph else None
    for name, value in call.values.items():
        is_shared = type(value) is HeapObject or name in call.call.function.borrowed
        is_repeat = is_shared and name in shown and is_same(shown[name], value)
        shown[name] = value
        if not is_repeat and not is_definition(value):
            is_drawn = board is not None and value is board
            if is_drawn:
                chip = f"{name} = {tags.get(value, '')}‹the board›"
            else:
                chip = f"{name} = {to_text(value, step, VALUE_LENGTH, tags)}"
            whole = call.variables[name] if is_drawn or "…" in chip else ""
            pieces.append(Piece(chip, "changed" if name in changed else "chip", whole))
    if call.ending in ("returns", "yields"):
        ending = Piece(f"{call.ending} {to_text(call.call.result, step, VALUE_LENGTH)}", "changed")
        return Row([*pieces, ending], "leaving")
    return Row(pieces, "call")


def _container(state: ProgramState, frontier: Frontier) -> Panel:
    step, held = state.step, frontier.held_at(state.step)
    if frontier.kind == "heap":
        held.sort(key=lambda entry: _priority(frontier.entries[entry], step))
    elif frontier.kind != "queue":
        held.reverse()
    gone = [index for change, index, _ in frontier.changes_at(step) if change != ENTERS][:2]
    rows = [entry(_piece(frontier, index, step), leaves="out") for index in gone] or [Row()]
    times = Counter(frontier.cells[index] or frontier.entries[index] for index in held)
    for index in held[:ENTRIES]:
        pieces = [_piece(frontier, index, step)]
        if frontier.cells[index] and times[frontier.cells[index]] > 1:
            pieces.append(Piece(f"×{times[frontier.cells[index]]}", "name"))
        rows.append(entry(*pieces, enters="in" * bool(frontier.entered[index] == step)))
    if len(held) > ENTRIES:
        rows.append(more(len(held) - ENTRIES))
    about = f"{len(held):,} in it, {LISTING_ORDERS[frontier.kind]}" if held else "empty"
    return Panel(frontier.name, about, rows)


def _container_row(state: ProgramState, frontier: Frontier) -> Row:
    step, held = state.step, frontier.held_at(state.step)
    pieces = [Piece(frontier.name, "name"), *[Piece("…", "chip")] * (len(held) > ENTRIES)]
    for index in held[-ENTRIES:]:
        style: Any = "changed" if frontier.entered[index] == step else "chip"
        pieces.append(_piece(frontier, index, step)._replace(style=style))
    is_leaving = any(change != ENTERS for change, _, _ in frontier.changes_at(step))
    return Row(pieces if held else [*pieces, Piece("empty")], "leaving" if is_leaving else "call")


def _priority(entry: Any, step: int) -> list[float]:
    """The numbers in an entry of a heap, and in its tuples, but not those of a path or a parent."""
    numbers: list[float] = []
    for part in parts_of(entry, step) or [entry]:
        if isinstance(part, int | float):
            numbers.append(part)
        elif shape_of(part) == "tuple" and parts_of(part, step):
            numbers += _priority(part, step)
    return numbers


def _piece(frontier: Frontier, index: int, step: int) -> Piece:
    return Piece(to_text(frontier.entries[index], step, ENTRY_LENGTH), "code")
