"""The tasks "dfs", "path", "shortest" and "reachable"."""

from ..core.maze import Maze
from ..running.job import NEVER_ENDED, Run
from ..trace.narration import ENTERS, LEAVES
from ..watching.interpret.function import observer_for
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
from .suite import CUT_IN_TWO, DIAGONAL, SMALL_FIELDS, suite
from .trials import SECOND_LOOK_LINES, SearchTester, Trial, fails_alike

ENOUGH_PATHS = 30  # with no more right paths than this, the order of the search is not judged
PAIR_EVERY = 9  # one pair in so many mazes is tried one after the other
RECURSION_NOTE = (
    "Your search is recursive. That is right, but Python allows only about 1,000 nested "
    "calls, so on a large maze it raises RecursionError. Your own stack has no such limit."
)
UNKNOWN_NOTE = "Every path is valid. The check could not tell whether they were found depth first."
NONE_NOTE = "Where there is no path it returns None. That counts as no, but False is clearer."


def check_search(tester: SearchTester, given: list[Maze]) -> Report:
    """Check the answers, then that a second call works, and last the order of the search."""
    kinds = _mazes_by_kind(tester.task, given)
    results = dict.fromkeys([*kinds, "a second call"], False)
    for kind, mazes in kinds.items():
        results[kind] = _try_all(tester, mazes)
        if (refused := _refusal(tester, results)) is not None:
            return refused

    solved = [trial.maze for trial in tester.trials if trial.moves and not trial.fault]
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
    borrowed = [trial for trial in tester.trials if trial.run.used_library]
    trial = borrowed[0] if borrowed else tester.trial(tester.mazes[0])
    return refusal(trial.run, results)


def _mazes_by_kind(task: str, given: list[Maze]) -> dict[str, list[Maze]]:
    kinds = dict(suite())
    if task == "reachable":  # with no path to look at, a wrong move shows only here
        kinds["no path"] = kinds["no path"] + DIAGONAL
    if given:
        kinds["given mazes"] = given
    return kinds


def _try_all(tester: SearchTester, mazes: list[Maze]) -> bool:
    """Try the mazes of one kind, and say whether all went right."""
    is_right = True
    for maze in mazes:
        if tester.must_stop:
            return False
        tester.mazes.append(maze)
        trial = tester.trial(maze)
        # The result for this kind rests on this trial. But one that ate the memory would again.
        if is_right and not tester.runner.kills:
            trial = tester.confirm(trial, SECOND_LOOK_LINES)
        is_right = is_right and trial.fault is None
        if trial.run.ending == "stopped" and not is_right:  # one hang of a kind is enough
            break
    return is_right


def _second_call(
    tester: SearchTester, mazes: list[Maze], results: dict[str, bool]
) -> Report | None:
    """Call one copy twice, on the same maze and on two. Report if the second call goes wrong."""
    pairs = zip(mazes[::PAIR_EVERY], mazes[PAIR_EVERY // 2 :: PAIR_EVERY])
    for earlier, maze in [*zip(mazes[:1], mazes[:1]), *pairs]:
        before = tester.earlier_call(earlier)
        if (trial := tester.retry(maze, before=before)).fault:
            run = tester.retry(maze, before=before, observer=observer_for(maze)).run
            return _wrong_answer(tester, KeepsState(), trial, run, results, is_second_call=True)
    results["a second call"] = bool(mazes)
    return None


def _order_mistake(evidence: OrderEvidence) -> Mistake | None:
    """The other search that this one is. A search that goes deep gets the benefit of the doubt."""
    if evidence.goes_deep():
        return None
    for mistake in ORDER_MISTAKES:
        if mistake.fits(evidence):
            return mistake
    return None


def _diagnose(tester: SearchTester) -> tuple[SearchMistake, Trial] | None:
    """The first mistake that fits, and a small trial that shows it. None if none failed."""
    if not tester.failed:
        return None
    for mistake in [MishandlesNoPath(), OTHER] if tester.must_stop else SEARCH_MISTAKES:
        if trials := mistake.evidence(tester):
            example = mistake.example(tester, trials[0])
            confirmed = tester.confirm(example)
            if not fails_alike(confirmed, example):  # it was only slow there, so think again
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
    assert trial.fault
    where = "On this maze, which has no path," if trial.moves is None else "On this maze"
    if is_second_call:
        where = "Called a second time, on this maze,"
    symptom = f"{where} `{tester.name}` {trial.fault.words}"
    if trial.run.why == NEVER_ENDED and not tester.runner.kills:
        symptom += f" after {trial.run.lines - 1:,} lines"
    trace = replay(tester.name, observed, trial.maze, tells_error=False)
    trial = trial._replace(run=observed) if observed.ending == trial.run.ending else trial
    step = mistake.wrong_step(trace, trial)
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
    """Show the smallest maze on which its order is plainly not depth first."""
    symptom, step = "Every path that it returned is the one that such a search gives.", 0
    for maze in [*SMALL_FIELDS, *CUT_IN_TWO]:
        seen, trace = tester.seen(maze), replay(tester.name, tester.observed_run(maze), maze)
        found = orders(seen, maze)
        name = seen.stack.name if seen.stack else ""
        sources = [OrderSource(name, LEAVES), OrderSource(name, ENTERS)]
        source = next((source for source in sources if source in found), None)
        if source and (violation := first_violation(found[source], maze)):
            cell, unfinished = violation
            step = next(s.step for s in trace if s.change == source.change and s.cell == cell)
            symptom = (
                f"On this maze `{tester.name}` goes to {cell} while {unfinished} still "
                "has a neighbor that it has not visited. A depth-first search would go there first."
            )
            break
    report = failure(mistake, symptom, results)
    report.maze, report.trace, report.step = maze, trace, step
    report.is_step_wrong = step > 0
    return report
