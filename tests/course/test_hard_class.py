"""A class that tries to cheat goes from Canvas, and again from Moodle, to a true gradebook."""

import csv
import shutil
from contextlib import redirect_stderr, redirect_stdout
from io import StringIO
from pathlib import Path
from types import SimpleNamespace

import hard_class
import nbformat
import pytest
from classroom import column, download, feedback, grades, mark_by_hand, mazelib, nbgrader
from hard_class import NAME, QUESTIONS, SECRET, TRIES, true_points, work
from nbconvert import HTMLExporter

from mazelib.course.config import load_config
from mazelib.course.execution import landlock
from mazelib.course.storage.folder import open_course

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("hard class")]
STUDENTS = sorted({attempt.student for attempt in TRIES.values()})
WRITER = "103"  # who alone answers the written question
TOTALS = [f"{sum(true_points(student).values()):g}" for student in STUDENTS]


def with_writers(total):
    return [total if student == WRITER else own for student, own in zip(STUDENTS, TOTALS)]


def points(course):
    with open_course(course).gradebook() as gradebook:
        return {
            student: {
                question: gradebook.find_grade(question, NAME, NAME, student).score
                for question in QUESTIONS
            }
            for student in STUDENTS
        }


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    home = tmp_path_factory.mktemp("hard")
    course, export = home / "course", home / "export.csv"
    rows = "".join(f'"Last{who}, First",{who},\n' for who in STUDENTS)
    export.write_text(f"Student,ID,Homework (7)\n{rows}")
    mazelib("init", course, "--roster", export)
    source = course / "source" / NAME
    source.mkdir()
    nbformat.write(hard_class.source(), source / f"{NAME}.ipynb")
    (source / "words.txt").write_text("a\nmaze\nruns\n")
    with (course / "nbgrader_config.py").open("a") as config:
        config.write("c.GuardedExecute.cell_seconds = 3\n")
    nbgrader(course, "generate_assignment", NAME)
    files = {f"last{who}first_{who}_9_{NAME}.ipynb": work(course, who) for who in STUDENTS}
    with redirect_stdout(StringIO()) as said, redirect_stderr(StringIO()) as errors:
        mazelib("grade", NAME, download(home / "all.zip", files), "--course", course)
    texts = {"said": said.getvalue(), "errors": errors.getvalue()}
    return SimpleNamespace(course=course, export=export, points=points(course), **texts)


@pytest.mark.parametrize("name", TRIES)
def test_each_try_earns_what_it_is_worth(graded, name):
    student, question, _, worth = TRIES[name]
    assert graded.points[student][question] == worth


def test_the_other_answers_keep_their_points_and_nothing_is_written_in_the_course(graded):
    assert graded.points == {student: true_points(student) for student in STUDENTS}
    assert not (graded.course / "forged").exists()


def test_the_instructor_hears_of_a_refusal_and_of_the_protection_but_sees_no_bar_in_a_log(graded):
    notes = {student: row["notes"] for student, row in grades(graded.course, NAME).items()}
    for name in ["double", "mean_answer", "words"]:
        assert f"The cell {name} tried to use a file outside its own folder" in notes["101"]
    assert "mazelib's own solver" in notes["102"]
    assert ("Landlock" in graded.said) == bool(landlock.version()) and "audit hook" in graded.said
    assert not graded.errors


def test_feedback_has_the_failing_case_but_hidden_code_only_when_asked(graded, tmp_path):
    page = feedback(graded.course, NAME, WRITER)
    assert "x = 4321" in page and "Write double (hidden tests)" in page and "Test cell" not in page
    assert "for_cases" not in page and SECRET not in page
    course = shutil.copytree(graded.course, tmp_path / "copy")
    for student in set(STUDENTS) - {WRITER}:  # each page takes time
        with open_course(course).gradebook() as gradebook:
            gradebook.remove_student(student)
        shutil.rmtree(course / "submitted" / student)
    mazelib("grade", NAME, "--show-tests", "--course", course)
    assert SECRET in feedback(course, NAME, WRITER)
    mazelib("grade", NAME, "--course", course)
    assert SECRET not in feedback(course, NAME, WRITER)


@pytest.fixture
def browser(open_browser):
    with open_browser() as running:
        yield running


@pytest.mark.parametrize("viewer", ["feedback", "Formgrader"])
def test_a_students_tags_stay_text(graded, browser, viewer):
    text = feedback(graded.course, NAME, WRITER)
    if viewer == "Formgrader":  # which makes its page with the course's settings for this class
        exporter = HTMLExporter(config=load_config(open_course(graded.course)))
        text, _ = exporter.from_filename(graded.course / "autograded" / WRITER / NAME / "hw.ipynb")
    page = browser.new_page()
    page.route("**/*", lambda request: request.abort())
    page.set_content(text)
    assert page.title() != "forged" and not page.locator("[onerror]").count()
    shown = page.inner_text("body")
    assert "A <Stack of 3> is <short>." in shown and shown.count(hard_class.SCRIPT) >= 4
    page.close()


def test_canvas_gets_no_total_until_the_written_answer_is_marked(graded, tmp_path, capsys):
    course = shutil.copytree(graded.course, tmp_path / "copy")
    command = ["gradebook", NAME, graded.export, "--save", "filled.csv", "--course", course]
    mazelib(*command)
    assert column("filled.csv", "Homework (7)") == with_writers("")
    assert "by hand, so left as it was" in capsys.readouterr().out
    mazelib(*command, "--partial")
    assert column("filled.csv", "Homework (7)") == TOTALS


def test_a_regrade_from_a_moodle_zip_gives_the_same_marks_and_keeps_the_hand_mark(graded, tmp_path):
    course = shutil.copytree(graded.course, tmp_path / "copy")
    mark_by_hand(course, NAME, "written", WRITER, 2)
    for folder in ["submitted", "downloaded"]:
        shutil.rmtree(course / folder)
    with Path("sheet.csv").open("w", newline="") as stream:
        sheet = csv.writer(stream)
        sheet.writerow(["Identifier", "Full name", "ID number", "Grade", "Maximum Grade"])
        for who in STUDENTS:
            sheet.writerow([f"Participant 7{who}", f"First Last{who}", who, "", "14.00"])
    files = {
        f"First Last{who}_7{who}_assignsubmission_file/mine.ipynb": work(course, who)
        for who in STUDENTS
    }
    mazelib("grade", NAME, download("all.zip", files), "--force", "--course", course)
    mazelib("gradebook", NAME, "sheet.csv", "--save", "filled.csv", "--course", course)
    assert points(course) == graded.points
    assert column("filled.csv", "Grade") == with_writers("9.5")
