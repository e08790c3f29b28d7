"""What each exercise of the lessons says about right, wrong and missing answers."""

import importlib

import nbformat
import pytest
from lesson_answers import ANSWERS, RIGHT
from lessons import cell_with, exercises
from places import ROOT
from shared_child import shared_child  # noqa: F401

import mazelib as ml
from mazelib.checking.exercises import EXERCISES, array_stack, functions, mazes

pytestmark = pytest.mark.slow
ALL = list(exercises())
PARTLY_WRITTEN = ["shortest_route", "two loops"]


@pytest.fixture(autouse=True)
def printed_reports(shared_child, monkeypatch):  # noqa: F811
    """Print each report, as a notebook shows it. Let `feedback` share the child process too."""
    check = importlib.import_module("mazelib.checking.check")

    def check_and_print(*arguments, **options):
        report = check.check(*arguments, **options)
        print(report)
        return report

    monkeypatch.setattr(ml, "check", check_and_print)
    for module in [functions, array_stack, mazes]:
        monkeypatch.setattr(module, "Runner", check.Runner)


def find(lesson, text):
    (exercise,) = [found for found in ALL if found.lesson == lesson and text in found.solution]
    return exercise


def test_each_exercise_is_tried_with_a_second_right_answer_and_three_wrong_ones():
    assert sorted(find(*key) for key in ANSWERS) == ALL
    for changes in ANSWERS.values():
        right = [change for change in changes if change[2] == RIGHT]
        assert len(right) >= 1 and len(changes) - len(right) >= 3


@pytest.mark.parametrize(("lesson", "text"), ANSWERS)
def test_the_folded_solution_is_accepted_and_the_cell_as_handed_out_is_not(lesson, text, capsys):
    exercise = find(lesson, text)
    exercise.run(exercise.solution)
    assert capsys.readouterr().out.startswith("✓")
    exercise.run(exercise.question)
    said = capsys.readouterr().out
    assert said.startswith("✗")
    if " ..." in exercise.question and text not in PARTLY_WRITTEN:
        assert "no answer here yet" in said or "still has a gap" in said


@pytest.mark.parametrize(
    ("lesson", "text", "old", "new", "words"),
    [(*key, *change) for key, changes in ANSWERS.items() for change in changes],
)
def test_another_answer(lesson, text, old, new, words, capsys):
    exercise = find(lesson, text)
    assert old in exercise.solution
    exercise.run(exercise.solution.replace(old, new))
    said = capsys.readouterr().out
    assert said.startswith("✓" if words == RIGHT else "✗") and words in said
    assert ("no answer here" in said) == ("no answer here" in words)
    assert "Printing" not in said and ("TypeError" in said) == (words == "TypeError")


@pytest.mark.parametrize(
    ("lesson", "text", "old", "new", "printed"),
    [
        (
            "06",
            "def evaluate",
            "    operands = []",
            "    print('got', text); operands = []",
            "got 3 4 +",
        ),
        ("06", "def evaluate", "return operands.pop()", "print(operands)", "[7.0]"),
        ("06", "ArrayStack", "return item", "print('popped', item)", "popped b"),
        ("02", "MyStack", "return self.items.pop()", "print('top', self.items.pop())", "top 3"),
        ("05", "my_search", "return stack", "print('at', stack[-1])", "at (0, 1)"),
        ("10", "def binary_tree", "return grid", "print(len(grid), 'rows')", "5 rows"),
    ],
)
def test_what_an_answer_prints_is_shown(lesson, text, old, new, printed, capsys):
    exercise = find(lesson, text)
    exercise.run(exercise.solution.replace(old, new))
    assert f"It printed:\n    {printed}\n" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("lesson", "text", "old", "new", "not_said"),
    [
        ("07", "def subsets", "chosen.copy()", "chosen", "undo a choice"),
        ("07", "def subsets", "chosen.pop()", "pass", "itself"),
        ("07", "def subsets", "index + 1)", "index)", "`chosen`"),
        ("01", "open_neighbors", " and grid[row][col] == 0", "", "rows go from"),
    ],
)
def test_an_answer_is_not_told_another_answers_fault(lesson, text, old, new, not_said, capsys):
    exercise = find(lesson, text)
    exercise.run(exercise.solution.replace(old, new))
    said = capsys.readouterr().out
    assert said.startswith("✗") and not_said not in said


@pytest.mark.parametrize(
    ("empty", "choose", "undo"),
    [
        ("set()", "add", "remove(numbers[index])"),
        ("__import__('collections').deque()", "append", "pop()"),
        ("ml.Stack()", "push", "pop()"),
    ],
)
def test_a_missing_undo_is_told_from_a_missing_copy_in_any_collection(empty, choose, undo, capsys):
    exercise = find("07", "def subsets")
    right = exercise.solution.replace("extend([], 0)", f"extend({empty}, 0)").replace("pop()", undo)
    right = right.replace("chosen.append", f"chosen.{choose}")
    right = right.replace("chosen.copy()", "list(chosen)")
    for answer, words in [
        (right, RIGHT),
        (right.replace(f"chosen.{undo}", "pass"), "should undo a choice"),
        (right.replace("list(chosen)", "chosen"), "`chosen` itself"),
    ]:
        exercise.run(answer)
        assert words in capsys.readouterr().out


CORNER = [((3, 8), (4, 7))]
NEIGHBORS = [((3, 2), (0, 0)), ((3, 8), (0, 1))]


@pytest.mark.parametrize(
    ("lesson", "strokes", "words"),
    [
        ("01", CORNER, "✓"),
        ("01", [((4, 8), (0, 0)), ((0, 1), (1, 0))], "✓"),
        ("01", [], "no answer here yet"),
        ("01", [((3, 8), (3, 8))], "still a path"),
        ("01", [((0, 6), (4, 6))], "with 5 walls"),
        ("09", [*NEIGHBORS, ((1, 1), (1, 9))], "✓"),
        ("09", [*NEIGHBORS, ((1, 1), (1, 8))], "✓"),
        ("09", [], "no answer here yet"),
        ("09", NEIGHBORS, "Aim for 20 times"),
        ("09", [((0, 5), (6, 5))], "has to be a path"),
    ],
)
def test_a_drawing_is_judged_after_its_cell_is_run_again(lesson, strokes, words, capsys):
    names = {"ml": ml}
    exec(cell_with(lesson, "ml.Editor"), names)
    for stroke in strokes:
        names["editor"].drag(*stroke)
    exec(cell_with(lesson, "ml.Editor"), names)
    exec(cell_with(lesson, "editor.maze"), names)
    assert words in capsys.readouterr().out


@pytest.mark.parametrize("exercise", EXERCISES)
def test_a_blank_or_strange_answer_gets_words_and_no_exception(exercise, capsys):
    for answer in [..., None, "x", "", "(", [[1]], {1: 2}, lambda *_: None, lambda *_: object()]:
        ml.feedback(exercise, answer)
        said = capsys.readouterr().out
        assert said.startswith("✗ Not yet.") and "TypeError" not in said


def test_the_error_for_a_malformed_order_is_no_solution(capsys):
    ml.feedback("lucky order", "right")
    ml.feedback("lucky order", capsys.readouterr().out.split('"')[1])
    assert "it pops" in capsys.readouterr().out


def test_the_exercises_in_a_copy_of_the_first_release_accept_their_answers(capsys):
    names = {}
    for cell in nbformat.read(ROOT / "tests/data/fixtures/answers_release1.ipynb", 4).cells:
        exec(cell.source, names)
    assert [line[0] for line in capsys.readouterr().out.splitlines()] == ["✓"] * 17
