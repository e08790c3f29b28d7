"""The process that runs a student's code, so that the notebook's kernel never does.

It reads jobs from standard input, and answers each with a Run and then READY.
"""

import builtins
import io
import os
import pickle
import queue
import random
import sys
import threading
import time
import traceback
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from types import CellType, FunctionType
from typing import IO, Any

import numpy as np

from ..stack import Stack
from .calling import answer, describe, play
from .entries import attributes
from .job import READY, Job, Run
from .spy import Spy, Stopped, is_theirs

MAX_PRINTED = 2000


class Call:
    """One job. Its Run is sent once: at its end, at an overrun, or when the notebook asks."""

    def __init__(self, job: Job, send: Callable[[Any], None]) -> None:
        self.job, self._send, self._unsent = job, send, threading.Lock()
        self.spy, self.output = Spy(job, self.stop), _Output()
        self.results: list[Any] = []

    def stop(self) -> None:
        """Report what has happened so far."""
        self._report(Run("stopped", "never ended", value=self.results, place=self.spy.place))

    def make(self, packed: bytes, takes_grid: bool) -> None:
        """Make the call, and report how it ended."""
        job, function = self.job, pickle.loads(packed)
        sys.stdout = sys.stderr = self.output
        sys.setrecursionlimit(job.depth)
        random.seed(job.chance)
        np.random.seed(job.chance)
        sizes = [(kept, len(kept)) for kept in _memories(function, set())] if job.forget else []
        try:
            try:
                for subject in job.before:
                    self.spy = Spy(job._replace(follow=False), self.stop)
                    sys.settrace(self.spy.on_call)
                    with suppress(Exception):
                        answer(function, job.kind, subject, takes_grid)
                for memory, size in sizes:
                    if len(memory) != size:
                        memory.clear()
                self.spy = Spy(job, self.stop)
                sys.settrace(self.spy.on_call)
                if job.kind == "calls":
                    value, shown = self._make_calls(packed), ""
                else:
                    value, shown = answer(function, job.kind, job.subject, takes_grid)
            finally:
                sys.setprofile(None)
                sys.settrace(None)
        except Stopped:
            return
        except BaseException as error:
            self._report(_crash(error, self.results))
        else:
            self._report(Run("returned", value=value, shown=shown))

    def _make_calls(self, packed: bytes) -> list[Any]:
        """Make each series of calls on a fresh class, until one differs from our Stack."""
        for series in self.job.subject:
            self.results.append([])
            theirs, ours = play(pickle.loads(packed), series), play(Stack, series)
            for got, expected in zip(theirs, ours):
                self.results[-1].append((got, expected))
                if got != expected:
                    return self.results
            self.results[-1] = None
        return self.results

    def _report(self, run: Run) -> None:
        if self._unsent.acquire(blocking=False):
            spy = self.spy
            run.printed, run.lines = self.output.getvalue(), spy.lines
            run.used_library, run.recursed = spy.used_library, spy.recursed
            run.followed, run.asked = spy.followed(), spy.asked[:]
            run.functions = list(spy.functions.values())
            self._send(run)


class _Output(io.StringIO):
    def write(self, text: str) -> int:
        super().write(text[: max(0, MAX_PRINTED - self.tell())])
        return len(text)


def _crash(error: BaseException, results: list[Any]) -> Run:
    why = "called exit()" if isinstance(error, SystemExit) else f"raised {describe(error)}"
    run = Run("crashed", why, type(error).__name__, value=results)
    for frame, line in traceback.walk_tb(error.__traceback__):
        if is_theirs(frame.f_code.co_filename):
            run.place = frame.f_code.co_filename, frame.f_code.co_firstlineno, line
    return run


def _memories(value: Any, seen: set[int]) -> Iterator[Any]:
    """The lists, sets and dicts that outlive a call: globals, defaults, closures, attributes."""
    if id(value) in seen:
        return
    seen.add(id(value))
    inside: Iterable[Any] = attributes(value).values()
    if isinstance(value, list | set | dict | deque):
        yield value
    elif isinstance(value, FunctionType) and is_theirs(value.__code__.co_filename):
        shared = [part for name, part in value.__globals__.items() if name[:2] != "__"]
        cells = [cell.cell_contents for cell in value.__closure__ or () if cell != CellType()]
        inside = [*shared, *cells, *(value.__defaults__ or ())]
    elif isinstance(value, type) and value.__module__ == "__main__":
        inside = vars(value).values()
    for part in list(inside):
        yield from _memories(part, seen)


def _no_input(prompt: object = "") -> str:
    raise EOFError("it called input(), and nobody is there to type")


def _work(jobs: "queue.Queue[Call]", packed: bytes, takes_grid: bool, send: Any) -> None:
    while True:
        call = jobs.get()
        call.make(packed, takes_grid)
        send(READY)


def main(requests: IO[bytes], answers: IO[bytes]) -> None:
    """Serve jobs in a thread, so that this one can still report on a call that never returns."""

    def send(message: Any) -> None:
        answers.write(pickle.dumps(message))
        answers.flush()

    builtins.input, time.sleep = _no_input, lambda seconds: None
    sys.path[:], packed, takes_grid = pickle.load(requests)
    try:
        pickle.loads(packed)
    except Exception as error:
        return send(describe(error))
    send(os.getpid())
    jobs: queue.Queue[Call] = queue.Queue()
    threading.stack_size(128 * 2**20)  # for deep recursion
    threading.Thread(target=_work, args=(jobs, packed, takes_grid, send), daemon=True).start()
    while (job := pickle.load(requests)) is not None:
        jobs.put(call := Call(job, send))
    call.stop()
    return None


if __name__ == "__main__":
    pipes = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    for stream in (0, 1):  # so that nothing the student reads or writes touches the pipes
        os.dup2(os.open(os.devnull, os.O_RDWR), stream)
    try:
        main(*pipes)
    finally:
        os._exit(0)
