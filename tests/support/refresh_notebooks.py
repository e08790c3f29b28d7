"""Run the lessons and store their outputs: `make notebooks`.

Widget outputs and widget state are left out. Without a kernel they open as an error, and each of
our widgets is followed by a still picture anyway.

A cell tagged `nbval-ignore-output` is stored as if it had never run. Tag each cell whose output
would answer a prediction, or judge an exercise that the student has not begun. nbval still fails
if such a cell raises, and compares the output of every other cell.
"""

import sys
import tempfile

import nbformat
from nbclient import NotebookClient
from places import ROOT

WIDGET = "application/vnd.jupyter.widget-view+json"
UNSTORED = "nbval-ignore-output"


def refresh(path):
    notebook = nbformat.read(path, as_version=4)
    with tempfile.TemporaryDirectory() as folder:
        client = NotebookClient(notebook, record_timing=False, coalesce_streams=True)
        client.execute(cwd=folder)
    for cell in notebook.cells:
        if UNSTORED in cell.metadata.get("tags", []):
            cell.outputs, cell.execution_count = [], None
        elif cell.cell_type == "code":
            cell.outputs = [out for out in cell.outputs if WIDGET not in out.get("data", {})]
    notebook.metadata.pop("widgets", None)
    notebook.metadata.language_info = {"name": "python"}
    nbformat.write(notebook, path)


if __name__ == "__main__":
    for lesson in sys.argv[1:] or sorted(ROOT.glob("notebooks/*.ipynb")):
        print(lesson)
        refresh(lesson)
