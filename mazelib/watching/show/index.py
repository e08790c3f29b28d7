"""When each line of a program ran, and when each line of its output was printed."""

import ast
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from ...view.panels import note
from ..interpret.helper_calls import helper_calls
from ..interpret.text import shorten
from ..interpret.trace import ProgramTrace
from ..record.calls import LINE
from .sketches import Sketcher

MAX_PRINTED_LINES, LONGEST_PRINTED_LINE = 2000, 200
MAX_KEY_STEPS, SAMPLED_STEPS = 10_000, 6
NEVER_RUN = (ast.Global, ast.Nonlocal, ast.Try)  # Python may report no step for these


class ProgramIndex:
    """The `StepIndex` of a program's lane."""

    def __init__(self, trace: ProgramTrace, sketcher: Sketcher) -> None:
        self._trace, self._sketcher = trace, sketcher
        is_line = np.array(trace.recording.actions[: len(trace) - 1], np.uint8) == LINE
        self._line_steps = np.flatnonzero(is_line)

    def setup(self) -> dict[str, Any]:
        trace = self._trace
        steps = np.linspace(0, len(trace) - 1, SAMPLED_STEPS).astype(int).tolist()
        states = [trace[step] for step in steps]
        scenes = [
            [(sketch.width, sketch.height) for sketch in self._sketcher.sketches(state)]
            for state in states
        ]
        trees = [(tree.width, tree.height) for tree in map(self._sketcher.tree, states) if tree]
        largest = max(scenes, key=lambda sizes: sum(width * height for width, height in sizes))
        runs = self._runs()
        bounds = [step for call in helper_calls(trace) for step in (call.began, call.ended)]
        return {
            "runs": runs,
            "blockers": self._blockers(runs),
            "printed": self._printed,
            "passed": np.diff(bounds, prepend=0).astype(int).tolist(),
            "sizes": {"sketches": largest, "tree": max(trees, default=None)},
            "hasTree": trace.tree is not None,
            "notes": note(" ".join(trace.notes)).html(),
        }

    def steps_of(self, subject: str) -> Sequence[int]:
        line = int(subject.removeprefix("line "))
        return self._line_steps[self._trace.lines[self._line_steps] == line].tolist()

    def subjects(self) -> Iterable[str]:
        return [f"line {line}" for line in np.unique(self._trace.lines)]

    def key_steps(self) -> Sequence[int]:
        trace = self._trace
        steps = np.union1d(trace.jumps["change"], trace.jumps["backtrack"])
        printing = [origin for _, _, origin in self._printed]
        thinned = steps[:: len(steps) // MAX_KEY_STEPS + 1].tolist()
        writing = map(trace.recording.step_that_made, thinned)  # where a click on a value goes
        return sorted({0, len(trace) - 1, *thinned, *writing, *printing})

    def _runs(self) -> list[int | None]:
        """Return how often each line of the listing ran, or None if it is no statement."""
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

    def _blockers(self, runs: list[int | None]) -> dict[int, tuple[int, str]]:
        """For each line that never ran, return a step that kept it from running, and a remark."""
        trace, found = self._trace, {}
        for file, source in {line.file: line.source for line in trace.recording.lines}.items():
            nodes = [statement.node for statement in source.statements.values() if statement.node]
            before = dict(pair for node in dict.fromkeys(nodes) for pair in _predecessors(node))
            for node in nodes:
                index = blocker = trace.listing.index(file, getattr(node, "lineno", 0), missing=-1)
                if index < 0 or runs[index] != 0:
                    continue
                while node in before and not runs[blocker]:
                    node = before[node]
                    blocker = trace.listing.index(file, getattr(node, "lineno", 0), missing=index)
                if not runs[blocker]:
                    step, reason = len(trace) - 1, "The program ended first."
                elif isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
                    step = self.steps_of(f"line {blocker}")[-1]
                    reason = f"Nothing called {node.name}."
                else:
                    step = self.steps_of(f"line {blocker}")[-1]
                    reason = f"This is the last run of line {blocker + 1}, which never led to it."
                found[index] = step, f"Line {index + 1} never ran. {reason}"
        return found

    @cached_property
    def _printed(self) -> list[tuple[int, str, int]]:
        """Each line of output, with the step after which it shows, and the step of its line."""
        text, steps, lengths = self._trace.printed
        found, end, ends = [], 0, lengths.tolist()
        for line in text.removesuffix("\n").split("\n") if text else []:
            write = bisect_right(ends, end + max(0, len(line) - 1))
            origin = self._trace.recording.step_that_made(int(steps[write]))
            shows_after = max(0, int(steps[write]) - 1)
            found.append((shows_after, shorten(line, LONGEST_PRINTED_LINE), origin))
            end += len(line) + 1
        half = MAX_PRINTED_LINES // 2
        if len(found) > MAX_PRINTED_LINES:
            shows_after, _, origin = found[half]
            found[half:-half] = [(shows_after, f"⋮ {len(found) - 2 * half:,} more lines", origin)]
        return found


def _predecessors(node: ast.AST) -> Iterator[tuple[ast.AST, ast.AST]]:
    """Yield each statement of a node's blocks, with the one before it or else with the node."""
    blocks = [getattr(node, name, []) for name in ("body", "orelse", "finalbody")]
    blocks += [[handler] for handler in getattr(node, "handlers", [])]
    blocks += [case.body for case in getattr(node, "cases", [])]
    for block in blocks:
        yield from zip(block, [node, *block])
