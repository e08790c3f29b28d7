"""Progress is read from saved lessons, for one student and for a class."""

import csv
import json
import re
import shutil
import zipfile
from pathlib import Path

import pytest
from lessons import LESSONS, exercises
from places import ROOT

import mazelib as ml
from mazelib import cli
from mazelib.checking.exercises import EXERCISES
from mazelib.checking.progress.notebooks import read_notebook

# The lessons of release 2, as a student who chose Run All and answered nothing saved them.
RELEASE_2 = ROOT / "tests/data/fixtures/lessons_release2.zip"
FILES = sorted(path.name for path in ROOT.glob("notebooks/*.ipynb"))


@pytest.fixture(autouse=True)
def keep_the_path(monkeypatch):
    monkeypatch.setenv("PATH", "")  # the command changes it, and this puts it back afterwards


def current_lessons(folder):
    return shutil.copytree(ROOT / "notebooks", Path(folder), ignore=shutil.ignore_patterns(".*"))


def earlier_lessons(folder):
    with zipfile.ZipFile(RELEASE_2) as archive:
        archive.extractall(folder)
    return Path(folder)


def save_answer(path, text, old, new, said):
    """Change the code cell that has this text, and save it with a verdict or another output."""
    notebook = json.loads(path.read_text("utf-8"))
    code = [cell for cell in notebook["cells"] if cell["cell_type"] == "code"]
    (cell,) = [cell for cell in code if text in "".join(cell["source"])]
    cell["source"] = "".join(cell["source"]).replace(old, new)
    cell["outputs"] = [{"output_type": "stream", "text": said} if isinstance(said, str) else said]
    path.write_text(json.dumps(notebook), "utf-8")


def answer_doors(folder, number, capsys):
    ml.feedback("doors", number)
    said = capsys.readouterr().out
    save_answer(folder / "03_generation.ipynb", '"doors"', "...", str(number), said)


def tried(folder):
    attempts = ml.progress(folder).work.attempts.items()
    return {
        key.number: attempt.status for key, attempt in attempts if attempt.status != "not tried"
    }


def test_every_exercise_is_listed_once_and_none_is_tried_at_first():
    found = ml.progress(current_lessons("mine"))
    headings = sum(
        cell.source.count("### Exercise") for lesson in LESSONS.values() for cell in lesson.cells
    )
    assert len({exercise.number for exercise in found.work.attempts}) == headings
    assert tried("mine") == {}
    assert "Next: 1.1 One step up (Exercise 1 in mine/01_grid_model.ipynb)" in str(found)
    assert 'href="mine/01_grid_model.ipynb#Exercise-1:-One-step-up"' in found._repr_html_()


def test_a_verdict_counts_only_if_the_student_has_answered(capsys):
    folder = current_lessons("mine")
    answer_doors(folder, 19, capsys)
    (exercise,) = [found for found in exercises() if "def permutations" in found.question]
    exercise.run(exercise.question)
    said = capsys.readouterr().out
    save_answer(folder / FILES[7], "def permutations", "# 4.", "# four", said)
    assert tried(folder) == {"3.2": "right"}
    save_answer(folder / FILES[7], "def permutations", "if ...:", "if chosen:", said)
    save_answer(folder / FILES[3], '"rooms"', "...", "2 0", {"ename": "SyntaxError"})
    save_answer(folder / FILES[1], "editor.maze", "", "", "✗ Not yet. There is still a path.")
    save_answer(folder / FILES[5], "my_search", "my_search", "solve", "✓ Passed.")
    wrong = dict.fromkeys(["1.4", "3.1", "7.1"], "wrong")
    assert tried(folder) == {"3.2": "right", "5.1": "right", **wrong}


def test_earlier_copies_are_understood_under_their_own_numbers():
    folder = earlier_lessons("mine")
    assert tried(folder) == {}
    save_answer(folder / "09_stacks_at_work.ipynb", '"copies"', "...", "15", "✓ Right.")
    save_answer(
        folder / "04_write_your_own.ipynb", "def first_bug", "r <", "r <=", "✗ Not yet. No."
    )
    assert tried(folder) == {"5.2": "wrong", "11.5": "right"}
    note = re.search(r"has these exercises: (.*?)\.\s", str(ml.progress(folder)))
    missing = set(note[1].split(", "))
    assert {"2.3", "7.1", "8.5"} <= missing and missing.isdisjoint({"2.1", "5.2", "11.5"})


def test_every_exercise_of_an_earlier_copy_is_still_judged():
    notebooks = map(read_notebook, earlier_lessons("mine").iterdir())
    names = {
        cell.name for lesson in notebooks for cell in lesson.cells if "feedback" in cell.source
    }
    assert len(names) > 30 and names <= EXERCISES.keys()


def test_lab_leaves_earlier_copies_alone_and_progress_counts_both(capsys):
    folder = earlier_lessons("mine")
    answer_doors(folder, 19, capsys)
    before = {path: path.read_bytes() for path in folder.iterdir()}
    for copied in [len(FILES), 0]:
        assert cli.main(["lab", "mine", "--copy-only"]) == 0
        said = capsys.readouterr().out
        assert said.count("copied") == copied and "new numbers" in said
    assert {path: path.read_bytes() for path in folder.iterdir() if path.is_file()} == before
    assert sorted(path.name for path in folder.glob("new_lessons/*")) == FILES
    assert tried(folder) == tried(folder / "new_lessons") == {"3.2": "right"}


def test_one_earlier_copy_among_the_current_lessons_moves_nothing():
    shutil.copy(earlier_lessons("old") / "10_graphs.ipynb", current_lessons("mine"))
    assert cli.main(["lab", "mine", "--copy-only"]) == 0
    assert not Path("mine/new_lessons").exists()


def test_the_class_table_names_damaged_files_and_counts_the_rest(capsys):
    for name, doors in [("ada", 19), ("=bo", 20), ("陈/unzipped", 20)]:
        answer_doors(current_lessons(f"class/{name}"), doors, capsys)
    answer_doors(current_lessons("class/=bo/.ipynb_checkpoints"), 19, capsys)
    Path("class/ada/02_stack_dfs.ipynb").write_text('{"cells": [')
    Path("class/dee").mkdir()
    Path("class/stray.ipynb").write_text("")
    assert cli.main(["progress", "class", "--save", "class.csv"]) == 0
    said = capsys.readouterr().out
    for text in [
        "3.2 Count the doors: wrong for 2 students\n     2 x The first room is dug without",
        "ada/02_stack_dfs.ipynb was not counted: it is damaged",
        "The folder dee has no saved lessons",
        "stray.ipynb was not counted",
        "These are not marks",
    ]:
        assert text in said
    rows = csv.DictReader(Path("class.csv").read_text("utf-8-sig").splitlines())
    assert [(row["student"], row["right"], row["3.2 Count the doors"]) for row in rows] == [
        ("'=bo", "0", "wrong"),
        ("ada", "1", "right"),
        ("dee", "0", "not tried"),
        ("陈", "0", "wrong"),
    ]


@pytest.mark.parametrize("text", ["", "[]", '{"cells": [1]}', '{"cells": [{"source": 1}]}', "\0"])
def test_a_damaged_notebook_is_named_as_text(text):
    (current_lessons("mine") / "a&b.ipynb").write_text(text)
    assert "a&amp;b.ipynb was not read" in ml.progress("mine")._repr_html_()


def test_the_command_takes_one_students_folder_and_refuses_what_it_cannot_use(capsys):
    current_lessons("mine")
    assert cli.main(["progress", "mine"]) == 0
    assert "Next: 1.1" in capsys.readouterr().out
    Path("empty").mkdir()
    for arguments in [["gone"], ["empty"], ["mine", "--save", f"mine/{FILES[1]}"]]:
        assert cli.main(["progress", *arguments]) == 2
    assert ml.progress("mine").work.unread == {}
