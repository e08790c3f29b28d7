"""The one loop that runs a student's code on groups of cases.

An exercise, a task or a test gives it three things: the cases, a job that says how to make one
call, and a judge that says what is wrong with a run.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from ..running.job import Job, Run
from ..running.runner import Runner

Case = tuple[Any, ...]  # the arguments of one call
Judge = Callable[[Run, Case], str | None]  # it returns what is wrong, or None
SHORTER = 10  # after a case that never ends, the job's limits are divided by this


class Failure(NamedTuple):
    """The first case of a group that went wrong."""

    group: str
    case: Case
    complaint: str
    run: Run


@dataclass
class CaseResults:
    """The results of all the cases that were run."""

    by_group: dict[str, bool]  # whether every case of the group was right
    failures: list[Failure] = field(default_factory=list)  # at most one for each group
    runs: list[Run] = field(default_factory=list)  # in the order in which they were made

    @property
    def recursed(self) -> bool:
        """Whether a function called itself, directly or through others, in any case."""
        return any(run.recursed for run in self.runs)

    @property
    def forbidden(self) -> str | None:
        """The first name in the job's `forbid` that the code called, if there is one."""
        return next((run.forbidden[0] for run in self.runs if run.forbidden), None)

    @property
    def used_library(self) -> bool:
        """Whether the code called one of mazelib's own solvers or generators."""
        return any(run.used_library for run in self.runs)


def run_cases(
    runner: Runner,
    groups: Mapping[str, Sequence[Case]],
    judge: Judge,
    job: Job = Job(),  # noqa: B008 (a Job cannot be changed)
) -> CaseResults:
    """Run each group up to its first wrong case. `job` is used for every case.

    A failure in one group does not affect the other groups, so a worse answer never has better
    results.

    >>> def judge(run, case):
    ...     return None if run.value >= 0 else f"returned {run.value}"
    >>> with Runner(lambda number: number) as runner:
    ...     run_cases(runner, {"plus": [(1,)], "minus": [(-5,)]}, judge).by_group
    {'plus': True, 'minus': False}
    """
    results = CaseResults(dict.fromkeys(groups, False))

    def passes(group: str, limits: Job) -> bool:
        for case in groups[group]:
            run = runner.run_case(replace(limits, arguments=case))
            results.runs.append(run)
            if complaint := judge(run, case):
                results.failures.append(Failure(group, case, complaint, run))
                return False
        return True

    # Code that hangs in every case would take the full time in every group. So after a hang, the
    # groups get a short limit. If some group is right, those that needed more get another turn.
    short = replace(job, seconds=job.seconds / SHORTER, max_lines=job.max_lines // SHORTER)
    limits, cut_short = job, []
    for group in groups:
        results.by_group[group] = passes(group, limits)
        if not results.by_group[group] and results.runs[-1].ending == "stopped":
            if limits is short:
                cut_short.append(results.failures.pop().group)
            limits = short
    if any(results.by_group.values()):
        for group in cut_short:
            results.by_group[group] = passes(group, job)
    return results
