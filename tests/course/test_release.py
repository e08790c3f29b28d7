"""A release holds no answer, and its tests mean what they say."""

import os
import zipfile
from pathlib import Path

import nbformat
import pytest
from classroom import cell, nbgrader
from nbformat.v4 import new_code_cell
from nbgrader.converters import GenerateAssignment

from mazelib.course.commands.grading import LOG, convert
from mazelib.course.release import trial as releasing
from mazelib.course.release.mocking import patches

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("course")]
PICTURE = {"image/png": "iVBORw0KGgo="}


@pytest.fixture
def source(course):
    return nbformat.read(course.folder / "source/hw/hw.ipynb", 4)


def refusal(course, source):
    """Return why the release is refused, or "" if it is made."""
    nbformat.write(source, course.folder / "source/hw/hw.ipynb")
    if convert(course, GenerateAssignment, "hw", force=True):
        return ""
    return (course.folder / LOG).read_text("utf-8")


def test_each_file_with_an_answer_in_it_is_named(course, source):
    answer = cell(source, "q1_answer").source
    plain = "\n".join(line for line in answer.split("\n") if "###" not in line)
    files = {
        "solution.py": plain.replace("largest_region", "model").encode("utf-16"),
        "another_way.py": b"def largest_region(grid):\n    return 7",
        "hw.ipynb~": nbformat.writes(source).encode(),
        "module.py": b"def top(items):\n    ### BEGIN SOLUTION\n    return items[-1]",
        "notes.txt": cell(source, "q3_answer").source.split("\n")[1].encode(),
        "innocent.py": b"def size(stack):\n    largest = 0\n    return largest",
    }
    for name, data in files.items():
        (course.folder / "source/hw" / name).write_bytes(data)
    with zipfile.ZipFile(course.folder / "source/hw/all.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("mine.py", plain)
    source.cells.append(new_code_cell(plain.replace("largest_region", "trial")))
    said = refusal(course, source)
    assert [name for name in files if name not in said] == ["innocent.py"]
    assert "mine.py, in the file all.zip" in said and f"The cell {len(source.cells)} of" in said
    assert list((course.folder / "release/hw").iterdir()) == course.released("hw")


@pytest.mark.parametrize(
    ("begin", "end", "words"),
    [
        ("", "### END HIDDEN TESTS", "no BEGIN HIDDEN TESTS"),
        ("### BEGIN HIDEN TESTS", "### END HIDEN TESTS", "must be `BEGIN HIDDEN TESTS`"),
        ("# begin hidden test", "# end hidden test", "must be `END HIDDEN TESTS`"),
        ("", "", "students would see all of it"),
    ],
)
def test_a_marker_that_is_missing_or_misspelled_is_named(course, source, begin, end, words):
    test = cell(source, "q1_hidden")
    test.source = test.source.replace("### BEGIN HIDDEN TESTS", begin)
    test.source = test.source.replace("### END HIDDEN TESTS", end)
    assert words in refusal(course, source)


def test_what_only_a_model_answer_or_a_hidden_test_names_is_left_out(course, source, monkeypatch):
    monkeypatch.setattr(releasing, "execute", lambda *_: {})  # grading is not what is tested here
    written, question = cell(source, "q3_answer"), cell(source, "q3")
    written.source = written.source.replace("Yes.", "![](attachment:a.png) ![](tree.png) Yes.")
    written.attachments = {"a.png": PICTURE}
    question.source += " ![](attachment:my%20b.png) See `given.txt`."
    question.attachments = {"my b.png": PICTURE}
    test = cell(source, "q1_hidden")
    test.source = test.source.replace("cases = {", "open('expected.txt')\ncases = {")
    for name in ["tree.png", "expected.txt", "given.txt"]:
        (course.folder / "source/hw" / name).write_text("1")
    assert not refusal(course, source)
    assert {path.name for path in course.folder.glob("release/hw/*")} == {"hw.ipynb", "given.txt"}
    released = nbformat.read(course.released("hw")[0], 4)
    assert not cell(released, "q3_answer").attachments and cell(released, "q3").attachments


def test_a_refusal_of_nbgraders_own_is_given_whole(course, source):
    task = cell(source, "q3")
    task.metadata.nbgrader.update(task=True, points=1)
    task.source += "\n=== BEGIN MARK SCHEME ===\n![a](attachment:a.png)\n=== END MARK SCHEME ==="
    assert "attachment in a marking scheme" in refusal(course, source)


def test_a_patch_and_a_seed_are_refused_with_their_remedies(course, source):
    answer = cell(source, "q1_answer")
    answer.source += "\ndef roll():\n    return __import__('random').random()"
    cell(source, "q1_visible").source = (
        "import random\nfrom unittest.mock import patch\nwith patch('builtins.max'):\n    pass\n"
        "random.seed(1)\nfirst = roll()\nrandom.seed(1)\nassert first == roll()"
    )
    said = refusal(course, source)
    assert "q1_visible changes `patch('builtins.max')`" in said and "forbid=" in said
    assert "random.Random(seed)" in said


@pytest.mark.parametrize(
    ("test", "is_patch"),
    [
        ("from unittest import mock\nwith mock.patch.object(x, 'y'): pass", True),
        ("import unittest.mock\n@unittest.mock.patch('a.b')\ndef test(spy): pass", True),
        ("import itertools as it\nit.permutations = None", True),
        ("import builtins\nsetattr(builtins, 'sorted', None)", True),
        ("old = solve\ndel solve", True),
        ("def solve(n): return spy(n)", True),
        ("Pile.pop = None", True),
        ("solve.__globals__['sorted'] = None", True),
        ("sorted = None\nassert solve(3)", True),
        ("import sys\nsys.setrecursionlimit(50)", True),
        ("import sys\nsys.setrecursionlimit(5000)", False),
        ("input = [1, 2]\nassert solve(input)", False),
        ("pile = Pile()\npile.items = [1]", False),
        ("from unittest.mock import patch\nwith patch('sys.stdout', out): solve(1)", False),
        ("import random\nrandom.seed(1)\nassert solve(random.random())", False),
    ],
)
def test_a_patch_is_told_from_what_a_test_does_for_itself(test, is_patch):
    assert bool(list(patches([test], {"solve", "Pile"}))) == is_patch


@pytest.mark.skipif(os.name == "nt", reason="the exchange does not run on Windows")
def test_feedback_is_released_for_those_who_used_the_exchange(course):
    for student in ["ada", "bo"]:
        (folder := course.folder / "feedback" / student / "hw").mkdir(parents=True)
        (folder / "hw.html").write_text(student)
    for name in ["timestamp.txt", "submission_secret.txt"]:
        (folder / name).write_text("2030-01-01 00:00:00 UTC")
    nbgrader(course.folder, "release_feedback", "hw")
    assert list(map(Path.read_text, course.folder.glob("exchange/*/feedback/*"))) == ["bo"]
