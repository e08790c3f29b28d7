"""The library's folders import in one direction, and the tools can be taken away."""

import ast
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest
from importlinter.cli import lint_imports
from places import ROOT

import mazelib as ml

WITHOUT_THE_TOOLS = """
from IPython.core.interactiveshell import InteractiveShell

shell = InteractiveShell.instance()
import mazelib as ml

ml.save(ml.generate(7, 9, seed=1), "maze.txt")
trace = ml.solve(ml.load("maze.txt"))
ml.Player(trace).slider.value = 3
ml.export(trace, "run.html")
print(ml.__file__)
for thing in [trace, trace.maze, trace[3], ml.measure(trace.maze)]:
    print(sorted(shell.display_formatter.format(thing)[0]))
"""


def run_python(code):
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.splitlines()


def test_imports_point_one_way():
    assert lint_imports(str(ROOT / "pyproject.toml"), no_cache=True) == 0


def test_no_two_classes_have_one_name():
    trees = [ast.parse(file.read_bytes()) for file in (ROOT / "mazelib").rglob("*.py")]
    names = Counter(node.name for tree in trees for node in tree.body if type(node) is ast.ClassDef)
    assert [name for name, count in names.items() if count > 1] == []


@pytest.mark.slow
def test_mazes_solve_play_load_and_export_without_the_tools(tmp_path):
    tools = shutil.ignore_patterns("running", "watching", "checking", "course")
    shutil.copytree(ROOT / "mazelib", tmp_path / "mazelib", ignore=tools)
    file, *shown = run_python(WITHOUT_THE_TOOLS)
    assert Path(file).parent.samefile(tmp_path / "mazelib")
    assert len(shown) == 4
    assert all("image/png" in kinds for kinds in shown)
    assert (tmp_path / "run.html").stat().st_size > 1000


def test_importing_mazelib_loads_no_view():
    (loaded,) = run_python("import sys, mazelib; mazelib.solve; print(*sys.modules)")
    assert {"matplotlib", "ipywidgets", "mazelib.view"}.isdisjoint(loaded.split())


def test_every_public_name_loads():
    assert [name for name in ml.__all__ if not hasattr(ml, name)] == []
