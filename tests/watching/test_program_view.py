"""What a program's run looks like, in the kernel, on the command line and in JupyterLab."""

import csv
import re
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image
from places import DATA

import mazelib as ml
from mazelib.view.playback import lane_for

FOLDER = DATA / "programs"


def text(name):
    return (FOLDER / f"{name}.py").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("name", "kind", "walls"),
    [
        ("global-grid", "maze", {"1"}),
        ("one-is-open", "maze", {"0"}),
        ("rat-with-solution", "maze", {"0"}),
        ("tests-after-call", "maze", {"1"}),
        ("strings-x-y", "maze", {"#"}),
        ("class-with-nodes", "maze", {"True"}),
        ("generator-x-y", "maze", {"1"}),
        ("all-routes", "maze", {"#"}),
        ("queens", "chessboard", set()),
        ("sudoku", "sudoku", set()),
        ("sudoku-copies", "sudoku", set()),
        ("word-search", None, set()),
        ("paint-bucket", None, set()),
        ("flood-fill", None, set()),
        ("dijkstra", None, set()),
        ("knights-tour", None, set()),
    ],
)
def test_each_board_looks_like_what_it_is(name, kind, walls):
    trace = ml.watch_code(text(name))
    meaning = trace.selector.meaning
    assert (trace[-1].pictures[0].shown_as, set(map(str, meaning.walls))) == (kind, walls)


def test_a_cell_that_the_board_does_not_have_at_a_step_is_not_drawn():
    trace = ml.watch_code("i = 1\nfor grid in [[1, 0, 1]] * 2, [[0, 1]] * 3:\n    grid[i][i]")
    svgs = [lane_for(trace).frame(step).sketches[0].svg() for step in (2, len(trace) - 1)]
    rows = [re.findall('data-cells="(.*?)"', svg) for svg in svgs]
    assert [[len(row.split()) for row in table] for table in rows] == [[3, 3], [2, 2, 2]]


def test_one_table_does_not_mix_a_program_and_a_search():
    with pytest.raises(ml.MazeError, match="Export each alone"):
        ml.export(ml.Player(ml.solve(ml.example()), ml.watch_code("x = 1")), "runs.csv")
    assert not Path("runs.csv").exists()


def test_the_programs_text_stays_text():
    trace = ml.watch_code(
        "todo = ['<img src=x>', '=1+1']\nprint('<script>')\ntodo.pop()\ntodo.pop()"
    )
    lane = lane_for(trace)
    frames = [lane.frame(step).to_json() for step in range(len(trace))]
    for part in ("panels", "sketches"):
        html = "".join("".join(frame[part]) for frame in frames)
        assert "&lt;img" in html and "<img" not in html
    ml.export(trace, "run.csv")
    rows = list(csv.reader(Path("run.csv").read_text(encoding="utf-8-sig").splitlines()))
    assert len(rows) == len(trace) + 1 and all(field[0].isalnum() for row in rows for field in row)


@pytest.mark.slow
@pytest.mark.parametrize(
    "source", [text("queens"), text("no-grid"), "x = 1"], ids=["board", "tree", "bare"]
)
def test_a_program_exports_as_any_trace_does(source):
    trace = ml.watch_code(source)
    for suffix in ("png", "svg", "gif", "html"):
        ml.export(trace, f"run.{suffix}", frames=2)
    assert Image.open("run.gif").n_frames == 2 and Image.open("run.png").width > 500
    assert (
        "Your program" in Path("run.svg").read_text() and Path("run.html").stat().st_size > 10_000
    )


@pytest.mark.slow
def test_the_command_runs_a_program_as_python_would(tmp_path):
    (tmp_path / "code").mkdir()
    (tmp_path / "code/sizes.py").write_text("SIZE = 3")
    (tmp_path / "code/main.py").write_text("import sizes\nprint(sizes.SIZE)\n[][sizes.SIZE]")
    command = [sys.executable, "-m", "mazelib", "watch", "code/main.py", "--export", "run.html"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (4, "3\n") and Path("run.html").exists()
    assert "IndexError" in done.stderr and "[][sizes.SIZE]" in done.stderr


@pytest.mark.slow
def test_the_extension_loads_without_an_import():
    cells = ["%load_ext mazelib", "%%watch --stack todo\ntodo = [1]\ntodo.pop()"]
    code = (
        "from IPython import InteractiveShell as Shell; shell = Shell.instance();"
        f"print([shell.run_cell(cell).result for cell in {cells!r}])"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).endswith("[None, 1]\n")
