"""The text in each node of a tree of calls: its arguments, and its result."""

from ...trace.tree import NO_NODE, SearchTree
from ..record.calls import NEVER, Call, Function
from ..record.objects import HeapObject, Recorded, has_shape, is_same, parts_of
from .board import Board
from .printed import Printed
from .recording import Recording, name_of
from .text import shorten, to_text

LONGEST_VALUE, LONGEST_LABEL = 16, 26  # characters
SAMPLED_CALLS = 300  # the parameters to show are chosen by so many calls of a function


class CallLabels:
    """Labels each node with the arguments that distinguish it from the calls around it."""

    tree: SearchTree

    def __init__(self, recording: Recording, board: Board | None, printed: Printed) -> None:
        self._recording, self._log = recording, recording.log
        self._board, self._printed = board, printed
        self.calls: list[Call] = []  # of each node
        self.last_calls: dict[int, Call] = {}  # by node, the last call of a resumed generator
        self._label_parameters: dict[Function, tuple[list[int], bool]] = {}

    def is_wrapped(self, call: Call, outer: int) -> bool:
        """Return whether a decorator's wrapper makes this call. If so, both share one node."""
        if outer == NO_NODE or self.calls[outer] is not call.parent:
            return False
        if call.parent.function is call.function or not call.parent.function.free_variables:
            return False
        given, own = self._log.arguments(call.parent), self._log.arguments(call)
        starred = tuple(parts_of(given[0], call.began)) if given else ()
        if own and (own == given or own == starred[: len(own)]):
            self.calls[outer] = call if own != given else call.parent
            return True
        return False

    def label(self, node: int) -> str:
        """Return a label such as "row=2, Q at (1, 3)"."""
        call = self.calls[node]
        if call.function not in self._label_parameters:
            self._label_parameters[call.function] = self._choose(call.function)
        places, needs_more = self._label_parameters[call.function]
        parts = self._arguments(call, places, by_name=True)
        if needs_more:
            parts += self._what_led_to(node, places)
        if len({other.function for other in self.calls[:SAMPLED_CALLS]}) > 1 or not parts:
            return f"{call.function.name}({', '.join(parts)})"
        return ", ".join(parts)

    def result(self, node: int) -> str:
        """Return what its call returns, in a few words."""
        call = self.last_calls.get(node, self.calls[node])
        if call.ending == "raises":
            return "exit" if call.exception == "SystemExit" else call.exception
        if node in self.tree.answers and call.result is None and (answer := self._answer(call)):
            return answer
        if call.ending != "returns":
            return ""
        return self.returned_parameter(call) or to_text(call.result, call.ended, LONGEST_VALUE)

    def _answer(self, call: Call) -> str:
        """Return what a call adds to a list of results, or else the one line that it prints."""
        if (kept := kept_by(call, self._recording)) is not None:
            return f"keeps {to_text(kept, call.ended, LONGEST_VALUE)}"
        first, end = map(self._printed.length_at, (call.began, call.ended))
        lines = self._printed.text[first:end].strip().splitlines()
        return f"prints {shorten(lines[0], LONGEST_VALUE)}" if len(lines) == 1 else ""

    def returned_parameter(self, call: Call) -> str:
        """Return the name of the parameter whose list or set the call returns, or ""."""
        if type(call.result) is not HeapObject or call.result.type_info.shape == "object":
            return ""
        pairs = zip(call.function.parameters, self._log.arguments(call))
        return next((name for name, value in pairs if value is call.result), "")

    def _choose(self, function: Function) -> tuple[list[int], bool]:
        """Return the parameters that differ between calls, and whether some calls stay alike."""
        nodes = [node for node, call in enumerate(self.calls) if call.function is function]
        del nodes[SAMPLED_CALLS:]
        arguments = [self._log.arguments(self.calls[node]) for node in nodes]
        varying = [
            place
            for place, values in enumerate(zip(*arguments))
            if not all(is_same(values[0], value) for value in values)
            and not self._is_board(values[0])
        ]

        def width(place: int) -> int:
            return max(len(self._arguments(self.calls[node], [place], True)[0]) for node in nodes)

        def has_duplicates(places: list[int]) -> bool:
            seen = {(self.tree.parents[n], *self._arguments(self.calls[n], places)) for n in nodes}
            return len(seen) < len(nodes)

        places: list[int] = []
        for place in sorted(varying, key=width):
            is_short = sum(map(width, [*places, place])) <= LONGEST_LABEL
            if is_short or not places or has_duplicates(places):
                places.append(place)
        if not places and not self._board:  # as in a recursion that never gets anywhere
            kinds = map(type, arguments[0])
            places = [place for place, kind in enumerate(kinds) if kind is not HeapObject][:3]
        return sorted(places), not places or has_duplicates(places)

    def _is_board(self, value: Recorded) -> bool:
        return bool(self._board and any(grid is value for _, grid in self._board.bindings[:50]))

    def _arguments(self, call: Call, places: list[int], by_name: bool = False) -> list[str]:
        """Return some arguments as "name=value". With `by_name`, a shared object is named."""
        values, names, parts = self._log.arguments(call), call.function.parameters, []
        for place in places:
            value = values[place]
            name = ""
            if by_name and has_shape(value, "list", "object") and _is_passed_around(value, call):
                name = name_of(value)
            parts.append(f"{names[place]}={name or _brief(value, call.began)}")
        return parts

    def _what_led_to(self, node: int, places: list[int]) -> list[str]:
        """Return the write to the board before the call, or else a list that its caller changed."""
        call, parent = self.calls[node], self.tree.parents[node]
        since = self.calls[parent].began if parent != NO_NODE else NEVER
        writes = self._board.latest_writes(call.began) if self._board else []
        if len(writes) == 1 and writes[0].step > since:
            _, cell, value = writes[0]
            text = value if type(value) is str else to_text(value, call.began)
            if places and text.isdigit():
                return [f"put {text} at {cell}"]
            return [f"{text} at {cell}"]
        for place, value in enumerate(self._log.arguments(call)):
            if place in places or not has_shape(value, "list") or self._is_board(value):
                continue
            is_popped = any(edit.removed for edit in value.edits[:SAMPLED_CALLS])
            if is_popped or value.edits_between(since, call.began):
                return self._arguments(call, [place])
        # An inner function may work on a list of the function around it.
        return [] if places else self._last_changed_list(call, since)

    def _last_changed_list(self, call: Call, since: int) -> list[str]:
        """Return the list that changed last between a step and the call, as "name=value"."""
        first, last = self._recording.edits_by(since), self._recording.edits_by(call.began)
        edited = self._recording.edited[last - 1] if first < last else None
        if edited and has_shape(edited, "list") and (name := name_of(edited)).isidentifier():
            return [f"{name}={_brief(edited, call.began)}"]
        return []


def _is_passed_around(obj: HeapObject, call: Call) -> bool:
    """Return whether an argument comes from another function, and its value makes no good label."""
    if obj.function is call.function:
        return False
    if obj.type_info.shape == "list":
        return bool(obj.edits)
    return not _plain_fields(obj, call.began)


def _plain_fields(obj: HeapObject, step: int) -> list[Recorded]:
    return [part for part in parts_of(obj, step) if type(part) not in (HeapObject, type(None))]


def _brief(value: Recorded, step: int) -> str:
    """Return a short text for a value. An object is known by its first plain fields."""
    if has_shape(value, "object") and (plain := _plain_fields(value, step)):
        return f"{value.type_info.name}({', '.join(to_text(part, step, 8) for part in plain[:2])})"
    return to_text(value, step, LONGEST_VALUE)


def kept_by(call: Call, recording: Recording) -> Recorded:
    """Return the list, tuple or string that a call adds to a list, if it changes nothing else."""
    first, last = recording.edits_by(call.began), recording.edits_by(call.ended)
    if last - first != 1 or recording.edited[first].type_info.shape != "list":
        return None
    edit = recording.edited[first].edits_at(recording.edit_steps[first])[0]
    is_whole = edit.added and not edit.removed and type(edit.added[0]) in (HeapObject, str, tuple)
    return edit.added[0] if is_whole else None
