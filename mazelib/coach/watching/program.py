"""Run a whole program as it was written, and record it."""

import ast
import hashlib
import linecache
import sys
import traceback
from array import array
from contextlib import redirect_stdout, suppress
from typing import Any, TextIO

import numpy as np

from ...maze import MazeError
from ...trace import Outcome
from ...trace.program.boards import BoardHistory
from ...trace.program.calls import NEVER
from ...trace.program.trace import CRASH, END, LINE, STOP, ProgramTrace
from ..running.tracer import Stopped, Tracer, is_student_code
from .candidates import candidates
from .choices import as_frontier, choose_board, choose_marks, choose_stack, ground_of, search_tree
from .grids import Grid, as_rows
from .listing import Listing
from .recorder import Recorder

MAX_LINES = 2_000_000
MAX_OUTPUT = 100_000  # characters
CUT = "\n… (the rest of the output is left out)\n"
HEADROOM = 40  # calls that the recorder itself needs, on top of the program's deepest
RESULT = "__watched_result__"  # holds the value of a cell's last line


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
    """The same, in a given namespace. The value of a last expression is left in it, as RESULT."""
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
    output = _Output(sys.stdout, recorder)
    outcome, summary, error_line = _run(source, file, namespace, recorder, output)
    listing = Listing()
    listing.add(file, 1, lines)
    listing.add_blocks((one.file, one.first_line) for one in recorder.functions.values())
    listing.add_blocks((line.file, line.line_number) for line in recorder.lines)
    trace = _as_trace(recorder, listing, output, outcome, summary, error_line)
    _choose(trace, recorder, board, stack)
    return trace


class _ProgramRecorder(Recorder):
    """Also works out the student's own expression for the board, whenever it may have changed."""

    def __init__(self, board: str | None) -> None:
        super().__init__(for_every_line=True)
        self.given_board: Grid | None = None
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
        seen = self.mutations, [(name, id(value)) for name, value in names.items()]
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
            self.given_board = Grid(self._board, step, value, rows)


class _Output:
    """Passes on what the program prints, and notes the step at which it does."""

    def __init__(self, stream: TextIO, recorder: Recorder) -> None:
        self._stream, self._recorder = stream, recorder
        self.pieces: list[str] = []
        self.steps, self.lengths = array("i"), array("i")

    def write(self, text: str) -> int:
        length = self.lengths[-1] if self.lengths else 0
        if length <= MAX_OUTPUT:
            kept = text if length + len(text) <= MAX_OUTPUT else text[: MAX_OUTPUT - length] + CUT
            self._stream.write(kept)
            self.pieces.append(kept)
            self.steps.append(len(self._recorder.actions))
            self.lengths.append(length + len(kept))
        return len(text)

    def writelines(self, lines: list[str]) -> None:
        self.write("".join(lines))

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)


def _run(
    source: str, file: str, namespace: dict[str, Any], recorder: Recorder, output: _Output
) -> tuple[Outcome, str, tuple[str, int] | None]:
    """Run the program. Say how it ended and, for a crash, on which line of which file."""
    try:
        tree = ast.parse(source, file)
        if tree.body and isinstance(last := tree.body[-1], ast.Expr):
            keep = ast.Assign([ast.Name(RESULT, ast.Store())], last.value)
            tree.body[-1] = ast.fix_missing_locations(ast.copy_location(keep, last))
        code = compile(tree, file, "exec", dont_inherit=True)
    except (SyntaxError, ValueError) as error:
        words = f"{type(error).__name__}: {getattr(error, 'msg', error)}"
        line = getattr(error, "lineno", None) or 1
        return "crashed", f"The program could not start. {words}", (file, line)

    tracer = Tracer(MAX_LINES, on_overrun=lambda: None)
    tracer.observer = recorder
    earlier_trace, earlier_profile = sys.gettrace(), sys.getprofile()
    limit = sys.getrecursionlimit()
    try:
        sys.setrecursionlimit(limit + HEADROOM)
        with redirect_stdout(output):
            try:
                sys.settrace(tracer.on_call)
                exec(code, namespace)
            finally:
                was_whole = sys.gettrace() == tracer.on_call
                sys.setprofile(earlier_profile)
                sys.settrace(earlier_trace)
    except Stopped:
        return "stopped", f"The program was stopped after {MAX_LINES:,} lines.", None
    except KeyboardInterrupt:
        return "stopped", "The program was interrupted.", None
    except SystemExit:
        return "finished", "The program finished by calling exit.", None
    except BaseException as error:
        return "crashed", f"The program crashed. {_describe(error)}", _line_of(error)
    finally:
        if sys.getrecursionlimit() == limit + HEADROOM:
            sys.setrecursionlimit(limit)
    if not was_whole:  # as after a RecursionError that the program catches
        return "finished", "The program finished, but Python ended the recording here.", None
    return "finished", "The program finished.", None


def _describe(error: BaseException) -> str:
    words = ""
    with suppress(Exception):
        words = str(error)[:300]
    if isinstance(error, RecursionError):
        words = "too many calls inside each other"
    return f"{type(error).__name__}: {words}" if words else type(error).__name__


def _line_of(error: BaseException) -> tuple[str, int] | None:
    """The innermost line of the student's own code that the error came through."""
    places = [(frame.f_code.co_filename, n) for frame, n in traceback.walk_tb(error.__traceback__)]
    own = [place for place in places if is_student_code(place[0]) and linecache.getline(*place)]
    if isinstance(error, RecursionError) and len(own) > 1:
        own.pop()  # the last call never began, so the line to blame is the one that made it
    return own[-1] if own else None


def _as_trace(
    recorder: Recorder,
    listing: Listing,
    output: _Output,
    outcome: Outcome,
    summary: str,
    error_line: tuple[str, int] | None,
) -> ProgramTrace:
    """The recorded steps, and a last one for how it ended."""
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
    last_line = listing.index(*error_line) if error_line else lines[-1] if count else 0
    if outcome == "finished" and count:  # the top level's own last line
        last_line = lines[np.flatnonzero(np.array(recorder.step_calls[:count]) == 0)[-1]]
    last_action = {"finished": END, "crashed": CRASH, "stopped": STOP}[outcome]
    recorder.variables.finish()
    return ProgramTrace(
        title="Your program",
        outcome=outcome,
        summary=summary,
        listing=listing.lines,
        actions=np.append(recorder.actions[:count], last_action).astype(np.uint8),
        lines=np.append(lines, last_line).astype(np.int32),
        call_numbers=np.append(recorder.step_calls[:count], last_call).astype(np.int32),
        calls=recorder.calls,
        variables=recorder.variables,
        output="".join(output.pieces),
        output_steps=np.minimum(output.steps, count).astype(np.int32),
        output_lengths=np.array(output.lengths, np.int32),
    )


def _choose(
    trace: ProgramTrace, recorder: _ProgramRecorder, board_name: str | None, stack_name: str | None
) -> None:
    """Give the trace its board, its container and its tree, and say which they are."""
    if board_name:
        grid = recorder.given_board or recorder.grids.by_name.get(board_name)
    else:
        grid = choose_board(recorder)
    board: BoardHistory | None = grid.history if grid else None
    found = candidates(recorder, ground_of(recorder, board) if board else None)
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
        trace.notes.append("No board was found. To name one, add `--board NAME`.")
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
        trace.notes.append("No stack or queue was found. To name one, add `--stack NAME`.")
