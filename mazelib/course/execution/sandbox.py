"""Keep a student's code inside a scratch folder while it is graded.

One table of rights is enforced twice: by an audit hook on every system, and by Landlock on Linux.
The hook stops ordinary Python. Only Landlock stops code that attacks the hook, or is written in C.
"""

import json
import os
import re
import site
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import psutil

from ...running.tracer import is_student_code
from . import landlock
from .landlock import EVERYTHING, READ, READ_FILE, READ_FOLDER, WRITE_FILE

VARIABLE = "MAZELIB_SANDBOX"
REFUSAL = "While it is graded, code may not"
MAX_FILE_BYTES = 200 * 2**20
_PACKAGE = Path(__file__).resolve().parents[2]
_SYSTEM = ["/usr", "/lib", "/lib64", "/bin", "/etc", "/proc", "/sys", "/dev/urandom"]
_SYSTEM += ["/nix", "/gnu", "/System/Library", "/Library"]  # all of a Mac's files are in /System
# Any other variable may hold a password or a token.
_KEPT_VARIABLES = re.compile(
    r"PATH|PATHEXT|LANG|LC_.*|TZ|PYTHON.*|(DY)?LD_.*|SYSTEMROOT|WINDIR|PROCESSOR_.*|WINE.*"
    r"|NBGRADER_EXECUTION|.*_NUM_THREADS"
)
_OWN_FOLDERS = ["HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "TMPDIR", "TEMP", "TMP"]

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
_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC | os.O_APPEND


class Sandbox(NamedTuple):
    """The environment variables that confine a process of ours. They hold its rights."""

    folder: str
    environment: dict[str, str]


def protection() -> str:
    """The name of what confines students' code on this system."""
    return "Landlock and an audit hook" if landlock.version() else "an audit hook only"


def make_sandbox(
    folder: Path,
    home: Path,
    variables: Mapping[str, str],
    private: Iterable[Path] = (),
    readable: Iterable[Path] = (),
    network: bool = False,
) -> Sandbox:
    """A sandbox that may change `folder` and `home`, and read Python, the system and `readable`."""
    rights = dict.fromkeys([*_installed(), *readable], READ)
    if (_PACKAGE.parent / "pyproject.toml").exists():  # a checkout also holds the solutions
        rights[_PACKAGE.parent] = READ_FOLDER  # which `import mazelib` needs
    rights |= dict.fromkeys([Path(tempfile.gettempdir()), *private], 0)
    rights |= dict.fromkeys([folder, home, Path(os.devnull)], EVERYTHING)
    rules = {"rights": {_real(path): bits for path, bits in rights.items()}, "network": network}
    environment = {
        name: text for name, text in variables.items() if _KEPT_VARIABLES.fullmatch(name)
    }
    environment |= dict.fromkeys(_OWN_FOLDERS, str(home))
    environment |= {"PYTHONUSERBASE": site.getuserbase(), VARIABLE: json.dumps(rules)}
    return Sandbox(str(folder), environment | {"MPLBACKEND": "agg", "MPLCONFIGDIR": str(home)})


def enter(programs: list[list[str]]) -> None:
    """Confine this process for good, as its environment asks. It may still start `programs`."""
    rules = json.loads(os.environ[VARIABLE])
    rights = {Path(path): bits for path, bits in rules["rights"].items()}
    if sys.platform != "win32":
        import resource

        with suppress(ValueError):  # the limit is lower already
            resource.setrlimit(resource.RLIMIT_FSIZE, (MAX_FILE_BYTES, MAX_FILE_BYTES))
    if landlock.version():
        landlock.restrict(_without_private(rights), rules["network"])
    sys.dont_write_bytecode = True
    sys.addaudithook(_hook(rights, programs, rules["network"]))


def _installed() -> Iterator[Path]:
    """Python, its packages, and the system's libraries and fonts."""
    yield _PACKAGE
    yield from map(Path, [sys.prefix, sys.base_prefix, site.getusersitepackages()])
    yield from map(Path, [*_SYSTEM, os.getenv("SYSTEMROOT", "/usr")])
    for variable in ["PYTHONPATH", "LD_LIBRARY_PATH"]:
        folders = map(Path, os.getenv(variable, "").split(os.pathsep))
        yield from filter(Path.is_absolute, folders)
    yield from (Path(folder) for folder in sys.path if folder.endswith("-packages"))


def _real(path: Any) -> str:
    return os.path.realpath(os.fsdecode(path))


def _path_of(descriptor: int) -> str:
    """Return the path of an open file or folder."""
    if sys.platform == "darwin":
        import fcntl

        return os.fsdecode(fcntl.fcntl(descriptor, fcntl.F_GETPATH, bytes(1024)).rstrip(b"\0"))
    if sys.platform == "win32":  # which has no `dir_fd`, and checks how the file was opened
        return os.curdir
    return f"/proc/self/fd/{descriptor}"


def _without_private(rights: dict[Path, int]) -> dict[Path, int]:
    """Landlock can only allow, so a folder that holds a private one gives way to its items."""
    private = [path for path, bits in rights.items() if not bits]
    allowed, waiting = {}, [(path, bits) for path, bits in rights.items() if bits]
    while waiting:
        path, bits = waiting.pop()
        if bits == READ_FOLDER or not any(one.is_relative_to(path) for one in private):
            allowed[path] = bits
            continue
        items = [item for item in path.iterdir() if item not in rights and not item.is_symlink()]
        waiting += [(item, bits) for item in items]
    return allowed


def _hook(rights: dict[Path, int], programs: list[list[str]], network: bool) -> Any:
    """The function that Python calls before it opens a file, starts a program or the like."""
    commands = [*programs, *map(subprocess.list2cmdline, programs)]  # Windows gives one string
    has_landlock, environment = bool(landlock.version()), dict(os.environ)

    def refuse(what: str) -> None:
        raise PermissionError(f"{REFUSAL} {what}")

    def require(name: Any, right: int) -> None:
        if isinstance(name, int):  # a file that is open already
            return
        path = Path(_real("." if name is None else name))
        nearest = next((one for one in [path, *path.parents] if one in rights), None)
        is_below_listing = nearest != path and rights.get(nearest or path) == READ_FOLDER
        is_memory = path.is_relative_to("/proc") and path.name in ("mem", "environ")
        if nearest is None or not rights[nearest] & right or is_below_listing or is_memory:
            refuse(f"use a file outside its own folder: {name}")

    def on_open(name: Any, mode: Any, flags: int) -> None:
        require(name, WRITE_FILE if flags & _WRITING else READ_FILE)

    def on_change(positions: dict[int, int | None], *arguments: Any) -> None:
        for position, folder_position in positions.items():
            name = arguments[position]
            if isinstance(name, int):  # it may have been opened only for reading
                name = _path_of(name)
            elif folder_position is not None and arguments[folder_position] not in (-1, None):
                name = Path(_path_of(arguments[folder_position]), os.fsdecode(name))
            require(name, WRITE_FILE)

    def on_popen(executable: Any, command: Any, folder: Any, variables: Any) -> None:
        is_python = executable in (None, sys.executable)
        if not (is_python and command in commands and variables == environment):
            refuse("start a program")

    def on_start(*_: Any) -> None:
        if sys._getframe(2).f_globals is not vars(subprocess):  # which `on_popen` has seen
            refuse("start a program")

    def on_signal(pid: int, number: int) -> None:
        me = psutil.Process()
        if number and pid not in [one.pid for one in [me, *me.children(recursive=True)]]:
            refuse("stop another process")

    def on_connection(*_: Any) -> None:
        is_to_itself = sys._getframe(2).f_code.co_name.endswith("socketpair")  # asyncio, on Windows
        if not network and not is_to_itself:
            refuse("open a connection")

    def on_database(name: Any) -> None:
        if not has_landlock:  # SQLite opens further files by itself
            refuse("open a database")

    def not_by_student(what: str) -> Any:
        def on_event(*_: Any) -> None:
            frame = sys._getframe(2)
            while frame.f_back and frame.f_globals.get("__package__") == "ctypes":
                frame = frame.f_back
            if is_student_code(frame.f_code.co_filename):
                refuse(what)

        return on_event

    handlers: dict[str, Any] = {
        event: partial(on_change, positions) for event, positions in _CHANGES.items()
    }
    handlers |= dict.fromkeys(_STARTS, on_start)
    handlers |= dict.fromkeys(["os.listdir", "os.scandir"], lambda name: require(name, READ_FOLDER))
    handlers |= dict.fromkeys(["os.kill", "os.killpg"], on_signal)
    handlers |= dict.fromkeys(["ctypes.dlopen", "ctypes.dlsym"], not_by_student("call C"))
    handlers |= {"open": on_open, "subprocess.Popen": on_popen, "sqlite3.connect": on_database}
    handlers |= dict.fromkeys(["socket.connect", "socket.sendto", "socket.bind"], on_connection)
    handlers["sys.settrace"] = not_by_student("turn off the counting of its lines")

    def hook(event: str, arguments: tuple[Any, ...]) -> None:
        if event in handlers:
            handlers[event](*arguments)

    return hook
