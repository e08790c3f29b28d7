"""Start the process that runs a student's code, and end it on time or memory.

This guards the kernel against accidents. It is no sandbox.
"""

import os
import pickle
import queue
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

import cloudpickle
import psutil

from ..core.maze import MazeError
from .job import NEVER_ENDED, READY, Job, Run
from .packing import pack

IDLE_SECONDS = 2  # without any use of the processor, after which a run counts as waiting
CLOCK_FACTOR = 10  # a second limit, for where psutil reports too little time, as under Rosetta
START_SECONDS = 120
READY_SECONDS = 0.3  # for the function to end, once its run has been reported
POLL_SECONDS = 0.02
REPORT_MEGABYTES = 500  # more than the job's own, for the child to write its report

# Code that is stuck inside C cannot notice that the notebook has died, so a third process does.
_WATCHDOG = "import os, sys; sys.stdin.read(); os.kill(int(sys.argv[1]), 9)"


class Overrun(Exception):
    """The child is over a limit. The message says which, and goes on from "It"."""


class Runner:
    """Calls a function or a class in a child process, as often as you like.

    >>> with Runner(lambda items: items.pop()) as runner:
    ...     run, empty = runner.call([1, 2]), runner.call([])
    >>> run.value, run.changed_arguments, empty.why
    (2, True, 'raised IndexError (pop from empty list)')
    """

    def __init__(self, function: Any) -> None:
        self._packed_function = pack(function)
        self._child: Child | None = None
        self.kills = 0  # how often the child has had to be replaced

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._child:
            self._child.kill()
        self._child = None

    def call(self, *arguments: Any) -> Run:
        """Call a fresh copy of the function, within the usual limits."""
        return self.run(Job(arguments))

    def run(self, job: Job) -> Run:
        """Run one job. If the child is lost over it, the next job starts another."""
        if self._child is None:
            self._child = Child()
            self._child.load(self._packed_function)
        child, run, is_ready = self._child, None, False
        child.send(job)
        try:
            run = child.receive(job.seconds, job.megabytes)
            with suppress(Overrun):  # code that catches everything may still be running
                is_ready = child.receive(READY_SECONDS, job.megabytes + REPORT_MEGABYTES) == READY
        except Overrun as overrun:
            child.send(None)  # asks for the run so far
            with suppress(Overrun, EOFError):
                run = child.receive(1 + job.seconds / 3, job.megabytes + REPORT_MEGABYTES)
            run = run or Run("stopped")
            if run.ending == "stopped":
                run.why = str(overrun)
        except EOFError:
            run = run or Run("crashed", "made Python itself quit")
        if not is_ready:
            child.kill()
            self._child = None
            self.kills += 1
        assert isinstance(run, Run)
        return run


class Child:
    """The child process, as the notebook sees it."""

    def __init__(self) -> None:
        # The standard library goes first, or an old backport beside mazelib would replace it.
        folders = [Path(os.__file__).parent, Path(__file__).parents[2], os.getenv("PYTHONPATH")]
        settings = {"PYTHONHASHSEED": "0", "MPLBACKEND": "agg", "OPENBLAS_NUM_THREADS": "1"}
        settings["PYTHONPATH"] = os.pathsep.join(str(folder) for folder in folders if folder)
        self._started = [_python("-P", "-m", f"{__package__}.child", env=os.environ | settings)]
        self._messages: queue.Queue[Any] = queue.Queue()
        self._process: psutil.Process | None = None
        threading.Thread(target=self._listen, daemon=True).start()

    def load(self, packed_function: bytes) -> None:
        """Hand the function over, and wait until the child is ready for jobs."""
        self.send((sys.path, packed_function))
        reply = "it did not start"
        with suppress(queue.Empty):
            reply = self._messages.get(timeout=START_SECONDS) or "it quit"
        if not isinstance(reply, int):
            raise MazeError(f"Your code could not be loaded in a process of its own: {reply}.")
        if self._process is None:
            self._process = psutil.Process(reply)  # on Windows, Popen's own is only a launcher
            self._started.append(_python("-I", "-S", "-c", _WATCHDOG, str(reply)))

    def send(self, message: Any) -> None:
        """Send a message. If the child is gone, `receive` will say so."""
        pipe = self._started[0].stdin
        assert pipe
        with suppress(OSError):
            pipe.write(cloudpickle.dumps(message))
            pipe.flush()

    def receive(self, seconds: float, megabytes: int) -> Any:
        """Wait for a message. Raise Overrun at a limit, and EOFError if the child has quit."""
        assert self._process
        began = last_busy = time.monotonic()
        readings: list[float] = []  # of the processor time that it has used
        while True:
            with suppress(queue.Empty):
                if (message := self._messages.get(timeout=POLL_SECONDS)) is None:
                    raise EOFError
                return message
            with suppress(psutil.Error):  # it has quit, and the listener is about to say so
                used, now = sum(self._process.cpu_times()[:2]), time.monotonic()
                if not readings or used != readings[-1]:
                    readings.append(used)
                    last_busy = now
                if self._process.memory_info().rss > megabytes * 2**20:
                    raise Overrun("kept taking more memory")
                if used - readings[0] > seconds or now - began > CLOCK_FACTOR * seconds:
                    raise Overrun(NEVER_ENDED)
                if now - last_busy > IDLE_SECONDS:
                    raise Overrun("waited for something that never came")

    def kill(self) -> None:
        """End the child and its watchdog."""
        if self._process:
            with suppress(psutil.Error):
                self._process.kill()
        for process in reversed(self._started):
            with suppress(OSError), process:  # leaving the block closes its pipes, and waits
                process.kill()

    def _listen(self) -> None:
        with suppress(EOFError, OSError, ValueError, pickle.UnpicklingError):
            while pipe := self._started[0].stdout:
                self._messages.put(pickle.load(pipe))
        self._messages.put(None)


def _python(*arguments: str, env: dict[str, str] | None = None) -> "subprocess.Popen[bytes]":
    pipe, command = subprocess.PIPE, [sys.executable, *arguments]
    return subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, env=env)
