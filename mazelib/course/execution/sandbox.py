"""Keep a student's code inside a scratch folder while it is graded.

One table of rights is enforced twice: by an audit hook on every system, and by Landlock on Linux.
The hook stops ordinary Python. Only Landlock stops code that attacks the hook, or is written in C.
"""

import json
import os
import re
import site
import sys
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from . import landlock
from .audit_hook import AuditHook
from .landlock import EVERYTHING, READ, READ_FOLDER

VARIABLE = "MAZELIB_SANDBOX"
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


class Sandbox(NamedTuple):
    """The folder and the environment of a confined process. A variable holds its rights."""

    folder: str
    environment: dict[str, str]


def protection() -> str:
    """Return the name of the mechanism that confines students' code on this system."""
    return "Landlock and an audit hook" if landlock.version() else "an audit hook only"


def make_sandbox(
    folder: Path,
    home: Path,
    variables: Mapping[str, str],
    private: Iterable[Path] = (),
    readable: Iterable[Path] = (),
    network: bool = False,
) -> Sandbox:
    """Return a sandbox that may change `folder` and `home`.

    It may also read Python, the system and `readable`.
    """
    rights = dict.fromkeys([*_installed(), *readable], READ)
    if (_PACKAGE.parent / "pyproject.toml").exists():  # a checkout also holds the solutions
        rights[_PACKAGE.parent] = READ_FOLDER  # which `import mazelib` needs
    rights |= dict.fromkeys([Path(tempfile.gettempdir()), *private], 0)
    rights |= dict.fromkeys([folder, home, Path(os.devnull)], EVERYTHING)
    rules = {
        "rights": {os.path.realpath(path): bits for path, bits in rights.items()},
        "network": network,
    }
    environment = {
        name: text for name, text in variables.items() if _KEPT_VARIABLES.fullmatch(name)
    }
    environment |= dict.fromkeys(_OWN_FOLDERS, str(home))
    environment |= {"PYTHONUSERBASE": site.getuserbase(), VARIABLE: json.dumps(rules)}
    return Sandbox(str(folder), environment | {"MPLBACKEND": "agg", "MPLCONFIGDIR": str(home)})


def enter(programs: list[list[str]]) -> None:
    """Confine this process permanently, as its environment asks. It may still start `programs`."""
    rules = json.loads(os.environ[VARIABLE])
    rights = {Path(path): bits for path, bits in rules["rights"].items()}
    if sys.platform != "win32":
        import resource

        with suppress(ValueError):  # the limit is lower already
            resource.setrlimit(resource.RLIMIT_FSIZE, (MAX_FILE_BYTES, MAX_FILE_BYTES))
    if landlock.version():
        landlock.restrict(_without_private(rights), rules["network"])
    sys.dont_write_bytecode = True
    sys.addaudithook(AuditHook(rights, programs, rules["network"]).on_event)


def _installed() -> Iterator[Path]:
    """Yield the folders of Python, its packages, and the system's libraries and fonts."""
    yield _PACKAGE
    yield from map(Path, [sys.prefix, sys.base_prefix, site.getusersitepackages()])
    yield from map(Path, [*_SYSTEM, os.getenv("SYSTEMROOT", "/usr")])
    for variable in ["PYTHONPATH", "LD_LIBRARY_PATH"]:
        folders = map(Path, os.getenv(variable, "").split(os.pathsep))
        yield from filter(Path.is_absolute, folders)
    yield from (Path(folder) for folder in sys.path if folder.endswith("-packages"))


def _without_private(rights: dict[Path, int]) -> dict[Path, int]:
    """Return rights that do not cover a private folder.

    Landlock can only allow, so a folder that holds a private one is replaced by its other items.
    """
    private = [path for path, bits in rights.items() if not bits]
    allowed, waiting = {}, [(path, bits) for path, bits in rights.items() if bits]
    while waiting:
        path, bits = waiting.pop()
        if bits == READ_FOLDER or not any(folder.is_relative_to(path) for folder in private):
            allowed[path] = bits
            continue
        items = [item for item in path.iterdir() if item not in rights and not item.is_symlink()]
        waiting += [(item, bits) for item in items]
    return allowed
