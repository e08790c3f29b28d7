"""Check a search, for the tasks "dfs", "path", "shortest" and "reachable" of `check`."""

from ..core.maze import Maze
from ..running.job import NEVER_ENDED, Run
from ..trace.narration import ENTERS, LEAVES
from ..watching.interpret.function_recorder import observer_for
from ..watching.interpret.replay import replay
from .describing import describe_step
from .mistakes import ORDER_MISTAKES, OTHER, SEARCH_MISTAKES
from .mistakes.base import Mistake, SearchMistake
from .mistakes.conventions import KeepsState
from .mistakes.depth import OrderEvidence
from .mistakes.results import MishandlesNoPath
from .orders import OrderSource, first_violation, orders
from .parameters import unused_parameters
from .report import Report, failure, refusal
from .suite import CUT_IN_TWO, DIAGONAL, SMALL_OPEN_MAZES, suite
from .trials import RETRY_LINES, SearchTester, Trial, fails_alike

ENOUGH_PATHS = 30  # with no more right paths than this, the order of the search is not judged
PAIR_EVERY = 9  # one pair in so many mazes is tried one after the other
RECURSION_NOTE = (
    "Your search is recursive. That is right, but Python allows only about 1,000 nested "
    "calls, so on a large maze it raises RecursionError. Your own stack has no such limit."
)
UNKNOWN_NOTE = "Every path is valid. The check could not tell whether they were found depth first."
NONE_NOTE = "Where there is no path it returns None. That counts as no, but False is clearer."


def check_search(tester: SearchTester, given: list[Maze]) -> Report:
    """Return the report on a search: on its results, then on a second call, then on its order."""
    kinds = _mazes_by_kind(tester.task, given)
    results = dict.fromkeys([*kinds, "a second call"], False)
    for kind, mazes in kinds.items():
        results[kind] = _try_all(tester, mazes)
        if (refused := _refusal(tester, results)) is not None:
            return refused

    solved = [trial.maze for trial in tester.trials if trial.fewest_moves and not trial.fault]
    second_call = None
    if not tester.must_stop:
        second_call = _second_call(tester, solved, results)
    notes = []
    if any(trial.run.recursed for trial in tester.trials):
        notes.append(RECURSION_NOTE)
    wrong_order = None
    if tester.task == "dfs" and len(solved) > ENOUGH_PATHS and not tester.must_stop:
        evidence = OrderEvidence(tester)
        if not evidence.is_depth_first():
            notes.append(UNKNOWN_NOTE)
            wrong_order = _order_mistake(evidence)
        results["depth first"] = wrong_order is None

    if diagnosis := _diagnose(tester):
        mistake, trial = diagnosis
        return _wrong_answer(tester, mistake, trial, tester.observed_run(trial.maze), results)
    if second_call is not None:
        return second_call
    if wrong_order:
        return _wrong_order(tester, wrong_order, results)
    if tester.task == "reachable" and any(trial.run.value is None for trial in tester.trials):
        notes.append(NONE_NOTE)
    message = f"`{tester.name}` is right on all {len(tester.mazes)} mazes."
    return Report(None, message, results, notes=notes)


def _refusal(tester: SearchTester, results: dict[str, bool]) -> Report | None:
    """Return a report if the search is not written yet, or has called the library's solver."""
    with_library = [trial for trial in tester.trials if trial.run.used_library]
    trial = with_library[0] if with_library else tester.trial(tester.mazes[0])
    return refusal(trial.run, results)


def _mazes_by_kind(task: str, given: list[Maze]) -> dict[str, list[Maze]]:
    kinds = dict(suite())
    if task == "reachable":  # with no path to look at, a wrong move shows only here
        kinds["no path"] = kinds["no path"] + DIAGONAL
    if given:
        kinds["given mazes"] = given
    return kinds


def _try_all(tester: SearchTester, mazes: list[Maze]) -> bool:
    """Run the search on the mazes of one kind, and return whether it was right on all."""
    is_right = True
    for maze in mazes:
        if tester.must_stop:
            return False
        tester.mazes.append(maze)
        trial = tester.trial(maze)
        # This trial decides the result, so it gets more lines, unless it had to be killed.
        if is_right and not tester.runner.kills:
            trial = tester.confirm(trial, RETRY_LINES)
        is_right = is_right and trial.fault is None
        if trial.run.ending == "stopped" and not is_right:  # one hang of a kind is enough
            break
    return is_right


def _second_call(
    tester: SearchTester, mazes: list[Maze], results: dict[str, bool]
) -> Report | None:
    """Return a report if the search goes wrong in its second call, or else None.

    The two calls are first on the same maze, and then on pairs of different mazes.
    """
    pairs = zip(mazes[::PAIR_EVERY], mazes[PAIR_EVERY // 2 :: PAIR_EVERY])
    for earlier, maze in [*zip(mazes[:1], mazes[:1]), *pairs]:
        before = tester.earlier_call(earlier)
        if (trial := tester.retry(maze, before=before)).fault:
            run = tester.retry(maze, before=before, observer=observer_for(maze)).run
            return _wrong_answer(tester, KeepsState(), trial, run, results, is_second_call=True)
    results["a second call"] = bool(mazes)
    return None


def _order_mistake(evidence: OrderEvidence) -> Mistake | None:
    """Return the mistake that explains an order which does not look depth first, or None."""
    if evidence.goes_deep():
        return None
    for mistake in ORDER_MISTAKES:
        if mistake.fits(evidence):
            return mistake
    return None


def _diagnose(tester: SearchTester) -> tuple[SearchMistake, Trial] | None:
    """Return the first mistake that fits and a small trial that shows it, or None if all passed."""
    if not tester.failed:
        return None
    for mistake in [MishandlesNoPath(), OTHER] if tester.must_stop else SEARCH_MISTAKES:
        if trials := mistake.evidence(tester):
            example = mistake.example(tester, trials[0])
            confirmed = tester.confirm(example)
            if not fails_alike(confirmed, example):  # it was only slow there, so start again
                return _diagnose(tester)
            return mistake, confirmed
    raise AssertionError("OTHER fits every failure")


def _wrong_answer(
    tester: SearchTester,
    mistake: SearchMistake,
    trial: Trial,
    observed: Run,
    results: dict[str, bool],
    is_second_call: bool = False,
) -> Report:
    """Return the report on a wrong result, with a replay of the search on that maze."""
    assert trial.fault
    where = "On this maze, which has no path," if trial.fewest_moves is None else "On this maze"
    if is_second_call:
        where = "Called a second time, on this maze,"
    symptom = f"{where} `{tester.name}` {trial.fault.description}"
    if trial.run.why == NEVER_ENDED and not tester.runner.kills:
        symptom += f" after {trial.run.lines - 1:,} lines"
    trace = replay(tester.name, observed, trial.maze, tells_error=False)
    trial = trial._replace(run=observed) if observed.ending == trial.run.ending else trial
    step = mistake.wrong_step(trace, trial)
    # A named mistake explains itself. Any other gets a description of its first wrong step.
    seen = describe_step(tester, trial, trace, step) if mistake is OTHER else []
    symptom = "\n".join([f"{symptom}.", *seen])
    report = failure(mistake, symptom, results, trial.run, mistake.wording(tester, trial))
    report.maze, report.trace, report.printed = trial.maze, trace, trial.run.printed
    for parameter in unused_parameters(tester.runner):
        report.notes.append(f"`{tester.name}` never uses its parameter `{parameter}`.")
    report.step = len(trace) - 1 if step is None else step
    report.is_step_wrong = step is not None
    return report


def _wrong_order(tester: SearchTester, mistake: Mistake, results: dict[str, bool]) -> Report:
    """Return the report on a wrong order, on the smallest maze that shows it clearly."""
    symptom, step = "Every path that it returned is the one that such a search gives.", 0
    for maze in [*SMALL_OPEN_MAZES, *CUT_IN_TWO]:
        seen, trace = tester.observe(maze), replay(tester.name, tester.observed_run(maze), maze)
        found = orders(seen, maze)
        name = seen.stack.name if seen.stack else ""
        sources = [OrderSource(name, LEAVES), OrderSource(name, ENTERS)]
        source = next((source for source in sources if source in found), None)
        if source and (violation := first_violation(found[source], maze)):
            cell, unfinished = violation
            step = next(
                state.step
                for state in trace
                if state.change == source.change and state.cell == cell
            )
            symptom = (
                f"On this maze `{tester.name}` goes to {cell} while {unfinished} still "
                "has a neighbor that it has not visited. A depth-first search would go there first."
            )
            break
    report = failure(mistake, symptom, results)
    report.maze, report.trace, report.step = maze, trace, step
    report.is_step_wrong = step > 0
    return report
