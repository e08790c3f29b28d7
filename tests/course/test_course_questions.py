"""The stock assignments' tests, and the functions of `marks`, without nbgrader."""

from functools import cache

import nbformat
import pytest
from course_answers import RIGHT, WRONG
from places import ROOT
from shared_child import shared_child  # noqa: F401

import mazelib as ml
from mazelib.course import marks
from mazelib.course.cases import check_cases

pytestmark = pytest.mark.usefixtures("shared_child")
SOURCES = {path.name[:2]: path for path in ROOT.glob("assignments/*.ipynb")}


@cache
def cells_of(assignment):
    cells = nbformat.read(SOURCES[assignment], 4).cells
    return {cell.metadata.nbgrader.grade_id: cell for cell in cells}


def run_tests(question, answer, monkeypatch, kinds):
    """The points and the report of each of the question's test cells."""
    cells, names, reports = cells_of(question[0]), {"__name__": "__main__"}, []
    monkeypatch.setattr(marks, "display", reports.append)
    exec(compile(cells["setup"].source, "setup", "exec"), names)
    names[RIGHT[question][0].__name__] = answer
    if "hidden" not in kinds:  # the hidden tests never run beside a student's variables
        names |= {"len": 0, "random": [], "check_cases": 1}
    for kind in kinds:
        if cell := cells.get(f"{question[1]}_{kind}"):
            *lines, call = [line for line in cell.source.split("\n") if line[:1] != "#"]
            exec("\n".join(lines), names)
            yield eval(call, names), cell.metadata.nbgrader.points, reports[-1]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("question", "answer"),
    [(question, answer) for question, answers in RIGHT.items() for answer in answers[1:]],
)
def test_right_answers_of_other_designs_lose_nothing(question, answer, monkeypatch):
    for earned, points, report in run_tests(question, answer, monkeypatch, ["plain", "hidden"]):
        assert earned == points, report


@pytest.mark.slow
@pytest.mark.parametrize(
    ("question", "answer"),
    [(question, answer) for question, answers in WRONG.items() for answer in answers],
)
def test_breaking_one_sentence_loses_points(question, answer, monkeypatch):
    tests = run_tests(question, answer, monkeypatch, ["visible", "plain"])
    report = next(report for earned, points, report in tests if earned < points)
    assert WRONG[question][answer] in repr(report)
    if question == ("a2", "q1"):  # a picture in (row, col) would show x and y swapped
        assert report.maze is None and report.trace is None


@pytest.mark.slow
@pytest.mark.parametrize("question", RIGHT)
def test_a_blank_answer_earns_nothing_and_is_no_mistake(question, monkeypatch):
    def blank(*arguments):
        raise NotImplementedError

    ((earned, _, report),) = run_tests(question, blank, monkeypatch, ["visible"])
    assert earned == 0 and report.is_unanswered and "no answer here yet" in report.message


@pytest.fixture
def shown(monkeypatch):
    reports = []
    monkeypatch.setattr(marks, "display", lambda thing, **_: reports.append(thing))
    return reports


def test_for_cases_gives_a_share_and_shows_the_smallest_failing_case(shown):
    def total(items, start):
        return sum(items) + start

    def forgets_start(items, start):
        while not items:
            pass
        return sum(items.pop() for _ in range(len(items)))

    cases = {
        "from 0": [([1, 2], 0), ([0.1, 0.2], 0)],
        "from elsewhere": [([1, 2, 3], 5), ([1], 5)],
        "nothing to add": [([], 1_000_000)],
    }
    assert marks.for_cases(6, forgets_start, total, cases, seconds=0.3) == 2
    assert "returned 1, but should return 6" in shown[0].message
    assert shown[0].message.endswith("items = [1]\n    start = 5")
    assert cases["from 0"][0] == ([1, 2], 0)


def test_for_cases_takes_another_comparison_and_blames_the_reference_for_its_own_faults(shown):
    cases = {"all": ["abc"]}
    assert marks.for_cases(1, lambda text: set(text), sorted, cases) == 0
    assert marks.for_cases(1, lambda text: set(text), sorted, cases, same=lambda a, b: a == set(b))
    with pytest.raises(ml.MazeError, match="reference raised ZeroDivisionError"):
        marks.for_cases(1, len, lambda text: 1 / 0, cases)
    with pytest.raises(ml.MazeError, match="plain data"):
        marks.for_cases(1, len, lambda text: object(), cases)


@pytest.mark.parametrize(
    ("answer", "expected", "points"),
    [
        (3.0000000000000004, 3, 1),
        (float("nan"), float("nan"), 1),
        ("an object> x", "an object> x", 1),
        (10**12 + 1, 10**12, 0),
        (float("nan"), 3, 0),
    ],
)
def test_for_cases_allows_rounding_errors_and_no_more(answer, expected, points, shown):
    assert marks.for_cases(1, lambda x: answer, lambda x: expected, {"all": [0]}) == points


def test_both_ways_to_mark_cases_give_the_same_share_whatever_the_groups_names(shown):
    cases = {"no path": [1], "depth first": [-1], "start is goal": [2], "two stacks": [3]}
    report = check_cases(abs, cases, lambda result, x: None if result == x else "is wrong")
    assert marks.for_report(4, report) == marks.for_cases(4, abs, lambda x: x, cases) == 3


def test_an_easy_group_earns_nothing_by_itself(shown):
    cases = {"zero": [0], "more": [1]}
    assert marks.for_cases(2, lambda x: x * 0, abs, cases, easy=["zero"]) == 0


def test_a_timeout_and_a_wrong_none_are_two_mistakes(shown):
    def endless(x):
        while x:
            pass

    for answer in [endless, lambda x: x and None]:
        marks.for_cases(1, answer, abs, {"all": [1]}, seconds=0.1)
    assert "never ends" in shown[0].summary and "is wrong" in shown[1].summary


def test_for_trace_marks_each_part(capsys):
    def key(student):
        return [(1, 2), 7, [(1, 1), (2, 1)], 3]

    assert marks.for_trace(4, [[1, 2], 8, ml.Stack([(1, 1), (2, 1)]), ...], key, "ada") == 2
    assert capsys.readouterr().out.splitlines() == [
        "Part 1: right.",
        "Part 2: you wrote 8, but it is 7.",
        "Part 3: right.",
        "Part 4: no answer, but it is 3.",
    ]


def test_for_trace_counts_a_missing_answer_as_blank(capsys):
    assert marks.for_trace(3, [1, 2], lambda student: [1, 2, 3], "ada") == 2
    assert "Part 3: no answer, but it is 3." in capsys.readouterr().out


def test_feedback_fits_its_page(monkeypatch, capsys, shown):
    monkeypatch.setenv("NBGRADER_EXECUTION", "autograde")
    assert marks.for_code(2, lambda maze: [maze.start, maze.goal], "path") == 0
    assert 70 < max(map(len, capsys.readouterr().out.split("\n"))) <= 90
    assert marks.for_trace(1, [list(range(60))], lambda student: [list(range(70))], "other") == 0
    assert 80 < max(map(len, capsys.readouterr().out.split("\n"))) <= 90


@pytest.mark.slow
def test_a_robot_that_finds_no_way_upside_down_is_told_that_there_is_one(monkeypatch):
    def directions(lines, start, goal):
        """Right, but for one map whose start is a wall when it is turned upside down."""
        return None if lines == ["..#", "#.."] else RIGHT["a2", "q1"][0](lines, start, goal)

    [(_, _, report)] = run_tests(("a2", "q1"), directions, monkeypatch, ["visible"])
    assert "returned None, but there is a way." in report.message
