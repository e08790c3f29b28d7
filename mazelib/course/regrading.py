"""Have `nbgrader autograde` redo what is stale or never ran, and keep hand marks that still fit."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from nbconvert.exporters import NotebookExporter
from nbgrader.api import Gradebook, MissingEntry
from nbgrader.utils import is_locked, rmtree

from .folder import check_path
from .inert import inert_text
from .notebooks import grade_id, has_run, read_notebook
from .scores import why_not_graded


class Regrader(NotebookExporter):
    """Autograding builds its exporter just before it decides whom to skip, so the work is here."""

    def __init__(self, parent: Any, **options: Any) -> None:
        super().__init__(parent=parent, **options)  # type: ignore[no-untyped-call]
        check_path(Path(parent.coursedir.root))
        self._autograde, self._coursedir = parent, parent.coursedir
        self._marked: dict[str, list[str]] = {}  # by grade id: the text that was marked by hand
        with self._gradebook() as gradebook:
            for path in map(Path, parent.assignments):
                if path.parent.name not in self._coursedir.student_id_exclude.split(","):
                    with suppress(MissingEntry):  # it has never been graded
                        self._prepare(gradebook.find_submission(path.name, path.parent.name))

    def from_notebook_node(self, nb: Any, resources: Any = None, **options: Any) -> Any:
        text, resources = super().from_notebook_node(nb, resources, **options)  # type: ignore[no-untyped-call]
        place = resources["nbgrader"]
        if not self._autograde._sanitizing:  # nbgrader has just flagged every mark given by hand
            with self._gradebook() as gradebook:
                names = place["notebook"], place["assignment"], place["student"]
                for grade in gradebook.find_submission_notebook(*names).grades:
                    if self._marked.get(grade.id) == _marked_text(nb, grade.name):
                        grade.needs_manual_grade = False
                gradebook.db.commit()
        return text, resources

    def _prepare(self, submission: Any) -> None:
        """Remember what each hand mark was given for, and remove a result that is out of date."""
        root = Path(self._coursedir.root)
        folder = root / "autograded" / submission.student_id / submission.name
        for notebook in submission.notebooks:
            graded = read_notebook(folder / f"{notebook.name}.ipynb")
            for grade in notebook.grades:
                is_marked = grade.manual_score is not None and not grade.needs_manual_grade
                if is_marked and has_run(graded):
                    self._marked[grade.id] = _marked_text(graded, grade.name)
        if folder.exists() and why_not_graded(root, submission):
            rmtree(folder)

    def _gradebook(self) -> Gradebook:
        return Gradebook(self._coursedir.db_url, self._coursedir.course_id)


def _marked_text(notebook: Any, name: str) -> list[str]:
    """What a mark is for: a written answer, or for a test all that the student wrote."""
    students_cells = [cell for cell in notebook.cells if not is_locked(cell)]
    answer = [cell for cell in students_cells if grade_id(cell) == name]
    return [inert_text(cell) for cell in answer or students_cells]
