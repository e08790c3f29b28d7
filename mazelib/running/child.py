"""The process that runs a student's code, so that the notebook's kernel never does.

It reads a function and then jobs from standard input. It answers each job with a Run and READY.
"""

import builtins
import io
import os
import pickle
import random
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import IO, Any

import numpy as np

from .job import NEVER_ENDED, READY, Job, Run
from .tracer import Stopped, Tracer, is_student_code, location_of
from .values import describe, to_plain

MAX_PRINTED = 2000  # characters
REPORT_CALLS = 100  # added to the recursion limit, which the student may have used up
STACK_BYTES = 128 * 2**20  # enough for deep recursion


class JobRunner:
    """One job. Its Run is sent once: at its end, at an overrun, or when the notebook asks."""

    def __init__(self, job: Job, send: Callable[[Any], None]) -> None:
        self.job, self.send = job, send
        self.tracer = Tracer(job.max_lines, self.stop)
        self.output = _ShortOutput()
        self._lock, self._is_reported = threading.Lock(), False

    def stop(self) -> None:
        """Report what has happened so far."""
        sys.setrecursionlimit(sys.getrecursionlimit() + REPORT_CALLS)
        self._report(Run("stopped", NEVER_ENDED))

    def make(self, packed_function: bytes) -> None:
        """Make the call, and report how it ended."""
        sys.stdout = sys.stderr = self.output
        sys.setrecursionlimit(self.job.recursion_limit)
        random.seed(self.job.seed)
        np.random.seed(self.job.seed)
        try:
            arguments = to_plain(self.job.arguments)
            value = self._traced(pickle.loads(packed_function))
            changed = to_plain(self.job.arguments) != arguments
            self._report(Run("returned", value=value, changed_arguments=changed))
        except Stopped:
            pass  # `stop` has reported it
        except BaseException as error:
            self._report(_crash(error))
        self.send(READY)

    def _traced(self, function: Any) -> Any:
        job = self.job
        try:
            if job.before:
                sys.settrace(self.tracer.on_call)
                job.before(function)
                self.tracer = Tracer(job.max_lines, self.stop)
            if job.observer:
                self.tracer.observer = job.observer()
            if job.driver:
                function = partial(job.driver, function)
            sys.settrace(self.tracer.on_call)
            value = function(*job.arguments)
            if isinstance(value, Iterator):  # a generator's code runs only now, and may crash
                value = list(value)
            return to_plain(value)
        finally:
            sys.setprofile(None)
            sys.settrace(None)

    def _report(self, run: Run) -> None:
        with self._lock:  # the other thread waits here, so that its READY comes after the Run
            if not self._is_reported:
                self._is_reported = True
                self.tracer.max_lines = 0  # so that a function that still runs is stopped
                self.send(self._completed(run))

    def _completed(self, run: Run) -> Run:
        tracer = self.tracer
        run.printed, run.lines = self.output.getvalue(), tracer.lines
        run.used_library, run.recursed = tracer.used_library, tracer.recursed
        if run.place is None and (frame := tracer.frame):
            run.place = location_of(frame, frame.f_lineno or frame.f_code.co_firstlineno)
        if tracer.observer:
            run.observed = tracer.observer.result()
        return run


class _ShortOutput(io.StringIO):
    def write(self, text: str) -> int:
        super().write(text[: max(0, MAX_PRINTED - self.tell())])
        return len(text)


def _crash(error: BaseException) -> Run:
    why = "called exit()" if isinstance(error, SystemExit) else f"raised {describe(error)}"
    run = Run("crashed", why, type(error).__name__)
    for frame, line in traceback.walk_tb(error.__traceback__):
        if is_student_code(frame.f_code.co_filename):
            run.place = location_of(frame, line)
    return run


def _no_input(prompt: object = "") -> str:
    raise EOFError("it called input(), and nobody is there to type")


def serve(requests: IO[bytes], answers: IO[bytes]) -> None:
    """Run jobs in a thread, so that this one can still report on a call that never returns."""

    def send(message: Any) -> None:
        answers.write(pickle.dumps(message))
        answers.flush()

    builtins.input, time.sleep = _no_input, lambda seconds: None
    packed_function = b""
    threading.stack_size(STACK_BYTES)
    worker = ThreadPoolExecutor(max_workers=1)
    while (message := pickle.load(requests)) is not None:
        if isinstance(message, Job):
            call = JobRunner(message, send)
            worker.submit(call.make, packed_function)
            continue
        sys.path[:], packed_function = message
        try:
            pickle.loads(packed_function)  # its imports must not count against the first job
            send(os.getpid())
        except Exception as error:
            send(describe(error))
    call.stop()


if __name__ == "__main__":
    pipes = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    for stream in (0, 1):  # so that nothing the student reads or writes touches the pipes
        os.dup2(os.open(os.devnull, os.O_RDWR), stream)
    try:
        serve(*pipes)
    finally:
        os._exit(0)
