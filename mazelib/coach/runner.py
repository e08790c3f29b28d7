"""Start the process that runs a student's code, and end it on time or memory.

This guards the kernel against accidents. It is no sandbox.
"""

import functools
import inspect
import io
import marshal
import os
import pickle
import queue
import random
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from types import CodeType
from typing import IO, Any, Self

import cloudpickle
import psutil

from ..maze import MazeError
from .job import READY, Job, Run
from .spy import is_theirs

PATIENCE = 2  # seconds without any use of the processor, after which a run counts as waiting
_GONE = "it quit"
_CACHED = type(functools.cache(len))


class Runner:
    """Runs jobs on one function. After a process is lost, the next job starts another."""

    def __init__(self, function: Any, kind: str) -> None:
        takes_grid = _takes_grid(function, kind)
        self._setup = sys.path, _pack(function), takes_grid
        self._process: subprocess.Popen[bytes] | None = None
        self.losses = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._end()

    def run(self, job: Job, seconds: float = 3, megabytes: int = 500) -> Run:
        """Run one job. `seconds` are the processor's, so a busy machine changes no result."""
        if self._process is None:
            self._start()
        self._send(job)
        run, overrun = self._receive(seconds, megabytes)
        if overrun:
            self._send(None)  # asks for the run so far
            run = self._receive(1 + seconds / 3, megabytes + 500)[0]
        if overrun or run == _GONE or self._receive(0.3, megabytes + 500)[0] != READY:
            self._end()
            self.losses += 1
        if not isinstance(run, Run):
            run = Run("stopped") if overrun else Run("crashed", "made Python itself quit")
        if overrun and run.ending == "stopped":
            run.why = overrun
        return run

    def _start(self) -> None:
        home = [str(Path(__file__).parents[2]), os.environ.get("PYTHONPATH", "")]
        settings = {"PYTHONHASHSEED": "0", "MPLBACKEND": "agg", "OPENBLAS_NUM_THREADS": "1"}
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", f"{__package__}.child"],  # -P: ignore a stray random.py
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | settings | {"PYTHONPATH": os.pathsep.join(filter(None, home))},
        )
        self._answers: queue.Queue[Any] = queue.Queue()
        self._child: psutil.Process | None = None
        listening = (self._process.stdout, self._answers)
        threading.Thread(target=_listen, args=listening, daemon=True).start()
        self._send(self._setup)
        hello = "it did not start within two minutes"
        with suppress(queue.Empty):
            hello = self._answers.get(timeout=120)
        if not isinstance(hello, int):
            raise MazeError(f"Your code could not be loaded in a process of its own: {hello}.")
        self._child = psutil.Process(hello)  # on Windows, Popen's own process is only a launcher

    def _send(self, message: Any) -> None:
        assert self._process and self._process.stdin
        with suppress(OSError):  # the listener reports that the process is gone
            self._process.stdin.write(pickle.dumps(message))
            self._process.stdin.flush()

    def _receive(self, seconds: float, megabytes: int) -> tuple[Any, str]:
        """The next message, or else what the process has overrun."""
        assert self._child
        first = last = None
        while True:
            with suppress(queue.Empty):
                return self._answers.get(timeout=0.02), ""
            try:
                used, memory = sum(self._child.cpu_times()[:2]), self._child.memory_info().rss
            except psutil.Error:
                continue  # it has quit, and the listener is about to say so
            if used != last:
                first, last, moved = used if first is None else first, used, time.monotonic()
            if memory > megabytes * 2**20:
                return None, "kept taking more memory"
            if used - (first or 0) > seconds:
                return None, "never ended"
            if time.monotonic() - moved > PATIENCE:
                return None, "waited for something that never came"

    def _end(self) -> None:
        if self._process is not None:
            for process in filter(None, [self._child, self._process]):
                with suppress(psutil.Error, OSError):
                    process.kill()
            self._process.wait()
            with suppress(OSError):
                self._process.stdin.close()  # type: ignore[union-attr]
            self._process = None


def name_of(function: Any) -> str:
    """What to call a function in a message."""
    return str(getattr(function, "__name__", "your function"))


def _listen(stream: IO[bytes], answers: "queue.Queue[Any]") -> None:
    with stream, suppress(EOFError, OSError, pickle.UnpicklingError):
        while True:
            answers.put(pickle.load(stream))
    answers.put(_GONE)


def _takes_grid(function: Any, kind: str) -> bool:
    """Does it take `grid, start, goal`? Refuse parameters that do not fit the task."""
    if not callable(function) or (kind == "calls" and not isinstance(function, type)):
        raise MazeError(
            f"Expected {'a class' if kind == 'calls' else 'a function'}, not "
            f"{type(function).__name__}. Give its name alone, without ( ) after it."
        )
    counts = {"search": [1, 3], "dig": [3], "calls": [0]}[kind]
    try:
        signature = inspect.signature(function)
    except ValueError:  # a class built on list has none
        return False
    for count in counts:
        with suppress(TypeError):
            signature.bind(*[None] * count)
            return count == 3
    wanted = {"search": "(maze) or (grid, start, goal)", "dig": "(rows, cols, rng)", "calls": "()"}
    raise MazeError(f"{name_of(function)}{signature} must be callable with {wanted[kind]}.")


class _Packer(cloudpickle.Pickler):  # type: ignore[misc]
    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, CodeType):  # cloudpickle would drop its file's name
            return marshal.loads, (marshal.dumps(value),)
        if value is _global_random():  # behind `from random import choice`: the process seeds it
            return _global_random, ()
        if isinstance(value, _CACHED) and is_theirs(inspect.getfile(inspect.unwrap(value))):
            return functools.cache, (value.__wrapped__,)  # it cannot be imported by name there
        return super().reducer_override(value)


def _global_random() -> Any:
    return random.choice.__self__  # type: ignore[attr-defined]


def _pack(function: Any) -> bytes:
    """The function with all that it uses. Its own module goes along, as it is in memory now."""
    module, packed = inspect.getmodule(function), io.BytesIO()
    file = getattr(module, "__file__", None)
    by_value = file is not None and is_theirs(file)
    try:
        if by_value:
            cloudpickle.register_pickle_by_value(module)
        _Packer(packed).dump(function)
    except (TypeError, pickle.PicklingError, RecursionError) as error:
        raise MazeError(
            f"{name_of(function)} uses something that cannot be copied to another process "
            f"({error}). Keep widgets and open files out of it."
        ) from None
    finally:
        if by_value:
            cloudpickle.unregister_pickle_by_value(module)
    return packed.getvalue()
