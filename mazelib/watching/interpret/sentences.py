"""What a step of a program says: what has just changed, and what the lit line does and why."""

import ast
from typing import TYPE_CHECKING, Any

from ...trace.narration import ENTERS
from ..record.calls import CALL, RETURN
from ..record.objects import GAP, UNSET, Edit, HeapObject
from .reasons import deciding_step, is_smallest, reason, tests_of
from .recording import name_of
from .statements import by_statement
from .text import in_words, is_definition, shorten, to_text

if TYPE_CHECKING:
    from .trace import ProgramState

MAX_TOLD = 3  # the changes of each kind that a sentence lists
LONGEST_VALUE = 40


def what_changed(state: "ProgramState") -> str:
    """What the line before has done to the board, to a container or to another object."""
    recording, step = state.trace.recording, state.step
    told = [f"Cell {cell} of {grid} is now {value}." for grid, cell, value in _writes(state, step)]
    for name, enters, value in _pushes_and_pops(state, step):
        told.append(f"{'Into' if enters else 'Out of'} {name}: {value}.")
    for obj in recording.edited_at(step)[:MAX_TOLD]:
        places = state.places.get(obj, [])
        if not told and places:
            told.append(_new_value(places[0], obj, step))
        if len(places) > 1:
            names = in_words([*places[:4], *[f"{len(places) - 4} more"] * (len(places) > 4)])
            told.append(f"That shows in {names}: they are one {obj.type_info.name}.")
    if _is_returning(state) and (why := _why_it_returns(state)):
        told.append(why)
    if 0 < step <= recording.steps and recording.actions[step - 1] == RETURN:
        call = recording.call_at(step - 1)
        if call.ending == "returns" and call.result is not None:
            is_callers_own = any(one is call.result for one in recording.log.arguments(call))
            unused = ", which is not used" * (call.is_dropped and not is_callers_own)
            result = _brief(call.result, step)
            told.insert(0, f"{call.function.name} has returned {result}{unused}.")
        if state.action != "call":
            told += [f"{name} is now {text}." for name, text in _assignments(state, step)]
    return " ".join(told)


def what_happens(state: "ProgramState") -> str:
    """What this step is."""
    recording, step = state.trace.recording, state.step
    if state.action == "call":
        call = state.calls[-1]
        names = [name for name in call.call.function.parameters if name in call.values]
        arguments = ", ".join(f"{name}={_brief(call.values[name], step)}" for name in names)
        words = f"{'Go on with' if call.call.resumes else 'Call'} {call.name}({arguments})."
        why = _why_it_returns(state) if _is_turned_away(state) else ""
        return f"{words} It will return at once: {why[0].lower() + why[1:]}" if why else words
    if state.action == "return":
        then = [f"Then its caller {prints}."] if (prints := _printing(state)) else []
        return " ".join([_ending(state), *_after_the_return(state), *then, *_odd_reads(state)])
    if state.action != "line":
        return " ".join([*_odd_reads(state), state.trace.summary])
    why, does = reason(tests_of(recording, step), step), _what_the_line_does(state)
    is_test = isinstance(recording.line_at(step).statement.node, ast.If | ast.While | ast.Assert)
    parts = [why, does] if why and (does or is_test) else [why, does or by_statement(state)]
    return " ".join(filter(None, [*parts, *_odd_reads(state)]))


def _new_value(name: str, obj: HeapObject, step: int) -> str:
    """Of a value that is too long to show whole, the part that changed."""
    text, (edit, *others) = _brief(obj, step), obj.edits_at(step)
    if GAP not in text or others or not edit.added or edit.moves:
        return f"{name} is now {text}."
    if obj.type_info.shape == "set":
        return f"{name} now has {_brief(edit.at, step)}."
    if len(edit.added) > 1:
        return f"{name} is now {text}."
    return f"{name}{_place_of(edit, obj, step)} is now {_brief(edit.added[0], step)}."


def _place_of(edit: Edit, obj: HeapObject, step: int) -> str:
    return f".{edit.at}" if obj.type_info.shape == "object" else f"[{_brief(edit.at, step)}]"


def _is_returning(state: "ProgramState") -> bool:
    """Is this a return, or a `return` line that has no test of its own?"""
    recording, step = state.trace.recording, state.step
    if state.action != "line" or state.call.ended != step + 1:
        return state.action == "return"
    is_return = isinstance(recording.line_at(step).statement.node, ast.Return)
    return is_return and not tests_of(recording, step)


def _printing(state: "ProgramState") -> str:
    printed = state.trace.output_by(state.step + 1)[len(state.output) :]
    text = repr(printed.removesuffix("\n"))
    return f"prints {shorten(text, LONGEST_VALUE)}" if printed else ""


def _why_it_returns(state: "ProgramState") -> str:
    recording = state.trace.recording
    step = deciding_step(recording, state.call)
    return "" if step is None else reason(tests_of(recording, step), step)


def _is_turned_away(state: "ProgramState") -> bool:
    tree = state.trace.tree_at(state.step)
    node = tree.branch_at(state.step)[-1:] if tree and tree.noun == "call" else []
    return bool(tree and node and tree.born[node[0]] == state.step and node[0] in tree.quiet)


def _ending(state: "ProgramState") -> str:
    call = state.calls[-1].call
    name = call.function.name
    if call.ending == "is closed":
        return f"{name} is closed, since nothing needs it any more."
    if call.ending == "raises":
        return f"{name} ends with an exception."
    dropped = ", but its caller drops that value" * call.is_dropped
    return f"{name} {call.ending} {_brief(call.result, state.step)}{dropped}."


def _after_the_return(state: "ProgramState") -> list[str]:
    """The rest of the caller's test. A test that is only the call needs no more words."""
    tests = list(filter(is_smallest, tests_of(state.trace.recording, state.step)))
    is_only_the_call = len(tests) == 1 and not tests[0].site.operands
    if not tests or (is_only_the_call and not tests[0].site.text.startswith("not")):
        return []
    words = reason(tests, state.step)
    return [f"So {words}" if len(tests) == 1 else words]


def _what_the_line_does(state: "ProgramState") -> str:
    trace, step = state.trace, state.step + 1
    recording = trace.recording
    deeds = [
        f"writes {value} to cell {cell} of {grid}" for grid, cell, value in _writes(state, step)
    ]
    for name, enters, value in _pushes_and_pops(state, step):
        deeds.append(f"puts {value} into {name}" if enters else f"takes {value} out of {name}")
    if not deeds:
        deeds += filter(None, (_change(state, one) for one in recording.edited_at(step)[:MAX_TOLD]))
    if prints := _printing(state):
        deeds.append(prints)
    if step < recording.steps and recording.actions[step] == CALL:
        deeds.append(f"calls {recording.call_at(step).function.name}")
    elif assignments := _assignments(state, step):
        if isinstance(recording.line_at(state.step).statement.node, ast.For) and not deeds:
            return f"The loop goes on with {in_words(f'{n} = {text}' for n, text in assignments)}."
        deeds.append("sets " + in_words(f"{name} to {text}" for name, text in assignments))
    return f"This line {in_words(deeds)}." if deeds else ""


def _change(state: "ProgramState", obj: HeapObject) -> str:
    step = state.step + 1
    name = next(iter(state.places.get(obj, [])), name_of(obj))
    edit, *others = obj.edits_at(step)
    is_simple = not others and not edit.moves and len(edit.added + edit.removed) <= 2
    if not name or not is_simple:
        return name and f"changes {name}"
    if obj.type_info.shape == "set":
        item = _brief(edit.at, step)
        return f"adds {item} to {name}" if edit.added else f"takes {item} out of {name}"
    if not edit.added:
        return f"takes {_brief(edit.removed[0], step)} out of {name}"
    if type(obj.items) is list and not edit.replaces:
        return f"adds {in_words(_brief(one, step) for one in edit.added)} to {name}"
    return f"sets {name}{_place_of(edit, obj, step)} to {_brief(edit.added[0], step)}"


def _odd_reads(state: "ProgramState") -> list[str]:
    """A read outside the board, one that wraps round, or one whose indexes take a sum."""
    told = []
    for read in state.cell_reads:
        if read.cell is None:
            place = f"Row {read.row}" if read.col is None else f"Cell ({read.row}, {read.col})"
            told.append(f"{place} is outside the board.")
        elif read.wraps:
            index = min(read.row, read.col or 0)
            told.append(f"The index {index} wraps round: this reads cell {read.cell}.")
    if not told and state.cell_reads and state.conditions:
        facts = state.trace.recording.probe_log.of_step(state.step)
        reads = [event.site for event in facts if event.site.kind == "read"]
        if len(reads) == 1 and not all(map(str.isidentifier, reads[0].indexes)):
            told.append(f"That is cell {state.cell_reads[0].cell}.")
    return told[:1]


def _writes(state: "ProgramState", step: int) -> list[tuple[str, Any, str]]:
    """A name that takes another grid changes many cells, but writes to none."""
    board = state.trace.board
    if not board or board.grid_at(step) is not board.grid_at(step - 1):
        return []
    writes = board.writes_at(step)[:MAX_TOLD]
    return [(board.name, write.cell, _brief(write.value, step)) for write in writes]


def _pushes_and_pops(state: "ProgramState", step: int) -> list[tuple[str, bool, str]]:
    """Those of a list that is only being made are left to its assignment."""
    found = []
    for one in state.trace.containers:
        is_new = any(t.born.step == step and not t.rebuilt_from for t in one.history.objects[:50])
        for change, entry, _ in [] if is_new else one.changes_at(step)[:MAX_TOLD]:
            found.append((one.name, change == ENTERS, _brief(one.entries[entry], step)))
    return sorted(found, key=lambda one: one[1] and len({name for name, _, _ in found}) > 1)


def _assignments(state: "ProgramState", step: int) -> list[tuple[str, str]]:
    assigned = state.trace.recording.assignments(step, state.call).items()
    shown = [(name, one) for name, one in assigned if one is not UNSET and not is_definition(one)]
    return [(name, _brief(value, step)) for name, value in shown[: MAX_TOLD + 1]]


def _brief(value: Any, step: int) -> str:
    return to_text(value, step, LONGEST_VALUE)
