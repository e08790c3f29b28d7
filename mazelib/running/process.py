"""Start a process that may run a student's code, and exchange messages with it."""

import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, nullcontext, suppress
from pathlib import Path
from typing import IO, Any, ClassVar, NamedTuple

import psutil

from ..core.maze import MazeError
from .job import NEVER_ENDED
from .messages import decode
from .pickling import dumps

START_SECONDS = 120
POLL_SECONDS = 0.02
MAX_MESSAGE_BYTES = 300 * 2**20
MAX_UNREAD_MESSAGES = 4  # more than a process of ours sends without being asked

# Code that is stuck inside C cannot notice that its parent has died, so a third process does.
_WATCH = "import os, sys; pid = int(input()); sys.stdin.read(); os.kill(pid, 9)"
WATCHDOG = [sys.executable, "-I", "-S", "-c", _WATCH]


class Limits(NamedTuple):
    """The time and memory that a process may use before its next message."""

    seconds: float  # of processor time
    megabytes: int
    clock: float  # seconds on the clock
    idle: float  # seconds on the clock without any use of the processor


class Overrun(Exception):
    """A process has passed a limit. The message is the rest of a sentence "It …"."""


class StartError(MazeError):
    """A process could not be started. This is not the fault of the student's code."""

    raised: ClassVar[list[str]] = []  # grading looks here, since a test may catch the error

    def __init__(self, message: str) -> None:
        super().__init__(message)
        self.raised.append(message)


class Process:
    """A child process that runs a module which calls `connect`.

    It is sent pickles, and answers with plain data. If another thread sets `cancel`, the thread
    that is waiting for a message gets KeyboardInterrupt.
    """

    def __init__(
        self,
        module: str,
        folder: str | None = None,
        environment: dict[str, str] | None = None,
        cancel: threading.Event | None = None,
    ) -> None:
        environment = environment or python_environment()
        self._started = [_start(command_for(module), environment, folder)]
        self._lines: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._process: psutil.Process | None = None
        self._cancel = cancel
        threading.Thread(target=self._listen, daemon=True).start()
        try:
            # The process sends this before it runs a student's code, so it can be trusted.
            pid = int(self._lines.get(timeout=START_SECONDS))
            self._process = psutil.Process(pid)  # on Windows, Popen's own is only a launcher
            self._started.append(_start(WATCHDOG, environment, None))
            _write(self._started[1], b"%d\n" % pid)
        except BaseException as error:
            self.kill()
            if isinstance(error, queue.Empty | ValueError):
                raise StartError("Python could not start a process to run the code in.") from None
            raise

    def send(self, message: object) -> None:
        """Send a message. If the process is gone, `receive` will say so."""
        _write(self._started[0], dumps(message))

    def receive(
        self, limits: Limits, builders: Mapping[str, Callable[..., object]] | None = None
    ) -> Any:
        """Return the next message. Raise Overrun at a limit, and EOFError if none can come."""
        try:
            return decode(self._next_line(limits), builders)
        except ValueError:  # it has quit, or has written something else into the pipe
            raise EOFError from None

    def processor_seconds(self) -> float:
        """Return the processor time that it has used so far."""
        assert self._process
        with suppress(psutil.Error):
            return sum(self._process.cpu_times()[:2])
        return 0

    def kill(self) -> None:
        """End the process and its watchdog."""
        if self._process:
            with suppress(psutil.Error):
                self._process.kill()
        for process in reversed(self._started):
            with suppress(OSError), process:  # leaving the block closes its pipes, and waits
                process.kill()

    def _next_line(self, limits: Limits) -> bytes:
        """Wait for the next line from the process, and raise Overrun if it passes a limit first."""
        assert self._process
        began = last_busy = time.monotonic()
        readings: list[float] = []  # of the processor time that it has used
        while True:
            if self._cancel and self._cancel.is_set():
                raise KeyboardInterrupt
            with suppress(queue.Empty):
                return self._lines.get(timeout=POLL_SECONDS)
            used, now = self.processor_seconds(), time.monotonic()
            if not readings or used != readings[-1]:
                readings.append(used)
                last_busy = now
            with suppress(psutil.Error):  # it has quit, and the listener is about to say so
                if self._process.memory_info().rss > limits.megabytes * 2**20:
                    raise Overrun("kept taking more memory")
            if used - readings[0] > limits.seconds or now - began > limits.clock:
                raise Overrun(NEVER_ENDED)
            if now - last_busy > limits.idle:
                raise Overrun("waited for something that never came")

    def _listen(self) -> None:
        """Move each line from the pipe to the queue, and then an empty line to mark the end."""
        pipe = self._started[0].stdout
        assert pipe
        with suppress(OSError, ValueError):
            while (line := pipe.readline(MAX_MESSAGE_BYTES)).endswith(b"\n"):
                if self._lines.qsize() == MAX_UNREAD_MESSAGES:
                    break
                self._lines.put(line)
        self._lines.put(b"")


class ParentConnection:
    """The pipes through which a child process talks to its parent."""

    def __init__(self, requests: IO[bytes], answers: IO[bytes]) -> None:
        self._requests, self._answers = requests, answers

    def receive(self) -> Any:
        """Return the parent's next message."""
        return pickle.load(self._requests)

    def send(self, line: bytes) -> None:
        """Send a line that `messages.encode` has returned."""
        self._answers.write(line)
        self._answers.flush()


def connect() -> ParentConnection:
    """Take over the pipes of this new process, and tell the parent that it has started."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # on Ctrl-C, the parent decides what is stopped
    connection = ParentConnection(os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb"))
    for stream in (0, 1):  # so that nothing the student reads or writes touches the pipes
        os.dup2(os.open(os.devnull, os.O_RDWR), stream)
    connection.send(b"%d\n" % os.getpid())
    return connection


def python_environment() -> dict[str, str]:
    """Return the environment for a Python that finds this mazelib and gives repeatable results."""
    # The standard library goes first, or an old backport beside mazelib would replace it.
    folders = [Path(os.__file__).parent, Path(__file__).parents[2], os.getenv("PYTHONPATH")]
    settings = {"PYTHONHASHSEED": "0", "MPLBACKEND": "agg", "OPENBLAS_NUM_THREADS": "1"}
    settings["PYTHONPATH"] = os.pathsep.join(str(folder) for folder in folders if folder)
    return os.environ | settings


def command_for(module: str) -> list[str]:
    """Return the command that runs one of our modules."""
    return [sys.executable, "-P", "-m", module]


def _start(
    command: list[str], environment: dict[str, str], folder: str | None
) -> "subprocess.Popen[bytes]":
    """Start a process in a group of its own, so that Ctrl-C does not reach it."""
    pipe = subprocess.PIPE
    try:
        with _without_debugger():
            return subprocess.Popen(
                command,
                stdin=pipe,
                stdout=pipe,
                stderr=subprocess.DEVNULL,
                env=environment,
                cwd=folder,
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),  # for Windows
            )
    except OSError as error:
        raise StartError(f"Python could not start a process to run the code in: {error}") from None


def _without_debugger() -> AbstractContextManager[object]:
    """Return a context in which JupyterLab's debugger does not make a new Python wait for it."""
    if "pydevd" in sys.modules:
        return sys.modules["pydevd"].skip_subprocess_arg_patch()
    return nullcontext()


def _write(process: "subprocess.Popen[bytes]", data: bytes) -> None:
    assert process.stdin
    with suppress(OSError, ValueError):  # it has quit, or has been killed
        process.stdin.write(data)
        process.stdin.flush()
