"""Ask Linux to confine this process and all that it starts. See `man 7 landlock`."""

import ctypes
import os
import struct
import sys
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path

# Rights to files, as bits. _KNOWN_BITS has how many of them each version of Landlock knows.
EXECUTE, WRITE_FILE, READ_FILE, READ_FOLDER, TRUNCATE = 1, 2, 4, 8, 1 << 14
READ = EXECUTE | READ_FILE | READ_FOLDER
EVERYTHING = (1 << 16) - 1
_KNOWN_BITS = {1: 13, 2: 14, 3: 15, 4: 15}
_FILE_RIGHTS = EXECUTE | WRITE_FILE | READ_FILE | TRUNCATE  # the others are for folders only
_TCP, _TCP_VERSION = 0b11, 4  # binding and connecting
_SCOPE, _SCOPE_VERSION = 0b11, 6  # signals to other processes, and their abstract sockets

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446  # the same on every architecture
_ASK_VERSION, _PATH_BENEATH, _NO_NEW_PRIVILEGES = 1, 1, 38


@cache
def version() -> int:
    """Return the version of Landlock that this system has, or 0 for none."""
    if sys.platform == "linux":
        with suppress(OSError):
            return _syscall(_CREATE_RULESET, None, 0, _ASK_VERSION)
    return 0


def restrict(rights: Mapping[Path, int], network: bool) -> None:
    """Limit this thread, and those that it starts, to these rights below these paths."""
    known = EVERYTHING & ((1 << _KNOWN_BITS.get(version(), 16)) - 1)
    tcp = _TCP if version() >= _TCP_VERSION and not network else 0
    scope = _SCOPE if version() >= _SCOPE_VERSION else 0
    handled = struct.pack("=QQQ", known, tcp, scope)
    ruleset = _syscall(_CREATE_RULESET, handled, len(handled), 0)
    for path, allowed in rights.items():
        try:
            handle = os.open(path, os.O_PATH)
        except OSError:  # this system has no such folder
            continue
        allowed &= known if path.is_dir() else known & _FILE_RIGHTS
        if allowed:
            _syscall(_ADD_RULE, ruleset, _PATH_BENEATH, struct.pack("=Qi", allowed, handle), 0)
        # The handle stays open. On the Windows drives of WSL2, closing it would cancel the rule.
    ctypes.CDLL(None).prctl(_NO_NEW_PRIVILEGES, *map(ctypes.c_ulong, (1, 0, 0, 0)))
    _syscall(_RESTRICT_SELF, ruleset, 0)
    os.close(ruleset)


def _syscall(*arguments: int | bytes | None) -> int:
    words = [ctypes.c_long(value) if isinstance(value, int) else value for value in arguments]
    result = ctypes.CDLL(None, use_errno=True).syscall(*words)
    if result < 0:
        raise OSError(ctypes.get_errno(), f"Landlock: {os.strerror(ctypes.get_errno())}")
    return result
