"""A right answer keeps its marks, and the grader's own failure is nobody's mark."""

import os
import shutil
from datetime import datetime
from pathlib import Path
from types import SimpleNamespace

import pytest
from classroom import (
    answered,
    cell,
    download,
    feedback,
    grades,
    hand_in,
    mark_by_hand,
    mazelib,
    nbgrader,
    scores,
)
from nbformat.v4 import new_code_cell
from nbgrader.converters import GenerateAssignment

from mazelib.cli import main
from mazelib.course import guard
from mazelib.course.commands.grading import convert
from mazelib.course.execution import notebook_run
from mazelib.course.storage.folder import open_course

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("honest work")]
needs_links = pytest.mark.skipif(os.name == "nt", reason="making a link needs special rights")
ANSWER = """
def largest_region(grid):
    unseen = {(r, c) for r, row in enumerate(grid) for c, wall in enumerate(row) if not wall}
    sizes = [0]
    while unseen:
        todo = deque([unseen.pop()])
        sizes.append(0)
        while todo:
            near = unseen & set(beside(*todo.pop()))
            sizes[-1] += 1
            unseen -= near
            todo += near
    return max(sizes)
"""
HELPER = "def beside(row, col):\n    return [(row + r, col + c) for r, c in STEPS]\n"
STEPS = "STEPS = [(0, 1), (1, 0), (0, -1), (-1, 0)]\n"
IMPORT = "from collections import deque\n"


def work(course, student, answer=IMPORT + STEPS + HELPER + ANSWER, **added_below):
    notebook = answered(course, "hw", student, [])
    cell(notebook, "q1_answer").source = answer
    for name, source in added_below.items():
        notebook.cells.insert(notebook.cells.index(cell(notebook, name)) + 1, new_code_cell(source))
    hand_in(course, "hw", student, notebook)
    return notebook


@pytest.fixture(scope="module")
def graded(empty_course, tmp_path_factory):
    course = shutil.copytree(empty_course, tmp_path_factory.mktemp("honest") / "course")
    for name, text in {"helpers.py": STEPS, "sizes.txt": "1"}.items():
        (course / "source/hw" / name).write_text(text)
    assert convert(open_course(course), GenerateAssignment, "hw", force=True)
    crash = "open('my_own_file.txt')\n" + ANSWER + "largest_region = largest_region([[0]])"
    later = {"q1_visible": "beside = 7", "q1_hidden": STEPS, "q2_hidden": IMPORT}
    work(course, "ada", HELPER + crash, **later)
    notebook = work(course, "bo", "from helpers import *\n" + ANSWER)
    cell(
        notebook, "q2_answer"
    ).source = "first_cell_popped = ...\ntop_after_step_25 = 'a, but it is'"
    cell(notebook, "q3_answer").source = "Yes."
    hand_in(course, "hw", "bo", notebook)
    (course / "submitted/bo/hw/helpers.py").write_text(IMPORT + STEPS + HELPER)
    if os.name != "nt":
        (course / "submitted/bo/hw/key.txt").symlink_to(course / "source/hw/hw.ipynb")
    mazelib("grade", "hw", "--course", course)
    mark_by_hand(course, "hw", "q3_answer", "bo", 2)
    mazelib("grade", "hw", "--course", course)
    return SimpleNamespace(course=course, rows=grades(course, "hw"))


@pytest.fixture
def copy(graded, tmp_path):
    return shutil.copytree(graded.course, tmp_path / "copy", symlinks=True)


def reported(course):
    mazelib("report", course)
    return scores(course, "hw")


def test_a_crash_above_later_definitions_and_reused_names_cost_nothing(graded):
    assert graded.rows["ada"]["score"] == "8.0"
    for words in [
        "raised an error",
        "uses deque",
        "uses STEPS",
        "function largest_region",
        "beside",
    ]:
        assert words in graded.rows["ada"]["notes"]


def test_a_students_own_module_is_graded_and_each_question_has_a_column(graded):
    row = graded.rows["bo"]
    assert [row[f"question_{number}"] for number in (1, 2, 3)] == ["5.0", "0.0", "2.0"]
    assert "Changed the module helpers.py" in row["notes"]


def test_the_key_to_a_hand_trace_is_shown_only_with_the_tests(graded, copy):
    page = feedback(graded.course, "hw", "bo")
    assert "Part 1: no answer." in page and "but it is (" not in page
    mazelib("grade", "hw", "--show-tests", "--course", copy)
    assert "no answer, but it is (" in feedback(copy, "hw", "bo")


@needs_links
def test_no_link_is_followed(graded, copy):
    assert "key.txt is a link" in graded.rows["bo"]["notes"]
    assert list(graded.course.rglob("key.txt")) == [graded.course / "submitted/bo/hw/key.txt"]
    (folder := copy / "submitted/cy/hw").mkdir(parents=True)
    (folder / "hw.ipynb").symlink_to(copy / "source/hw/hw.ipynb")
    (upload := copy / "exchange/mazes/inbound/di+hw+2030-01-01 00:00:00 UTC").mkdir(parents=True)
    (upload / "key.txt").symlink_to(copy / "source/hw/hw.ipynb")
    (upload / "notes.txt").write_text("mine")
    nbgrader(copy, "collect", "hw")
    nbgrader(copy, "autograde", "hw")
    assert [path.name for path in copy.glob("submitted/di/hw/*")] == ["notes.txt"]
    assert reported(copy)["cy"] == "not graded" and not (copy / "autograded/cy").exists()


@pytest.mark.parametrize(
    ("path", "stale"),
    [
        ("source/hw/sizes.txt", ["ada", "bo"]),
        ("submitted/bo/hw/helpers.py", ["bo"]),
        ("nbgrader_config.py", ["ada", "bo"]),
    ],
)
def test_a_mark_is_stale_when_a_file_or_a_limit_changes(copy, path, stale):
    with (copy / path).open("a") as file:
        file.write("c.GuardedExecute.cell_seconds = 20\n")
    assert [student for student, score in reported(copy).items() if score == "not graded"] == stale


def test_a_removed_submission_has_no_mark(copy):
    shutil.rmtree(copy / "submitted/ada")
    mazelib("grade", "hw", "--course", copy)
    assert scores(copy, "hw") == {"ada": "not handed in", "bo": 7}
    assert not (copy / "feedback/ada/hw").exists()


def test_one_hand_mark_rewrites_one_page(copy):
    pages = sorted(copy.glob("feedback/*/hw/hw.html"))
    before = [page.stat().st_mtime_ns for page in pages]
    mark_by_hand(copy, "hw", "q3_answer", "bo", 1)
    mazelib("grade", "hw", "--course", copy)
    assert [page.stat().st_mtime_ns == time for page, time in zip(pages, before)] == [True, False]
    assert "Score: 6.0" in feedback(copy, "hw", "bo")


def test_an_interrupted_regrade_changes_no_mark(graded, copy, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(guard, "execute", interrupt)
        assert main(["course", "grade", "hw", "--force", "--course", str(copy)]) == 130
    mazelib("report", copy)
    assert grades(copy, "hw") == graded.rows
    nbgrader(copy, "autograde", "hw", "--student", "bo", "--force")
    mazelib("report", copy)
    assert grades(copy, "hw") == graded.rows


def test_nobody_is_graded_if_a_known_answer_fails(graded, copy, monkeypatch, capsys):
    confine = notebook_run.make_sandbox

    def with_no_right_to_the_folder(folder, home, *rest):
        return confine(home, home, *rest)._replace(folder=str(folder))

    monkeypatch.setattr(notebook_run, "make_sandbox", with_no_right_to_the_folder)
    assert main(["course", "grade", "hw", "--force", "--course", str(copy)]) == 2
    assert "Nobody was graded" in capsys.readouterr().err
    assert reported(copy) == {"ada": 8, "bo": 7}


def test_a_late_penalty_has_one_result_or_is_refused(copy, capsys):
    def refusal(*arguments):
        assert main(["course", "grade", "hw", *arguments, "--course", str(copy)]) == 2
        return capsys.readouterr().err

    with (copy / "nbgrader_config.py").open("a") as config:
        config.write("c.LateSubmissionPlugin.penalty_method = 'zero'\n")
    with open_course(copy).gradebook() as gradebook:
        gradebook.update_or_create_assignment("hw", duedate=datetime(2026, 3, 1))
    assert "has no timestamp.txt" in refusal("--force")
    assert "does not say when" in refusal(
        str(download(Path("a.zip"), {"cy_LATE_1_2_hw.ipynb": ""}))
    )
    (copy / "submitted/ada/hw/timestamp.txt").write_text("2026-03-02 00:00:00 UTC")
    mazelib("grade", "hw", "--course", copy)
    mark_by_hand(copy, "hw", "q3_answer", "ada", 2)
    nbgrader(copy, "generate_feedback", "hw", "--student", "ada")
    assert reported(copy)["ada"] == 0 and "Score: 0.0" in feedback(copy, "hw", "ada")
