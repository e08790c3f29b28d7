import csv
import hashlib
import zipfile
from pathlib import Path

import nbformat
import pytest
from classroom import ASSIGNMENT, KEY, hand_in, run

import mazelib as ml
from mazelib.cli import main
from mazelib.course import marks
from mazelib.course.roster import read_roster

on_one_worker = pytest.mark.xdist_group("course")
SOURCES = sorted(Path(__file__).parents[1].glob("notebooks/assignments/*.ipynb"))
ODD = "=Zoë <b>李"
FOR_EVER = "\nwhile True:\n    try:\n        while True: pass\n    except: pass"
NOISY = "import sys; print('debug', file=sys.stderr); stack, visited = "
CLASS = {  # of 20 points, 3 are for the written answer, which nobody here gives
    ODD: ({"edits": [("q1_answer", "stack, visited = ", NOISY)]}, 17),
    "partly": (
        {
            "edits": [
                ("q2_answer", "return stack or None", "return stack[::-1]"),  # half of 4
                ("q3_answer", "class Explorer:", "class Explorer"),  # none of 4
                ("q4_answer", "step_of_first_pop = ", "step_of_first_pop = 1 + "),  # 3 of 4
            ]
        },
        10,
    ),
    "blank": ({"blank": True}, 0),
    "loops": (
        {
            "edits": [
                ("q1_answer", "stack, visited = ", "while True: pass\n    stack, visited = "),
                ("q2_answer", "", FOR_EVER),  # outside the function, which is right
                ("q3_answer", "", "\nhog = []\nwhile True: hog.append(bytearray(b'x' * 10**8))"),
            ]
        },
        12,
    ),
    "copier": ({"typed_id": "partly"}, 13),
}


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    home = tmp_path_factory.mktemp("course")
    roster = f'id,name\n{ODD},"=1+1, <i>"\nabsent,Never Came\n'
    (home / "roster.csv").write_text(roster, encoding="utf-8")
    run(home, "mazelib", "course", "init", "c", "--key", KEY, "--roster", "roster.csv")
    folder = home / "c"
    for source in SOURCES:
        run(folder, "nbgrader", "generate_assignment", source.stem)
    run(folder, "nbgrader", "release_assignment", ASSIGNMENT)
    for student, (how, _) in CLASS.items():
        hand_in(folder, student, **how)
    hand_in(folder, "damaged").write_text("{ not a notebook")
    quick = "--GuardedExecute.cell_seconds=5"
    assert run(folder, "nbgrader", "autograde", ASSIGNMENT, quick, check=False).returncode == 1
    return folder


def grades(course):
    run(course, "nbgrader", "export")
    rows = csv.DictReader((course / "grades.csv").read_text("utf-8-sig").splitlines())
    return {row["student_id"]: row for row in rows if row["assignment"] == ASSIGNMENT}


@on_one_worker
def test_each_student_gets_their_score(course):
    table = grades(course)
    assert table[f"'{ODD}"]["name"] == "'=1+1, <i>"
    scores = {
        student.lstrip("'"): row["score"] and float(row["score"]) for student, row in table.items()
    }
    assert scores == {name: score for name, (_, score) in CLASS.items()} | {
        "damaged": "",
        "absent": "",
    }
    assert (table["damaged"]["status"], table["absent"]["status"]) == (
        "not graded",
        "not handed in",
    )
    assert "would earn 4" in table["copier"]["notes"] and "ran away" in table["loops"]["notes"]


@on_one_worker
def test_grading_again_gives_the_same_marks(course):
    before = grades(course)
    run(course, "nbgrader", "autograde", ASSIGNMENT, "--student", "partly", "--force")
    assert grades(course) == before


@on_one_worker
def test_feedback_and_the_report_name_the_mistake(course):
    run(course, "nbgrader", "generate_feedback", ASSIGNMENT)
    page = (course / "feedback/partly" / ASSIGNMENT / f"{ASSIGNMENT}.html").read_text("utf-8")
    assert "Your path is backwards" in page and page.count("data:image/png") >= 3
    run(course, "mazelib", "course", "report", ".")
    report = (course / "report.html").read_text("utf-8")
    assert "<td>1<td><code>reversed_path" in report and "<svg" in report
    assert "=Zoë &lt;b&gt;李" in report and "<i>" not in report
    looks = report.split("Needs a look")[1].split("Every student")[0]
    assert all(f"<td>{student}<" in looks for student in ["damaged", "copier", "loops"])
    assert not any(f"<td>{student}<" in looks for student in ["blank", "partly"])


def test_feedback_fits_its_page(monkeypatch, capsys):
    monkeypatch.setenv("NBGRADER_EXECUTION", "autograde")
    monkeypatch.setattr(marks, "display", lambda *_, **__: None)
    assert marks.for_code(2, lambda maze: [maze.start, maze.goal], "path") == 0
    marks.for_trace(1, [list(range(60))], lambda student: [list(range(70))], "someone else")
    assert 80 < max(map(len, capsys.readouterr().out.split("\n"))) <= 90


@on_one_worker
@pytest.mark.parametrize("source", SOURCES, ids=lambda source: source.stem)
def test_a_release_holds_no_solution_or_hidden_test(course, source):
    released = nbformat.read(course / "release" / source.stem / source.name, 4)
    text = "\n".join(cell.source for cell in released.cells)
    assert f'KEY = "{KEY} a' in text and text.count("raise NotImplementedError()\n") >= 2
    assert not any(secret in text for secret in ["### BEGIN", "right_answers", "while stack"])
    assert sum(cell.metadata.nbgrader.get("points", 0) for cell in released.cells) == 20


@pytest.mark.parametrize("source", SOURCES, ids=lambda source: source.stem)
def test_the_model_solutions_pass_every_test(source, monkeypatch):
    reports, names = [], {"__name__": "__main__"}
    monkeypatch.setattr(marks, "display", reports.append)
    for cell in nbformat.read(source, 4).cells:
        exec(cell.source if cell.cell_type == "code" else "", names)
    assert len(reports) >= 4 and [report for report in reports if not report] == []


def test_downloads_from_canvas_and_moodle_are_collected(tmp_path):
    main(["course", "init", "c"])
    archive = Path("c/downloaded", ASSIGNMENT, "archive")
    archive.mkdir(parents=True)
    with zipfile.ZipFile(archive / "submissions.zip", "w") as download:
        for name in [
            f"lovelaceada_123_9001_{ASSIGNMENT}-1.ipynb",
            f"hoppergrace_LATE_456_9002_{ASSIGNMENT}.ipynb",
            f"Zoë Li_77_assignsubmission_file/{ASSIGNMENT} (1).ipynb",
        ]:
            download.writestr(name, "{}")
    run(tmp_path / "c", "nbgrader", "zip_collect", ASSIGNMENT)
    found = Path("c/submitted").glob(f"*/{ASSIGNMENT}/{ASSIGNMENT}.ipynb")
    assert {path.parts[2] for path in found} == {"123", "456", "Zoë Li"}


def test_init_works_in_an_environment_that_is_not_activated(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert main(["course", "init", "c"]) == 0 and Path("c/gradebook.db").is_file()


def test_init_refuses_to_overwrite(capsys):
    assert main(["course", "init", "c"]) == 0
    key = Path("c/course.json").read_text()
    assert main(["course", "init", "c"]) == 2 and Path("c/course.json").read_text() == key
    assert "not empty" in capsys.readouterr().err


def test_300_students_get_different_mazes_that_are_equally_hard():
    traces = [ml.solve(ml.student_maze(f"s{number}", KEY)) for number in range(300)]
    assert len({tuple(state.cell for state in trace) for trace in traces}) == 300
    assert {(len(trace), len(trace[-1].dead_ends)) for trace in traces} == {(59, 16)}


def test_a_students_maze_is_pinned_and_ignores_how_the_id_was_typed():
    maze = ml.student_maze("Zoë", KEY)
    assert maze == ml.student_maze(" zoe\u0308 ", KEY) != ml.student_maze("Zoë", "spring")
    both = f"{maze}{marks.student_dig('Zoë', KEY).maze}"
    assert hashlib.sha256(both.encode()).hexdigest()[:12] == "77eb35ea9234"


WESTERN = [("007", "José Müller"), ("b2", "Zoë O'Neil"), ("c3", "François Åberg")]
CHINESE = [("2021001", "李明"), ("2021002", "王小红"), ("2021003", "张伟")]


@pytest.mark.parametrize(
    ("students", "heading", "mark", "encoding"),
    [
        (WESTERN, "id,name", ",", "utf-8"),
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
    assert read_roster("roster.csv") == students


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("who\nada", "no column headed id"),
        ("id\nada\nAda", "row 3.*twice"),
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
