"""A program's run as a Trace. A step is a line, a call or a return."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...core.maze import Cell
from ...trace.trace import Outcome, State, Trace
from ...trace.tree import SearchTree
from ..record.boards import BoardHistory, Rows
from ..record.calls import ACTIONS, RETURN, Call, OpenCall, VariableLog
from ..record.snapshots import shorten, to_text
from .frontier import Frontier

MAX_TOLD = 3  # the changes of each kind that an explanation lists


class ProgramLog(NamedTuple):
    """How the steps of a program are stored."""

    # For each step: its index in ACTIONS, its line of the source, and its innermost call.
    actions: NDArray[np.uint8]
    lines: NDArray[np.int32]
    call_numbers: NDArray[np.int32]
    calls: list[Call]
    variables: VariableLog
    output_steps: NDArray[np.int32]  # from output_steps[k] on, the output is output_lengths[k] long
    output_lengths: NDArray[np.int32]

    def call_at(self, step: int) -> Call:
        """The innermost open call."""
        return self.calls[self.call_numbers[step]]


@dataclass(eq=False, repr=False)
class ProgramTrace(Trace["ProgramState"]):
    """What `watch_code` and `%%watch` give. It has no maze and no path."""

    _steps: ProgramLog
    _source: list[str]
    outcome: Outcome
    summary: str
    output: str  # all that the program printed
    title: str = "Your program"
    board: BoardHistory | None = None
    marks: BoardHistory | None = None  # a second grid, such as `visited`
    frontier: Frontier | None = None
    tree: SearchTree | None = None
    notes: list[str] = field(default_factory=list)  # which board and container these are

    maze = path = None

    @property
    def source(self) -> list[str]:
        """The program's own lines, and after them any earlier functions that it called."""
        return list(self._source)

    @cached_property
    def jumps(self) -> dict[str, NDArray[np.intp]]:
        """The steps at which the board or the container changes, and those that back up."""
        changes: list[Any] = []
        for grid in (self.board, self.marks):
            if grid:
                changes += [grid.shape_changes, [write.step for write in grid.writes]]
        if self.frontier:
            changes += [self.frontier.entered, self.frontier.left]
        steps = np.unique(np.concatenate([[0], *changes]).astype(np.intp))
        backtracks = self.tree.backtracks if self.tree else np.array([], np.intp)
        if self.tree and self.tree.noun == "call":  # stop on the return itself, to show its value
            backtracks = backtracks - 1
        return {"change": steps[steps < len(self)], "backtrack": backtracks}

    def step_over(self, step: int) -> int | None:
        """The next step of this step's call, with the calls that it makes left out."""
        call, ahead = self._steps.call_at(step), step + 1
        while ahead < len(self) and self._steps.call_at(ahead).parent is call:
            ahead = self._steps.call_at(ahead).ended + 1
        return min(ahead, len(self) - 1) if step < len(self) - 1 else None

    def step_back_over(self, step: int) -> int | None:
        """The same, backwards."""
        call, behind = self._steps.call_at(min(step, len(self) - 1)), step - 1
        while behind > 0 and self._steps.call_at(behind).parent is call:
            behind = self._steps.call_at(behind).began - 1
        return behind if behind >= 0 else None

    def __len__(self) -> int:
        return len(self._steps.actions)

    def _state(self, step: int) -> "ProgramState":
        return ProgramState(self, step)

    def __str__(self) -> str:
        return self.summary


@dataclass(frozen=True, repr=False)
class ProgramState(State):
    """How a program stands at one step. At a "line" step, that line is about to run."""

    trace: ProgramTrace

    @property
    def action(self) -> str:
        """One of "line", "call" and "return" or, at the last step, "end", "crash" or "stop"."""
        return ACTIONS[self.trace._steps.actions[self.step]]

    @property
    def line(self) -> int:
        """An index into `trace.source`."""
        return int(self.trace._steps.lines[self.step])

    @property
    def _call(self) -> Call:
        return self.trace._steps.call_at(self.step)

    @cached_property
    def _open(self) -> list[OpenCall]:
        found = []
        call: Call | None = self._call
        while call is not None:
            found.append(OpenCall(call, self.trace._steps.variables, self.step))
            call = call.parent
        return found[::-1]

    @property
    def top_level(self) -> OpenCall:
        """The global variables that the program names."""
        return self._open[0]

    @property
    def calls(self) -> list[OpenCall]:
        """The open calls of named functions, outermost first. Each has `name` and `variables`."""
        return self._open[1:]

    @cached_property
    def board(self) -> Rows | None:
        """The program's grid, as rows of its own values."""
        return self.trace.board.at(self.step) if self.trace.board else None

    @cached_property
    def frontier(self) -> list[Cell]:
        """The cells of the board that the container or the open calls hold, oldest first."""
        frontier = self.trace.frontier
        return self._on_board(frontier.held_at(self.step) if frontier else [])

    @property
    def stack(self) -> list[Cell] | None:
        """The same, or None unless they are held in a stack or by calls."""
        frontier = self.trace.frontier
        return self.frontier if frontier and frontier.kind == "stack" else None

    @property
    def visited(self) -> frozenset[Cell]:
        """Every cell that has been in the frontier."""
        frontier = self.trace.frontier
        entered = frontier.entered.searchsorted(self.step, side="right") if frontier else 0
        return frozenset(self._on_board(range(entered)))

    @property
    def dead_ends(self) -> frozenset[Cell]:
        """Always empty: we see what a program does with a cell, and not why."""
        return frozenset()

    @property
    def cell(self) -> Cell | None:
        """The newest cell of the frontier, if there is one."""
        return next(reversed(self.frontier), None)

    @property
    def value(self) -> None:
        """Always None."""

    @property
    def output(self) -> str:
        """All that the program has printed so far."""
        writes = self.trace._steps.output_steps.searchsorted(self.step, side="right")
        return self.trace.output[: self.trace._steps.output_lengths[writes - 1]] if writes else ""

    @property
    def explanation(self) -> str:
        """What has just changed, and what this step is."""
        innermost, call = self._open[-1], self._call
        if self.action == "call":
            names = [name for name in call.function.parameters if name in innermost.variables]
            arguments = [f"{name}={_brief(innermost.variables[name])}" for name in names]
            verb = "Go on with" if call.resumes else "Call"
            return f"{verb} {innermost.name}({', '.join(arguments)})."
        if self.action == "line":
            now = "The lit line runs next."
        elif self.action != "return":
            now = ""  # the trace's summary says how it ended
        elif call.ending == "is closed":
            now = f"{innermost.name} is closed, since nothing needs it any more."
        elif call.ending == "raises":
            now = f"{innermost.name} ends with an exception."
        else:
            now = f"{innermost.name} {call.ending} {_brief(innermost.result)}."
        return " ".join([*self._changes(), now]).strip() or self.trace.summary

    def _changes(self) -> list[str]:
        """A sentence on a call that has just returned, and some on what the last line did."""
        told = self._writes() + self._pushes_and_pops() or self._assignments()
        if self.step > 0 and self.trace._steps.actions[self.step - 1] == RETURN:
            call = self.trace._steps.call_at(self.step - 1)
            if call.ending == "returns":
                told.insert(0, f"{call.function.name} has returned {_brief(to_text(call.result))}.")
        return told

    def _writes(self) -> list[str]:
        return [
            f"Cell {write.cell} of {grid.name} is now {write.value!r}."
            for grid in filter(None, [self.trace.board, self.trace.marks])
            for write in grid.writes_at(self.step)[:MAX_TOLD]
        ]

    def _pushes_and_pops(self) -> list[str]:
        frontier = self.trace.frontier
        if frontier is None or frontier.is_calls:
            return []
        return [
            f"{way} {frontier.name}: {_brief(to_text(frontier.entries[index]))}."
            for steps, way in [(frontier.left, "Out of"), (frontier.entered, "Into")]
            for index in np.flatnonzero(steps == self.step)[:MAX_TOLD]
        ]

    def _assignments(self) -> list[str]:
        call = self._open[-1]
        return [
            f"{name} is now {_brief(call.variables[name])}."
            for name in call.changed[:MAX_TOLD]
            if not call.variables[name].startswith("<")  # a function, a class or a module
        ]

    def _on_board(self, entries: Sequence[int]) -> list[Cell]:
        board, frontier = self.board, self.trace.frontier
        if not board or not frontier:
            return []
        cells = (frontier.cells[index] for index in entries)
        return [
            cell
            for cell in cells
            if cell and 0 <= cell[0] < len(board) and 0 <= cell[1] < len(board[cell[0]])
        ]

    def __repr__(self) -> str:
        return f"<State at step {self.step}: {self.action}, line {self.line}>"


def _brief(text: str) -> str:
    return shorten(text, 40)
