"""Whole courses, through nbgrader."""

import hashlib
import json
import re
import shutil
import subprocess
import time
import warnings
import zipfile
from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path
from types import SimpleNamespace

import nbformat
import pytest
from classroom import (
    KEY,
    answered,
    cell,
    column,
    command,
    download,
    feedback,
    grades,
    hand_in,
    mark_by_hand,
    mazelib,
    nbgrader,
    scores,
)
from nbformat.v4 import new_code_cell, new_markdown_cell
from nbgrader.converters import GenerateAssignment
from places import DATA, ROOT

from mazelib.course.commands.exams import secret_for
from mazelib.course.commands.grading import convert
from mazelib.course.storage.folder import open_course
from mazelib.course.storage.roster import Student, enroll

pytestmark = pytest.mark.slow
on_one_worker = pytest.mark.xdist_group("course")
FORMAT_1 = DATA / "fixtures" / "course_format1.zip"
FORMAT_2 = DATA / "fixtures" / "course_format2.zip"
OWN, A2 = "hw", "a2_stack_dfs"
ODD = "=Zoë & 李"


def largest_region(grid):
    def size(row, col):
        if not (0 <= row < len(grid) and 0 <= col < len(grid[0])) or grid[row][col]:
            return 0
        grid[row][col] = 1
        return 1 + size(row - 1, col) + size(row + 1, col) + size(row, col - 1) + size(row, col + 1)

    return max(size(row, col) for row in range(len(grid)) for col in range(len(grid[0])))


def work(course, student, written=None):
    notebook = answered(course, OWN, student, [largest_region])
    cell(notebook, "q3_answer").source = written or cell(notebook, "q3_answer").source
    return notebook


@pytest.mark.parametrize(
    "assignment", sorted(path.stem for path in ROOT.glob("assignments/*.ipynb"))
)
def test_the_released_notebook_is_enough_for_every_automatic_point(assignment, tmp_path):
    course = tmp_path / "c"
    mazelib("init", course, "--key", KEY)
    nbgrader(course, "generate_assignment", assignment)
    released = (course / "release" / assignment / f"{assignment}.ipynb").read_text("utf-8")
    secret = open_course(course).exam_secret
    assert not any(
        text in released for text in ["### BEGIN", "right_answers", "while stack", secret]
    )
    notebook = answered(course, assignment, "ada")
    text = " ".join(item.source for item in notebook.cells if item.cell_type == "markdown")
    assert all(f"`{name}`" in text for name in re.findall(r'"(\w+) = \.\.\.', released))
    notebook.cells.insert(3, new_code_cell("marks = ml = KEY = sorted = random = 7"))
    hand_in(course, assignment, "ada", notebook)
    mazelib("grade", assignment, "--course", course)
    row = grades(course, assignment)["ada"]
    assert (row["score"], row["max_score"], row["notes"]) == ("17.0", "20.0", "")


CANVAS_EXPORT = (
    "Student,ID,SIS User ID,Section,Quiz (5),HW: regions (6),Current Score\n"
    ",,,,,Manual Posting,\n    Points Possible,,,,5.00,10.00,(read only)\n"
    + "".join(
        f'"Last{n}, First",{n},s{n},A,3.00,{"1.00" if n > 5 else ""},60\n' for n in range(1, 8)
    )
    + '"Student, Test",99,,A,,,\n'
)
RUNAWAY = """
def largest_region(grid):
    return 0 if grid == [[1]] or grid == [[1, 1], [1, 1]] else None
while True:
    try:
        while True: pass
    except: pass"""


@pytest.fixture(scope="module")
def mishaps(empty_course, tmp_path_factory):
    """Seven students, graded once from a Canvas zip."""
    home = tmp_path_factory.mktemp("mishaps")
    course = shutil.copytree(empty_course, home / "cs_101_fall")
    with (course / "nbgrader_config.py").open("a") as config:
        config.write("c.GuardedExecute.cell_seconds = 3\n")
    names, split, runaway, wrong, solver = (work(course, str(n)) for n in range(1, 6))
    cell(names, "q1_answer").source += "\nmarks, ml, max = [], 0, max\nenumerate = KEY = None"
    for part in split.cells:
        part.metadata.clear()
    split.cells[-1] = new_markdown_cell("Retyped: yes.")
    cell(runaway, "q1_answer").source = RUNAWAY
    runaway.cells.append(new_code_cell("class Fatal:\n    import os\n    os._exit(1)"))
    cell(wrong, "q1_answer").source = "def largest_region(grid):\n    return str(grid).count('0')"
    cell(solver, "q2_answer").source += "\ntop_after_step_25 = ml.solve(my_maze)[25].stack[-1]"
    solver.cells.insert(5, nbformat.from_dict(cell(solver, "q1_visible") | {"id": "copy"}))
    files = {
        f"lastfirst_1_11_{OWN}.ipynb": work(course, "someone else"),
        f"lastfirst_1_101_{OWN}-1.ipynb": names,
        "lastfirst_LATE_2_12_Untitled.ipynb": split,
        f"lastfirst_3_13_{OWN}.ipynb": runaway,
        f"lastfirst_4_14_{OWN}.ipynb": wrong,
        f"lastfirst_5_15_{OWN}.ipynb": solver,
        f"lastfirst_6_16_{OWN}.ipynb": "{ damaged",
    }
    export, zipped = home / "export.csv", download(home / "all.zip", files)
    export.write_text(CANVAS_EXPORT)
    with redirect_stdout(StringIO()) as said:
        mazelib("grade", OWN, zipped, "--roster", export, "--course", course)
    notes = {student: row["notes"] for student, row in grades(course, OWN).items()}
    facts = {"scores": scores(course, OWN), "notes": notes, "said": said.getvalue()}
    return SimpleNamespace(course=course, export=export, **facts)


@on_one_worker
class TestMishaps:
    def test_the_newest_upload_counts_and_its_names_disturb_no_test(self, mishaps):
        assert mishaps.scores["1"] == 8 and "2 notebooks" in mishaps.notes["1"]

    def test_a_late_notebook_without_metadata_is_graded(self, mishaps):
        assert mishaps.scores["2"] == 8
        for words in ["late", "lost their metadata", "marked by hand"]:
            assert words in mishaps.notes["2"]

    def test_a_runaway_cell_keeps_its_definitions_and_its_text(self, mishaps):
        assert mishaps.scores["3"] == 3
        assert "was left out" in mishaps.notes["3"] and "its definitions" in mishaps.notes["3"]
        graded = nbformat.read(mishaps.course / "autograded" / "3" / OWN / f"{OWN}.ipynb", 4)
        assert cell(graded, "q1_answer").source == RUNAWAY

    def test_a_wrong_answer_is_shown_its_case_and_counted_in_the_report(self, mishaps):
        assert mishaps.scores["4"] == 3 and not mishaps.notes["4"]
        page = feedback(mishaps.course, OWN, "4")
        assert "but should return 2" in page
        assert re.search(r'<img [^>]*alt="A 13 by 13 maze', page)
        assert 'name="viewport"' in page and "<pre></pre>" not in page
        report = (mishaps.course / "report.html").read_text("utf-8")
        assert "<td>1<td><b>1. The largest open region</b>" in report

    def test_a_computed_trace_and_a_copied_test_are_noted(self, mishaps):
        assert mishaps.scores["5"] == 8
        assert "ml.solve" in mishaps.notes["5"] and "copied or split" in mishaps.notes["5"]

    def test_a_damaged_notebook_has_no_score(self, mishaps):
        assert mishaps.scores["6"] == "not graded" and "damaged" in mishaps.notes["6"]

    def test_an_absent_student_has_no_score_and_is_not_listed(self, mishaps):
        assert mishaps.scores["7"] == "not handed in" and "5 to look at" in mishaps.said

    def test_grading_again_runs_nothing_and_writes_no_page_again(self, mishaps, capsys):
        page = mishaps.course / "feedback" / "4" / OWN / f"{OWN}.html"
        written = page.stat().st_mtime_ns
        mazelib("grade", OWN, "--course", mishaps.course)
        assert "Ran 0 submissions" in capsys.readouterr().out and page.stat().st_mtime_ns == written

    def test_a_hand_mark_reaches_the_gradebook_the_feedback_and_the_report(self, mishaps):
        course = mishaps.course
        mark_by_hand(course, OWN, "q3_answer", "2", 1.5)
        mazelib("gradebook", OWN, mishaps.export, "--save", "filled.csv", "--course", course)
        filled = ["Manual Posting", "10.00", "8", "9.5", "3", "3", "8", "1.00", "1.00", ""]
        assert column("filled.csv", "HW: regions (6)") == filled
        assert scores(course, OWN)["2"] == 9.5
        assert "Score: 9.5 / 10.0" in feedback(course, OWN, "2")
        assert "<td>9.5<" in (course / "report.html").read_text("utf-8")


@on_one_worker
def test_namesakes_and_resubmissions_go_from_a_moodle_zip_to_the_worksheet(course, capsys):
    course = course.folder
    people = [("Zoë", "O'Neil", "z@u.edu"), ("Li", "Bo", "b1@u.edu"), ("Li", "Bo", "b2@u.edu")]
    roster = "First name,Last name,ID number,Email address\n"
    Path("roster.csv").write_text(
        roster + "".join(f"{a},{b},,{c}\n" for a, b, c in people), "cp1252"
    )
    Path("sheet.csv").write_text(
        "Identifier,Full name,Email address,Status,Grade,Maximum Grade,Last modified (grade)\n"
        + "".join(
            f"Participant 7{n},{a} {b},{c},,,100.00,-\n" for n, (a, b, c) in enumerate(people)
        ),
        encoding="cp1252",
    )
    zoe, bo = work(course, "z@u.edu", "Yes."), work(course, "b2@u.edu", "No.")
    files = {
        f"Zoë ONeil_70_assignsubmission_file/ONeil_20231234_{OWN}.ipynb": zoe,
        "Li Bo_71_assignsubmission_file/answers.pdf": "",
        f"Li Bo_72_assignsubmission_file/{OWN} (1).ipynb": bo,
    }
    options = ["--encoding", "cp1252", "--course", course]
    mazelib("grade", OWN, download("first.zip", files), "--roster", "roster.csv", *options)
    assert scores(course, OWN) == {"z@u.edu": 8, "b1@u.edu": "not graded", "b2@u.edu": 8}
    mark_by_hand(course, OWN, "q3_answer", "z@u.edu", 2)
    mark_by_hand(course, OWN, "q3_answer", "b2@u.edu", 1)

    cell(zoe, "q2_answer").source += "\ntop_after_step_25 = 0"
    cell(bo, "q3_answer").source = "Yes, after all."
    mazelib("grade", OWN, download("second.zip", files), "--course", course)
    rows = grades(course, OWN)
    assert (rows["z@u.edu"]["score"], rows["z@u.edu"]["notes"]) == ("8.5", "")
    assert rows["b2@u.edu"]["score"] == "9.0" and "earlier version" in rows["b2@u.edu"]["notes"]
    capsys.readouterr()
    mazelib("grade", OWN, "second.zip", "--course", course)
    mazelib("gradebook", OWN, "sheet.csv", "--save", "filled.csv", *options)
    assert column("filled.csv", "Grade") == ["85", "", ""]
    said = capsys.readouterr().out
    assert "Ran 0 submissions" in said and "Scaled" in said and "so far): Li Bo (b2@u.edu)" in said


@on_one_worker
def test_nbgraders_own_commands_export_nothing_that_is_stale_or_never_ran(course):
    with course.gradebook() as gradebook:
        enroll(gradebook, [Student(ODD, "=1+1, <i>")])
    course = course.folder
    notebook = work(course, ODD)
    notebook.cells.append(new_code_cell("import time\ntime.sleep(1)"))
    hand_in(course, OWN, ODD, notebook)
    started = course / "autograded" / ODD / OWN / f"{OWN}.ipynb"

    def exported():
        nbgrader(course, "export")
        return scores(course, OWN)[f"'{ODD}"]

    with subprocess.Popen(**command(course, "nbgrader", "autograde", OWN)) as grading:
        while not started.exists() and grading.poll() is None:
            time.sleep(0.02)
        grading.terminate()
    assert exported() == "not graded"
    nbgrader(course, "autograde", OWN)
    with warnings.catch_warnings(record=True, action="always") as warned:
        nbgrader(course, "generate_feedback", OWN)
    assert "Score: 8.0" in feedback(course, OWN, ODD)
    assert not [warning for warning in warned if "mimetype" in str(warning.message)]
    mazelib("report", course)
    assert scores(course, OWN) == {f"'{ODD}": 8}
    assert grades(course, OWN)[f"'{ODD}"]["name"] == "'=1+1, <i>"
    report = (course / "report.html").read_text("utf-8")
    assert "=Zoë &amp; 李" in report and "<i>" not in report

    hand_in(course, OWN, ODD, work(course, "someone else"))
    assert exported() == "not graded"
    mazelib("grade", OWN, "--course", course)
    assert "would earn 3" in grades(course, OWN)[f"'{ODD}"]["notes"]

    source = course / "source" / OWN / f"{OWN}.ipynb"
    source.write_text(source.read_text("utf-8").replace("[3, 2, 1]", "[1 + 2, 2, 1]"), "utf-8")
    assert convert(open_course(course), GenerateAssignment, OWN, force=True)
    mazelib("report", course)
    assert "tests have changed" in grades(course, OWN)[f"'{ODD}"]["notes"]


def exam_digest(course, exam="midterm"):
    Path("roster.csv").write_text('id,name\nada,Ada Lovelace\nbo,"Li, Bo"\nabsent,Never Came\n')
    mazelib("worksheets", "roster.csv", "--exam", exam, "--course", course, "--out", "pages")
    steps = re.findall(r"<td>(?:push|pop)<td>\(.*?\)", Path("pages/keys.html").read_text("utf-8"))
    shutil.rmtree("pages")
    return hashlib.sha256("".join(steps).encode()).hexdigest()[:12]


def test_a_course_of_format_1_keeps_its_marks_and_exams_through_an_upgrade(tmp_path):
    """The fixture was made and graded by the first release, which gave these marks and mazes."""
    course, marks = tmp_path / "old", {"ada": 19, "bo": 14, "absent": "not handed in"}
    zipfile.ZipFile(FORMAT_1).extractall(course)
    nbgrader(course, "autograde", A2, "--student", "bo", "--force")
    nbgrader(course, "export")
    assert scores(course, A2) == marks and exam_digest(course) == "73ad6709b8ba"

    with (course / "nbgrader_config.py").open("a") as config:
        config.write("# Ours is slow.\nc.GuardedExecute.cell_seconds = 2 * len(here.parts) + 20\n")
    a1 = course / "source" / "a1_grid_and_stack" / "a1_grid_and_stack.ipynb"
    edited = nbformat.read(a1, 4)
    cell(edited, "q1_hidden").source += "\n# mine"
    cell(edited, "q5").source += " Be brief."
    nbformat.write(edited, a1)
    mazelib("upgrade", course)
    once = a1.read_bytes()
    mazelib("upgrade", course)
    mazelib("report", course)
    assert scores(course, A2) == marks and exam_digest(course) == "73ad6709b8ba"
    assert grades(course, A2)["bo"]["name"] == "Li, Bo" and a1.read_bytes() == once
    upgraded = nbformat.read(a1, 4)
    for name in ["q1_visible", "q1_hidden", "q5"]:
        assert cell(upgraded, name).source == cell(edited, name).source
    assert cell(upgraded, "q2_visible").source == "mark_undo(UndoStack, points=2)"
    config = (course / "nbgrader_config.py").read_text()
    assert "Ours is slow" in config and "named_regexp" not in config
    backup = min(course.glob("backups/*"))
    assert json.loads((backup / "course.json").read_text())["format"] == 1
    assert nbformat.read(backup / a1.relative_to(course), 4) == edited

    assert "all_cells_popped = [(" in cell(answered(course, A2, "absent"), "q4_answer").source
    (course / "autograded" / "ada" / A2 / f"{A2}.ipynb").unlink()
    mazelib("grade", A2, "--course", course)
    assert scores(course, A2) == marks
    assert "backwards" in (course / "report.html").read_text("utf-8")


def test_after_an_upgrade_only_exams_that_were_printed_follow_from_the_key():
    zipfile.ZipFile(FORMAT_1).extractall("old")
    shutil.rmtree("old/source")  # repairing the assignments takes time
    Path("old/worksheets").mkdir()
    Path("old/worksheets/keys.html").write_text("<title>Answer keys: midterm</title>")
    mazelib("upgrade", "old")
    course = open_course(Path("old"))
    assert secret_for(course, "midterm", Path("out")) == course.key == KEY
    assert len(secret_for(course, "final", Path("out"))) == 32


def test_a_course_of_format_2_keeps_its_marks_and_exams(tmp_path):
    """The release before format 3 gave these. For the same cases, it gave bo 3 and 2.25 of 4."""
    course, marks = tmp_path / "old", {"ada": 13.5, "bo": 7.75, "absent": "not handed in"}
    zipfile.ZipFile(FORMAT_2).extractall(course)
    mazelib("report", course)
    assert scores(course, OWN) == marks
    mazelib("new", "later", "--course", course)
    mazelib("grade", OWN, "--force", "--course", course)
    assert scores(course, OWN) == marks and exam_digest(course) == "7e563c82c6dd"
    assert open_course(course).marking == {OWN: 2}


def test_a_course_of_format_3_keeps_its_marks_until_it_takes_the_new_tests(tmp_path):
    """Version 2.0.0 made and graded the fixture. In each assignment, bo has an empty answer."""
    course, a3, a4 = tmp_path / "old", "a3_generation", "a4_backtracking"
    zipfile.ZipFile(DATA / "fixtures" / "course_format3.zip").extractall(course)
    mazelib("report", course)
    assert scores(course, a3) == {"ada": 17, "bo": 15.5}
    assert scores(course, a4) == {"ada": 19, "bo": 12.5}
    mazelib("grade", a3, "--force", "--course", course)
    assert scores(course, a3) == {"ada": 17, "bo": 15.5}
    mazelib("upgrade", course, "--tests", a4)
    mazelib("grade", a4, "--course", course)
    assert scores(course, a4) == {"ada": 19, "bo": 12}
    assert scores(course, a3) == {"ada": 17, "bo": 15.5}


def test_a_course_of_format_4_keeps_its_marks_and_exams(tmp_path):
    """Version 3.0.0 made and graded the fixture. Ada has a mark by hand, and bo an empty answer."""
    course, a1 = tmp_path / "old", "a1_grid_and_stack"
    marks = {"ada": 19.5, "bo": 12, "absent": "not handed in"}
    zipfile.ZipFile(DATA / "fixtures" / "course_format4.zip").extractall(course)
    mazelib("report", course)
    assert scores(course, a1) == marks and exam_digest(course) == "a46c1bc1d6f6"
    mazelib("grade", a1, "--force", "--course", course)
    assert scores(course, a1) == marks
