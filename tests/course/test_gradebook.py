"""Marks on their way into the sites' files, and into the report."""

from pathlib import Path

import pytest

import mazelib as ml
from mazelib.course import marks
from mazelib.course.reporting.gradebook import fill
from mazelib.course.reporting.pages import write_report
from mazelib.course.reporting.scores import MistakeKind, Result, Status
from mazelib.course.storage.roster import Student


def filled(text, results, titles=("hw",)):
    Path("export.csv").write_text(text, encoding="utf-8")
    said = fill(Path("export.csv"), Path("filled.csv"), results, list(titles))
    return Path("filled.csv").read_text("utf-8-sig"), "\n".join(said)


def graded(student, score, site_number=""):
    return Result(
        Student(student, f"Name {student}", "", site_number), "hw", 10, Status.GRADED, score
    )


def test_the_report_sets_code_apart_and_keeps_it_text():
    result = graded("ada", 0)
    kind = MistakeKind("1. Add up", "f: all", "")
    result.mistakes[kind] = marks.MistakeNote("f: all", None, "`a <b> c` is <i>wrong.")
    write_report(Path("report.html"), [result])
    assert "<code>a &lt;b&gt; c</code> is &lt;i&gt;wrong." in Path("report.html").read_text("utf-8")


def test_canvas_keeps_excuses_and_leaves_other_assignments_out_and_lists_strangers():
    top = "Student;ID;SIS Login ID;HW 2 (4);HW (5)\n    Points Possible;;;10,00;20,00\n"
    export = top + "=A;1;ada;1;\nB;2;bo;2;EX\nC;3;cy;;4,00\n"
    text, said = filled(export, [graded("ada", 7.25), graded("2", 1), graded("9", 5)])
    top = "Student;ID;SIS Login ID;HW (5)\n    Points Possible;;;20,00\n"
    assert text == top + "=A;1;ada;14,5\nB;2;bo;EX\nC;3;cy;4,00\n"
    assert "matched to a row of export.csv: Name 9 (9)" in said and "Excused" in said
    with pytest.raises(ml.MazeError, match=r"--column.*HW 2 \(4\); HW \(5\)"):
        filled(export, [], ["a2"])


def test_a_worksheet_whose_columns_were_moved_is_filled_by_its_headings():
    export = "Identifier,Maximum Grade,Full name,Grade,Group\nParticipant 5,20.00,Bo Li,,7\n"
    text, _ = filled(export, [graded("bo", 4, site_number="5")])
    assert text == export.replace("Bo Li,", "Bo Li,8")


def test_a_worksheet_in_any_language_is_joined_by_number_and_never_by_a_shared_name():
    export = (
        "ID,Vollständiger Name,E-Mail-Adresse,Status,Bewertung,Bestwertung,Zuletzt geändert\n"
        'Teilnehmer/in5,Bo Li,a@u.edu,,,"10,00",-\nTeilnehmer/in6,Bo Li,b@u.edu,,,"10,00",-\n'
    )
    text, said = filled(export, [graded("Bo Li", 1), graded("x", 0, site_number="6")])
    assert text == export.replace("b@u.edu,,", "b@u.edu,,0") and "Name Bo Li" in said


@pytest.mark.parametrize(
    ("maximum", "grade"),
    [("1,000.00", "725"), ("1,000", "725"), ("1.000,00", "725"), ("10", "7.25")],
)
def test_canvas_reads_a_maximum_with_thousands_and_leaves_not_applicable(maximum, grade):
    export = f'Student,ID,HW (5)\nPoints Possible,,"{maximum}"\nA,1,\nB,2,N/A\n'
    text, _ = filled(export, [graded("1", 7.25), graded("2", 5)])
    assert text.endswith(f"A,1,{grade}\nB,2,N/A\n")


@pytest.mark.parametrize(
    ("maximum", "grade"), [("20", "14.5"), ("20,0", "14,5"), ("20,00", "14,5")]
)
def test_a_german_maximum_has_any_decimals_and_a_higher_grade_is_cut_to_it(maximum, grade):
    top = "ID;Vollständiger Name;E-Mail-Adresse;Status;Bewertung;Bestwertung;Zuletzt geändert\n"
    rows = "Teilnehmer/in5;Name a;a@u.edu;;{};{most};-\n"
    rows += "Teilnehmer/in6;Name b;b@u.edu;Entwurf;{};{most};-\n"
    results = [graded("a", 7.25, site_number="5"), graded("b", 11, site_number="6")]
    text, said = filled(top + rows.format("", "", most=maximum), results)
    assert text == top + rows.format(grade, "20", most=maximum)
    assert "skips a higher grade: Name b" in said and "never submitted: Name b" in said
    assert "To import a second time" in said


def test_the_reports_pictures_have_alt_text():
    result = graded("ada", 0)
    result.mistakes[MistakeKind("", "other", "")] = marks.MistakeNote("other", "S.G")
    write_report(Path("report.html"), [result])
    page = Path("report.html").read_text("utf-8")
    assert 'aria-label="A maze of 1 row' in page and page.count("<svg") == page.count('role="img"')
