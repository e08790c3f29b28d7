import gc

import pytest
from places import DATA
from samples import SAMPLES, define, sample

import mazelib as ml
from mazelib.core.generators.prim import prim
from mazelib.core.solvers.dfs import dfs
from mazelib.running.job import Job
from mazelib.running.runner import Runner
from mazelib.watching.interpret.function_recorder import observer_for

pytestmark = pytest.mark.slow
CLASSIC = ml.example("classic")


def steps(trace):
    return [(state.action, state.cell) for state in trace]


@pytest.mark.parametrize(
    "name",
    [
        *["route", "defaults", "left_deque", "rebinding", "flat", "xy"],
        *["fixed_array", "linked", "two_lists", "yielding", "reset_global"],
    ],
)
def test_any_kind_of_stack_gives_the_steps_of_dfs(name):
    maze = ml.generate(21, 21, seed=2)  # deep enough that changes are read from the ends
    trace, expected = ml.watch(sample(name), maze), ml.solve(maze)
    assert steps(trace) == steps(expected)
    assert (trace.outcome, trace.path) == ("found", expected.path)
    assert (trace[-1].stack, trace[-1].dead_ends) == (expected.path, expected[-1].dead_ends)


@pytest.mark.parametrize(
    ("name", "push", "pop"),
    [("route", "stack.push(near)", "stack.pop()"), ("linked", "pile.put(fresh[0])", "pile.take()")],
)
def test_the_students_own_line_is_highlighted(name, push, pop):
    trace = ml.watch(sample(name), CLASSIC)
    assert [trace.source[trace[step].line].strip() for step in (9, 10)] == [push, pop]


def test_a_queue_is_shown_as_a_queue():
    maze = ml.Maze([[0] * 45] * 45, (22, 22), (44, 44))
    trace, expected = ml.watch(sample("late_marking"), CLASSIC), ml.solve(CLASSIC, "bfs")
    assert [state.frontier for state in trace] == [state.frontier for state in expected]
    assert steps(ml.watch(sample("bfs"), maze)) == steps(ml.solve(maze, "bfs", "DURL"))


def test_entries_with_a_path_are_read_as_their_cell():
    trace = ml.watch(sample("pairs"), ml.parse("S.\n.G"))
    assert trace[3].stack == [(1, 0), (0, 1)]


def test_a_crash_keeps_the_steps_before_it():
    trace = ml.watch(sample("peeks_empty"), ml.example("no_path"))
    assert (trace.outcome, len(trace)) == ("crashed", 17)
    assert "IndexError" in trace[-1].explanation and "peek" in trace.source[trace[-1].line]


def test_deep_recursion_crashes_as_it_would_in_the_notebook():
    trace = ml.watch(sample("defaults"), ml.Maze([[0] * 4000]))
    assert "RecursionError" in trace.summary and len(trace[-1].stack) > 900


def test_an_endless_run_is_stopped(monkeypatch):
    monkeypatch.setattr("mazelib.watching.watch.LINES", 1000)
    trace = ml.watch(sample("grid_unchecked"), CLASSIC)
    assert trace.outcome == "stopped" and "in there already" in trace[100].explanation


def test_cells_that_are_not_open_are_called_so():
    reasons = [state.explanation for state in ml.watch(sample("recursive"), ml.parse("S#G"))]
    assert "Call go on (1, 0), which is outside the grid." in reasons
    assert "Call go on (0, 1), which is a wall." in reasons


def test_it_asks_for_the_name_when_it_cannot_tell(capsys):
    with pytest.raises(ml.MazeError, match="stack='"):
        ml.watch(sample("no_stack"), CLASSIC)
    ml.watch(sample("dict_as_stack"), CLASSIC)
    assert "may be only the result" in capsys.readouterr().out
    ml.watch(sample("flood_first"), CLASSIC)
    assert "stack='stack'" in capsys.readouterr().out
    assert steps(ml.watch(sample("flood_first"), CLASSIC, stack="stack")) == steps(
        ml.solve(CLASSIC)
    )
    with pytest.raises(ml.MazeError, match="no variable 'stak'"):
        ml.watch(sample("route"), CLASSIC, stack="stak")


def test_a_long_run_is_followed_whole():
    maze = ml.generate(61, 61, seed=1)
    trace, expected = ml.watch(sample("route"), maze), ml.solve(maze)
    assert len(trace) == len(expected) > 1000 and trace[777].stack == expected[777].stack


@pytest.mark.parametrize("name", ["digger", "by_rooms"])
def test_a_generator_digs_in_the_player(name):
    trace = ml.watch(sample(name), size=(7, 9), seed=3)
    assert (trace.outcome, len(trace), trace[0].cell) == ("carved", 24, (1, 1))
    assert (trace[1].grid == 0).sum() == 3 and (trace[-1].grid == trace.maze.grid).all()


def test_a_function_without_source_text_still_plays():
    names = {}
    exec(SAMPLES["route"].source, names)
    assert steps(ml.watch(names["answer"], CLASSIC)) == steps(ml.solve(CLASSIC))


def test_what_it_prints_is_shown(capsys):
    ml.watch(
        define(SAMPLES["route"].source.replace("return list", "print('hi'); return list")), CLASSIC
    )
    assert capsys.readouterr().out == "hi\n"


def wrapped(program, wrapper):
    """A function of one of the sample programs, behind the one line that gives it our arguments."""
    source = (DATA / "programs" / f"{program}.py").read_text(encoding="utf-8")
    return define(f"{source}\n{wrapper}")


FORKED = ml.parse("#######\n#S....#\n#.##.##\n#..#.G#\n#######")
ROUTE = ml.solve(FORKED, "bfs").path
PRINTS = """
def answer(grid, start, goal):
    def go(r, c):
        grid[r][c] = 2
        for a, b in (r + 1, c), (r, c + 1), (r - 1, c), (r, c - 1):
            if (a, b) == goal:
                print("found it")
            elif grid[a][b] == 0:
                go(a, b)
    go(*start)
"""


@pytest.mark.parametrize(
    ("program", "wrapper", "outcome"),
    [
        ("true-or-false", "answer = reachable", "found"),
        ("returns-a-pair", "answer = nearest", "found"),
        ("tests-after-call", "answer = find", "found"),
        ("short-methods", "answer = Walker().solve", "found"),
        ("linked-stack", "answer = thread", "found"),
        ("no-grid", PRINTS, "finished"),
        (
            "global-grid",
            "def answer(grid, start, goal):\n    field[:] = grid\n    escape(*start, *goal)",
            "found",
        ),
    ],
)
def test_a_route_is_never_drawn_as_dead_ends(program, wrapper, outcome):
    trace = ml.watch(wrapped(program, wrapper), FORKED)
    assert trace.outcome == outcome and trace[-1].dead_ends.isdisjoint(ROUTE)
    assert set(ROUTE[:-1]) <= trace[-1].visited
    if trace.stack_is_route:
        assert (3, 2) in trace[-1].dead_ends and ROUTE[:-1] in [state.stack for state in trace]


@pytest.mark.parametrize(
    ("maze", "outcome"), [(FORKED, "found"), (ml.example("no_path"), "no_path")]
)
def test_a_true_or_false_answer_is_an_outcome(maze, outcome):
    assert ml.watch(wrapped("true-or-false", "answer = reachable"), maze).outcome == outcome


@pytest.mark.parametrize("seed", range(4))
def test_a_search_that_tests_after_the_call_is_neither_mirrored_nor_shifted(seed):
    maze = ml.Maze(ml.generate(7, 7, seed=seed, loops=0.3).grid, (1, 1), (5, 5))
    trace = ml.watch(wrapped("tests-after-call", "answer = find"), maze)
    assert [state.cell for state in trace[:2]] == [(1, 1), (2, 1)] and trace[-1].stack == trace.path


@pytest.mark.parametrize("size", [(7, 11), (9, 9)])
def test_a_generator_with_x_and_y_digs_only_open_cells(size):
    generator = wrapped("generator-x-y", "answer = lambda rows, cols, rng: build(cols, rows)")
    trace = ml.watch(generator, size=size)
    assert len(trace) == 2 * (size[0] // 2) * (size[1] // 2)
    for state in trace:
        for cell, other in zip(state.stack, state.stack[1:]):
            assert trace.maze.is_open(((cell[0] + other[0]) // 2, (cell[1] + other[1]) // 2))


def test_a_search_in_short_methods_can_be_named():
    trace = ml.watch(wrapped("short-methods", "answer = Walker().solve"), FORKED, stack="way")
    assert trace[-1].stack == ROUTE and trace.source[trace[1].line].strip() == "way.append(spot)"


def test_the_librarys_own_algorithms_play_as_they_always_do():
    assert steps(ml.watch(dfs, CLASSIC)) == steps(ml.solve(CLASSIC))
    assert ml.watch(prim, size=(7, 9), seed=3).maze == ml.generate(7, 9, "prim", seed=3)
    with pytest.raises(ml.MazeError, match=r"Player\(solve\(maze\)\)"):
        ml.watch(ml.solve, CLASSIC)


def test_a_blank_function_is_called_blank():
    with pytest.raises(ml.MazeError, match="answer has no code yet"):
        ml.watch(define("def answer(maze):\n    ..."), CLASSIC)


def test_an_exception_that_cannot_be_written_is_still_a_crash():
    source = """
class Lost(Exception):
    def __str__(self):
        return self.where

def answer(maze):
    stack = [maze.start]
    raise Lost
"""
    trace = ml.watch(define(source), CLASSIC)
    assert (trace.outcome, trace.summary) == ("crashed", "It raised Lost at `raise Lost`.")


def test_a_cell_that_is_queued_twice_grows_the_tree_from_its_older_entry():
    source = """
def answer(maze):
    queue, done = [maze.start], set()
    while queue:
        cell = queue.pop(0)
        if cell not in done:
            done.add(cell)
            queue += [near for near in maze.neighbors(cell) if near not in done]
"""
    trace = ml.watch(define(source), ml.parse("S..\n..G"))
    tree = trace.tree
    route = [tree.label(node) for node in tree.branch_at(len(trace) - 1)]
    assert route == ["(0, 0)", "(0, 1)", "(0, 2)", "(1, 2)"]


def test_a_stack_that_stays_empty_shows_no_push():
    trace = ml.watch(define("def answer(maze):\n    stack = []\n    return stack[-1]"), CLASSIC)
    assert [state.action for state in trace] == ["crash"]


LESSON = (
    SAMPLES["route"].source.replace("answer", "search")
    + """
def answer(maze):
    stack = Stack(search(maze) or [])
    route = []
    while not stack.is_empty():
        route.append(stack.pop())
    return route
"""
)


def test_two_stacks_of_one_name_stay_two_and_no_right_line_is_blamed():
    report = ml.check(define(LESSON), "dfs")
    assert report.mistake == "reversed_path" and "Look at step" not in str(report)
    assert all(len(set(state.frontier)) == len(state.frontier) for state in report.trace)


def test_a_later_search_is_seen_although_only_the_first_was_being_followed(capsys):
    maze = ml.generate(31, 31, seed=1)
    ml.watch(sample("flood_first"), maze)
    assert "Could not tell whether" in capsys.readouterr().out
    assert steps(ml.watch(sample("flood_first"), maze, stack="stack")) == steps(ml.solve(maze))


def test_a_process_does_not_keep_the_runs_that_it_has_observed():
    def count_recorders(function):
        gc.collect()
        return sum(type(value).__name__ == "FunctionRecorder" for value in gc.get_objects())

    with Runner(sample("route")) as runner:
        for _ in range(5):
            assert runner.run(Job((CLASSIC,), observer=observer_for(CLASSIC))).observed
        assert runner.run(Job((), driver=count_recorders, max_lines=10**7)).value == 0
