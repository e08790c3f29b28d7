import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

import mazelib as ml
from mazelib import cli

ROOT = Path(__file__).parents[1]


def mazelib(*arguments, text=""):
    command = [sys.executable, "-m", "mazelib", *arguments]
    return subprocess.run(command, input=text, capture_output=True, text=True, check=False)


@pytest.mark.slow
def test_generate_pipes_into_solve():
    maze = ml.generate(7, 9, "prim", 5)
    made = mazelib("generate", "7", "9", "--algorithm", "prim", "--seed", "5").stdout
    trace = ml.solve(maze)
    ends = "The start is (1, 0) and the goal is (5, 8). To choose others, add --start and --goal."
    assert mazelib("solve", text=made).stdout == f"{maze}\n\n{trace}\n\n{ends}\n{trace.summary}\n"
    after = mazelib("solve", "--show", "after", text=made).stdout
    route = mazelib("solve", "-", "--show", "route", text=after).stdout
    assert route.split() == [f"{row},{col}" for row, col in trace.path]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("arguments", "text", "code"),
    [
        (["solve"], "S.G", 0),
        (["solve", "--start", "0,2", "--goal", "0,3"], "S#.G", 0),
        (["solve"], "S#G", 1),
        (["solve"], "S?G", 2),
        (["solve", "gone.txt"], "", 2),
        (["solve", "--start", "x"], "S.G", 2),
        (["generate", "1", "1"], "", 2),
        (["course", "report"], "", 2),
        (["solve", "--algorithm", "wall_follower"], "S.#G", 3),
    ],
)
def test_exit_codes(arguments, text, code):
    done = mazelib(*arguments, text=text)
    assert done.returncode == code and "Traceback" not in done.stderr
    assert bool(done.stderr) == (code == 2)


def test_lab_names_the_remedy_for_colabs_ipywidgets(monkeypatch, capsys):
    monkeypatch.setattr("importlib.metadata.version", lambda name: "7.7.1")
    monkeypatch.setenv("PATH", "")
    assert cli.main(["lab", "lessons"]) == 2
    assert 'pip install --upgrade "ipywidgets>=8' in capsys.readouterr().err
    assert cli.main(["lab", "lessons", "--copy-only"]) == 0


def test_an_unexpected_error_is_not_taken_for_no_path(monkeypatch, capsys):
    Path("maze.txt").write_text("S.G")
    monkeypatch.setattr(cli.mazes, "solve", lambda *arguments: [][0])
    monkeypatch.setenv("PATH", "")  # main changes it, and this puts it back afterwards
    assert cli.main(["solve", "maze.txt"]) == 5
    assert "IndexError" in capsys.readouterr().err


@pytest.mark.slow
def test_a_name_that_the_code_page_lacks_is_still_printed(monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    done = mazelib("course", "init", "迷")
    assert done.returncode == 0 and "\\u8ff7" in done.stdout


@pytest.mark.slow
def test_save_and_export():
    mazelib("generate", "--seed", "1", "--save", "maze.csv", "--export", "dig.csv")
    mazelib("solve", "maze.csv", "--export", "run.html")
    assert ml.load("maze.csv") == ml.generate(15, 31, seed=1)
    assert "Dig (1, 1)" in Path("dig.csv").read_text("utf-8")
    assert "Depth-first search" in Path("run.html").read_text("utf-8")


@pytest.mark.slow
@pytest.mark.thorough
def test_a_wheel_brings_the_lessons_but_no_solutions_and_never_overwrites():
    subprocess.run([sys.executable, "-m", "build", "--wheel", "-o", ".", ROOT], check=True)
    with zipfile.ZipFile(next(Path().glob("*.whl"))) as wheel:
        assert not [name for name in wheel.namelist() if "assignments" in name]
        wheel.extractall()  # `python -m` now finds this copy first
    Path("mine").mkdir()
    Path("mine/02_stack_dfs.ipynb").write_text("my work")
    assert mazelib("lab", "mine", "--copy-only").stdout.count("copied") == 11
    assert Path("mine/02_stack_dfs.ipynb").read_text() == "my work"
    assert mazelib("solve", "--export", "run.html", text="S.G").returncode == 0
    assert "without the stock" in mazelib("course", "init", "course").stdout
    assert mazelib("course", "new", "own", "--course", "course").returncode == 0


def test_binders_image_has_the_lessons_but_no_solution():
    exclude_paths = pytest.importorskip("docker.utils.build").exclude_paths  # repo2docker uses it
    lines = (ROOT / "binder" / ".dockerignore").read_text().splitlines()
    unbuilt = [".venv*", ".*_cache", "**/__pycache__"]  # a clone has none of these
    names = exclude_paths(str(ROOT), [*unbuilt, *(line for line in lines if line[0] != "#")])
    files = [ROOT / name for name in names if (ROOT / name).is_file()]
    assert ROOT / "notebooks" / "00_start_here.ipynb" in files and ".git" not in names
    solved = re.compile(rb"def (flat_neighbors|without_detours)|class (UndoStack|Explorer)")
    assert not [path for path in files if solved.search(path.read_bytes())]
