"""Stacks, depth-first search and mazes, for the notebooks of this course.

The names in `__all__` are the public API. Every module under this package is internal.
"""

import sys
from importlib import import_module
from typing import TYPE_CHECKING, Any

from .generators import GENERATORS
from .maze import Maze, MazeError
from .measures import measure
from .solvers import SOLVERS
from .stack import Stack
from .trace import State, Trace
from .trace.carving import carve, generate
from .trace.solving import solve

if TYPE_CHECKING:
    from .coach.checking.check import check
    from .coach.checking.exercises import feedback
    from .coach.checking.report import Report
    from .coach.watching.program import watch_code
    from .coach.watching.watch import watch
    from .course.personal import student_maze
    from .formats.examples import example
    from .formats.files import load, save
    from .formats.reading import parse
    from .view.editor import Editor
    from .view.export import export
    from .view.player import Player
    from .view.plot import plot
    from .view.quiz import Quiz
    from .view.tree import plot_tree

__all__ = [
    "GENERATORS",
    "SOLVERS",
    "Editor",
    "Maze",
    "MazeError",
    "Player",
    "Quiz",
    "Report",
    "Stack",
    "State",
    "Trace",
    "carve",
    "check",
    "example",
    "export",
    "feedback",
    "generate",
    "load",
    "measure",
    "parse",
    "plot",
    "plot_tree",
    "save",
    "solve",
    "student_maze",
    "watch",
    "watch_code",
]

# These load on first use, so that `import mazelib` needs neither Matplotlib nor ipywidgets.
_HOMES = {
    "check": "coach.checking.check",
    "feedback": "coach.checking.exercises",
    "Report": "coach.checking.report",
    "watch": "coach.watching.watch",
    "watch_code": "coach.watching.program",
    "student_maze": "course.personal",
    "example": "formats.examples",
    "load": "formats.files",
    "save": "formats.files",
    "parse": "formats.reading",
    "Editor": "view.editor",
    "export": "view.export",
    "Player": "view.player",
    "plot": "view.plot",
    "plot_tree": "view.tree",
    "Quiz": "view.quiz",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'mazelib' has no attribute {name!r}")
    return getattr(import_module(f".{_HOMES[name]}", __name__), name)


def __dir__() -> list[str]:
    return __all__


def load_ipython_extension(shell: Any) -> None:
    """Add the magic `%%watch`. Importing mazelib in a notebook does this too."""
    from .coach.watching.magic import register

    register(shell)


if "IPython" in sys.modules and (_shell := sys.modules["IPython"].get_ipython()):
    load_ipython_extension(_shell)
