"""The lessons as they open. nbval runs them, and test_feedback.py answers their exercises."""

import re
from itertools import pairwise

import pytest
from lessons import LESSONS, cell_with, code_cells, without_magic
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook
from places import ROOT
from refresh_notebooks import GLOSSARY, UNSTORED, picture_code

import mazelib as ml

TOO_MANY_LINES = 35


def run(lesson, *texts):
    """Run the lesson's first cell, and then the cells that have these texts."""
    names = {}
    for source in [code_cells(lesson)[0].source, *(cell_with(lesson, text) for text in texts)]:
        exec(without_magic(source), names)
    return names


@pytest.mark.parametrize("number", LESSONS)
def test_a_lesson_reads_well_without_a_kernel(number):
    outputs = [output for cell in code_cells(number) for output in cell.outputs]
    kinds = {kind for output in outputs for kind in output.get("data", [output.get("name")])}
    assert "image/png" in kinds
    assert kinds <= {"image/png", "text/plain", "text/html", "text/markdown", "stdout"}
    assert "widgets" not in LESSONS[number].metadata
    assert max(len(cell.source.splitlines()) for cell in code_cells(number)) < TOO_MANY_LINES


@pytest.mark.parametrize("number", LESSONS)
def test_a_lesson_opens_with_no_answer_and_no_verdict(number):
    for above, cell in pairwise(LESSONS[number].cells):
        if cell.cell_type == "code":
            is_unstored = UNSTORED in cell.metadata.get("tags", [])
            assert (cell.execution_count is None) == (is_unstored and not picture_code(cell))
            assert "Not yet" not in str(cell.outputs)
            if picture_code(cell):
                assert is_unstored and ["image/png" in out.data for out in cell.outputs] == [True]
            elif "**Predict" in above.source or is_unstored:
                assert not cell.outputs


def test_a_player_is_stored_with_a_picture_unless_that_would_give_an_answer_away():
    cells = [cell for number in LESSONS for cell in code_cells(number)]
    players = [cell for cell in cells if "ml.Player" in cell.source or "%%watch" in cell.source]
    assert [cell.source for cell in players if "image/png" not in str(cell.outputs)] == [
        "ml.Player(ml.watch(search, walled_off))",
        "ml.Player(run, step=len(run) // 2)",
    ]


@pytest.mark.parametrize("number", LESSONS)
def test_a_lesson_has_no_widget_that_would_reopen_as_an_error(number):
    assert not any("ipywidgets" in cell.source for cell in code_cells(number))


@pytest.mark.parametrize(("number", "folder"), [("08", "solvers"), ("10", "generators")])
def test_a_lesson_shows_the_librarys_real_source(number, folder):
    (cell,) = [cell for cell in code_cells(number) if "getsource" in cell.source]
    source = (ROOT / "mazelib/core" / folder / "dfs.py").read_text("utf-8")
    assert source[source.index("def dfs") :] in cell.outputs[0].data["text/markdown"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("lesson", "cells", "printed"),
    [
        ("01", ["grid = [\n", "goal=(2, 3)", "def around", "def count_reachable"], ["8 0"]),
        ("03", ["seed=7)\nmaze", "LURD"], ["UDLR: a path of", "DRUL: a path of"]),
        (
            "04",
            ["def has_path", "def iterative_search", "[21, 301]"],
            ["returns True\n301 × 301", "raises RecursionError"],
        ),
        ("06", ["slots = [None] * 4"], ["top = 1 ['a', 'd', 'c', None]"]),
        ("06", ["2 3 4 + * 5 +"], ["19"]),
        ("06", ["8 / 2 - 3 * 1"], ["8 2 / 3 1 * -"]),
        ("07", ["def is_safe", "def place_queen"], ["[1, 3, 0, 2]"]),
        ("08", ["roads = {", "def traverse"], ["visit A\nvisit B\nvisit D\nvisit C\n"]),
        ("08", ["roads = {", "def finds_cycle"], ["From C it sees A"]),
        ("09", ["costs = [", "heappush"], ["costs 28", "(7, [(1, 0), (0, 0)"]),
        ("11", ["field = "], ["96 slots"]),
        ("11", ["class GrowingStack", "def copies_per_push"], ["1025   1.997", "1.638    249.6"]),
        ("11", ["def options", "def count_sudoku", "puzzle = ["], [" 4,247 calls", " 109 calls"]),
    ],
)
def test_an_output_that_is_not_stored_is_what_the_text_says(lesson, cells, printed, capsys):
    run(lesson, *cells)
    output = capsys.readouterr().out
    assert [text for text in printed if text not in output] == []


def prose(number):
    return "\n".join(cell.source for cell in LESSONS[number].cells if cell.cell_type == "markdown")


def test_the_numbers_the_titles_and_the_links_agree():
    files = sorted(path.name for path in ROOT.glob("notebooks/*.ipynb"))
    for before, file in pairwise(files):
        title = LESSONS[file[:2]].cells[0].source.splitlines()[0].removeprefix("# ")
        assert title.startswith(f"{int(file[:2])}. ")
        assert f"Next: [{title}]({file})" in prose(before[:2])
        assert f"| [{title}]({file}) |" in prose("00")
        numbers = re.findall(r"### Exercise (\d+): ", prose(file[:2]))
        assert numbers == [str(number + 1) for number in range(len(numbers))]


def test_the_first_lesson_ends_with_the_glossary():
    assert LESSONS["00"].cells[-1].source == GLOSSARY.read_text("utf-8").strip()


def test_each_term_of_the_glossary_is_in_bold_in_its_lesson():
    rows = re.findall(r"(?m)^\| (.+?) \| .+? \| ([\d, ]+) \|", GLOSSARY.read_text("utf-8"))
    assert len(rows) > 50
    missing = []
    for terms, numbers in rows:
        text = "\n".join(prose(number.zfill(2)) for number in numbers.split(", "))
        bold = " ".join(re.findall(r"\*\*(.+?)\*\*(?!\*)", text)).lower()
        missing += [term for term in terms.split(", ") if term.split()[0].lower() not in bold]
    assert missing == []


@pytest.mark.parametrize("row", ["0 1 0 1 0 1 1 1 0 0", "0 1 0 1 0 1 1 1"])
def test_the_first_maze_flags_a_row_of_another_length(row):
    with pytest.raises(ml.MazeError, match="[Ll]ine"):
        exec(cell_with("00", "my_maze").replace("0 1 0 1 0 1 1 1 0", row), {"ml": ml})


@pytest.mark.parametrize(("old", "lost"), [("1 G", "G"), ("S 0", "S")])
def test_the_first_maze_flags_an_end_that_was_typed_over(old, lost):
    with pytest.raises(ml.MazeError, match=f"lost its {lost}"):
        exec(cell_with("00", "my_maze").replace(old, "1 0"), {"ml": ml})


def test_the_watched_bug_is_fixed_as_its_solution_says(capsys):
    program = cell_with("05", "land = [").removeprefix("%%watch")
    exec(program, {})
    exec(program.replace("row <= 0", "row < 0"), {})
    assert capsys.readouterr().out == "No path\nFound a path\n"


def test_each_search_in_the_table_has_visited_its_own_route():
    names = run("09", "loops=0.15", "def visited_by")
    for name in ml.SOLVERS:
        assert set(ml.solve(names["maze"], name).path) <= names["visited_by"](name)


@pytest.mark.slow
def test_a_notebook_shows_a_maze_error_with_only_its_own_lines():
    cell = new_code_cell('import mazelib as ml\ndef read():\n    ml.example("?")\nread()')
    NotebookClient(new_notebook(cells=[cell]), allow_errors=True).execute()
    *places, message = cell.outputs[0].traceback
    assert places == ["Line 4, in the cell: read()", 'Line 3, in read: ml.example("?")']
    assert message.startswith("MazeError: There is no example '?'.")


def test_binder_installs_what_a_class_installs():
    assert (ROOT / "binder/requirements.txt").read_text() == (ROOT / "requirements.txt").read_text()
