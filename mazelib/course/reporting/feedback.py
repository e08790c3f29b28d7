"""The steps that prepare a graded notebook to be shown as a page."""

import re

from nbconvert.exporters.exporter import ResourcesDict
from nbformat import NotebookNode
from nbgrader.preprocessors import NbGraderPreprocessor
from nbgrader.utils import is_locked
from traitlets import Bool

from ..execution.sanitize import sanitize_cell, sanitized_outputs
from ..storage.notebooks import question_titles, without_hidden_tests

# What `marks.for_trace` says of a wrong part. With the key in it, a new upload could copy the key.
_TRACE_KEY = re.compile(r",\s+but\s+it\s+is\s.*?(?=\nPart \d+:|\nYou typed|\n?\Z)", re.DOTALL)
_TRACE_PART = re.compile(r"^Part \d+: ", re.MULTILINE)


class SanitizeCells(NbGraderPreprocessor):  # type: ignore[misc]
    """Removes active content from a notebook, for both Formgrader and the feedback.

    Grading does this too, but an earlier release may have graded the notebook.
    """

    def preprocess(
        self, nb: NotebookNode, resources: ResourcesDict
    ) -> tuple[NotebookNode, ResourcesDict]:
        nb.metadata.pop("widgets", None)
        for cell in nb.cells:
            if not is_locked(cell):
                sanitize_cell(cell)
            elif cell.cell_type == "code":
                cell.outputs = sanitized_outputs(cell.outputs)
        return nb, resources


class FeedbackCells(NbGraderPreprocessor):  # type: ignore[misc]
    """Leaves the hidden tests out of a student's page, and names each cell after its question."""

    show_tests = Bool(False, help="Whether students see the hidden tests.").tag(config=True)

    def preprocess(
        self, nb: NotebookNode, resources: ResourcesDict
    ) -> tuple[NotebookNode, ResourcesDict]:
        for cell, title in zip(nb.cells, question_titles(nb.cells)):
            released = without_hidden_tests(cell.source) if is_locked(cell) else cell.source
            cell.metadata["question"] = title
            cell.metadata["is_hidden"] = released != cell.source
            if released != cell.source and not self.show_tests:
                cell.source = released
                for output in cell.get("outputs", []):
                    if "\x1b" in "".join(output.get("traceback", [])):  # IPython's quotes the cell
                        output.traceback = [f"{output.ename}: {output.evalue}"]
            if is_locked(cell) and not self.show_tests:
                for output in cell.get("outputs", []):
                    if _TRACE_PART.search(output.get("text", "")):
                        output.text = _without_key(output.text)
        return nb, resources


def _without_key(text: str) -> str:
    """Return the feedback on a hand trace without the right answers."""
    text = _TRACE_KEY.sub(". That is not right.", text)
    return text.replace("no answer. That is not right.", "no answer.")
