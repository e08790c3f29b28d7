"""`%%watch`: run a notebook's cell, and show a player of the run."""

import re
from typing import Any

from IPython.core.error import UsageError
from IPython.display import display

from ..core.maze import MazeError
from ..view.player import Player
from .program import watch_in
from .record.execution import RESULT

USAGE = "Write %%watch alone, or add --board NAME_OR_EXPRESSION and --stack NAME."


def watch_cell(shell: Any, line: str, cell: str) -> Any:
    """Run a cell in the notebook's namespace, show its player, and give its last line's value."""
    options, source = parse_options(line), shell.transform_cell(cell)
    try:
        trace = watch_in(shell.user_ns, source, options.get("board"), options.get("stack"))
    except MazeError as error:
        raise UsageError(str(error)) from None
    result = shell.user_ns.pop(RESULT, None)
    display(Player(trace, step=0 if trace.outcome == "finished" else -1))
    return result


def parse_options(line: str) -> dict[str, str]:
    """Read the magic's own line. An expression may have spaces in it, and needs no quotes.

    >>> parse_options("--stack todo --board '[row[:3] for row in land]'")
    {'stack': 'todo', 'board': '[row[:3] for row in land]'}
    """
    before, *parts = re.split(r"(?:^|\s)--(board|stack)(?:[\s=]|$)", line.strip())
    options = {name: value.strip() for name, value in zip(parts[::2], parts[1::2])}
    if (before and not before.startswith("#")) or not all(options.values()):
        raise UsageError(USAGE)
    for name, value in options.items():
        if value[0] in "'\"" and value[-1] == value[0]:
            options[name] = value[1:-1]
    return options
