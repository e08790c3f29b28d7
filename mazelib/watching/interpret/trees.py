"""A program's search tree: its recursive calls, or the entries of its container."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from typing import Any

from ...trace.narration import ENTERS, LEAVES
from ...trace.tree import NO_NODE, SearchTree
from ..record.calls import NEVER, Call, Function
from ..record.things import Thing, is_same, parts_of
from .board import Board
from .frontier import Frontier
from .recording import Recording
from .text import is_definition, to_text

LONGEST_VALUE, LONGEST_LABEL = 16, 26  # characters
JUDGED_CALLS = 300  # by which a function's telling parameters are chosen
LONGEST_REFUSAL = 200  # steps


def tree_of_entries(recording: Recording, frontier: Frontier, nodes: Sequence[Any]) -> SearchTree:
    """Each entry stands under the one that it came from. `nodes` are what they stand for."""

    def label(entry: int) -> str:
        value = frontier.entries[entry] if nodes[entry] is None else nodes[entry]
        return to_text(value, int(frontier.entered[entry]), LONGEST_LABEL)

    history = frontier.history
    tree = SearchTree("cell" if any(frontier.cells) else "item", label)
    tree.jumps_back = frontier.kind == "stack" and not frontier.is_route
    at: dict[int, int] = defaultdict(lambda: NO_NODE)  # for each list of this name
    for change, entry, moment in history.changes:
        life = history.lives[entry]
        if change == ENTERS:
            tree.add(moment.step, at[life])
        if frontier.is_route:
            at[life] = entry if change == ENTERS else tree.parents[entry]
        elif change == LEAVES:
            at[life] = entry
        if change == LEAVES:
            tree.ended[entry] = moment.step
        tree.move(moment.step, at[life])
    if not frontier.is_route:
        taken = [
            (moment.step, entry) for change, entry, moment in history.changes if change == LEAVES
        ]
        parents = set(tree.parents)
        for (step, entry), (following, _) in zip(taken, taken[1:]):
            if entry not in parents and not recording.has_edits(step, following - 1):
                tree.quiet.add(entry)
    return tree


def tree_of_calls(
    recording: Recording, board: Board | None, output_steps: Sequence[int]
) -> SearchTree:
    """Each call of a recursive function stands under the nearest such call above it."""
    labels = _Labels(recording, board)
    tree = SearchTree("call", cache(labels.label), result=labels.result)
    labels.tree = tree
    node_of = {
        recording.calls[0]: NO_NODE
    }  # of each call, or of the nearest recursive one above it
    moves = []
    for call in recording.calls[1:]:
        if call.began >= recording.steps:
            break
        node_of[call] = outer = node_of.get(call.parent or call, NO_NODE)
        if not call.function.is_recursive or labels.is_wrapped(call, outer):
            continue
        if call.resumes:
            node_of[call] = node_of[call.resumes]
            labels.last_calls[node_of[call]] = call
        else:
            node_of[call] = tree.add(call.began, outer)
            labels.calls.append(call)
        moves.append((call.began, ENTERS, node_of[call]))
        if call.ended != NEVER:
            moves.append((call.ended + 1, LEAVES, outer))
            if call.ending != "yields":
                tree.ended[node_of[call]] = call.ended
        if call.is_dropped and not labels.handed_back(call):
            tree.dropped.add(node_of[call])
    for step, _, node in sorted(moves):  # within one step, a return is before a call
        tree.move(step, node)
    _judge_leaves(tree, labels.calls, recording, output_steps)
    return tree


def _judge_leaves(
    tree: SearchTree, calls: list[Call], recording: Recording, output_steps: Sequence[int]
) -> None:
    """A leaf either gives an answer, or is turned away at once, or looks about and gives up."""
    leaves = sorted(set(tree.ended).difference(tree.parents))
    printing = set()
    for node in leaves:
        call = calls[node]
        prints = bisect_right(output_steps, call.began) < bisect_right(output_steps, call.ended)
        if call.result is True or call.ending == "yields" or _keeps_a_copy(call, recording):
            tree.answers.add(node)
        elif prints:
            printing.add(node)
        elif not recording.has_edits(call.began, call.ended) and not _has_a_loop(call, recording):
            is_no = call.result is None or call.result is False or call.result in (0, -1)
            if is_no or (type(call.result) is Thing and not call.result.items):
                tree.quiet.add(node)
    if printing and not _prints_everywhere(tree, calls, output_steps):
        tree.answers |= printing


def _keeps_a_copy(call: Call, recording: Recording) -> bool:
    """Is its only change to add a whole list, tuple or text to a list, as `found.append(path)`?"""
    first, last = (bisect_right(recording.edit_steps, step) for step in (call.began, call.ended))
    if last - first != 1 or recording.edited[first].form.shape != "list":
        return False
    edit = recording.edited[first].edits_at(recording.edit_steps[first])[0]
    is_whole = edit.added and type(edit.added[0]) in (Thing, str, tuple)
    return bool(is_whole) and not edit.removed and not _has_a_loop(call, recording)


def _prints_everywhere(tree: SearchTree, calls: list[Call], output_steps: Sequence[int]) -> bool:
    """Do most calls print before they go deeper? Then printing tells nothing of a leaf."""
    firsts = [node for node, parent in enumerate(tree.parents) if parent == node - 1 >= 0]
    printed = [bisect_right(output_steps, call.began) for call in calls]
    return 2 * sum(printed[node - 1] < printed[node] for node in firsts) > len(firsts)


def _has_a_loop(call: Call, recording: Recording) -> bool:
    steps = range(call.began, min(call.ended, recording.steps))
    own = (step for step in steps if recording.step_calls[step] == call.number)
    return len(steps) > LONGEST_REFUSAL or any(recording.line_at(s).statement.body for s in own)


class _Labels:
    """A node is labelled with the arguments that tell it from the calls around it."""

    tree: SearchTree

    def __init__(self, recording: Recording, board: Board | None) -> None:
        self._log, self._board = recording.log, board
        self.calls: list[Call] = []  # of each node
        self.last_calls: dict[int, Call] = {}  # of a generator that is gone on with
        self._telling: dict[Function, tuple[list[int], bool]] = {}

    def is_wrapped(self, call: Call, outer: int) -> bool:
        """Is this the call that a decorator's wrapper makes, with the arguments that it got?"""
        if outer == NO_NODE or self.calls[outer] is not call.parent:
            return False
        if call.parent.function is call.function or not call.parent.function.borrowed:
            return False
        given, own = self._log.arguments(call.parent), self._log.arguments(call)
        starred = tuple(parts_of(given[0], call.began)) if given else ()
        if own and (own == given or own == starred[: len(own)]):
            self.calls[outer] = call if own != given else call.parent
            return True
        return False

    def label(self, node: int) -> str:
        call = self.calls[node]
        if call.function not in self._telling:
            self._telling[call.function] = self._choose(call.function)
        places, needs_more = self._telling[call.function]
        parts = self._arguments(call, places)
        if needs_more:
            parts += self._what_led_to(node, places)
        if len({one.function for one in self.calls[:JUDGED_CALLS]}) > 1 or not parts:
            return f"{call.function.name}({', '.join(parts)})"
        return ", ".join(parts)

    def result(self, node: int) -> str:
        call = self.last_calls.get(node, self.calls[node])
        if call.ending == "raises":
            return "error"
        if call.ending != "returns":
            return ""
        return self.handed_back(call) or to_text(call.result, call.ended, LONGEST_VALUE)

    def handed_back(self, call: Call) -> str:
        """The parameter whose very list or set the call returns, which its caller still has."""
        is_collection = type(call.result) is Thing and call.result.form.shape != "object"
        pairs = zip(call.function.parameters, self._log.arguments(call) if is_collection else ())
        return next((name for name, value in pairs if value is call.result), "")

    def _choose(self, function: Function) -> tuple[list[int], bool]:
        """The parameters that differ between calls, and whether those leave some calls alike."""
        nodes = [n for n, call in enumerate(self.calls) if call.function is function][:JUDGED_CALLS]
        arguments = [self._log.arguments(self.calls[node]) for node in nodes]
        varying = [
            place
            for place, values in enumerate(zip(*arguments))
            if not all(is_same(values[0], one) for one in values) and not self._is_board(values[0])
        ]

        def width(place: int) -> int:
            return max(len(self._arguments(self.calls[node], [place])[0]) for node in nodes)

        def has_twins(places: list[int]) -> bool:
            seen = {(self.tree.parents[n], *self._arguments(self.calls[n], places)) for n in nodes}
            return len(seen) < len(nodes)

        places: list[int] = []
        for place in sorted(varying, key=width):
            is_short = sum(map(width, [*places, place])) <= LONGEST_LABEL
            if is_short or not places or has_twins(places):
                places.append(place)
        if not places and not self._board:  # as in a recursion that never gets anywhere
            places = [p for p, one in enumerate(arguments[0]) if type(one) is not Thing][:3]
        return sorted(places), not places or has_twins(places)

    def _is_board(self, value: Any) -> bool:
        return bool(self._board and any(grid is value for _, grid in self._board.holders[:50]))

    def _arguments(self, call: Call, places: list[int]) -> list[str]:
        values, names = self._log.arguments(call), call.function.parameters
        return [f"{names[place]}={_brief(values[place], call.began)}" for place in places]

    def _what_led_to(self, node: int, places: list[int]) -> list[str]:
        """The write to the board before the call, or else a list that its caller changed."""
        call, parent = self.calls[node], self.tree.parents[node]
        since = self.calls[parent].began if parent != NO_NODE else NEVER
        writes = self._board.latest_writes(call.began) if self._board else []
        if len(writes) == 1 and writes[0].step > since:
            value = writes[0].value
            return [
                f"{value if type(value) is str else to_text(value, call.began)} at {writes[0].cell}"
            ]
        for place, value in enumerate(self._log.arguments(call)):
            is_list = (
                type(value) is Thing and value.form.shape == "list" and not self._is_board(value)
            )
            if is_list and place not in places and value.edits_between(since, call.began):
                return self._arguments(call, [place])
        return []


def _brief(value: Any, step: int) -> str:
    """An object is known by its first plain field, as a node of a tree is by its key."""
    if type(value) is Thing and value.form.shape == "object" and not is_definition(value):
        plain = [
            part for part in parts_of(value, step) if type(part) is not Thing and part is not None
        ]
        if plain:
            return f"{value.form.name}({', '.join(to_text(p, step, 8) for p in plain[:2])})"
    return to_text(value, step, LONGEST_VALUE)
