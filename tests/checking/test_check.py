import re
from functools import cache

import pytest
from samples import SAMPLES, define, sample
from shared_child import shared_child  # noqa: F401

import mazelib as ml
from mazelib.checking import display
from mazelib.checking.mistakes import MISTAKES

pytestmark = pytest.mark.usefixtures("shared_child")


@cache
def report_on(name):
    return ml.check(sample(name), SAMPLES[name].task)


@pytest.mark.slow
@pytest.mark.parametrize("name", SAMPLES)
def test_each_sample_gets_its_result(name):
    report = report_on(name)
    assert (report.mistake or "pass") == SAMPLES[name].expected, report
    assert bool(report) == report.passed == all(report.results.values())


def test_every_mistake_has_a_sample():
    assert {sample.expected for sample in SAMPLES.values()} == {"pass", *MISTAKES}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "most_cells", "reason"),
    [
        ("grid_wraps", 9, "outside the grid"),
        ("wraps_until_it_crashes", 2, "outside the grid"),
        ("ignores_walls", 6, "a wall"),
        ("grid_unchecked", 3, "in there already"),
        ("recursive_keeps", 9, "leads nowhere"),
        ("no_bounds", 4, "error was raised here"),
        ("takes_front", 10, "the oldest"),
    ],
)
def test_a_report_opens_a_small_maze_at_the_wrong_step(name, most_cells, reason):
    report = report_on(name)
    assert report.maze.grid.size <= most_cells and report.trace.maze == report.maze
    assert reason in report.trace[report.step].explanation
    assert str(report.maze).split()[0] in str(report) and report.hint in str(report)


@pytest.mark.parametrize(
    ("body", "words"), [("import os; os._exit(1)", "quit"), ("input()", "input()")]
)
def test_a_function_that_cannot_go_on_still_gets_a_report(body, words):
    report = ml.check(define(f"def answer(maze):\n    {body}\n"), "path")
    assert report.mistake == "other" and words in report.message


@pytest.mark.parametrize(
    ("source", "task", "words"),
    [
        ("def answer(maze):\n    return helper(maze)\n", "path", "spelled"),
        ("def answer(maze):\n    ...\n", "reachable", "no answer"),
        ("def answer(rows, cols, rng):\n    raise NotImplementedError\n", "generator", "no answer"),
        (
            "class answer:\n    def __init__(self):\n        raise NotImplementedError\n",
            "stack",
            "Not",
        ),
    ],
)
def test_a_missing_answer_is_told_from_a_mistake(source, task, words):
    report = ml.check(define(source), task)
    assert report.is_unanswered and words in report.message + report.hint
    assert not report_on("list_in_a_set").is_unanswered


@pytest.mark.slow
def test_a_slow_run_is_not_called_endless():
    source = SAMPLES["route"].source.replace(
        "    stack, visited =",
        "    while maze.start == (0, 0):\n"
        "        pass\n"
        "    for _ in range(5000):\n"
        "        pass\n"
        "    stack, visited =",
    )
    report = ml.check(define(source), "path")
    assert "never ended" in report.message and report.maze.start == (0, 0)
    failed = [kind for kind, right in report.results.items() if not right]
    assert failed == ["open edges", "start is goal", "no path"]


@pytest.mark.parametrize(
    ("name", "takes_the_goal"),
    [("maze_with_its_ends", True), ("takes_x_and_y", False), ("corner_to_corner", False)],
)
def test_the_wrapper_in_the_hint_runs(name, takes_the_goal):
    hint = report_on(name).hint
    wrapper = eval(re.search("`(lambda.*)`", hint)[1], sample(name).__globals__)
    assert wrapper(ml.parse("S.G")) == [(0, 0), (0, 1), (0, 2)]
    assert ("parameters for both" in hint) != takes_the_goal


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "said", "not_said"),
    [
        ("rows_are_one_list", "which condition rejects this one?", "never tries"),
        ("drops_the_inner_answer", "what does the caller do with it?", "reverse"),
        ("either_number_will_do", "Is it at the goal by then?", "everything has been tried"),
    ],
)
def test_a_hint_speaks_only_of_what_the_code_did(name, said, not_said):
    report = str(report_on(name))
    assert said in report and not_said not in report


def test_the_player_of_a_yes_or_no_answer_asks_for_no_path():
    report = report_on("eight_ways")
    assert report.trace.summary == "It returned True. There is no path."
    assert (report.trace[report.step].change, report.trace[report.step].cell) == (1, (1, 1))


@pytest.mark.slow
def test_the_same_function_gets_the_same_report():
    first, second = (ml.check(sample("marks_on_push_shuffled"), "shortest") for _ in "12")
    assert not first and (str(first), first.results) == (str(second), second.results)


@pytest.mark.slow
def test_notes_on_right_answers():
    assert (
        "RecursionError" in ml.check(sample("recursive"), "dfs", [ml.Maze([[0] * 4000])]).notes[0]
    )
    assert "could not tell" in report_on("deepening").notes[-1]
    assert report_on("route").notes == []
    assert "False is clearer" in report_on("true_or_nothing").notes[-1]


@pytest.mark.slow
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
    report = report_on(name)
    ring = {(row, col) for row in (1, 2, 3) for col in (1, 2, 3)} - {(2, 2)}
    assert set(report.marked) == (marked or ring) and "!" in str(report)


def test_a_stack_gets_the_shortest_series_that_goes_wrong():
    report = report_on("pops_oldest")
    calls = ["s = answer()", "s.push(3)", "s.push(0)", "s.pop()"]
    assert [line.strip() for line in report.message.splitlines()[1:]] == calls
    assert "returns 3, but a correct stack returns 0" in report.message


def test_a_wrong_pop_puts_no_cross_beside_the_methods_that_are_right(monkeypatch):
    shown = []
    monkeypatch.setattr(
        display, "display", lambda bundle, raw: shown.append(bundle.get("text/html"))
    )
    report = report_on("pops_oldest")
    display.display_report(report)
    assert "s.pop()" in shown[0] and "is_empty" not in shown[0]
    display.display_report(report_on("one_gap"))
    assert "✗&nbsp;square" in shown[1]


def test_a_global_that_stands_in_for_the_parameter_is_named():
    assert "global variable `land`" in report_on("global_grid").message
    assert report_on("parameter_is_m").notes == ["`answer` never uses its parameter `m`."]
    assert report_on("helper_reads_the_lessons_maze").notes == []


def test_wrong_use_is_an_error_and_not_a_verdict():
    for function, task, words in [
        ([(0, 0)], "dfs", "without"),
        (lambda a, b: None, "dfs", r"\(maze\) or \(grid, start, goal\)"),
        (lambda maze: None, "bfs", "shortest"),
        (lambda: None, "stack", "a class"),
    ]:
        with pytest.raises(ml.MazeError, match=words):
            ml.check(function, task)
