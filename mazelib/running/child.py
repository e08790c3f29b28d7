"""The process that runs a student's code, so that the notebook's kernel never does.

It is sent a function and then jobs. It answers each job with a Run and READY.
"""

import _thread
import builtins
import gc
import io
import os
import pickle
import random
import sys
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from queue import SimpleQueue

import numpy as np

from .crashes import crashed_run
from .forbidding import recording_calls
from .job import NEVER_ENDED, READY, UNCOUNTED, Job, Load, Run
from .messages import encode
from .process import ParentConnection, connect
from .tracer import Stopped, Tracer
from .values import describe, to_plain

MAX_PRINTED = 2000  # characters
REPORT_CALLS = 100  # added to the recursion limit, which the student may have used up
STACK_BYTES = 128 * 2**20  # enough for deep recursion


class JobRunner:
    """Runs one job, and sends its Run once: at its end, at a limit, or when the parent asks."""

    def __init__(self, job: Job, parent: ParentConnection) -> None:
        self.job, self.parent = job, parent
        self.requests: SimpleQueue[bytes] = SimpleQueue()  # for the job's server
        self.tracer = Tracer(job.max_lines, self.stop)
        self.thread_tracer = Tracer(sys.maxsize, self.stop)  # it only notices the library's solvers
        self.output = _ShortOutput()
        self.forbidden: list[str] = []
        self._lock, self._is_reported = threading.Lock(), False

    def stop(self) -> None:
        """Report the job as stopped, with what has happened so far."""
        sys.setrecursionlimit(sys.getrecursionlimit() + REPORT_CALLS)
        self._report(Run("stopped", NEVER_ENDED))

    def run(self, pickled_function: bytes) -> None:
        """Call the function, and report how the call ended."""
        sys.stdout = sys.stderr = self.output
        sys.setrecursionlimit(self.job.recursion_limit)
        random.seed(self.job.seed)
        np.random.seed(self.job.seed)
        try:
            arguments = to_plain(self.job.arguments)
            with recording_calls(self.job.forbid, self.forbidden):
                value = self._call_traced(pickle.loads(pickled_function))
            changed = to_plain(self.job.arguments) != arguments
            self._report(Run("returned", value=value, changed_arguments=changed))
        except Stopped:
            pass  # `stop` has reported it
        except BaseException as error:
            self._report(crashed_run(error))
        self.parent.send(encode(READY))

    def _call_traced(self, function: Callable[..., object]) -> object:
        """Call the function under the tracer, and return its result as plain data."""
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
            if job.server:
                function = partial(job.server, function, self.requests.get, self.parent.send)
            if job.max_lines != UNCOUNTED:
                threading.settrace(self.thread_tracer.on_call)
                sys.settrace(self.tracer.on_call)
            value = function(*job.arguments)
            if isinstance(value, Iterator):  # a generator's code runs only now, and may crash
                value = list(value)
            return to_plain(value)
        finally:
            sys.setprofile(None)
            sys.settrace(None)

    def _report(self, run: Run) -> None:
        """Send the Run to the parent, unless one has been sent already."""
        with self._lock:  # the other thread waits here, so that its READY comes after the Run
            if not self._is_reported:
                self._is_reported = True
                self.tracer.max_lines = 0  # so that a function that still runs is stopped
                self.parent.send(encode(self._with_details(run)))

    def _with_details(self, run: Run) -> Run:
        """Return the Run with its printed text and what the tracers have recorded."""
        tracer = self.tracer
        run.printed, run.lines = self.output.getvalue(), tracer.lines
        run.used_library = tracer.used_library or self.thread_tracer.used_library
        run.used_measure = tracer.used_measure or self.thread_tracer.used_measure
        run.recursed, run.forbidden = tracer.recursed, tuple(self.forbidden)
        if run.ending != "crashed":  # a crash in a driver is on no line of the student's
            run.place = tracer.place
        if tracer.observer:
            run.observed = tracer.observer.result()
        return run


class _ShortOutput(io.StringIO):
    """An output stream that keeps only its first MAX_PRINTED characters."""

    def write(self, text: str) -> int:
        super().write(text[: max(0, MAX_PRINTED - self.tell())])
        return len(text)


def _no_input(prompt: object = "") -> str:
    raise EOFError("it called input(), and nobody is there to type")


def _display(*values: object, **options: object) -> None:
    """Print each value, in place of the `display` that IPython gives every notebook."""
    for value in values:
        print(repr(value))


def _start_thread(
    function: Callable[..., object],
    arguments: tuple[object, ...],
    options: dict[str, object] | None = None,
    /,
) -> int | None:
    """Start a thread through `threading`, so that it is traced."""
    thread = threading.Thread(target=function, args=arguments, kwargs=options, daemon=True)
    thread.start()
    return thread.ident


def serve(parent: ParentConnection) -> None:
    """Run jobs in a thread, so that this one can still report on a call that never returns."""
    vars(builtins).update(input=_no_input, display=_display)
    vars(_thread).update(start_new_thread=_start_thread, start_new=_start_thread)
    time.sleep = lambda seconds: None
    # The recorder finds the student's functions among the garbage collector's objects. Python's
    # and NumPy's own objects are most of those, so take them out before any function is loaded.
    gc.freeze()
    pickled_function = b""
    threading.stack_size(STACK_BYTES)
    worker = ThreadPoolExecutor(max_workers=1)
    while (message := parent.receive()) is not None:
        if isinstance(message, Job):
            job_runner = JobRunner(message, parent)
            worker.submit(job_runner.run, pickled_function)
        elif isinstance(message, Load):
            pickled_function, sys.path[:] = message
            try:
                pickle.loads(pickled_function)  # its imports must not count against the first job
                parent.send(encode(READY))
            except Exception as error:
                parent.send(encode(describe(error)))
        else:
            job_runner.requests.put(message)
    job_runner.stop()


def main(parent: ParentConnection) -> None:
    """Serve the parent, and then end the process, even if the student's code is still running."""
    try:
        serve(parent)
    finally:
        os._exit(0)


if __name__ == "__main__":
    main(connect())
