"""Simulated students. They know only the released notebook and what its cells print."""

import contextlib
import csv
import inspect
import io
import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path
from unittest import mock

import nbformat
from backtracking_answers import RIGHT as RIGHT_IN_A4
from backtracking_answers import color_by_hand
from course_answers import RIGHT
from jupyter_core.application import NoStart
from nbgrader.apps import NbGraderApp

from mazelib.cli import main
from mazelib.course.storage.folder import open_course

KEY = "autumn"
STEPS = {"U": (-1, 0), "D": (1, 0), "L": (0, -1), "R": (0, 1)}


def command(folder, program, *arguments):
    """The arguments for `subprocess` to run a program with no settings of this machine's user."""
    home = dict.fromkeys(["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR"], str(Path(folder, ".home")))
    words = [sys.executable, "-m", program, *map(str, arguments)]
    return {"args": words, "cwd": folder, "env": os.environ | home, "text": True}


def run(folder, program, *arguments):
    """Run `mazelib` or `nbgrader` in a folder. It must succeed."""
    done = subprocess.run(**command(folder, program, *arguments), capture_output=True, check=False)
    assert done.returncode == 0, done.stderr
    return done


def mazelib(*arguments):
    """Run `mazelib course …` in this process. It must succeed."""
    assert main(["course", *map(str, arguments)]) == 0


def nbgrader(course, *arguments):
    """Run an nbgrader command in this process, which saves the seconds that it takes to load."""
    app = NbGraderApp.instance()
    settings = mock.patch.dict(os.environ, command(course, "nbgrader")["env"])
    with contextlib.chdir(course), settings, mock.patch.object(sys, "path", sys.path.copy()):
        try:
            app.initialize(list(arguments))
            app.start()
        except NoStart:  # how a Jupyter command ends once its subcommand has run
            pass
        except SystemExit as end:
            assert not end.code
        finally:
            app.reset()


def grades(course, assignment):
    """The rows of grades.csv, by student."""
    rows = csv.DictReader((course / "grades.csv").read_text("utf-8-sig").splitlines())
    return {row["student_id"]: row for row in rows if row["assignment"] == assignment}


def scores(course, assignment):
    """Each student's score in grades.csv, or their status if they have none."""
    rows = grades(course, assignment).items()
    return {who: float(row["score"]) if row["score"] else row["status"] for who, row in rows}


def column(path, heading):
    """One column of a CSV."""
    return [row[heading] for row in csv.DictReader(Path(path).read_text("utf-8-sig").splitlines())]


def feedback(course, assignment, student):
    """A student's feedback page."""
    return (course / "feedback" / student / assignment / f"{assignment}.html").read_text("utf-8")


def mark_by_hand(course, assignment, question, student, points):
    """As Formgrader does it."""
    with open_course(course).gradebook() as gradebook:
        grade = gradebook.find_grade(question, assignment, assignment, student)
        grade.manual_score, grade.needs_manual_grade = points, False
        gradebook.db.commit()


def cell(notebook, name):
    """The cell that nbgrader knows by this name."""
    return next(c for c in notebook.cells if c.metadata.get("nbgrader", {}).get("grade_id") == name)


def answered(course, assignment, student, answers=None):
    """The released notebook, with every answer right but the written one left out."""
    notebook = nbformat.read(course / "release" / assignment / f"{assignment}.ipynb", 4)
    if answers is None:
        answers = [found[0] for (name, _), found in RIGHT.items() if assignment.startswith(name)]
    code = [code_cell for code_cell in notebook.cells if code_cell.cell_type == "code"]
    for answer in answers:
        stub = next(
            code_cell
            for code_cell in code
            if re.match(rf"(def|class) {answer.__name__}\b", code_cell.source)
        )
        stub.source = inspect.getsource(answer)
    if assignment.startswith("a4"):
        for question, sources in RIGHT_IN_A4.items():
            cell(notebook, f"{question}_answer").source = sources[0]
    code[0].source = code[0].source.replace('"type your id here"', repr(student))
    form = next(code_cell for code_cell in code if " = ..." in code_cell.source)
    names, printed = {}, io.StringIO()
    with contextlib.redirect_stdout(printed):
        for code_cell in [*code[:2], code[code.index(form) - 1]]:
            exec(code_cell.source, names)
    by_hand = {"a1": walk_by_hand, "a3": dig_by_hand, "a4": coloring_by_hand}
    values = by_hand.get(assignment[:2], search_by_hand)(printed.getvalue())
    form.source = re.sub(r"(\w+) = \.\.\.", lambda m: f"{m[1]} = {values[m[1]]}", form.source)
    return notebook


def search_by_hand(printed):
    rows = re.findall(r"^[#.SG]{13}$", printed, re.MULTILINE)
    places = {(r, c): symbol for r, row in enumerate(rows) for c, symbol in enumerate(row)}
    stacks = [[place for place, symbol in places.items() if symbol == "S"]]
    visited, pops = set(stacks[0]), {}
    while places[stacks[-1][-1]] != "G":
        row, col = stacks[-1][-1]
        around = [(row + down, col + right) for down, right in STEPS.values()]
        if options := [c for c in around if places.get(c, "#") != "#" and c not in visited]:
            visited.add(options[0])
            stacks.append([*stacks[-1], options[0]])
        else:
            pops[len(stacks)] = (row, col)
            stacks.append(stacks[-1][:-1])
    return {
        "first_cell_popped": pops[min(pops)],
        "step_of_first_pop": min(pops),
        "top_after_step_25": stacks[25][-1],
        "top_three_after_step_30": stacks[30][-3:],
        "all_cells_popped": list(pops.values()),
    }


def walk_by_hand(printed):
    stacks, popped = [[(1, 0)]], []
    for letter in re.findall(r"\b[UDLR]\b", printed):
        stack, (down, right) = stacks[-1], STEPS[letter]
        place = (stack[-1][0] + down, stack[-1][1] + right)
        if stack[-2:-1] == [place]:
            popped.append(stack[-1])
            stacks.append(stack[:-1])
        else:
            stacks.append([*stack, place])
    return {
        "top_after_move_20": stacks[20][-1],
        "top_three_after_move_35": stacks[35][-3:],
        "first_five_popped": popped[:5],
    }


def dig_by_hand(printed):
    undug = {(row, col) for row in range(1, 13, 2) for col in range(1, 15, 2)} - {(1, 1)}
    stack, stuck, resumed = [(1, 1)], [], []

    def beside(letter):
        return stack[-1][0] + 2 * STEPS[letter][0], stack[-1][1] + 2 * STEPS[letter][1]

    for letter in re.findall(r"\b[UDLR]\b", printed):
        if undug.isdisjoint(map(beside, STEPS)):
            stuck.append(stack[-1])
            while undug.isdisjoint(map(beside, STEPS)):
                stack.pop()
            resumed.append(stack[-1])
        stack.append(beside(letter))
        undug.remove(stack[-1])
    return {
        "first_room_popped": stuck[0],
        "room_that_digs_next": resumed[0],
        "last_room_dug": stack[-1],
        "rooms_where_it_got_stuck": [*stuck, stack[-1]],
    }


def coloring_by_hand(printed):
    names = ["first_stuck", "undone", "red_at_the_end", "blue_at_the_end"]
    return dict(zip(names, color_by_hand(printed)))


def hand_in(course, assignment, student, notebook):
    """Put a notebook where nbgrader looks for it."""
    path = course / "submitted" / student / assignment / f"{assignment}.ipynb"
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(notebook, path)


def download(path, files):
    """A zip as Canvas or Moodle gives it, from a notebook or a text for each name."""
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in files.items():
            archive.writestr(
                name, content if isinstance(content, str) else nbformat.writes(content)
            )
    return path
