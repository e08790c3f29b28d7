"""nbval runs the lessons unanswered. These tests are about the rest."""

import re
from pathlib import Path

import nbformat
import pytest

import mazelib as ml
from mazelib.coach.checking.exercises import EXERCISES

ROOT = Path(__file__).parents[1]
LESSONS = {path.stem: nbformat.read(path, 4) for path in sorted(ROOT.glob("notebooks/*.ipynb"))}


@pytest.mark.parametrize("name", LESSONS)
def test_a_lesson_reads_well_without_a_kernel(name):
    lesson = LESSONS[name]
    outputs = [output for cell in lesson.cells for output in cell.get("outputs", ())]
    kinds = {kind for output in outputs for kind in output.get("data", [output.get("name")])}
    assert "image/png" in kinds and kinds <= {"image/png", "text/plain", "text/html", "stdout"}
    assert "widgets" not in lesson.metadata


def exercises():
    for name, lesson in LESSONS.items():
        for cell, below in zip(lesson.cells, lesson.cells[1:]):
            if "Show a solution" in below.source and "editor.maze" not in cell.source:
                yield pytest.param(lesson, cell, below.source, id=f"{name}-{cell.id}")


# Where a folded solution is a part of the code, or words: what it replaces, and with what.
MENDS = {
    "lucky order": ("...", '"RDLU"'),
    "fewest dead ends": ("...", '"dfs"'),
    "two loops": (r'(?s)(?<=""").*(?=""")', "\n{}"),
    "route_by_popping": ("return route", "return route[::-1]"),
    "class MyStack": (r"(?s)    def push.*?(?=\n    def is_empty)", "{}"),
    "first_bug": (" +inside = .*", "{}"),
    "second_bug": (" +return False", "{}"),
    "third_bug": (r"\(third_bug", "(push_all"),
    "shortest_route": (r" +if cell == maze.goal:\n.*", "{}"),
}


@pytest.mark.parametrize(("lesson", "exercise", "folded"), list(exercises()))
def test_each_folded_solution_is_right(lesson, exercise, folded, capsys):
    names = {"__name__": "__main__"}
    for cell in lesson.cells[: lesson.cells.index(exercise)]:
        for block in re.findall(
            r"(?m)^(?:def |import |from |[A-Z]+ =).*(?:\n(?: .*|$))*", cell.source
        ):
            if cell.cell_type == "code":
                exec(block, names)
    code = re.search(r"(?s)```\w*\n(.*?)```|`(\w+ = [^`]+)`", folded)
    code = code and (code[1] or code[2])
    *body, last = exercise.source.split("\n")
    if mend := next((MENDS[key] for key in MENDS if key in exercise.source), None):
        old = re.escape(mend[0]) if mend[0] == "..." else mend[0]
        *body, last = re.sub(old, mend[1].format(code), exercise.source).split("\n")
    elif "my_search.html" in exercise.source:
        body, last = [code], 'ml.check(my_search, "path")'
    else:
        body = [code]
    exec("\n".join(body), names)
    assert eval(last, names) or capsys.readouterr().out.startswith("✓ Right")


def test_the_drawing_challenges_can_be_met(capsys):
    for exercise, blank, strokes in [
        ("cut off", ml.Maze([[0] * 9] * 5, (2, 2), (4, 8)), [((3, 8), (4, 7))]),
        (
            "worst for dfs",
            ml.Maze([[0] * 11] * 7, (3, 2), (3, 8)),
            [((3, 2), (0, 0)), ((3, 8), (0, 1)), ((1, 1), (1, 9))],
        ),
    ]:
        editor = ml.Editor(blank)
        ml.feedback(exercise, editor.maze)
        for stroke in strokes:
            editor.drag(*stroke)
        ml.feedback(exercise, editor.maze)
        assert [line[0] for line in capsys.readouterr().out.splitlines()] == ["✗", "✓"]


@pytest.mark.parametrize("exercise", EXERCISES)
def test_a_blank_or_strange_answer_gets_words_and_no_exception(exercise, capsys):
    for answer in [..., None, "x", [[1]], lambda *_: None]:
        ml.feedback(exercise, answer)
        assert capsys.readouterr().out.startswith("✗ Not yet.")


def test_binder_installs_what_a_class_installs():
    assert (ROOT / "binder/requirements.txt").read_text() == (ROOT / "requirements.txt").read_text()
