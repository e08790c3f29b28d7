"""An instructor's slip costs no mark."""

import shutil
from datetime import datetime
from pathlib import Path

import nbformat
import pytest
from classroom import KEY, answered, cell, feedback, grades, hand_in, mazelib, scores
from nbformat.v4 import new_code_cell
from nbgrader.converters import GenerateAssignment

from mazelib.cli import main
from mazelib.course.commands.actions import locked_course
from mazelib.course.commands.grading import LOG, convert

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("course")]


def release(course, source):
    nbformat.write(source, course.folder / "source/hw/hw.ipynb")
    return convert(course, GenerateAssignment, "hw", force=True)


def refusal(course, source):
    """Why the release is refused. It must leave the release and the gradebook as they were."""
    files = [*course.released("hw"), course.folder / "gradebook.db"]
    before = [path.read_bytes() for path in files]
    assert not release(course, source)
    assert [path.read_bytes() for path in files] == before
    return (course.folder / LOG).read_text("utf-8")


@pytest.fixture
def source(course):
    return nbformat.read(course.folder / "source/hw/hw.ipynb", 4)


def test_a_cell_added_after_grading_leaves_the_release_alone(course, source):
    with course.gradebook() as gradebook:
        gradebook.add_student("ada")
        gradebook.add_submission("hw", "ada")
    added = new_code_cell("assert True", metadata=cell(source, "q1_visible").metadata)
    added.metadata = nbformat.from_dict({"nbgrader": added.metadata.nbgrader | {"grade_id": "new"}})
    source.cells.append(added)
    assert "Cannot add or remove cells" in refusal(course, source)


def test_wrong_points_a_wrong_model_and_a_stray_answer_are_each_named_at_release(course, source):
    cell(source, "q1_visible").metadata.nbgrader.points = 0.5
    answer = cell(source, "q1_answer")
    answer.source = answer.source.replace("largest = 0", "largest = 1")
    source.cells.append(new_code_cell("top_after_step_25 = (3, 5)"))
    said = refusal(course, source)
    assert "q1_visible has 0.5 points in nbgrader's panel, but 1 in its call" in said
    assert "earns 3 of 4 in q1_hidden" in said and "sets top_after_step_25" in said


def test_trial_answers_and_a_trial_id_are_cleared_at_release(course, source):
    before = nbformat.read(course.released("hw")[0], 4)
    cell(source, "student_id").source = "STUDENT_ID = 'teacher'"
    form = cell(source, "q2_answer")
    form.source = form.source.replace("...", "(3, 5)")
    assert release(course, source)
    after = nbformat.read(course.released("hw")[0], 4)
    assert [item.source for item in after.cells] == [item.source for item in before.cells]


def test_a_moved_due_date_lifts_the_penalty_also_for_an_id_with_brackets(course):
    def grade_with_due_date(day):
        with course.gradebook() as gradebook:
            gradebook.update_or_create_assignment("hw", duedate=datetime(2026, 3, day))
        mazelib("grade", "hw", "--course", course.folder)
        return scores(course.folder, "hw")["a[1]"], grades(course.folder, "hw")["a[1]"]["notes"]

    with (course.folder / "nbgrader_config.py").open("a") as config:
        config.write("c.LateSubmissionPlugin.penalty_method = 'zero'\n")
    hand_in(course.folder, "hw", "a[1]", answered(course.folder, "hw", "a[1]", []))
    (course.folder / "submitted/a[1]/hw/timestamp.txt").write_text("2026-03-02 00:00:00 UTC")
    assert grade_with_due_date(1) == (0, "Handed in 24.0 hours late, which cost 3 points.")
    assert grade_with_due_date(3) == (3, "")
    assert "Score: 3.0" in feedback(course.folder, "hw", "a[1]")


def test_a_second_grade_is_refused_while_the_first_is_at_work(course, capsys):
    with locked_course(course.folder):
        assert main(["course", "grade", "hw", "--course", str(course.folder)]) == 2
    assert "Another mazelib command is at work" in capsys.readouterr().err
    mazelib("grade", "hw", "--course", course.folder)


@pytest.mark.parametrize("part", ["[2026]", "%20", "?"])
def test_a_path_that_nbgrader_misreads_is_refused_by_name(course, part, capsys):
    assert main(["course", "init", f"new{part}"]) == 2
    assert f"because of the {part}" in capsys.readouterr().err
    if part != "?":  # which Windows allows in no name
        shutil.move(course.folder, f"cs{part}")
        assert main(["course", "grade", "hw", "--course", f"cs{part}"]) == 2
        assert f"because of the {part}" in capsys.readouterr().err
        assert list(Path().iterdir()) == [Path(f"cs{part}")]


def test_worksheets_for_a_late_student_keep_those_of_the_class(capsys):
    for students in ["ada\nbo", "cy"]:
        Path("roster.csv").write_text(f"id\n{students}")
        mazelib("worksheets", "roster.csv", "--key", KEY)
    pages = [path.read_text("utf-8") for path in Path("worksheets").iterdir()]
    assert sorted(page.count("<section>") for page in pages) == [1, 1, 2, 2]
    assert not capsys.readouterr().err  # a progress bar is for a terminal
