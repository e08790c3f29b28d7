"""The panels beside a program's source: its calls and what it has printed."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from ...trace.words import pluralize
from ...view.panels import Panel, Piece, Row, more, note
from ..interpret.aliasing import AccessPath, Names, describe_aliases
from ..interpret.cache import VersionedCache
from ..interpret.open_call import PANEL_VALUE_LENGTH, OpenCall
from ..interpret.text import is_definition, shorten, to_text
from ..interpret.trace import ProgramState
from ..record.objects import HeapObject, is_same

CALLS, OUTPUT_LINES = 3, 6  # how many of each are shown
TAGS = "①②③④"


def printed_panel(state: ProgramState) -> Panel | None:
    """Return the panel with the last lines that the program has printed."""
    if not state.trace.output:
        return None
    if not state.output:
        return Panel("Printed", "nothing yet", [])
    output = state.output.removesuffix("\n")
    count = output.count("\n") + 1
    about = pluralize(count, "line")
    if count > OUTPUT_LINES:
        about = f"the last {OUTPUT_LINES} of {about}"
    lines = output.rsplit("\n", OUTPUT_LINES)[-OUTPUT_LINES:]
    rows = [Row([Piece(shorten(line, 200), "code")], "printed") for line in lines]
    return Panel("Printed", about, rows)


class VariablesPanel:
    """Makes the panel of each step. A call's row is made again only when it may have changed."""

    def __init__(self) -> None:
        self._rows = VersionedCache[Row]()

    def at(self, state: ProgramState) -> Panel:
        """Return the variables of the newest calls and of the top level."""
        calls, shared = state.calls[::-1], _shared_at(state)
        tags, shown, rows = dict(zip(shared, TAGS)), dict[str, Any](), []
        drawn = {picture.value: picture.kind for picture in state.pictures}
        recording, step = state.trace.recording, state.step
        for place, call in enumerate([*calls[:CALLS], state.top_level]):
            names = _names_to_show(call, shown)
            counts = recording.version(call.call, step - 1), recording.version(call.call, step)
            version = call.call, call.ending, counts, names, tags, drawn
            make_row = partial(_call, call, names, state, tags, drawn)
            rows.append(self._rows.get(version, make_row, key=place))
        top_level = rows.pop()
        if len(calls) > CALLS:
            rows.append(more(len(calls) - CALLS))
        if len(top_level.pieces) > 1:
            rows.append(top_level)
        for obj, tag in tags.items():
            rows.insert(min(1, len(rows)), note(f"{tag} {describe_aliases(obj, shared[obj])}"))
        count = pluralize(len(calls), "active call")
        about = f"{count}, newest first" if calls else "no active call"
        return Panel("Variables", about, rows)


def _shared_at(state: ProgramState) -> dict[HeapObject, list[AccessPath]]:
    """Return two objects that the current call reaches in several ways, a changing one first."""
    found = Names(state.trace.recording, state.call, state.step).shared()
    return dict(sorted(found.items(), key=lambda item: not item[0].edits)[:2])


def _names_to_show(call: OpenCall, shown: dict[str, Any]) -> list[str]:
    """Return a call's variables, but not what a newer call has `shown` under the same name."""
    names = []
    for name, value in call.values.items():
        is_shared = type(value) is HeapObject or name in call.call.function.free_variables
        is_repeated = is_shared and name in shown and is_same(shown[name], value)
        if not is_repeated and not is_definition(value):
            names.append(name)
        shown[name] = value
    return names


def _call(
    call: OpenCall,
    names: list[str],
    state: ProgramState,
    tags: Mapping[HeapObject, str],
    drawn: Mapping[Any, str],
) -> Row:
    """Return the row of one call. `drawn` has the kind of picture of each value that has one."""
    step, changed, pieces = state.step, call.changed, [Piece(call.name, "name")]
    texts, origins = state.trace.recording.texts, state.trace.origins
    for name in names:
        value = call.values[name]
        if type(value) is HeapObject and drawn.get(value) == "table":
            chip, whole = f"{name} = {tags.get(value, '')}‹see the picture›", ""
        else:
            chip = f"{name} = {texts.text(value, step, PANEL_VALUE_LENGTH, tags)[0]}"
            whole = texts.text(value, step)[0] if "…" in chip and value not in drawn else ""
        origin = origins.last_change(value, step, origins.of_variable(call.call, name, step))
        pieces.append(Piece(chip, "changed" if name in changed else "chip", whole, origin))
    if call.ending in ("returns", "yields"):
        ending = Piece(
            f"{call.ending} {to_text(call.call.result, step, PANEL_VALUE_LENGTH)}", "changed"
        )
        line = state.trace.values_read.line_step(step)
        return Row([*pieces, ending._replace(step=line)], "leaving")
    return Row(pieces, "call")
