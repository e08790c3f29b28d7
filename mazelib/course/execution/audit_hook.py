"""Refuse what a student's code may not do, through Python's audit events. This works everywhere."""

import os
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import psutil

from ...running.tracer import is_student_code
from . import landlock
from .landlock import READ_FILE, READ_FOLDER, WRITE_FILE

REFUSAL = "While it is graded, code may not"
# Python's audit events that change a file. For each path among an event's arguments, this has its
# position, and the position of the open folder (`dir_fd`) to which it is relative, if there is one.
_CHANGES: dict[str, dict[int, int | None]] = {
    **dict.fromkeys(["os.rename", "os.link"], {0: 2, 1: 3}),
    **dict.fromkeys(["os.remove", "os.rmdir"], {0: 1}),
    **dict.fromkeys(["os.mkdir", "os.chmod"], {0: 2}),
    **dict.fromkeys(["os.chown", "os.utime"], {0: 3}),
    **dict.fromkeys(["os.chflags", "os.truncate", "os.setxattr", "os.removexattr"], {0: None}),
    **dict.fromkeys(["_winapi.CreateJunction", "_winapi.CopyFile2"], {0: None, 1: None}),
    "os.symlink": {0: None, 1: 2},
    "_winapi.CreateFile": {0: None},
}
_STARTS = ["os.system", "os.exec", "os.fork", "os.forkpty", "os.spawn", "os.startfile"]
_STARTS += ["os.posix_spawn", "_posixsubprocess.fork_exec", "_winapi.CreateProcess"]
_CALLS_OF_C = ["ctypes.dlopen", "ctypes.dlsym"]
_CONNECTIONS = ["socket.connect", "socket.sendto", "socket.bind"]
_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC | os.O_APPEND


class AuditHook:
    """Checks each audit event, which Python sends before it opens a file, for example."""

    def __init__(self, rights: dict[Path, int], programs: list[list[str]], network: bool) -> None:
        self._rights, self._network, self._environment = rights, network, dict(os.environ)
        self._commands = [*programs, *map(subprocess.list2cmdline, programs)]  # Windows has strings
        self._has_landlock = bool(landlock.version())
        handlers: dict[str, Callable[..., None]] = {
            "open": self._on_open,
            "subprocess.Popen": self._on_popen,
            "sqlite3.connect": self._on_database,
            "sys.settrace": partial(_refuse_to_student, "turn off the counting of its lines"),
        }
        for event, positions in _CHANGES.items():
            handlers[event] = partial(self._on_change, positions)
        handlers |= dict.fromkeys(_STARTS, _on_start)
        handlers |= dict.fromkeys(["os.listdir", "os.scandir"], partial(self._require, READ_FOLDER))
        handlers |= dict.fromkeys(["os.kill", "os.killpg"], _on_signal)
        handlers |= dict.fromkeys(_CALLS_OF_C, partial(_refuse_to_student, "call C"))
        handlers |= dict.fromkeys(_CONNECTIONS, self._on_connection)
        self._handlers = handlers

    def on_event(self, event: str, arguments: tuple[object, ...]) -> None:
        """Raise PermissionError if the event is not allowed."""
        if event in self._handlers:
            self._handlers[event](*arguments)

    def _require(self, right: int, name: str | Path | int | None) -> None:
        """Raise PermissionError unless the code has this right to the file."""
        if isinstance(name, int):  # a file that is open already
            return
        path = Path(os.path.realpath(os.fsdecode("." if name is None else name)))
        rights = self._rights
        nearest = next((place for place in [path, *path.parents] if place in rights), None)
        is_below_listing = nearest != path and rights.get(nearest or path) == READ_FOLDER
        is_memory = path.is_relative_to("/proc") and path.name in ("mem", "environ")
        if nearest is None or not rights[nearest] & right or is_below_listing or is_memory:
            _refuse(f"use a file outside its own folder: {name}")

    def _on_open(self, name: str | Path | int, mode: str | None, flags: int) -> None:
        self._require(WRITE_FILE if flags & _WRITING else READ_FILE, name)

    def _on_change(self, positions: dict[int, int | None], *arguments: Any) -> None:
        for position, folder_position in positions.items():
            name = arguments[position]
            if isinstance(name, int):  # it may have been opened only for reading
                name = _path_of(name)
            elif folder_position is not None and arguments[folder_position] not in (-1, None):
                name = Path(_path_of(arguments[folder_position]), os.fsdecode(name))
            self._require(WRITE_FILE, name)

    def _on_popen(
        self, executable: object, command: object, folder: object, variables: object
    ) -> None:
        is_python = executable in (None, sys.executable)
        if not (is_python and command in self._commands and variables == self._environment):
            _refuse("start a program")

    def _on_connection(self, *_: object) -> None:
        is_to_itself = sys._getframe(2).f_code.co_name.endswith("socketpair")  # asyncio, on Windows
        if not self._network and not is_to_itself:
            _refuse("open a connection")

    def _on_database(self, name: object) -> None:
        if not self._has_landlock:  # SQLite opens further files by itself
            _refuse("open a database")


def _refuse(what: str) -> None:
    raise PermissionError(f"{REFUSAL} {what}")


def _on_start(*_: object) -> None:
    if sys._getframe(2).f_globals is not vars(subprocess):  # `_on_popen` checks those
        _refuse("start a program")


def _on_signal(pid: int, number: int) -> None:
    me = psutil.Process()
    if number and pid not in [process.pid for process in [me, *me.children(recursive=True)]]:
        _refuse("stop another process")


def _refuse_to_student(what: str, *_: object) -> None:
    """Raise PermissionError if the event comes from the student's code and not a library."""
    frame = sys._getframe(2)
    while frame.f_back and frame.f_globals.get("__package__") == "ctypes":
        frame = frame.f_back
    if is_student_code(frame.f_code.co_filename):
        _refuse(what)


def _path_of(descriptor: int) -> str:
    """Return the path of an open file or folder."""
    if sys.platform == "darwin":
        import fcntl

        return os.fsdecode(fcntl.fcntl(descriptor, fcntl.F_GETPATH, bytes(1024)).rstrip(b"\0"))
    if sys.platform == "win32":  # which has no `dir_fd`, and checks how the file was opened
        return os.curdir
    return f"/proc/self/fd/{descriptor}"
