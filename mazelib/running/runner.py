"""Run a student's code in a child process, and end it on time or memory.

In a notebook this guards the kernel against accidents. During grading the child is also confined.
"""

import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from copy import copy
from functools import partial
from typing import Any, ClassVar, Self

from ..core.maze import MazeError
from .job import READY, Job, Load, Run
from .pickling import dumps, pack
from .process import START_SECONDS, Limits, Overrun, Process
from .values import to_plain

IDLE_SECONDS = 2  # without any use of the processor, after which a run counts as waiting
CLOCK_FACTOR = 10  # a second limit, for where psutil reports too little time, as under Rosetta
READY_SECONDS = 0.3  # for the function to end, once its run has been reported
REPORT_MEGABYTES = 500  # more than the job's own, for the child to write its report
LOADING = Limits(seconds=30, megabytes=2000, clock=START_SECONDS, idle=START_SECONDS)


class Runner:
    """Calls a function or a class in a child process, as often as you like.

    >>> with Runner(lambda items: items.pop()) as runner:
    ...     run, empty = runner.call([1, 2]), runner.call([])
    >>> run.value, run.changed_arguments, empty.why
    (2, True, 'raised IndexError (pop from empty list)')
    """

    # Grading replaces these two, so that the child is confined and a driver stays outside it.
    start_child: ClassVar[Callable[[], Process]] = partial(Process, f"{__package__}.child")
    run_driver: ClassVar[Callable[["Runner", Job], Run] | None] = None
    # In a notebook each Runner has a new child, since the student may have edited a module. While
    # one submission is graded nothing changes, so grading sets these two to save time.
    idle_children: ClassVar[list[Process] | None] = None  # to use in place of a new child
    # For each packed function and job: its run, and the number of children that it cost.
    earlier_runs: ClassVar[dict[tuple[bytes, bytes], tuple[Run, int]] | None] = None

    def __init__(self, function: Any) -> None:
        self._packed_function = pack(function)
        self._child: Process | None = None
        self.kills = 0  # how often the child has had to be replaced
        self.used_measure = False  # in any run so far
        self._is_busy = False  # a job has been started, and has not ended

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._child and self.idle_children is not None and not self._is_busy:
            self.idle_children.append(self._child)
        elif self._child:
            self._child.kill()
        self._child = None

    def call(self, *arguments: Any) -> Run:
        """Call a fresh copy of the function, within the usual limits."""
        return self.run(Job(arguments))

    def run(self, job: Job) -> Run:
        """Run one job. If the child is lost over it, the next job starts another."""
        earlier = {} if self.earlier_runs is None else self.earlier_runs
        key = self._packed_function, b"" if self.earlier_runs is None else dumps(job)
        kills = self.kills
        if key not in earlier:
            self.start(job)
            earlier[key] = self.receive(job), self.kills - kills
        run, self.kills = copy(earlier[key][0]), kills + earlier[key][1]
        self.used_measure |= run.used_measure
        return run

    def run_case(self, job: Job) -> Run:
        """Run a job whose driver may give the verdict. During grading, that driver runs here."""
        return Runner.run_driver(self, job) if job.driver and Runner.run_driver else self.run(job)

    def start(self, job: Job) -> Process:
        """Send a job to the child, without waiting for it."""
        if self._child is None:
            self._child = self.idle_children.pop() if self.idle_children else Runner.start_child()
            self._is_busy = True
            _load(self._child, self._packed_function)
        self._is_busy = True
        self._child.send(job)
        return self._child

    def receive(self, job: Job, builders: Mapping[str, Callable[..., Any]] | None = None) -> Any:
        """Wait for the job's Run. With `builders`, a tuple may come instead: see `Job.server`."""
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
        """End the job, and give its run so far."""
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


def _load(child: Process, packed_function: bytes) -> None:
    """Hand the function over, and wait until the child is ready for jobs."""
    child.send(Load(packed_function, sys.path))
    try:
        reply = child.receive(LOADING)
    except (Overrun, EOFError) as error:
        reply = f"it {str(error) or 'quit'}"
    if reply != READY:
        raise MazeError(f"Your code could not be loaded in a process of its own: {reply}.")


def _limits(seconds: float, megabytes: int) -> Limits:
    return Limits(seconds, megabytes, CLOCK_FACTOR * seconds, IDLE_SECONDS)


def _as_run(message: Any, otherwise: Run) -> Run:
    """Return the child's message as a Run with a plain value, or `otherwise` if it is no Run."""
    if not isinstance(message, Run):
        return otherwise
    message.value = to_plain(message.value)
    return message
