"""Run the lessons and store their outputs: `make notebooks`.

Widget outputs and widget state are left out. Without a kernel they open as an error, and each of
our widgets is followed by a still picture anyway.

A cell tagged `nbval-ignore-output` is stored as if it had never run. Tag each cell whose output
would answer a prediction, or judge an exercise that the student has not begun. nbval still fails
if such a cell raises, and compares the output of every other cell.

If such a cell shows a player, also tag it `picture-of-step-N`, with a step from 1 that gives no
answer away. The player's picture at that step is then stored, and nothing else. Where even the
first step would tell too much, the tag `picture-of-maze` stores the bare maze.

Lesson 0 ends with a copy of docs/glossary.md, for students who have only the lessons.
"""

import re
import sys
import tempfile

import nbformat
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell
from places import ROOT

GLOSSARY = ROOT / "docs/glossary.md"
WIDGET = "application/vnd.jupyter.widget-view+json"
UNSTORED = "nbval-ignore-output"
PICTURE = "picture-of-"
NOTE_WIDGETS = """
import ipywidgets
_widgets = []
ipywidgets.Widget.on_widget_constructed(_widgets.append)
"""
NEWEST_TRACES = "[widget for widget in _widgets if isinstance(widget, ml.Player)][-1].traces"


def picture_code(cell):
    """The code that draws what the cell's tag asks for, or None if it has no such tag."""
    for tag in cell.metadata.get("tags", []):
        if tag == f"{PICTURE}maze":
            return f"display({NEWEST_TRACES}[0].maze)"
        if tag.startswith(PICTURE):
            step = int(tag.removeprefix(f"{PICTURE}step-"))
            return f"display(ml.Player(*{NEWEST_TRACES}, step={step}))"
    return None


def refresh(path):
    notebook = nbformat.read(path, as_version=4)
    cells = notebook.cells
    if cells[-1].source.startswith("# Glossary"):
        cells[-1].source = GLOSSARY.read_text("utf-8").strip()
    pictures = {}  # by the id of a tagged cell, a cell that draws its picture
    notebook.cells = [new_code_cell(NOTE_WIDGETS)]
    for cell in cells:
        notebook.cells.append(cell)
        if source := picture_code(cell):
            pictures[cell.id] = new_code_cell(source)
            notebook.cells.append(pictures[cell.id])
    with tempfile.TemporaryDirectory() as folder:
        client = NotebookClient(notebook, record_timing=False, coalesce_streams=True)
        client.execute(cwd=folder)
    notebook.cells = cells
    code = [cell for cell in cells if cell.cell_type == "code"]
    for number, cell in enumerate(code, 1):
        cell.execution_count = number
        if cell.id in pictures:  # it keeps its number, since nbval fails an unrun cell with outputs
            cell.outputs = pictures[cell.id].outputs
        elif UNSTORED in cell.metadata.get("tags", []):
            cell.outputs, cell.execution_count = [], None
        cell.outputs = [out for out in cell.outputs if WIDGET not in out.get("data", {})]
        for output in cell.outputs:
            if "execution_count" in output:
                output.execution_count = number
            if html := output.get("data", {}).get("text/html"):
                # A widget's id is random. Without it, a lesson that has not changed has no diff.
                output.data["text/html"] = re.sub(r" ml-[0-9a-f]{32}\b", "", html)
    notebook.metadata.pop("widgets", None)
    notebook.metadata.language_info = {"name": "python"}
    nbformat.write(notebook, path)


if __name__ == "__main__":
    for lesson in sys.argv[1:] or sorted(ROOT.glob("notebooks/*.ipynb")):
        print(lesson)
        refresh(lesson)
