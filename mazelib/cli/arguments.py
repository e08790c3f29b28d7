"""What the commands share to declare their arguments."""

from argparse import Action, ArgumentParser, Namespace, _SubParsersAction
from collections.abc import Callable
from typing import TypeAlias

Commands: TypeAlias = "_SubParsersAction[ArgumentParser]"  # what `add_subparsers` returns
ENCODING = "the file's encoding if it is not UTF-8, such as cp1252"


def add_command(
    commands: Commands, name: str, run: Callable[[Namespace], int | None], about: str
) -> Callable[..., Action]:
    """Add a command, and return the function that adds its arguments.

    `run` gets the parsed arguments, and returns the exit code, or None for 0.
    """
    parser = commands.add_parser(name, help=about, description=about, allow_abbrev=False)
    parser.set_defaults(run=run)
    return parser.add_argument
