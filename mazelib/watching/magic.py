"""`%%watch`: run a notebook's cell, and show a player of the run."""

import ast
import io
import re
import sys
import tokenize
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from inspect import CO_COROUTINE
from types import CodeType

from IPython.core.autocall import ExitAutocall, ZMQExitAutocall
from IPython.core.error import UsageError
from IPython.core.interactiveshell import InteractiveShell
from IPython.display import display

from ..core.maze import MazeError
from ..view.player import Player
from .interpret.choices import Options
from .program import Program

EXITS = (ExitAutocall, ZMQExitAutocall)
USAGE = (
    "Write %%watch alone, or add --show EXPRESSION, --board EXPRESSION, --stack NAME or "
    "--graph NAME."
)


def watch_cell(shell: InteractiveShell, line: str, cell: str) -> object:
    """Run a cell in the notebook's namespace, show its player, and return its last value."""
    program = _program_of(shell, line, cell)
    if awaits(program.source):
        return _awaited(shell, program)
    with _running(shell, program) as code:
        exec(code, shell.user_global_ns, shell.user_ns)
    return _shown(program)


def await_the_magic(shell: InteractiveShell, call: str) -> str:
    """Return IPython's call of a `%%watch` cell, with `await` before it if the cell awaits."""
    statement = ast.parse(call).body[0]
    assert isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Call)
    cell = ast.literal_eval(statement.value.args[2])
    return f"await {call}" if awaits(shell.transform_cell(cell)) else call


def awaits(source: str) -> bool:
    """Return whether this code has an `await` outside its functions.

    >>> awaits("await pause()"), awaits("async def f():\\n    await pause()")
    (True, False)
    """
    if "await" not in source and "async" not in source:
        return False
    try:
        code = compile(source, "<cell>", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
    except (SyntaxError, ValueError):
        return False
    return bool(code.co_flags & CO_COROUTINE)


async def _awaited(shell: InteractiveShell, program: Program) -> object:
    with _running(shell, program) as code:
        await eval(code, shell.user_global_ns, shell.user_ns)
    return _shown(program)


def _program_of(shell: InteractiveShell, line: str, cell: str) -> Program:
    """Return the Program for a cell. A mistake in how the magic is used raises UsageError."""
    typed = cell.removesuffix("\n").split("\n")
    while len(typed) > 1 and not typed[0].strip():  # IPython drops these too
        del typed[0]
    if typed[0].startswith("%%"):
        other = typed[0].split()[0]
        raise UsageError(f"%%watch and {other} must change places: put {other} on the first line.")
    try:
        program = Program(shell.transform_cell(cell), parse_options(line))
    except MazeError as error:
        raise UsageError(str(error)) from None
    if len(typed) == len(program.shown):
        program.shown = typed  # with `%time f()`, and not the call that IPython makes of it
    return program


@contextmanager
def _running(shell: InteractiveShell, program: Program) -> Iterator[CodeType]:
    """Yield the code to run, with the output recorded and with `exit` replaced by `sys.exit`.

    A notebook's own `exit` would end the kernel, and the player with it.
    """
    names = shell.user_ns
    exits = {name: names[name] for name in ("exit", "quit") if type(names.get(name)) in EXITS}
    names.update(dict.fromkeys(exits, sys.exit))
    try:
        with redirect_stdout(program.execution.output), program.running(is_cell=True) as code:
            yield code
    finally:
        for name, function in exits.items():
            if names.get(name) is sys.exit:
                names[name] = function


def _shown(program: Program) -> object:
    """Display the player, and return the value that the notebook shows for the cell."""
    trace = program.trace()
    display(Player(trace, step=0 if trace.outcome == "finished" else -1))
    if program.execution.ending.is_interrupted:
        raise KeyboardInterrupt  # so that Run All stops here
    result = program.execution.result
    return None if result is None or _ends_with_semicolon(program.source) else result


def _ends_with_semicolon(source: str) -> bool:
    tokens = tokenize.generate_tokens(io.StringIO(source).readline)
    words = [
        token.string for token in tokens if token.string.strip() and token.type != tokenize.COMMENT
    ]
    return words[-1] == ";"


def parse_options(line: str) -> Options:
    """Return the options on the magic's own line. An expression needs no quotes.

    >>> parse_options("--stack todo --show memo --show '[len(peg) for peg in pegs]'")
    Options(board=None, stack='todo', graph=None, show=('memo', '[len(peg) for peg in pegs]'))
    """
    before, *parts = re.split(r"(?:^|\s)--(board|stack|graph|show)(?=[\s=]|$)=?", line.strip())
    values = [re.sub(r"""^(['"])((?:(?!\1).)*)\1$""", r"\2", part.strip()) for part in parts[1::2]]
    if (before and not before.startswith("#")) or not all(values):
        raise UsageError(USAGE)
    named = dict(zip(parts[::2], values))
    shown = tuple(value for name, value in zip(parts[::2], values) if name == "show")
    return Options(named.get("board"), named.get("stack"), named.get("graph"), shown)
