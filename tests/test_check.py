import threading

import psutil
import pytest
from samples import SAMPLES, define, sample

import mazelib as ml
from mazelib.coach.checking.mistakes import MISTAKES


@pytest.mark.parametrize("name", SAMPLES)
def test_each_sample_gets_its_result(name):
    report = ml.check(sample(name), SAMPLES[name].task)
    assert (report.mistake or "pass") == SAMPLES[name].expected, report
    assert bool(report) == report.passed == all(report.results.values())


def test_every_mistake_has_a_sample():
    assert {one.expected for one in SAMPLES.values()} == {"pass", *MISTAKES}


@pytest.mark.parametrize(
    ("name", "most_cells", "reason"),
    [
        ("grid_wraps", 9, "outside the grid"),
        ("wraps_until_it_crashes", 2, "outside the grid"),
        ("ignores_walls", 6, "a wall"),
        ("grid_unchecked", 3, "in there already"),
        ("recursive_keeps", 9, "leads nowhere"),
        ("no_bounds", 4, "IndexError"),
        ("takes_front", 10, "the oldest"),
    ],
)
def test_a_report_opens_a_small_maze_at_the_wrong_step(name, most_cells, reason):
    report = ml.check(sample(name), "dfs")
    assert report.maze.grid.size <= most_cells and report.trace.maze == report.maze
    assert reason in report.trace[report.step].explanation
    assert str(report.maze).split()[0] in str(report) and report.hint in str(report)


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("while True:\n        pass", "never ended"),
        ("while True:\n        try:\n            while True: pass\n        except: pass", "never"),
        ("while True:\n        print('x' * 1000)", "never ended"),
        ("keep = []\n    while True:\n        keep.append('x' * 10**7 + str(len(keep)))", "memory"),
        ("return sum(range(10**13))", "never ended"),
        ("input()", "input()"),
        ("import sys; sys.exit()", "exit()"),
        ("import os; os._exit(1)", "quit"),
    ],
)
def test_a_runaway_ends_in_a_report_and_leaves_no_process(body, words):
    before = psutil.Process().children()
    report = ml.check(define(f"def answer(maze):\n    {body}\n"), "path")
    assert report.mistake == "other" and words in report.message
    assert psutil.Process().children() == before


def test_an_undefined_name_gets_its_own_hint():
    report = ml.check(define("def answer(maze):\n    return helper(maze)\n"), "path")
    assert report.mistake == "other" and "'helper'" in report.message and "spelled" in report.hint


def test_the_same_function_gets_the_same_report():
    first, second = (ml.check(sample("marks_on_push_shuffled"), "shortest") for _ in "12")
    assert not first and (str(first), first.results) == (str(second), second.results)


def test_notes_on_right_answers():
    assert (
        "RecursionError" in ml.check(sample("recursive"), "dfs", [ml.Maze([[0] * 4000])]).notes[0]
    )
    assert "could not tell" in ml.check(sample("deepening"), "dfs").notes[-1]
    assert ml.check(sample("route"), "dfs").notes == []


def test_given_mazes_are_tried_too():
    source = SAMPLES["route"].source.replace("return list(stack)", "return list(stack)[:500]")
    report = ml.check(define(source), "dfs", mazes=[ml.Maze([[0] * 600])])
    assert [kind for kind, right in report.results.items() if not right] == ["given mazes"]


def test_a_search_may_aim_for_the_first_of_several_goals():
    assert ml.check(sample("bfs"), "shortest", mazes=[ml.parse("G...SG"), ml.parse("G#SG")])


@pytest.mark.parametrize(
    ("name", "marked"),
    [("one_gap", {(1, 0)}), ("skips_last_row", {(3, 1), (3, 3)}), ("never_joins", None)],
)
def test_a_generators_fault_is_marked(name, marked):
    report = ml.check(sample(name), "generator")
    ring = {(row, col) for row in (1, 2, 3) for col in (1, 2, 3)} - {(2, 2)}
    assert set(report.marked) == (marked or ring) and "!" in str(report)


def test_a_stack_gets_the_shortest_series_that_goes_wrong():
    report = ml.check(sample("pops_oldest"), "stack")
    calls = ["s = answer()", "s.push(3)", "s.push(0)", "s.pop()"]
    assert [line.strip() for line in report.message.splitlines()[1:]] == calls
    assert "gives 3, but a stack gives 0" in report.message


def test_wrong_use_is_an_error_and_not_a_verdict():
    lock = threading.Lock()
    for function, task, words in [
        ([(0, 0)], "dfs", "without"),
        (lambda a, b: None, "dfs", r"\(maze\) or \(grid, start, goal\)"),
        (lambda maze: None, "bfs", "shortest"),
        (lambda: None, "stack", "a class"),
        (lambda maze: lock, "dfs", "another process"),
    ]:
        with pytest.raises(ml.MazeError, match=words):
            ml.check(function, task)
