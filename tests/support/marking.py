"""Run an answer against one test cell of a stock assignment, without nbgrader."""

from unittest import mock

import nbformat
from places import ROOT

from mazelib.course import marks
from mazelib.course.storage.folder import TEMPLATES

_PATHS = {path.name[:2]: path for path in ROOT.glob("assignments/*.ipynb")}
ASSIGNMENTS = {
    name: {cell.metadata.nbgrader.grade_id: cell for cell in nbformat.read(path, 4).cells}
    for name, path in (_PATHS | {"template": TEMPLATES / "new.ipynb"}).items()
}


def mark(answer, test, assignment="a4"):
    """Return the share of the test's points that the answer earns, and its feedback."""
    cells, names, reports = ASSIGNMENTS[assignment], {"__name__": "__main__"}, []
    exec(compile(cells["setup"].source, "<setup>", "exec"), names)
    exec(answer, names)
    *lines, call = [line for line in cells[test].source.split("\n") if line[:1] != "#"]
    with mock.patch.object(marks, "display", lambda report, **_: reports.append(report)):
        exec("\n".join(lines), names)
        return eval(call, names) / cells[test].metadata.nbgrader.points, str(reports[-1:])
