"""Run a whole program as it was written, and record it."""

import ast
import hashlib
import linecache
import sys
from typing import Any

import numpy as np

from ..core.maze import MazeError
from . import show  # noqa: F401 (it tells the views how to show a program)
from .interpret.candidates import candidates
from .interpret.choices import (
    as_frontier,
    choose_board,
    choose_marks,
    choose_stack,
    facts_of,
    search_tree,
)
from .interpret.listing import Listing
from .interpret.trace import ProgramLog, ProgramTrace
from .record.boards import BoardHistory
from .record.calls import CRASH, END, LINE, NEVER, STOP
from .record.execution import Ending, Output, execute
from .record.grids import WatchedGrid, as_rows
from .record.recorder import Recorder


def watch_code(source: str, board: str | None = None, stack: str | None = None) -> ProgramTrace:
    """Run a program's text, and record every line, call and return of it.

    `board` is a name or an expression for the grid to draw, and `stack` names the container.

    >>> trace = watch_code("todo = [3]\\nwhile todo:\\n    print(todo.pop())")
    3
    >>> trace.outcome, [state.line for state in trace], trace[-1].output
    ('finished', [0, 1, 2, 1, 1], '3\\n')
    """
    return watch_in({"__name__": "__main__"}, source, board, stack)


def watch_in(
    namespace: dict[str, Any], source: str, board: str | None, stack: str | None
) -> ProgramTrace:
    """The same, in a given namespace."""
    if not isinstance(source, str):
        raise MazeError(
            f"Expected a program's text, not {type(source).__name__}. "
            "For a function, use watch(function, maze)."
        )
    for option, value in [("board", board), ("stack", stack)]:
        if value is not None and not (isinstance(value, str) and value.strip()):
            raise MazeError(f"{option}= takes a name in quotes, such as {option}='my_{option}'.")
    source = source.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    lines = [line + "\n" for line in source.removesuffix("\n").split("\n")]
    file = f"<watched {hashlib.sha256(source.encode(errors='replace')).hexdigest()[:8]}>"
    linecache.cache[file] = (len(source), None, lines, file)

    recorder = _ProgramRecorder(board)
    output = Output(sys.stdout, recorder)
    ending = execute(source, file, namespace, recorder, output)
    listing = Listing()
    listing.add(file, 1, lines)
    listing.add_blocks((one.file, one.first_line) for one in recorder.functions.values())
    listing.add_blocks((line.file, line.line_number) for line in recorder.lines)
    trace = _as_trace(recorder, listing, output, ending)
    _choose(trace, recorder, board, stack)
    return trace


class _ProgramRecorder(Recorder):
    """Also works out the student's own expression for the board, whenever it may have changed."""

    def __init__(self, board: str | None) -> None:
        super().__init__(for_every_line=True)
        self.given_board: WatchedGrid | None = None
        self.board_error = ""
        self._board = board or "None"
        try:
            tree = ast.parse(self._board.strip(), mode="eval")
        except SyntaxError as error:
            raise MazeError(
                f"The board {board!r} is not a Python expression: {error.msg}."
            ) from None
        self._names = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
        self._code = compile(tree, "<board>", "eval")
        self._is_name = all(part.isidentifier() for part in self._board.split("."))
        self._seen: Any = None

    def on_change(self) -> None:
        if not self._names or (self._is_name and self._board in self.grids.by_name):
            return
        names = self.visible(self._names)
        seen = self.variables.mutations, [(name, id(value)) for name, value in names.items()]
        if seen == self._seen:
            return
        self._seen, self._kept_alive = seen, names
        try:
            value = eval(self._code, names)
        except Exception as error:  # its variables may not exist yet
            self.board_error = f"{type(error).__name__}: {error}"
            return
        step, rows = len(self.actions), as_rows(value)
        if rows is None:
            self.board_error = f"it is a {type(value).__name__}, and not rows of values"
        elif self.given_board:
            self.given_board.compare(step, rows)
        elif self._is_name:
            self.grids.discover(step, self._board, value, is_indexed=True)
        else:
            self.given_board = WatchedGrid(self._board, step, value, rows)


def _as_trace(recorder: Recorder, listing: Listing, output: Output, ending: Ending) -> ProgramTrace:
    """The recorded steps, and a last one for how it ended."""
    outcome, summary, error_line = ending
    count = len(recorder.actions)
    last_call = recorder.step_calls[count - 1] if count and outcome != "finished" else 0
    raised = recorder.raised
    if outcome != "finished" and raised and LINE not in recorder.actions[raised.step :]:
        # Leave out the returns of the calls that the exception went up through.
        count, last_call = raised.step, raised.call.number
    for call in recorder.calls:
        if call.ended >= count:
            call.ended = NEVER

    indexes = [listing.index(line.file, line.line_number) for line in recorder.lines]
    lines = np.array(indexes, np.int32)[np.array(recorder.step_lines[:count], np.int32)]
    last_line = lines[-1] if count else 0
    if error_line:
        last_line = listing.index(*error_line)
    elif outcome == "finished" and count:  # the top level's own last line
        last_line = lines[np.flatnonzero(np.array(recorder.step_calls[:count]) == 0)[-1]]
    last_action = {"finished": END, "crashed": CRASH, "stopped": STOP}[outcome]
    recorder.variables.log.finish()
    log = ProgramLog(
        actions=np.append(recorder.actions[:count], last_action).astype(np.uint8),
        lines=np.append(lines, last_line).astype(np.int32),
        call_numbers=np.append(recorder.step_calls[:count], last_call).astype(np.int32),
        calls=recorder.calls,
        variables=recorder.variables.log,
        output_steps=np.minimum(output.steps, count).astype(np.int32),
        output_lengths=np.array(output.lengths, np.int32),
    )
    return ProgramTrace(log, listing.lines, outcome, summary, "".join(output.pieces))


def _choose(
    trace: ProgramTrace, recorder: _ProgramRecorder, board_name: str | None, stack_name: str | None
) -> None:
    """Give the trace its board, its container and its tree, and say which they are."""
    if board_name:
        grid = recorder.given_board or recorder.grids.by_name.get(board_name)
    else:
        grid = choose_board(recorder)
    board: BoardHistory | None = grid.history if grid else None
    found = candidates(recorder, facts_of(recorder, board) if board else None)
    stack = choose_stack(found, stack_name)
    trace.board, trace.tree = board, search_tree(recorder, stack, board)
    trace.marks = choose_marks(recorder, board) if board else None
    trace.frontier = as_frontier(stack) if stack else None

    if board:
        marks = f", with marks from `{trace.marks.name}`" if trace.marks else ""
        trace.notes.append(f"Board: `{board.name}`{marks}.")
    elif board_name:
        trace.notes.append(
            f"`{board_name}` never gave a board ({recorder.board_error or 'no line ran'}). For a "
            'list of columns, write `--board [["Q" if c == q else "." for c in range(n)] for q in '
            "columns]`."
        )
    else:
        trace.notes.append("Board: none found. If it has one, add `--board NAME`.")
    if trace.frontier and trace.frontier.is_calls:
        trace.notes.append(f"Stack: the calls of `{trace.frontier.name}`.")
    elif trace.frontier:
        trace.notes.append(f"{trace.frontier.kind.capitalize()}: `{trace.frontier.name}`.")
    elif stack_name:
        trace.notes.append(
            f"`{stack_name}` is no list, deque or stack that this run put things in."
        )
    elif trace.tree:
        trace.notes.append("Stack: the open calls.")
    else:
        trace.notes.append("Stack: none found. If it has one, add `--stack NAME`.")
