"""Simulated students, for the tests and for the benchmark of a whole class."""

import os
import re
import subprocess
import sys
from pathlib import Path

import nbformat

import mazelib as ml

ASSIGNMENT = "a2_stack_dfs"
KEY = "autumn"


def run(folder, program, *arguments, check=True):
    """Run `mazelib` or `nbgrader` in a folder, with no settings of this machine's user."""
    home = dict.fromkeys(["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR"], str(Path(folder, ".home")))
    done = subprocess.run(
        [sys.executable, "-m", program, *map(str, arguments)],
        cwd=folder,
        env=os.environ | home,
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 0 or not check, done.stderr
    return done


def by_hand(student):
    """The right answers to the hand trace, as a student would type them."""
    trace = ml.solve(ml.student_maze(student, f"{KEY} a2"))
    pops = [state for state in trace if state.action == "pop"]
    return (
        f"first_cell_popped = {list(pops[0].cell)}\nstep_of_first_pop = {pops[0].step}\n"
        f"top_three_after_step_30 = {trace[30].stack[-3:]}\n"
        f"all_cells_popped = {[state.cell for state in pops]}"
    )


def hand_in(course, student, edits=(), typed_id=None, blank=False):
    """Answer the released notebook from the solutions, with `edits` of (cell, old, new)."""

    def read(stage):
        return nbformat.read(course / stage / ASSIGNMENT / f"{ASSIGNMENT}.ipynb", 4)

    notebook = read("release")
    cells = {cell.metadata.nbgrader.grade_id: cell for cell in notebook.cells}
    for solved in [] if blank else read("source").cells:
        if solved.metadata.nbgrader.solution and solved.cell_type == "code":
            cells[solved.metadata.nbgrader.grade_id].source = re.sub(
                " *###.*\n?", "", solved.source
            )
    if not blank:
        cells["student_id"].source = f"STUDENT_ID = {typed_id or student!r}"
        cells["q4_answer"].source = by_hand(typed_id or student)
    for name, old, new in edits:
        assert old in cells[name].source
        cells[name].source = (
            cells[name].source.replace(old, new) if old else cells[name].source + new
        )
    path = course / "submitted" / student / ASSIGNMENT / f"{ASSIGNMENT}.ipynb"
    path.parent.mkdir(parents=True)
    nbformat.write(notebook, path)
    return path
