"""The tasks "path", "shortest" and "dfs"."""

from ...maze import Cell, Maze
from ...measures import measure
from ...trace import State, Trace
from ..running.runner import Runner
from ..watching.observation import observation
from ..watching.replay import replay
from .depth import PROBES, SMALLEST, first_stray, judge_order, orders
from .diagnosis import Doctor
from .report import Report, failure, refusal
from .suite import STRAIGHT, suite
from .trials import Bench, Trial

RECURSION_NOTE = (
    "Your search is recursive. That is right, but Python allows only about 1,000 calls inside "
    "each other, so on a large maze it raises RecursionError. Your own stack has no such limit."
)
UNKNOWN_NOTE = "Every path is valid. The check could not tell whether they were found depth first."


def check_search(runner: Runner, form: str, name: str, task: str, mazes: list[Maze]) -> Report:
    """Check the answers, then that a second call works, and last the order of the search."""
    bench = Bench(runner, form, shortest=task == "shortest")
    kinds = suite() | ({"given mazes": mazes} if mazes else {})
    results = dict.fromkeys([*kinds, "a second call"], False)
    trials: list[Trial] = []
    for kind, group in kinds.items():
        tried = [bench.trial(maze) for maze in group if not bench.is_spent]
        results[kind] = len(tried) == len(group) and not any(trial.fault for trial in tried)
        trials += tried
        for trial in tried if any(t.run.used_library for t in tried) else trials[:1]:
            if (refused := refusal(trial.run, results)) is not None:
                return refused

    right = [trial.maze for trial in trials if trial.moves and not trial.fault]
    pairs = [] if bench.is_spent else [*zip(right[:1], right), *zip(right[::9], right[4::9])]
    again = (((first,), bench.trial(second, before=(first,))) for first, second in pairs)
    before, repeated = next(((b, trial) for b, trial in again if trial.fault), ((), None))
    results["a second call"] = bool(pairs) and repeated is None
    order = "unknown"
    if task == "dfs" and len(right) > 30 and not bench.is_spent:  # or there is too little to go on
        order = judge_order(bench, [trial for trial in trials if not trial.fault])
        results["depth first"] = order in ("depth first", "unknown")

    if any(trial.fault for trial in trials):
        mistake, trial = Doctor(bench, trials).diagnose()
        needs_room = mistake == "unmarks_on_backtrack" and measure(trial.maze).loops
        if not needs_room and mistake not in ("keeps_state", "missing_direction"):
            trial = bench.shrink(trial)
        return _wrong_answer(bench, name, mistake, trial, (), results)
    if repeated:
        return _wrong_answer(bench, name, "keeps_state", repeated, before, results)
    if not all(results.values()):
        return _wrong_order(bench, name, order, results)
    report = Report(None, f"`{name}` is right on all {len(trials)} mazes.", results)
    report.notes += [RECURSION_NOTE] * any(trial.run.recursed for trial in trials)
    report.notes += [UNKNOWN_NOTE] * (task == "dfs" and order == "unknown")
    return report


def _wrong_answer(
    bench: Bench,
    name: str,
    mistake: str,
    trial: Trial,
    before: tuple[Maze, ...],
    results: dict[str, bool],
) -> Report:
    assert trial.fault
    maze = trial.maze
    way = next((way for way, straight in STRAIGHT.items() if straight == maze), None)
    where = "On this maze" if trial.moves is not None else "On this maze, which has no path,"
    if before:
        where = "Called a second time, on this maze,"
    elif mistake == "missing_direction":
        where = f"On this maze, where it has to go {way},"
    report = failure(mistake, f"{where} `{name}` {trial.fault.words}.", results, trial.run.error)
    report.maze = maze
    report.trace = replay(name, bench.trial(maze, follow=True, before=before).run, maze)
    report.step = _first_wrong_step(report.trace, mistake, trial)
    return report


def _first_wrong_step(trace: Trace, mistake: str, trial: Trial) -> int:
    """The step that shows the mistake. Where only the result is wrong, that is the last."""
    maze, states = trace.maze, trace[:5000]
    pushes = [state for state in states if state.action == "push" and maze.is_open(state.cell)]
    wrong: list[State] = []
    if mistake in ("never_marks_visited", "unmarks_on_backtrack"):
        first: dict[Cell, int] = {}
        wrong = [state for state in pushes if first.setdefault(state.cell, state.step) < state.step]
        if mistake == "unmarks_on_backtrack":
            wrong = [s for s in wrong[:200] if s.cell in trace[s.step - 1].dead_ends] or wrong
    elif mistake == "missing_direction":
        wrong = [state for state in states if state.action == "pop" and state.cell == maze.start]
    elif mistake in ("keeps_dead_ends", "not_shortest"):
        there, back = (
            measure(Maze(maze.grid, end, end)).distances for end in (maze.start, maze.goal)
        )
        detours = {cell for cell in trial.cells if there[cell] + back[cell] > there[maze.goal]}
        left = [state for state in states if state.is_dead_end and state.cell in detours]
        wrong = left or [state for state in pushes if state.cell in detours]
    elif mistake == "never_backtracks":
        wrong = [state for state in states if state.is_dead_end][:1] or pushes[-1:]
    elif trial.fault and trial.fault.cell:
        wrong = [s for s in states if s.action == "push" and s.cell == trial.fault.cell]
    elif mistake == "wraps_around_edge":
        wrong = [state for state in states if min(state.cell) < 0]
    return wrong[0].step if wrong else len(trace) - 1


def _wrong_order(bench: Bench, name: str, mistake: str, results: dict[str, bool]) -> Report:
    """Show the smallest maze on which its order is plainly not depth first."""
    for maze in [*SMALLEST, *PROBES]:
        run = bench.followed(maze)
        found = orders(run, maze)
        keys = [(one.name, way) for one in observation(run).followed[:1] for way in (-1, 1)]
        key = next((key for key in keys if key in found), None)
        if key and (stray := first_stray(found[key], maze)):
            trace, (cell, behind) = replay(name, run, maze), stray
            step = next(s.step for s in trace if (s.change, s.cell) == (key[1], cell))
            symptom = (
                f"On this maze `{name}` goes to {cell} while {behind} still has a neighbor that it "
                "has not been to. A depth-first search would go there first."
            )
            break
    else:
        maze = PROBES[0]
        trace = replay(name, bench.followed(maze), maze)
        symptom, step = "Every path that it returned is the one that such a search gives.", 0
    report = failure(mistake, symptom, results)
    report.maze, report.trace, report.step = maze, trace, step
    return report
