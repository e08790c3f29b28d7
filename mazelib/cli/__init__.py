"""The `mazelib` command. Each module of this package adds a few of its commands."""

import io
import os
import sys
import sysconfig
import traceback
from argparse import ArgumentParser

from ..core.maze import MazeError
from . import course, lessons, mazes

BAD_INPUT = 2
INTERNAL_ERROR = 5
INTERRUPTED = 130  # as shells report Ctrl-C
NBGRADER = ("nbgrader", "alembic")  # what only instructors install


def main(arguments: list[str] | None = None) -> int:
    """Run a command and return its exit code. `--help` lists the codes."""
    if isinstance(sys.stdout, io.TextIOWrapper):  # a pipe's code page may lack a letter of a name
        sys.stdout.reconfigure(errors="backslashreplace")
    parser = _parser()
    options, unknown = parser.parse_known_args(arguments)
    if "for_jupyter" in options:  # `lab` passes them on
        options.for_jupyter = unknown
    elif unknown:
        parser.error(f"unrecognized arguments: {' '.join(unknown)}")
    _find_our_commands()
    try:
        code = options.run(options) or 0
        sys.stdout.flush()
    except BrokenPipeError:  # as in `mazelib generate | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except KeyboardInterrupt:
        return INTERRUPTED
    except (MazeError, OSError, ModuleNotFoundError) as error:
        message = f"mazelib: {error}"
        if isinstance(error, ModuleNotFoundError) and str(error.name).startswith(NBGRADER):
            message += '. In a checkout, run: pip install -e ".[instructor]"'
        print(message, file=sys.stderr)
        return BAD_INPUT
    except Exception:  # left to Python, it would exit with 1, which means "no path"
        traceback.print_exc()
        print("mazelib: this is an unexpected error. Please report it.", file=sys.stderr)
        return INTERNAL_ERROR
    return code


def _parser() -> ArgumentParser:
    parser = ArgumentParser(
        prog="mazelib",
        epilog="Exit codes: 0 done, 1 no path, 2 bad input, 3 the search gave up, "
        "4 a watched program crashed or was stopped, 5 an unexpected error.",
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for module in (lessons, mazes, course):
        module.add_commands(commands)
    return parser


def _find_our_commands() -> None:
    """Put this environment's commands on the path, as activating it would.

    JupyterLab's cells and terminals need `mazelib` and `pip`, and nbgrader runs `alembic`.
    """
    os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
