"""Every upload reaches the right student, or is named."""

import os
import zipfile
from pathlib import Path

import nbformat
import pytest
from classroom import cell, column, download

import mazelib as ml
from mazelib.course.collection.collect import collect, read_receipts
from mazelib.course.commands.grading import load_results
from mazelib.course.reporting.gradebook import fill
from mazelib.course.reporting.scores import Status
from mazelib.course.storage.notebooks import MAX_BYTES
from mazelib.course.storage.roster import enroll, read_roster

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("course")]


def work(course, answer):
    notebook = nbformat.read(course.released("hw")[0], 4)
    cell(notebook, "q1_answer").source = answer
    return notebook


def answers(course):
    paths = course.folder.glob("submitted/*/hw/hw.ipynb")
    return {path.parts[-3]: cell(nbformat.read(path, 4), "q1_answer").source for path in paths}


def take(course, files, **options):
    """Collect a zip. Give all that the instructor is told."""
    return told(course, collect(course, "hw", download(Path("all.zip"), files), **options))


def told(course, remarks):
    looks = [
        look for receipt in read_receipts(course.folder, "hw").values() for look in receipt.looks
    ]
    return "\n".join(remarks + looks)


def other_assignment(course):
    notebook = work(course, "for another assignment")
    notebook.cells[0].source = "# Another title"
    for number, stored_cell in enumerate(notebook.cells):
        stored_cell.metadata.nbgrader.checksum = f"another {number}"
    return notebook


@pytest.mark.parametrize("force", [False, True])
def test_another_assignments_zip_is_refused_and_the_right_one_is_still_taken(course, force):
    take(course, {"bo_1_10_hw.ipynb": work(course, "first")})
    with pytest.raises(ml.MazeError, match="not hw. Nothing has changed"):
        take(course, {"bo_1_99_hw.ipynb": other_assignment(course)}, force=force)
    assert answers(course) == {"1": "first"}
    take(course, {"bo_1_11_hw.ipynb": work(course, "second")})
    assert answers(course) == {"1": "second"}


def test_force_takes_an_older_download_and_what_it_replaces_is_kept(course):
    take(course, {"bo_1_11_hw.ipynb": work(course, "newer")})
    older = {"bo_1_10_hw.ipynb": work(course, "older")}
    assert "--force" in take(course, older) and answers(course) == {"1": "newer"}
    take(course, older, force=True)
    (copy,) = course.folder.glob("downloaded/hw/replaced/1/*.ipynb")
    assert answers(course) == {"1": "older"} and '"newer"' in copy.read_text("utf-8")


def test_canvas_names_with_numbers_in_them_are_two_students(course):
    files = {
        "team_1_456_9002_hw.ipynb": work(course, "a"),
        "lab_1_789_9003_hw.ipynb": work(course, "b"),
    }
    take(course, files)
    assert answers(course) == {"456": "a", "789": "b"}


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("hw.zip", "PK", "is not a notebook"),
        ("hw-1.ipynb", "", "is empty"),
        ("hw-1.ipynb", nbformat.v4.new_notebook(), "is empty"),
        ("new.ipynb", nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell("1")]), "title"),
    ],
    ids=["zip", "no bytes", "no cells", "another notebook"],
)
def test_a_newer_upload_that_is_passed_over_is_named(course, name, content, words):
    said = take(course, {"bo_1_10_hw.ipynb": work(course, "old"), f"bo_1_11_{name}": content})
    assert answers(course) == {"1": "old"} and f"the newer {name}" in said and words in said


def test_a_newer_notebook_with_another_title_and_name_is_taken(course):
    retitled = work(course, "new")
    retitled.cells[0].source = "# My homework"
    take(course, {"bo_1_10_hw.ipynb": work(course, "old"), "bo_1_11_mine.ipynb": retitled})
    assert answers(course) == {"1": "new"}


def test_names_that_begin_with_a_dot_or_are_too_long_for_a_folder_are_taken(course):
    files = {
        ".Bo Li_1_assignsubmission_file/hw.ipynb": work(course, "folder"),
        "Cy Do_2_assignsubmission_file/.hw.ipynb": work(course, "file"),
        f"{'李' * 90}_3_assignsubmission_file/hw.ipynb": work(course, "long"),
    }
    take(course, files)
    assert answers(course) == {"Bo Li": "folder", "Cy Do": "file", f"{'李' * 40} 3": "long"}


def test_an_upload_over_the_limit_is_refused_alone_and_unread(course, monkeypatch):
    download(Path("all.zip"), {"bo_1_10_hw.ipynb": work(course, "small")})
    with zipfile.ZipFile("all.zip", "a", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("cy_2_11_hw.ipynb", b" " * (MAX_BYTES + 1))
    read, opened = zipfile.ZipFile.read, set()
    monkeypatch.setattr(
        zipfile.ZipFile, "read", lambda self, entry: opened.add(entry.filename) or read(self, entry)
    )
    said = told(course, collect(course, "hw", Path("all.zip")))
    assert answers(course) == {"1": "small"} and "over the limit of 30 MB" in said
    assert opened == {"bo_1_10_hw.ipynb"}


@pytest.mark.skipif(os.name == "nt", reason="making a link needs special rights")
def test_a_link_in_an_unpacked_folder_is_not_followed(course):
    Path("all").mkdir()
    Path("all/bo_1_10_hw.ipynb").symlink_to(course.folder / "source/hw/hw.ipynb")
    Path("all/Cy Do_2_assignsubmission_file").symlink_to(course.folder / "source/hw")
    said = told(course, collect(course, "hw", Path("all")))
    assert not answers(course) and said.count("is a link") == 2


WORKSHEET = """Identifier,Full name,Email address,Status,Group,Grade,Maximum Grade
Participant 5,Eve Ko,eve@u.edu,No submission,Team B,,10.00
Participant 6,Bo Li,bo@u.edu,Submitted for grading,Team A,,10.00
Participant 7,Cy Do,cy@u.edu,Submitted for grading,Team A,,10.00
Participant 8,Di Wu,di@u.edu,Draft (not submitted),Team C,,10.00
"""


@pytest.mark.parametrize("has_roster", [False, True])
def test_a_teams_mark_goes_to_its_members_and_not_to_the_student_with_its_number(
    course, has_roster
):
    Path("sheet.csv").write_text(WORKSHEET)
    with course.gradebook() as gradebook:
        enroll(gradebook, read_roster("sheet.csv") if has_roster else [])
    take(course, {"Team A_5_assignsubmission_file/hw.ipynb": work(course, "ours")})
    results = load_results(course, "hw")
    for result in results:
        if result.status is Status.NOT_GRADED:
            result.status, result.score = Status.GRADED, 7
    fill(Path("sheet.csv"), Path("filled.csv"), results, ["hw"])
    assert column("filled.csv", "Grade") == ["", "7", "7", ""]


def test_a_draft_is_noted(course):
    Path("sheet.csv").write_text(WORKSHEET)
    drafts = [
        student.site_number for student in read_roster("sheet.csv") if student.has_only_a_draft
    ]
    files = {"Di Wu_8_assignsubmission_file/hw.ipynb": work(course, "soon")}
    assert drafts == ["8"] and "a draft" in take(course, files, drafts=drafts)
