"""The parts of a course that need no kernel: folders, rosters, collection and gradebooks."""

import hashlib
import zipfile
from pathlib import Path
from unittest import mock

import nbformat
import pytest
from classroom import KEY, cell, download, nbgrader
from nbformat.v4 import new_code_cell, new_markdown_cell
from places import ROOT

import mazelib as ml
from mazelib.cli import main
from mazelib.course import marks
from mazelib.course.autograding.repair import repair
from mazelib.course.collection.collect import collect, read_receipts
from mazelib.course.storage import folder
from mazelib.course.storage.notebooks import grade_id
from mazelib.course.storage.roster import Student, enroll, read_roster

on_one_worker = pytest.mark.xdist_group("course")


@pytest.mark.slow
def test_init_works_in_an_environment_that_is_not_activated(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert main(["course", "init", "c"]) == 0 and Path("c/gradebook.db").is_file()


def test_lab_in_a_checkout_says_nothing_and_lets_root_serve(capsys):
    with mock.patch("subprocess.Popen") as start:
        main(["lab", str(ROOT / "notebooks")])
    assert "--allow-root" in start.call_args.args[0] and not capsys.readouterr().out


def test_init_refuses_to_overwrite(capsys):
    Path("notes.txt").write_text("mine")
    assert main(["course", "init", "."]) == 2 and list(Path().iterdir()) == [Path("notes.txt")]
    assert "not empty" in capsys.readouterr().err


@pytest.mark.slow
def test_40_students_get_different_mazes_that_are_equally_hard():
    traces = [ml.solve(ml.student_maze(f"s{number}", KEY)) for number in range(40)]
    assert len({tuple(state.cell for state in trace) for trace in traces}) == 40
    assert {(len(trace), len(trace[-1].dead_ends)) for trace in traces} == {(59, 16)}


def test_a_students_maze_is_pinned_and_ignores_how_the_id_was_typed():
    maze = ml.student_maze("Zoë", KEY)
    assert maze == ml.student_maze(" zoe\u0308 ", KEY) != ml.student_maze("Zoë", "spring")
    both = f"{maze}{marks.student_dig('Zoë', KEY).maze}"
    assert hashlib.sha256(both.encode()).hexdigest()[:12] == "77eb35ea9234"


@pytest.mark.parametrize("name", ["deep/down/c", "."])
def test_an_interrupted_init_leaves_nothing(name, monkeypatch):
    def interrupt(course):
        raise KeyboardInterrupt

    monkeypatch.setattr(folder.Course, "gradebook", interrupt)
    assert main(["course", "init", name]) == 130 and not list(Path().iterdir())


@on_one_worker
@pytest.mark.slow
@pytest.mark.parametrize("name", ["hw", "../out", "a+b"])
def test_new_refuses_a_name_that_is_taken_or_no_name(course, name):
    assert main(["course", "new", name, "--course", str(course.folder)]) == 2


WESTERN = [("007", "José Müller"), ("b2", "Zoë O'Neil"), ("c3", "François Åberg")]
CHINESE = [("2021001", "李明"), ("2021002", "王小红"), ("2021003", "张伟")]


@pytest.mark.parametrize(
    ("students", "heading", "mark", "encoding"),
    [
        (WESTERN, "id,name", ",", "utf-8"),
        ([("1", "Nië Vüvö-Buçnönü")], "id,name", ",", "utf-8"),
        (WESTERN, "Student ID;Full name", ";", "utf-8-sig"),
        (WESTERN, "sep=;\r\nID;Name", ";", "cp1252"),
        (WESTERN[:1], "id,name", ",", "cp1252"),
        (WESTERN + CHINESE, "Class of 2026\r\n\r\nid\tname", "\t", "utf-16"),
        (CHINESE, "学号,姓名", ",", "gbk"),
        (CHINESE, "id,name", ",", "gbk"),
    ],
)
def test_rosters_as_excel_saves_them(students, heading, mark, encoding):
    lines = [heading, *map(mark.join, students), mark, ""]
    Path("roster.csv").write_bytes("\r\n".join(lines).encode(encoding))
    named = None if encoding.startswith("utf") else encoding
    assert read_roster("roster.csv", named) == [Student(*student) for student in students]
    if named:
        with pytest.raises(ml.MazeError, match="roster.csv.*CSV UTF-8.*--encoding"):
            read_roster("roster.csv")


@pytest.mark.parametrize(
    ("text", "student"),
    [
        ('```csv\nid, name\n1, "Li, Bo"\n```', ("1", "Li, Bo")),
        ("| id | name |\n| --- | --- |\n| 1 | Bo |", ("1", "Bo")),
        ("ID,Quiz (5),Student\n,5,Points Possible\n12.0,,Bo", ("12", "Bo")),
        (
            "Student,ID,Section,Quiz (5)\n,,,Manual Posting\n    Points Possible,,,5\n"
            '"Li, Bo",1,A,\n"Student, Test",2,A,',
            ("1", "Li, Bo"),
        ),
        ("First name,Last name,Email address,Groups\nBo,Li,b@u.edu,", ("b@u.edu", "Bo Li")),
        ("First name,Last name,ID number,Email address\nBo,Li,7,b@u.edu", ("7", "Bo Li")),
        ("Identifier,Full name,Email address\nParticipant 5,Bo Li,b@u.edu", ("b@u.edu", "Bo Li")),
        (
            "ID,Vollständiger Name,E-Mail-Adresse,Status,Bewertung,Bestwertung,Zuletzt geändert\n"
            'Teilnehmer/in5,Bo Li,b@u.edu,,,"20,00",-',
            ("b@u.edu", "Bo Li"),
        ),
        ("id,name" + ",x" * 20_000 + "\n" * 200_000 + "1,Bo", ("1", "Bo")),
        ("Student;ID\nBo;1", ("1", "Bo")),
        ("Student\tID\nBo\t1", ("1", "Bo")),
        ("id;\n1;", ("1", "")),
        ("| id |\n| --- |\n| 1 |", ("1", "")),
        ("id,Full name,First name,Last name\n1,Bo Li,Bo,Li", ("1", "Bo Li")),
        ("id,Full name,Last name\n1,Bo Li,Li", ("1", "Bo Li")),
        ("id,Name,Surname\n1,Bo,Li", ("1", "Bo Li")),
        ("Identifier,Email address\nParticipant 5,b@u.edu", ("b@u.edu", "")),
    ],
    ids=range(17),
)
def test_rosters_from_the_sites_and_from_chat(text, student):
    Path("roster.csv").write_text(text, encoding="utf-8")
    assert [found[:2] for found in read_roster("roster.csv")] == [student]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("who\nada", "no column headed id"),
        ("id\nada\nAda", "line 3.*twice"),
        ('id,name\n1,Bo\n2,"Ada\n3,Cy\n', "line 3: a quote"),
        ('id,name\n1,"Ada\n2,"Li, Bo"\n', "line 2: a quote"),
        ('id,name\n1,"Ada\n2,Bo"\n', "line 2: a quote"),
        ("id,name\n,Ada", "Ada has no id"),
        ("id,name\n1,Lovelace, Ada", "more fields"),
        ("id\n2.02E+11", "Excel has rounded"),
    ],
)
def test_doubtful_rosters_are_refused(text, words):
    Path("roster.csv").write_text(text)
    with pytest.raises(ml.MazeError, match=words):
        read_roster("roster.csv")


def test_worksheets_keep_the_keys_apart():
    Path("roster.csv").write_text("id,name\n../a,<b>李</b>\nb,Bo", encoding="utf-8")
    assert main(["course", "worksheets", "roster.csv", "--key", KEY]) == 0
    sheets, keys = (
        Path("worksheets", n).read_text("utf-8") for n in ["worksheets.html", "keys.html"]
    )
    assert sheets.count("<section>") == keys.count("<section>") == 2
    assert "&lt;b&gt;李" in sheets and "<td>pop" not in sheets and keys.count("<td>pop") == 32


def test_another_exam_keeps_the_pages_of_the_first():
    Path("roster.csv").write_text("id\nada")
    pages = []
    for exam in ["midterm", "final", "midterm", "final"]:
        assert main(["course", "worksheets", "roster.csv", "--key", KEY, "--exam", exam]) == 0
        pages.append({path.name: path.read_bytes() for path in Path("worksheets").iterdir()})
    assert pages[0].items() < pages[1].items() == pages[3].items() and len(pages[3]) == 4


@on_one_worker
@pytest.mark.slow
def test_the_key_in_the_notebooks_does_not_give_the_exam(course):
    Path("roster.csv").write_text("id\nada")
    main(["course", "worksheets", "roster.csv", "--course", str(course.folder), "--out", "a"])
    main(["course", "worksheets", "roster.csv", "--key", course.key, "--out", "b"])
    assert Path("a/keys.html").read_bytes() != Path("b/keys.html").read_bytes()


def typed(student_id):
    return nbformat.v4.new_notebook(cells=[new_code_cell(f"STUDENT_ID = {student_id!r}")])


def collected(course):
    paths = course.folder.glob("submitted/*/hw/hw.ipynb")
    return {path.parts[-3]: path.read_text("utf-8") for path in paths}


@on_one_worker
@pytest.mark.slow
def test_collection_takes_the_newest_upload_and_keeps_a_repair(course):
    files = {
        "libo_1_9_hw.ipynb": "old",
        "libo_1_10_hw-1.ipynb": "new",
        "libo_1_11_lesson.ipynb": "another notebook",
        "__MACOSX/._libo_1_12_hw.ipynb": "junk",
        "anon_12345_13_hw.ipynb": "nobody's",
        "Cy Do_7_assignsubmission_file_hw (2).ipynb": "older",
        "Cy Do_7_assignsubmission_file_hw_final.ipynb": "newer",
    }
    assert "anon_12345" in collect(course, "hw", download(Path("all.zip"), files))[1]
    assert collected(course) == {"1": "new", "Cy Do": "newer"}
    (course.folder / "submitted/1/hw/hw.ipynb").write_text("repaired")
    collect(course, "hw", Path("all.zip"))
    collect(course, "hw", download(Path("old.zip"), {"libo_1_9_hw.ipynb": "old"}))
    assert collected(course)["1"] == "repaired"


@on_one_worker
@pytest.mark.slow
def test_moodle_students_without_a_roster_appear_once_each(course):
    names = {"Zoë ONeil_1": "Zoë O'Neil", "Bo Li_2": "Bo Li", "Bo Li_3": "Bo Li"}
    files = {f"{name}_assignsubmission_file/x.ipynb": typed(id) for name, id in names.items()}
    archive = course.folder / "downloaded" / "hw" / "archive"
    archive.mkdir(parents=True)
    download(archive / "all.zip", files)
    nbgrader(course.folder, "zip_collect", "hw")
    collect(course, "hw", archive / "all.zip")
    assert collected(course).keys() == {"Zoë O'Neil", "Bo Li 2", "Bo Li 3"}


@on_one_worker
@pytest.mark.slow
def test_namesakes_who_typed_no_id_are_not_guessed(course):
    files = {f"Bo Li_{number}_assignsubmission_file/hw.ipynb": str(number) for number in (5, 6)}
    with course.gradebook() as gradebook:
        enroll(gradebook, [Student("1", "Bo Li", "a@u.edu"), Student("2", "Bo Li", "b@u.edu")])
    assert "--roster" in collect(course, "hw", download(Path("all.zip"), files))[1]
    assert not collected(course)
    with course.gradebook() as gradebook:
        enroll(gradebook, [Student("b@u.edu", "", "b@u.edu", site_number="5")])
        assert [student.last_name for student in gradebook.students] == ["Li", "Li"]
    collect(course, "hw", Path("all.zip"))
    assert collected(course) == {"2": "5", "1": "6"}


@on_one_worker
@pytest.mark.slow
def test_a_roster_from_one_assignments_worksheet_serves_the_next(course):
    with course.gradebook() as gradebook:
        enroll(gradebook, [Student("z@u.edu", "Zoë O'Neil", "z@u.edu", site_number="70")])
    files = {"Zoë ONeil_170_assignsubmission_file/hw.ipynb": "hers"}
    collect(course, "hw", download(Path("all.zip"), files))
    assert collected(course) == {"z@u.edu": "hers"}


@on_one_worker
@pytest.mark.slow
def test_a_zip_without_dates_is_read_and_a_damaged_one_is_named(course):
    name = "Bo Li_1_assignsubmission_file/hw.ipynb"
    with zipfile.ZipFile("all.zip", "w") as archive:
        archive.writestr(zipfile.ZipInfo(name, (1980, 0, 0, 0, 0, 0)), "work", zipfile.ZIP_DEFLATED)
    collect(course, "hw", Path("all.zip"))
    assert collected(course) == {"Bo Li": "work"}
    head, _, tail = Path("all.zip").read_bytes().partition(name.encode())
    Path("all.zip").write_bytes(head + name.encode() + b"\xff" + tail[1:])
    collect(course, "hw", Path("all.zip"))
    assert "download it again" in read_receipts(course.folder, "hw")["Bo Li"].looks[0]
    assert collected(course) == {"Bo Li": "work"}
    Path("all.zip").write_bytes(head)
    with pytest.raises(ml.MazeError, match="Download it again"):
        collect(course, "hw", Path("all.zip"))


def copy_of(original, source):
    return nbformat.from_dict(original | {"source": source})


CODE = "def largest_region(grid):\n    return 1"
MISHAPS = {  # for a cell: what stands in its place, and a part of the note
    "split function": ("q1_answer", lambda c: [copy_of(c, s) for s in CODE.split("\n")], "split"),
    "split text": ("q3_answer", lambda c: [copy_of(c, "Yes."), copy_of(c, "Truly.")], "split"),
    "copied test": ("q1_hidden", lambda c: [c, c], "copied"),
    "deleted test": ("q1_hidden", lambda c: [], "deleted"),
    "edited test": ("q1_hidden", lambda c: [copy_of(c, CODE)], "left out"),
    "deleted setup": ("setup", lambda c: [], "deleted"),
    "retyped code": ("q1_answer", lambda c: [new_code_cell(CODE)], "metadata"),
    "retyped text": ("q3_answer", lambda c: [new_markdown_cell("Yes.")], "beside"),
    "text as code": ("q3_answer", lambda c: [new_code_cell("Yes. It does.")], "beside"),
    "text below": ("q3_answer", lambda c: [copy_of(c, ""), new_markdown_cell("Yes.")], "beside"),
    "other notebook": ("intro", lambda c: [copy_of(c, "# Assignment 9")], "title"),
}


@on_one_worker
@pytest.mark.slow
@pytest.mark.parametrize("mishap", MISHAPS)
def test_repair_keeps_the_answers_and_names_the_cause(empty_course, mishap):
    released, submitted = (nbformat.read(empty_course / "release/hw/hw.ipynb", 4) for _ in range(2))
    cell(submitted, "q1_answer").source, cell(submitted, "q3_answer").source = CODE, "Yes."
    assert repair(submitted.cells, released.cells)[1] == []
    name, change, words = MISHAPS[mishap]
    index = submitted.cells.index(cell(submitted, name))
    submitted.cells[index : index + 1] = change(cell(submitted, name))
    submitted.cells, warnings = repair(submitted.cells, released.cells)
    assert list(filter(None, map(grade_id, submitted.cells))) == list(map(grade_id, released.cells))
    assert cell(submitted, "q1_answer").source == CODE
    assert cell(submitted, "q3_answer").source.startswith("Yes.") and words in " ".join(warnings)


@on_one_worker
@pytest.mark.slow
def test_cells_without_ids_are_not_taken_for_each_other(empty_course):
    released, submitted = (nbformat.read(empty_course / "release/hw/hw.ipynb", 4) for _ in range(2))
    cell(submitted, "q1_answer").update(source=CODE, metadata={})
    submitted.cells.insert(1, new_code_cell("scratch = 1"))
    for stored_cell in released.cells + submitted.cells:
        del stored_cell["id"]
    submitted.cells, _ = repair(submitted.cells, released.cells)
    assert cell(submitted, "q1_answer").source == CODE
