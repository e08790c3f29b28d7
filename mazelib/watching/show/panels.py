"""The HTML beside a program's source: its calls, its container and what it has printed."""

import re
from html import escape

import numpy as np

from ...trace.words import pluralize
from ...view.wording import LISTING_ORDERS, more, panel
from ..interpret.frontier import Frontier
from ..interpret.trace import ProgramState
from ..record.calls import OpenCall
from ..record.snapshots import parts_of, shorten, to_text

CALLS, ENTRIES, OUTPUT_LINES = 4, 5, 6  # how many of each are shown
VALUE_LENGTH = 48


def panels(state: ProgramState) -> str:
    """All the panels of one step."""
    parts = [_calls(state)]
    frontier = state.trace.frontier
    if frontier and not frontier.is_calls:
        parts.append(_container(state, frontier))
    if state.trace.output:
        parts.append(_output(state.output))
    notes = re.sub("`([^`]+)`", r"<code>\1</code>", escape(" ".join(state.trace.notes)))
    return "".join(parts) + f'<div class="ml-notes"><small>{notes}</small></div>'


def _calls(state: ProgramState) -> str:
    calls = state.calls[::-1]
    shown: dict[str, str] = {}
    rows = [_call(call, state, shown) for call in calls[:CALLS]]
    if len(calls) > CALLS:
        rows.append(more(len(calls) - CALLS))
    rows.append(_call(state.top_level, state, shown))
    about = f"{pluralize(len(calls), 'open call')}, newest first" if calls else "no open call"
    return panel("Variables", about, rows)


def _call(call: OpenCall, state: ProgramState, shown: dict[str, str]) -> str:
    """One call's variables. A long value that a newer call has shown is not repeated."""
    changed, chips = call.changed, []
    for name, text in call.variables.items():
        is_repeat = len(text) > VALUE_LENGTH / 2 and shown.get(name) == text
        shown[name] = text
        if is_repeat or text.startswith(("<function", "<module", "<class", "<built-in")):
            continue
        tag = "mark" if name in changed else "span"
        value = escape(shorten(text, VALUE_LENGTH))
        chips.append(f'<{tag} title="{escape(text)}">{escape(name)} = {value}</{tag}>')
    if not chips and call is state.top_level:
        return ""
    style = ""
    if call.ending in ("returns", "yields"):
        chips.append(
            f"<mark><em>{call.ending} {escape(shorten(call.result, VALUE_LENGTH))}</em></mark>"
        )
        style = "ml-leaving"
    return f'<div class="ml-call {style}"><b>{escape(call.name)}</b> {" ".join(chips)}</div>'


def _container(state: ProgramState, frontier: Frontier) -> str:
    held = frontier.held_at(state.step)
    if frontier.kind == "heap":
        held.sort(key=lambda entry: _priority(frontier.entries[entry]))
    elif frontier.kind != "queue":
        held.reverse()
    gone = np.flatnonzero(frontier.left == state.step)[:1]
    rows = [_entry(frontier, entry, "ml-out", "→ out") for entry in gone] or ["<div></div>"]
    for entry in held[:ENTRIES]:
        is_new = frontier.entered[entry] == state.step
        rows.append(_entry(frontier, entry, "ml-in", "← in") if is_new else _entry(frontier, entry))
    if len(held) > ENTRIES:
        rows.append(more(len(held) - ENTRIES))
    about = f"{len(held):,} in it, {LISTING_ORDERS[frontier.kind]}" if held else "empty"
    return panel(frontier.name, about, rows)


def _priority(entry: object) -> list[float]:
    """The numbers in an entry of a heap, and in its tuples, but not those of a path or a parent."""
    numbers: list[float] = []
    for part in parts_of(entry) or [entry]:
        if isinstance(part, int | float):
            numbers.append(part)
        elif type(part) is tuple and part:
            numbers += _priority(part)
    return numbers


def _entry(frontier: Frontier, entry: int, style: str = "", tag: str = "") -> str:
    text = escape(shorten(to_text(frontier.entries[entry]), VALUE_LENGTH))
    return f'<div class="ml-entry {style}"><code>{text}</code><em>{tag}</em></div>'


def _output(output: str) -> str:
    lines = output.removesuffix("\n").split("\n") if output else []
    about = "nothing yet" if not lines else pluralize(len(lines), "line")
    if len(lines) > OUTPUT_LINES:
        about = f"the last {OUTPUT_LINES} of {about}"
    text = "\n".join(shorten(line, 200) for line in lines[-OUTPUT_LINES:])
    return panel("Printed", about, [f'<div class="ml-printed">{escape(text)}</div>'])
