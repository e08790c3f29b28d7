"""Run a student's code in a child process, and end it on time or memory.

In a notebook this guards the kernel against accidents. During grading the child is also confined.
"""

import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from copy import copy
from dataclasses import dataclass
from functools import partial
from typing import Any, ClassVar, Self

from ..core.maze import MazeError
from .job import READY, Job, Load, Run
from .pickling import dumps, pickle_function
from .process import START_SECONDS, Limits, Overrun, Process
from .values import to_plain

IDLE_SECONDS = 2  # without any use of the processor, after which a run counts as waiting
CLOCK_FACTOR = 10  # a second limit, for where psutil reports too little time, as under Rosetta
READY_SECONDS = 0.3  # for the function to end, once its run has been reported
REPORT_MEGABYTES = 500  # more than the job's own, for the child to write its report
LOADING = Limits(seconds=30, megabytes=2000, clock=START_SECONDS, idle=START_SECONDS)


@dataclass
class RunnerSettings:
    """How every Runner in this process works. The defaults are for a student's notebook."""

    # Grading replaces these two, so that the child is confined and a driver stays outside it.
    start_child: Callable[[], Process] = partial(Process, f"{__package__}.child")
    run_driver: Callable[["Runner", Job], Run] | None = None
    # In a notebook each Runner starts a new child, because the student may have edited a module.
    # While one submission is graded nothing changes, so grading reuses both children and runs.
    idle_children: list[Process] | None = None
    # For each pickled function and job: its run, and the number of children that were killed.
    earlier_runs: dict[tuple[bytes, bytes], tuple[Run, int]] | None = None


class Runner:
    """Calls a function or a class in a child process, as often as you like.

    >>> with Runner(lambda items: items.pop()) as runner:
    ...     run, empty = runner.call([1, 2]), runner.call([])
    >>> run.value, run.changed_arguments, empty.why
    (2, True, 'raised IndexError (pop from empty list)')
    """

    settings: ClassVar[RunnerSettings] = RunnerSettings()

    def __init__(self, function: object) -> None:
        self._pickled_function = pickle_function(function)
        self._child: Process | None = None
        self.kills = 0  # how often the child has had to be replaced
        self.used_measure = False  # in any run so far
        self._is_busy = False  # a job has been started, and has not ended

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        idle_children = self.settings.idle_children
        if self._child and idle_children is not None and not self._is_busy:
            idle_children.append(self._child)
        elif self._child:
            self._child.kill()
        self._child = None

    def call(self, *arguments: object) -> Run:
        """Call a fresh copy of the function, within the usual limits."""
        return self.run(Job(arguments))

    def run(self, job: Job) -> Run:
        """Return the Run of one job. If the child has to be killed, the next job starts another."""
        cache = self.settings.earlier_runs
        if cache is None:
            self.start(job)
            run = self.receive(job)
        elif (key := (self._pickled_function, dumps(job))) in cache:
            run, kills = cache[key]
            self.kills += kills
        else:
            kills_before = self.kills
            self.start(job)
            run = self.receive(job)
            cache[key] = run, self.kills - kills_before
        self.used_measure |= run.used_measure
        return copy(run)

    def run_case(self, job: Job) -> Run:
        """Return the Run of a job. During grading, its driver runs here and not in the child."""
        if job.driver and self.settings.run_driver:
            return self.settings.run_driver(self, job)
        return self.run(job)

    def start(self, job: Job) -> Process:
        """Send a job to the child, without waiting for it."""
        if self._child is None:
            idle_children = self.settings.idle_children
            self._child = idle_children.pop() if idle_children else self.settings.start_child()
            self._is_busy = True
            _load(self._child, self._pickled_function)
        self._is_busy = True
        self._child.send(job)
        return self._child

    def receive(self, job: Job, builders: Mapping[str, Callable[..., object]] | None = None) -> Any:
        """Wait for the job's Run and return it. With `builders`, a server's reply may come."""
        child = self._child
        assert child
        try:
            message = child.receive(_limits(job.seconds, job.megabytes), builders)
        except Overrun as overrun:
            return self.stop(job, str(overrun))
        except EOFError:
            message = None
        if builders and type(message) is tuple:
            return message
        is_ready = False
        if isinstance(message, Run):
            with suppress(Overrun, EOFError):  # code that catches everything may still be running
                limits = _limits(READY_SECONDS, job.megabytes + REPORT_MEGABYTES)
                is_ready = child.receive(limits) == READY
        self._is_busy = False
        if not is_ready:
            self._discard_child()
        return _as_run(message, Run("crashed", "made Python itself quit"))

    def stop(self, job: Job, why: str) -> Run:
        """Stop the job, and return its Run so far."""
        assert self._child
        self._child.send(None)
        message = None
        with suppress(Overrun, EOFError):
            limits = _limits(1 + job.seconds / 3, job.megabytes + REPORT_MEGABYTES)
            message = self._child.receive(limits)
        self._discard_child()
        run = _as_run(message, Run("stopped"))
        if run.ending == "stopped":
            run.why = why
        return run

    def _discard_child(self) -> None:
        assert self._child
        self._child.kill()
        self._child = None
        self.kills += 1


def _load(child: Process, pickled_function: bytes) -> None:
    """Send the function to the child, and wait until the child is ready for jobs."""
    child.send(Load(pickled_function, sys.path))
    try:
        reply = child.receive(LOADING)
    except (Overrun, EOFError) as error:
        reply = f"it {str(error) or 'quit'}"
    if reply != READY:
        raise MazeError(f"Your code could not be loaded in a process of its own: {reply}.")


def _limits(seconds: float, megabytes: int) -> Limits:
    return Limits(seconds, megabytes, CLOCK_FACTOR * seconds, IDLE_SECONDS)


def _as_run(message: object, otherwise: Run) -> Run:
    """Return the child's message as a Run with a plain value, or `otherwise` if it is no Run."""
    if not isinstance(message, Run):
        return otherwise
    message.value = to_plain(message.value)
    return message
