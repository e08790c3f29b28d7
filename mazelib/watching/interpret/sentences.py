"""The explanation of a program's step. It states recorded facts, and is empty if there are none."""

import ast
from collections import defaultdict

from ...trace.words import pluralize
from ..record.calls import CALL, RETURN, Call
from ..record.objects import (
    SEQUENCES,
    UNSET,
    HeapObject,
    Recorded,
    is_overridden,
    is_same,
    shape_of,
)
from ..record.sites import ProbeEvent
from .board import indexes_in
from .changes import LONGEST_VALUE, MAX_LISTED, Changes
from .control_flow import is_return, items_to_go, last_logged, logged_at, sites_around
from .evaluation import item_of
from .printed import Printed
from .reasons import code, deciding_step, is_smallest, reason, tests_of
from .recording import Recording
from .text import in_words, shorten, to_text

STEPS_OF_A_MEMO = 6  # a call that only looks up its answer has at most so many steps


def explain(recording: Recording, step: int, output: Printed) -> str:
    """Return what a step does and why."""
    call, action = recording.call_at(step), recording.actions[step]
    if action == CALL:
        return _call(recording, call)
    changes = Changes(recording, step)
    phrases = changes.phrases()
    printed = output.text[output.length_at(step) : output.length_at(changes.end)].removesuffix("\n")
    if printed:
        phrases.append(f"prints {shorten(repr(printed), LONGEST_VALUE)}")
    if error := recording.errors.get(step):
        phrases.append("exits the program" if error == "SystemExit" else f"raises {error}")
    if action == RETURN:
        sentences = [*_return(recording, call), _rest_of_test(recording, step)]
        sentences.append(f"Then its caller {_joined(phrases)}." if phrases else "")
    else:
        sentences = _line(recording, step, changes, phrases)
    sentences += [
        *changes.side_effects(),
        *_on_caches_and_filters(recording, step),
        explain_index(recording, step),
    ]
    return " ".join(filter(None, sentences))


def _call(recording: Recording, call: Call) -> str:
    """Return the sentences of a step that begins a call."""
    pairs = zip(call.function.parameters, recording.log.arguments(call))
    arguments = [
        f"{name}={_text(value, call.began)}" for name, value in pairs if value is not UNSET
    ]
    words = f"{'Resume' if call.resumes else 'Call'} {call.function.name}({', '.join(arguments)})."
    step = deciding_step(recording, call) if call.function.is_recursive else None
    if step is None or not recording.is_read_only(call, STEPS_OF_A_MEMO):
        return words
    why = reason(tests_of(recording, step), step)
    return f"{words} It will return at once: {why[:1].lower()}{why[1:]}"


def _return(recording: Recording, call: Call) -> list[str]:
    """Return the sentences about how a call ends."""
    name = call.function.name
    if call.ending == "is closed":
        return [f"The generator {name} is closed."]
    if call.exception == "SystemExit":
        return [f"{name} ends, because the program exits."]
    if call.ending == "raises":
        return [f"{name} ends with {call.exception or 'an exception'}."]
    words = f"{name} {call.ending} {_text(call.result, call.ended)}"
    if call.is_dropped and not any(call.result is given for given in recording.log.arguments(call)):
        words += ", but its caller does not use that value"
    if entry := memo_entry(recording, call):
        return [f"{words}.", f"An earlier call stored that answer in the memo, at {entry}."]
    step = deciding_step(recording, call)
    why = "" if step is None else reason(tests_of(recording, step), step, is_past=True)
    return [f"{words}.", why]


def memo_entry(recording: Recording, call: Call) -> str:
    """Return the entry, such as "memo[3]", from which a call took an earlier call's answer."""
    if call.ending != "returns" or not recording.is_read_only(call, STEPS_OF_A_MEMO):
        return ""
    if _is_constant(getattr(recording.line_at(call.ended).statement.node, "value", None)):
        return ""
    for index in reversed(recording.probe_log.indexes(call.began, call.ended - 1)):
        event = recording.probe_log[index]
        for owner, key in _lookups_in(event, call.ended)[-1:]:
            if type(owner) is HeapObject and is_same(item_of(owner, key, call.ended), call.result):
                edits = reversed(owner.edits_between(-1, call.began))
                write = next((edit for edit in edits if is_same(edit.at, key)), None)
                if write and write.timestamp.call.function is call.function:
                    return _as_code(event, call.ended)
    return ""


def _rest_of_test(recording: Recording, step: int) -> str:
    """Return how the caller's test ends. One that is only the call needs no more words."""
    tests = tests_of(recording, step)
    parts = list(filter(is_smallest, tests))
    if len(parts) == 1 and not parts[0].site.operands and not parts[0].site.text.startswith("not"):
        return ""
    why = _why(recording, step)
    return why and f"In its caller, {why[:1].lower()}{why[1:]}"


def _line(recording: Recording, step: int, changes: Changes, phrases: list[str]) -> list[str]:
    """Return the sentences of a step that runs a line."""
    node, call = changes.line.statement.node, changes.call
    is_loop = isinstance(node, ast.For | ast.AsyncFor)
    if is_loop and (words := _loop(recording, step, changes, phrases)):
        return [words]
    gives_a_value = call.ended == changes.end > step and call.result is not None
    if call.ending == "returns" and not is_return(changes.line):  # as in a `finally` block
        gives_a_value = False
    if gives_a_value and not (isinstance(node, ast.Return) and _is_constant(node.value)):
        phrases = [*phrases, f"{call.ending} {_text(call.result, call.ended)}"]
    sentences = [_why(recording, step), f"This line {_joined(phrases)}." if phrases else ""]
    if isinstance(node, ast.match_case):
        sentences.insert(0, _case(recording, step, node))
    if left := items_to_go(recording, step):
        items = pluralize(left[1], "item")
        sentences.append(f"This leaves the loop over {code(left[0].text)} with {items} to go.")
    is_last_of_a_cell = call.parent is None and changes.end == recording.steps
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Compare) and not is_last_of_a_cell:
        sentences.append("This line only compares, and the result is not used.")
    return sentences


def _loop(recording: Recording, step: int, changes: Changes, phrases: list[str]) -> str:
    """Return a sentence if a `for` line only takes an item or ends, or else an empty string."""
    is_whole = step < changes.end < recording.steps and step not in recording.errors
    following = recording.line_at(changes.end) if is_whole else None
    if not following or recording.actions[changes.end] == CALL:
        return ""
    statement, assignments = changes.line.statement, changes.assignments()
    if assignments and len(assignments) == len(phrases):
        return f"The loop goes on with {in_words(' = '.join(pair) for pair in assignments)}."
    is_inside = following.line_number in statement.body or following.statement is statement
    is_last = changes.call.ended == changes.end and statement.body.start not in statement.lines
    if not phrases and (is_last or not is_inside):
        return "The loop has no more items."
    return ""


def _why(recording: Recording, step: int) -> str:
    """Return the reason of a step's test. Of a comprehension's, the last counts only in `any`."""
    tests, line = tests_of(recording, step), recording.line_after(step)
    if not line.is_anonymous and line.statement.names.isdisjoint({"any", "all"}):
        tests = [test for test in tests if not test.site.is_repeated]
    if words := reason(tests, step):
        events = recording.probe_log.of_step(step)
        reads = [event for event in events if event.site.kind == "read" and event.site.text]
        if len(reads) == 1 and any(_is_computed(index) for index in reads[0].site.indexes):
            return f"{words} It reads {_as_code(reads[0], step)}."
    return words


def _case(recording: Recording, step: int, case: ast.match_case) -> str:
    """Return a sentence that says whether the subject matches a `case`, or "" if unknown."""
    line, call = recording.line_at(step), recording.call_at(step)
    matches = sites_around(recording, line, "subject")
    if not matches or line.line_number != case.pattern.lineno:
        return ""
    subject = _text(last_logged(recording, matches[-1], call, step)[1], step)
    if any(site.kind == "match" for site, _ in logged_at(recording, step)):
        return f"{subject} matches this case."
    if step in recording.errors:
        return ""
    if step + 1 < recording.steps and call.ended != step + 1:
        following = recording.line_at(step + 1).statement.node
        if recording.actions[step + 1] == CALL or following is case:
            return ""  # the guard is still being evaluated
    return f"{subject} does not match this case."


def _on_caches_and_filters(recording: Recording, step: int) -> list[str]:
    """Return sentences on what a cache answered, and on what a comprehension left out."""
    sentences = []
    left_out = defaultdict(list)  # by the part of the test that decided
    for site, value in logged_at(recording, step):
        if site.kind == "cached" and recording.actions[step] == RETURN:
            answer = _text(value, step)
            sentences.append(f"The caller's next call of {site.text} gets {answer} from its cache.")
        elif site.kind == "cached":
            sentences.append(f"{site.text} is not called: its cache answers {_text(value, step)}.")
        elif site.kind == "left out":
            test = recording.probe_log[value[1]]
            left_out[test.site.text, test.holds].append(value[0])
    for (text, holds), values in list(left_out.items())[:MAX_LISTED]:
        named = [_text(value, step) for value in values[:MAX_LISTED]]
        if len(values) > MAX_LISTED:
            named.append(f"{len(values) - MAX_LISTED:,} more")
        why = f"{code(text)} is {holds}"
        sentences.append(f"The comprehension leaves out {in_words(named)}, for which {why}.")
    return list(dict.fromkeys(sentences))[:MAX_LISTED]


def explain_index(recording: Recording, step: int) -> str:
    """Return a sentence if an index of this step is out of range or unexpectedly negative."""
    has_failed = recording.errors.get(step) == "IndexError"
    for index in reversed(recording.probe_log.indexes(step, step)[-50:]):
        event = recording.probe_log[index]
        for (owner, key), text in zip(_lookups_in(event, step), event.site.indexes):
            if type(key) is not int or not (shape_of(owner) in SEQUENCES or type(owner) is str):
                continue
            if is_overridden(owner, "__getitem__"):
                continue
            if has_failed and item_of(owner, key, step) is UNSET:
                return f"The index {key} is out of range, in {_as_code(event, step)}."
            if key < 0 and not text.startswith(("-", "~")):
                return f"The index {code(text)} is {key}, so Python counts from the end."
    return ""


def _lookups_in(event: ProbeEvent, step: int) -> list[tuple[Recorded, Recorded]]:
    """Return the (container, key) of each lookup in `memo[n]`, `grid[r][c]` or `array[r, c]`."""
    if event.site.kind == "test" or event.values[1] is UNSET:
        return []
    owner, (first, second) = event.values[0], indexes_in(event)
    if second is UNSET:
        return [(owner, first)]
    return [(owner, first), (item_of(owner, first, step), second)]


def _as_code(event: ProbeEvent, step: int) -> str:
    """Return a lookup with the values of its indexes, such as "grid[2][3]"."""
    keys = "".join(f"[{_text(key, step)}]" for key in event.values[1:] if key is not UNSET)
    return f"{event.site.text or '…'}{keys}"


def _joined(phrases: list[str]) -> str:
    """Return the phrases as one, without repeating the word "sets".

    >>> _joined(["sets a to 1", "sets b to 2"])
    'sets a to 1 and b to 2'
    """
    if all(phrase.startswith("sets ") for phrase in phrases):
        return "sets " + in_words(phrase.removeprefix("sets ") for phrase in phrases)
    return in_words(phrases)


def _is_constant(node: ast.AST | None) -> bool:
    return node is None or isinstance(node, ast.Constant)


def _is_computed(index: str) -> bool:
    return not index.isidentifier() and not index.lstrip("-").isdigit() and index[0] not in "'\""


def _text(value: Recorded, step: int) -> str:
    return to_text(value, step, LONGEST_VALUE)
