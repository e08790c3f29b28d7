"""A program's run as a Trace. A step is a line, a call or a return."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ...core.maze import Cell
from ...trace.trace import Outcome, State, Trace
from ...trace.tree import SearchTree
from ..record.calls import ACTIONS, Call
from ..record.objects import HeapObject, Summary
from .board import Board, Rows, cells_read, has_cell
from .frontier import Frontier, active_index
from .graph_run import GraphRun, GraphState
from .listing import Listing
from .node_attributes import NodeAttribute
from .open_call import OpenCall
from .origins import Origins
from .pictures import DataPicture
from .printed import Printed
from .reasons import tests_of
from .recording import Recording
from .selection import Selector
from .sentences import explain, explain_index
from .text import to_text
from .values_read import ValuesRead


@dataclass(eq=False, repr=False)
class ProgramTrace(Trace["ProgramState"]):
    """The result of `watch_code` and `%%watch`. It has no maze and no path."""

    recording: Recording  # of every step but the last, which only says how the run ended
    listing: Listing
    lines: NDArray[np.int32]  # for each step, an index into `source`
    last_call: Call
    outcome: Outcome
    summary: str
    printed: Printed
    title: str = "Your program"
    board: Board | None = None
    marks: NodeAttribute | None = None
    graph: GraphRun | None = None
    frontiers: list[Frontier] = field(default_factory=list)  # of the search, one after another
    trees: list[SearchTree | None] = field(default_factory=list)  # one for each of those
    tree: SearchTree | None = None  # the main one
    notes: list[str] = field(default_factory=list)  # which board and containers these are
    selector: Selector = field(init=False)

    maze = path = None

    @property
    def source(self) -> list[str]:
        """The program's own lines, and after them any earlier functions that it called."""
        return list(self.listing.lines)

    @property
    def output(self) -> str:
        """All that the program printed."""
        return self.printed.text

    @cached_property
    def origins(self) -> Origins:
        """The step that gave each value."""
        return Origins(self.recording)

    @cached_property
    def values_read(self) -> ValuesRead:
        """The values that each line reads."""
        return ValuesRead(self.recording, self.origins)

    def frontier_at(self, step: int) -> Frontier | None:
        """Return the container or the function that is searching at a step."""
        return self.frontiers[active_index(self.frontiers, step)] if self.frontiers else None

    def tree_at(self, step: int) -> SearchTree | None:
        """Return the tree of the search that is running at a step."""
        return self.trees[active_index(self.frontiers, step)] if self.trees else self.tree

    @cached_property
    def jumps(self) -> dict[str, NDArray[np.intp]]:
        """The steps at which the main picture or the search changes, and those that backtrack."""
        parts = [self.marks, self.graph, *self.frontiers]
        changes: list[Sequence[int]] = [part.steps for part in parts if part]
        if self.board:
            changes += [self.board.shape_changes, [write.step for write in self.board.writes]]
        if not (self.board or self.graph) or not any(map(len, changes)):
            changes.append(self.recording.edit_steps)
        if not any(map(len, changes)) and self.tree:
            changes = [self.tree.created_at]
        trees = {id(tree): tree for tree in [self.tree, *self.trees] if tree}.values()
        # A call's backtrack is on the return itself, so as to show its value.
        backtracks = [
            tree.backtracks - 1 if tree.noun == "call" else tree.backtracks for tree in trees
        ]
        return {"change": self._steps_in([[0], *changes]), "backtrack": self._steps_in(backtracks)}

    def changes_by(self, step: int) -> tuple[int, int]:
        """Return two counts that stay the same until an object or a search changes."""
        return self.recording.stores_by(step), bisect_right(self.jumps["change"].data, step)

    def _steps_in(self, lists: Sequence[ArrayLike]) -> NDArray[np.intp]:
        steps = np.unique(np.concatenate([[], *lists]).astype(np.intp))
        return steps[steps < len(self)]

    def call_at(self, step: int) -> Call:
        """Return the innermost open call."""
        return self.recording.call_at(step) if step < len(self) - 1 else self.last_call

    def step_over(self, step: int) -> int | None:
        """Return the next step of this step's call, with the calls that it makes left out."""
        call, ahead, last = self.call_at(step), step + 1, len(self) - 1
        while ahead < last and self.call_at(ahead).parent is call:
            ahead = self.call_at(ahead).ended + 1
        return min(ahead, last) if step < last else None

    def step_back_over(self, step: int) -> int | None:
        """Return the previous step of this step's call, with the calls that it made left out."""
        call, behind = self.call_at(step), step - 1
        while behind > 0 and self.call_at(behind).parent is call:
            behind = self.call_at(behind).began - 1
        return behind if behind >= 0 else None

    def __len__(self) -> int:
        return len(self.lines)

    def _state(self, step: int) -> "ProgramState":
        return ProgramState(self, step)

    def __str__(self) -> str:
        return self.summary


@dataclass(frozen=True, repr=False)
class ProgramState(State):
    """The state of a program at one step. At a "line" step, that line is about to run."""

    trace: ProgramTrace

    @property
    def action(self) -> str:
        """One of "line", "call" and "return" or, at the last step, "end", "crash" or "stop"."""
        if self.step < len(self.trace) - 1:
            return ACTIONS[self.trace.recording.actions[self.step]]
        return {"crashed": "crash", "stopped": "stop"}.get(self.trace.outcome, "end")

    @property
    def line(self) -> int:
        """An index into `trace.source`."""
        return int(self.trace.lines[self.step])

    @property
    def call(self) -> Call:
        """The record of the innermost open call."""
        return self.trace.call_at(self.step)

    @cached_property
    def _open(self) -> list[OpenCall]:
        found = []
        call: Call | None = self.call
        while call is not None:
            found.append(OpenCall(call, self.trace.recording, self.step))
            call = call.parent
        return found[::-1]

    @property
    def top_level(self) -> OpenCall:
        """The global variables that the program has used."""
        return self._open[0]

    @property
    def calls(self) -> list[OpenCall]:
        """The open calls of named functions, outermost first. Each has `name` and `variables`."""
        return self._open[1:]

    @cached_property
    def board(self) -> Rows | None:
        """The program's grid, as rows of its own values. An object in it is given as text."""
        rows = self.trace.board.at(self.step) if self.trace.board else None
        for row in rows or []:
            if not {HeapObject, Summary}.isdisjoint(map(type, row)):
                for col, value in enumerate(row):
                    if type(value) in (HeapObject, Summary):
                        row[col] = to_text(value, self.step, 40)
        return rows

    @cached_property
    def pictures(self) -> list[DataPicture]:
        """One picture for each value that the player draws, the main one first."""
        selector = self.trace.selector
        if self.action == "end":
            return selector.last_pictures(self.step)
        return selector.pictures(self.call, self.step)

    @property
    def conditions(self) -> list[tuple[str, bool]]:
        """The text and the value of each part of a test that this step evaluates."""
        is_last = self.step == len(self.trace) - 1
        tests = [] if is_last else tests_of(self.trace.recording, self.step)
        return [(test.site.text, test.holds) for test in tests if test.site.is_part]

    @property
    def reads(self) -> list[Cell]:
        """The cells of `board` that this step's line reads, in order."""
        recording, board, step = self.trace.recording, self.trace.board, self.step
        if not board or step >= recording.steps:
            return []
        events = recording.probe_log.indexes(step, step)
        cells = cells_read(recording, board.grid_at(step), events, step)
        return [cell for cell in cells if has_cell(self.board or [], cell)]

    @property
    def graph(self) -> GraphState | None:
        """The program's graph, with its `neighbors` and its `frontier`."""
        return self.trace.graph.at(self.step) if self.trace.graph else None

    @cached_property
    def frontier(self) -> list[Cell]:
        """The cells of the board that the container or the open calls hold, oldest first."""
        frontier = self.trace.frontier_at(self.step)
        return self._on_board(frontier.held_at(self.step) if frontier else [])

    @property
    def stack(self) -> list[Cell] | None:
        """The cells of `frontier` if a stack or the calls hold them, and otherwise None."""
        frontier = self.trace.frontier_at(self.step)
        return self.frontier if frontier and frontier.kind == "stack" else None

    @property
    def visited(self) -> frozenset[Cell]:
        """Every cell that has been in the frontier."""
        frontier = self.trace.frontier_at(self.step)
        return frozenset(self._on_board(frontier.seen_by(self.step) if frontier else []))

    @property
    def dead_ends(self) -> frozenset[Cell]:
        """An empty set. A recording does not show which cells a program takes for dead ends."""
        return frozenset()

    @property
    def cell(self) -> Cell | None:
        """The newest cell of the frontier. None if there is none, or if it is off the board."""
        frontier = self.trace.frontier_at(self.step)
        newest = self._on_board(frontier.held_at(self.step)[-1:] if frontier else [])
        return newest[0] if newest else None

    @property
    def value(self) -> None:
        """None. Only the states of the library's own solvers have a value."""

    @property
    def output(self) -> str:
        """All that the program has printed so far."""
        return self.trace.printed.before(self.step)

    @property
    def explanation(self) -> str:
        """What this step does and why. It is empty if there is nothing to add to the code."""
        trace = self.trace
        if self.step < len(trace) - 1:
            return explain(trace.recording, self.step, trace.printed)
        cause = ""
        if self.action == "crash" and self.step > 0:
            cause = explain_index(trace.recording, self.step - 1)
        return f"{cause} {trace.summary}".strip()

    def _on_board(self, entries: Iterable[int]) -> list[Cell]:
        # Only the size of the board matters here, and `made_at` gives that without a new copy.
        board = self.trace.board.made_at(self.step) if self.trace.board else None
        frontier = self.trace.frontier_at(self.step)
        if not board or not frontier:
            return []
        cells = (frontier.cells[index] for index in entries)
        return [cell for cell in cells if cell and has_cell(board, cell)]

    def __repr__(self) -> str:
        return f"<State at step {self.step}: {self.action}, line {self.line}>"
