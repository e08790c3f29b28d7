"""Whole courses, through nbgrader and real kernels."""

import csv
import hashlib
import json
import re
import subprocess
import time
import warnings
import zipfile
from functools import cache
from pathlib import Path

import nbformat
import pytest
from classroom import KEY, answered, cell, command, download, grades, hand_in, nbgrader
from nbformat.v4 import new_code_cell, new_markdown_cell
from nbgrader import api
from nbgrader.converters import GenerateAssignment
from places import DATA

from mazelib.cli import main
from mazelib.course.folder import open_course
from mazelib.course.grading import convert

pytestmark = pytest.mark.slow
FORMAT_1 = DATA / "fixtures" / "course_format1.zip"
OWN, A2 = "hw_2_regions", "a2_stack_dfs"
ODD = "=Zoë <b>李"

alembic_version = cache(api.get_alembic_version)


@pytest.fixture(autouse=True)
def run_alembic_once(monkeypatch):
    """It takes seconds to give each new gradebook the same version."""
    monkeypatch.setattr(api, "get_alembic_version", alembic_version)


def largest_region(grid):
    def size(row, col):
        if not (0 <= row < len(grid) and 0 <= col < len(grid[0])) or grid[row][col]:
            return 0
        grid[row][col] = 1
        return 1 + size(row - 1, col) + size(row + 1, col) + size(row, col - 1) + size(row, col + 1)

    return max(size(row, col) for row in range(len(grid)) for col in range(len(grid[0])))


def mazelib(*arguments):
    assert main(["course", *map(str, arguments)]) == 0


def own_course(folder, roster):
    """A course with the assignment that `new` makes, and in it a plain `assert` for 1 point."""
    Path("roster.csv").write_text(roster, encoding="utf-8")
    mazelib("init", folder, "--key", KEY, "--roster", "roster.csv")
    mazelib("new", OWN, "--course", folder)
    source = folder / "source" / OWN / f"{OWN}.ipynb"
    notebook = nbformat.read(source, 4)
    cell(notebook, "q1_visible").source = "assert largest_region([[0, 1, 0], [1, 0, 0]]) == 3"
    nbformat.write(notebook, source)
    with (folder / "nbgrader_config.py").open("a") as config:
        config.write("c.GuardedExecute.cell_seconds = 4\nc.GuardedExecute.megabytes = 600\n")
    assert convert(open_course(folder), GenerateAssignment, OWN)
    return folder


def work(course, student, written=None):
    notebook = answered(course, OWN, student, [largest_region])
    cell(notebook, "q3_answer").source = written or cell(notebook, "q3_answer").source
    return notebook


def mark_by_hand(course, student, points):
    """As Formgrader does it."""
    with open_course(course).gradebook() as gradebook:
        grade = gradebook.find_grade("q3_answer", OWN, OWN, student)
        grade.manual_score, grade.needs_manual_grade = points, False
        gradebook.db.commit()


def scores(course, assignment=OWN):
    rows = grades(course, assignment).items()
    return {
        student: float(row["score"]) if row["score"] else row["status"] for student, row in rows
    }


def feedback(course, student):
    return (course / "feedback" / student / OWN / f"{OWN}.html").read_text("utf-8")


def column(path, heading):
    return [row[heading] for row in csv.DictReader(Path(path).read_text("utf-8-sig").splitlines())]


@pytest.mark.parametrize("assignment", ["a1_grid_and_stack", A2, "a3_generation"])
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
    text = " ".join(one.source for one in notebook.cells if one.cell_type == "markdown")
    assert all(f"`{name}`" in text for name in re.findall(r'"(\w+) = \.\.\.', released))
    notebook.cells.insert(3, new_code_cell("marks = ml = KEY = sorted = random = 7"))
    hand_in(course, assignment, "ada", notebook)
    mazelib("grade", assignment, "--course", course)
    row = grades(course, assignment)["ada"]
    assert (row["score"], row["max_score"], row["notes"]) == ("17.0", "20.0", "")


def test_a_class_with_mishaps_goes_from_a_canvas_zip_to_the_gradebook(tmp_path, capsys):
    export = (
        "Student,ID,SIS User ID,Section,Quiz (5),HW 2: regions (6),Current Score\n"
        ",,,,,Manual Posting,\n    Points Possible,,,,5.00,10.00,(read only)\n"
        + "".join(
            f'"Last{n}, First",{n},s{n},A,3.00,{"1.00" if n > 5 else ""},60\n' for n in range(1, 8)
        )
        + '"Student, Test",99,,A,,,\n'
    )
    course = own_course(tmp_path / "cs_101_fall", export)
    names, split, runaway, wrong, solver = (work(course, str(n)) for n in range(1, 6))

    cell(names, "q1_answer").source += "\nmarks, ml, max = [], 0, max\nenumerate = KEY = None"
    for one in split.cells:
        one.metadata.clear()
    split.cells[-1] = new_markdown_cell("Retyped: yes.")
    hog = "hog = []\n    while grid == [[0, 1, 0], [1, 0, 0]]:\n        hog.append(b'x' * 10**7)\n"
    answer = cell(runaway, "q1_answer")
    answer.source = answer.source.replace("def size", f"{hog}    def size")
    answer.source += "\nwhile True:\n    try:\n        while True: pass\n    except: pass"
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
    mazelib("grade", OWN, download("all.zip", files), "--course", course)
    expected = {"1": 8, "2": 8, "3": 7, "4": 5, "5": 8, "6": "not graded", "7": "not handed in"}
    assert scores(course) == expected
    notes = {student: row["notes"] for student, row in grades(course, OWN).items()}
    assert "2 notebooks" in notes["1"] and notes["3"].count("ran away") == 3 and not notes["4"]
    assert all(f"was {fate}" in notes["3"] for fate in ["stopped", "left out", "graded on its"])
    assert all(words in notes["2"] for words in ["late", "lost their metadata", "marked by hand"])
    assert "ml.solve" in notes["5"] and "copied or split" in notes["5"] and "damaged" in notes["6"]
    assert "5 to look at" in capsys.readouterr().out
    graded = nbformat.read(course / "autograded" / "3" / OWN / f"{OWN}.ipynb", 4)
    assert cell(graded, "q1_answer").source == answer.source
    assert "but should return 2" in feedback(course, "4")
    assert 'name="viewport"' in feedback(course, "4") and "<pre></pre>" not in feedback(course, "4")
    assert "<td>1<td><b>largest_region: " in (course / "report.html").read_text("utf-8")

    mark_by_hand(course, "2", 1.5)
    mazelib("gradebook", OWN, "roster.csv", "--save", "filled.csv", "--course", course)
    filled = ["Manual Posting", "10.00", "8", "9.5", "7", "5", "8", "1.00", "1.00", ""]
    assert column("filled.csv", "HW 2: regions (6)") == filled
    assert column("filled.csv", "Quiz (5)") == column("roster.csv", "Quiz (5)")
    assert scores(course)["2"] == 9.5 and "Score: 9.5 / 10.0" in feedback(course, "2")
    assert "<td>9.5<" in (course / "report.html").read_text("utf-8")


def test_namesakes_and_resubmissions_go_from_a_moodle_zip_to_the_worksheet(tmp_path, capsys):
    people = [("Zoë", "O'Neil", "z@u.edu"), ("Li", "Bo", "b1@u.edu"), ("Li", "Bo", "b2@u.edu")]
    roster = "First name,Last name,ID number,Email address\n"
    course = own_course(tmp_path / "c", roster + "".join(f"{a},{b},,{c}\n" for a, b, c in people))
    Path("sheet.csv").write_text(
        "Identifier,Full name,Email address,Status,Grade,Maximum Grade,Last modified (grade)\n"
        + "".join(
            f"Participant 7{n},{a} {b},{c},,,100.00,-\n" for n, (a, b, c) in enumerate(people)
        ),
        encoding="utf-8",
    )
    zoe, bo = work(course, "z@u.edu", "Yes."), work(course, "b2@u.edu", "No.")
    files = {
        f"Zoë ONeil_70_assignsubmission_file/ONeil_20231234_{OWN}.ipynb": zoe,
        "Li Bo_71_assignsubmission_file/answers.pdf": "",
        f"Li Bo_72_assignsubmission_file/{OWN} (1).ipynb": bo,
    }
    mazelib("grade", OWN, download("first.zip", files), "--course", course)
    assert scores(course) == {"z@u.edu": 8, "b1@u.edu": "not graded", "b2@u.edu": 8}
    mark_by_hand(course, "z@u.edu", 2)
    mark_by_hand(course, "b2@u.edu", 1)

    cell(zoe, "q2_answer").source += "\ntop_after_step_25 = 0"
    cell(bo, "q3_answer").source = "Yes, after all."
    mazelib("grade", OWN, download("second.zip", files), "--course", course)
    rows = grades(course, OWN)
    assert (rows["z@u.edu"]["score"], rows["z@u.edu"]["notes"]) == ("8.5", "")
    assert rows["b2@u.edu"]["score"] == "9.0" and "earlier version" in rows["b2@u.edu"]["notes"]
    capsys.readouterr()
    mazelib("grade", OWN, "second.zip", "--course", course)
    mazelib("gradebook", OWN, "sheet.csv", "--save", "filled.csv", "--course", course)
    assert column("filled.csv", "Grade") == ["85", "", "90"]
    said = capsys.readouterr().out
    assert "Ran 0 submissions" in said and "Scaled" in said and "by hand: Li Bo (b2@u.edu)" in said


def test_nbgraders_own_commands_export_nothing_that_is_stale_or_never_ran(tmp_path):
    course = own_course(tmp_path / "c", f'id,name\n{ODD},"=1+1, <i>"\n')
    notebook, started = work(course, ODD), tmp_path / "started"
    notebook.cells.append(new_code_cell(f"open({str(started)!r}, 'w')\nimport time\ntime.sleep(1)"))
    hand_in(course, OWN, ODD, notebook)

    def exported():
        nbgrader(course, "export")
        return scores(course)[f"'{ODD}"]

    with subprocess.Popen(**command(course, "nbgrader", "autograde", OWN)) as grading:
        while not started.exists() and grading.poll() is None:
            time.sleep(0.02)
        grading.terminate()
    assert exported() == "not graded"
    nbgrader(course, "autograde", OWN)
    with warnings.catch_warnings(record=True, action="always") as warned:
        nbgrader(course, "generate_feedback", OWN)
    assert "Score: 8.0" in feedback(course, ODD)
    assert not [warning for warning in warned if "mimetype" in str(warning.message)]
    mazelib("report", course)
    assert scores(course) == {f"'{ODD}": 8}
    assert grades(course, OWN)[f"'{ODD}"]["name"] == "'=1+1, <i>"
    report = (course / "report.html").read_text("utf-8")
    assert "=Zoë &lt;b&gt;李" in report and "<i>" not in report

    hand_in(course, OWN, ODD, work(course, "someone else"))
    assert exported() == "not graded"
    mazelib("grade", OWN, "--course", course)
    assert "would earn 3" in grades(course, OWN)[f"'{ODD}"]["notes"]

    source = course / "source" / OWN / f"{OWN}.ipynb"
    source.write_text(source.read_text("utf-8").replace("== 3", "== 4"), "utf-8")
    assert convert(open_course(course), GenerateAssignment, OWN, force=True)
    mazelib("report", course)
    assert "tests have changed" in grades(course, OWN)[f"'{ODD}"]["notes"]


def exam_digest(course):
    Path("roster.csv").write_text('id,name\nada,Ada Lovelace\nbo,"Li, Bo"\nabsent,Never Came\n')
    mazelib("worksheets", "roster.csv", "--exam", "midterm", "--course", course)
    steps = re.findall(
        r"<td>(?:push|pop)<td>\(.*?\)", Path("worksheets/keys.html").read_text("utf-8")
    )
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
    assert "reversed_path" in (course / "report.html").read_text("utf-8")
