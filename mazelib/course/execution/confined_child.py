"""The child process that runs a student's functions during grading, inside the sandbox."""

import os
from functools import partial
from pathlib import Path

from ...running import child
from ...running.process import WATCHDOG, ParentConnection, Process, command_for, connect
from ...running.runner import Runner
from . import sandbox
from .sandbox import Sandbox

MODULE = f"{__package__}.confined_child"


def confine_children(box: Sandbox) -> None:
    """Make every Runner of this process start its children in the sandbox."""
    Runner.settings.start_child = partial(Process, MODULE, *box)


def connect_confined() -> ParentConnection:
    """Enter the sandbox if the environment has one, and connect this process to its parent."""
    if sandbox.VARIABLE in os.environ:
        confine_children(Sandbox(str(Path.cwd()), dict(os.environ)))  # a cell may call `check`
        sandbox.enter(programs=[command_for(MODULE), WATCHDOG])
    return connect()


if __name__ == "__main__":
    child.main(connect_confined())
