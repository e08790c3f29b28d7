"""When each line of a program ran, each cell was read or written, and each line was printed."""

import ast
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from ...view.panels import note
from ..interpret.board import lookup_in
from ..interpret.passing import passed_calls
from ..interpret.text import shorten
from ..interpret.trace import ProgramTrace
from ..record.calls import LINE
from .renderers import BoardRenderer, GraphRenderer

MAX_PRINTED_LINES, LONGEST_PRINTED_LINE = 2000, 200
MAX_KEY_STEPS = 5000
NEVER_RUN = (ast.Global, ast.Nonlocal, ast.Try)  # Python may report no step for these


class ProgramIndex:
    """The `Index` of a program's lane."""

    def __init__(self, trace: ProgramTrace, scene: BoardRenderer | GraphRenderer | None) -> None:
        self._trace, self._scene = trace, scene
        is_line = np.array(trace.recording.actions[: len(trace) - 1], np.uint8) == LINE
        self._line_steps = np.flatnonzero(is_line)

    def setup(self) -> dict[str, Any]:
        trace, scene, board = self._trace, self._scene, None
        if isinstance(scene, BoardRenderer):
            board = {"rows": scene.shape[0], "cols": scene.shape[1], "view": scene.view}
        bounds = [step for call in passed_calls(trace) for step in (call.began, call.ended)]
        return {
            "runs": self._runs(),
            "printed": self._printed,
            "passed": np.diff(bounds, prepend=0).astype(int).tolist(),
            "board": board,
            "shape": scene.size[0] / scene.size[1] if scene else 0,
            "hasTree": trace.tree is not None,
            "notes": note(" ".join(trace.notes)).html(),
        }

    def steps_of(self, subject: str) -> Sequence[int]:
        kind, *numbers = subject.split()
        if kind == "line":
            return self._line_steps[self._trace.lines[self._line_steps] == int(numbers[0])].tolist()
        if kind == "read":
            return self._reads.get(subject, [])
        return (self._writes if kind == "write" else self._entries).get(subject, [])

    def subjects(self) -> Iterable[str]:
        lines = (f"line {line}" for line in np.unique(self._trace.lines))
        return [*lines, *self._writes, *self._reads, *self._entries]

    def key_steps(self) -> Sequence[int]:
        trace = self._trace
        steps = np.union1d(trace.jumps["change"], trace.jumps["backtrack"])
        printing = [step for step, _ in self._printed]
        thinned = steps[:: len(steps) // MAX_KEY_STEPS + 1].tolist()
        return sorted({0, len(trace) - 1, *thinned, *printing})

    def _runs(self) -> list[int | None]:
        """For each line of the listing: how often it ran, or None if it is no statement."""
        trace = self._trace
        counts = np.bincount(trace.lines[self._line_steps], minlength=len(trace.listing.lines))
        runs: list[int | None] = [int(count) or None for count in counts]
        for file, source in {line.file: line.source for line in trace.recording.lines}.items():
            for number, statement in source.statements.items():
                node, index = statement.node, trace.listing.index(file, number, missing=-1)
                is_text = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
                is_bare = isinstance(node, ast.AnnAssign) and not node.value
                is_own = isinstance(node, ast.FunctionDef) and index >= trace.listing.own_lines
                never_runs = isinstance(node, NEVER_RUN) or is_text or is_bare or is_own
                if index >= 0 and number == statement.lines[0] and not never_runs:
                    runs[index] = runs[index] or 0
        return runs

    @cached_property
    def _printed(self) -> list[tuple[int, str]]:
        """Each line of output, with the step whose line wrote its last letter."""
        text, steps, lengths = self._trace.printed
        found, end, ends = [], 0, lengths.tolist()
        for line in text.removesuffix("\n").split("\n") if text else []:
            write = bisect_right(ends, end + max(0, len(line) - 1))
            found.append((max(0, int(steps[write]) - 1), shorten(line, LONGEST_PRINTED_LINE)))
            end += len(line) + 1
        half = MAX_PRINTED_LINES // 2
        if len(found) > MAX_PRINTED_LINES:
            found[half:-half] = [(found[half][0], f"⋮ {len(found) - 2 * half:,} more lines")]
        return found

    @cached_property
    def _writes(self) -> dict[str, list[int]]:
        """A write's step is the one whose line is about to make it."""
        steps = defaultdict(list)
        for step, (row, col), _ in self._trace.board.writes if self._trace.board else ():
            steps[f"write {row} {col}"].append(step - 1)
        return steps

    @cached_property
    def _entries(self) -> dict[str, list[int]]:
        """When a cell was pushed, or a call on it began. A test may turn it away unread."""
        steps = defaultdict(list)
        for frontier in self._trace.frontiers:
            for cell, step in zip(frontier.cells, frontier.entered.tolist()):
                if cell:
                    steps[f"entry {cell[0]} {cell[1]}"].append(step)
        return steps

    @cached_property
    def _reads(self) -> dict[str, list[int]]:
        recording, board = self._trace.recording, self._trace.board
        if not board:
            return {}
        starts, values = np.array(recording.probe_log.first_of_step), recording.probe_log.values
        steps: dict[Any, list[int]] = defaultdict(list)
        for site, indexes in recording.lookups.items():
            sample = (
                lookup_in(event, at, board.grid_at(at)) for at, event in recording.sample(site)
            )
            grids = {id(grid) for _, grid in board.bindings}
            if site.kind != "read" or not any(one and id(one.grid) in grids for one in sample):
                continue
            its_steps = (starts.searchsorted(indexes, side="right") - 1).tolist()
            for index, step in zip(indexes.tolist(), its_steps):
                owner, row, col = values[3 * index : 3 * index + 3]
                if type(row) is not int or type(col) is not int:
                    lookup = lookup_in(recording.probe_log[index], step, board.grid_at(step))
                    owner, row, col = lookup[:3] if lookup else (None, 0, 0)
                if id(owner) in grids and col is not None:
                    steps[row, col].append(step)
        found: dict[str, set[int]] = defaultdict(set)
        rows, cols = board.shape
        for (row, col), its_steps in steps.items():
            found[f"read {row + rows * (row < 0)} {col + cols * (col < 0)}"].update(its_steps)
        return {subject: sorted(its_steps) for subject, its_steps in found.items()}
