"""A program's search tree: its recursive calls, or the entries of its container."""

import ast
from bisect import bisect_right
from collections.abc import Callable, Sequence
from functools import cache

from ...trace.narration import ENTERS, LEAVES
from ...trace.tree import NO_NODE, SearchTree
from ..record.calls import NEVER, Call
from ..record.objects import HeapObject
from .board import Board
from .frontier import Frontier
from .labels import CallLabels, kept_by
from .printed import Printed
from .recording import Recording
from .sentences import memo_entry

LONGEST_BASE_CASE = 200  # in steps


def tree_of_entries(
    recording: Recording, frontier: Frontier, label: Callable[[int], str]
) -> SearchTree:
    """Return a tree in which each entry stands under the one that it came from."""
    history = frontier.history
    are_cells = all(frontier.cells) and len(set(frontier.cells)) == len(frontier.cells)
    tree = SearchTree("cell" if are_cells else "item", label)
    tree.jumps_back = frontier.kind == "stack" and not frontier.is_route
    events = [(timestamp.step, change, entry) for change, entry, timestamp in history.changes]
    tree.grow(events, frontier.is_route, history.generations)

    taken = [(step, entry) for step, change, entry in events if change == LEAVES]
    tree.ended = {entry: step for step, entry in taken}
    if not frontier.is_route:
        for entry in history.restarts():
            tree.parents[entry] = NO_NODE
        parents = set(tree.parents)
        for (step, entry), (following, _) in zip(taken, taken[1:]):
            if entry not in parents and _is_skipped(recording, range(step, following - 1)):
                tree.pruned.add(entry)
    return tree


def _is_skipped(recording: Recording, steps: range) -> bool:
    """Return whether the steps after a pop change nothing, and go through no neighbors."""
    if len(steps) > LONGEST_BASE_CASE or recording.has_edits(steps.start, steps.stop):
        return False
    return not any(isinstance(recording.line_at(step).statement.node, ast.For) for step in steps)


def tree_of_calls(recording: Recording, board: Board | None, printed: Printed) -> SearchTree:
    """Return a tree in which each recursive call stands under the nearest such call above it."""
    labels = CallLabels(recording, board, printed)
    tree = SearchTree("call", cache(labels.label), result=labels.result)
    labels.tree = tree
    node_of = {recording.calls[0]: NO_NODE}  # its own, or that of the nearest recursive call above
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
        if call.is_dropped and not labels.returned_parameter(call):
            tree.dropped.add(node_of[call])
    for step, _, node in sorted(moves):  # within one step, a return is before a call
        tree.move(step, node)
    _classify_leaves(tree, labels.calls, recording, printed.steps.tolist())
    leaves = set(tree.ended).difference(tree.parents)
    tree.memoized = {node for node in leaves if memo_entry(recording, labels.calls[node])}
    tree.pruned -= tree.memoized
    tree.answers -= tree.memoized
    return tree


def _classify_leaves(
    tree: SearchTree, calls: list[Call], recording: Recording, output_steps: Sequence[int]
) -> None:
    """Add each leaf that finds an answer to `answers`, and each base case to `pruned`."""
    leaves = sorted(set(tree.ended).difference(tree.parents))
    printing = set()
    for node in leaves:
        call = calls[node]
        prints = bisect_right(output_steps, call.began) < bisect_right(output_steps, call.ended)
        is_kept = kept_by(call, recording) is not None and not _has_a_loop(call, recording)
        if call.result is True or call.ending == "yields" or is_kept:
            tree.answers.add(node)
        elif prints:
            printing.add(node)
        elif not recording.has_edits(call.began, call.ended) and not _has_a_loop(call, recording):
            is_no = call.result is None or call.result is False or call.result in (0, -1)
            if is_no or (type(call.result) is HeapObject and not call.result.items):
                tree.pruned.add(node)
    if printing and not _prints_everywhere(tree, calls, output_steps):
        tree.answers |= printing


def _prints_everywhere(tree: SearchTree, calls: list[Call], output_steps: Sequence[int]) -> bool:
    """Return whether most calls print before they go deeper, so that printing is no answer."""
    firsts = [node for node, parent in enumerate(tree.parents) if parent == node - 1 >= 0]
    printed = [bisect_right(output_steps, call.began) for call in calls]
    return 2 * sum(printed[node - 1] < printed[node] for node in firsts) > len(firsts)


def _has_a_loop(call: Call, recording: Recording) -> bool:
    steps = range(call.began, min(call.ended, recording.steps))
    own = (step for step in steps if recording.step_calls[step] == call.number)
    return len(steps) > LONGEST_BASE_CASE or any(recording.line_at(s).statement.body for s in own)
