"""nbgrader's settings for a course. Each course calls `configure`, so a fix here reaches all."""

from pathlib import Path
from typing import Any

from nbgrader import preprocessors
from nbgrader.converters import GenerateAssignment
from nbgrader.plugins import ExtractorPlugin
from traitlets.config.loader import Config, PyFileConfigLoader

from .collect import collect
from .folder import COURSE_ID, TEMPLATES, Course, open_course
from .guard import GuardedExecute
from .regrading import Regrader
from .repair import RepairCells
from .syntax import is_form


def configure(config: Config, config_file: str | Path) -> None:
    """Set up nbgrader for the course in whose folder `config_file` is."""
    folder = Path(config_file).absolute().parent
    config.CourseDirectory.root = str(folder)
    config.CourseDirectory.course_id = COURSE_ID
    config.Exchange.root = str(folder / "exchange")
    config.GenerateAssignment.preprocessors = [
        KeepForms if step is preprocessors.ClearSolutions else step
        for step in GenerateAssignment.preprocessors.default()
    ]
    config.Autograde.exporter_class = Regrader
    config.Autograde.sanitize_preprocessors = [
        RepairCells,
        preprocessors.OverwriteKernelspec,
        preprocessors.OverwriteCells,
        preprocessors.CheckCellMetadata,
    ]
    config.Autograde.autograde_preprocessors = [
        GuardedExecute,
        preprocessors.LimitOutput,
        preprocessors.SaveAutoGrades,
        preprocessors.AssignLatePenalties,
    ]
    config.GuardedExecute.timeout = 300  # for a test cell, whose guarded calls keep their own time
    config.GenerateFeedback.force = True  # or a page would keep a mark that has since changed
    config.GenerateFeedback.HTMLExporter.template_file = str(TEMPLATES / "feedback.html.j2")
    config.ZipCollectApp.extractor_plugin = Collector
    config.ExportApp.plugin_class = "mazelib.course.results.GradesCsv"


def load_config(course: Course) -> Config:
    """Our settings, with the course's own on top."""
    config = Config()
    configure(config, course.folder / "nbgrader_config.py")
    config.merge(PyFileConfigLoader("nbgrader_config.py", str(course.folder)).load_config())
    return config


class KeepForms(preprocessors.ClearSolutions):  # type: ignore[misc]
    """nbgrader wipes an answer cell that marks no solution. This keeps one that is only blanks."""

    def preprocess_cell(self, cell: Any, resources: Any, index: int) -> Any:
        if cell.cell_type == "code" and is_form(cell.source):
            return cell, resources
        return super().preprocess_cell(cell, resources, index)


class Collector(ExtractorPlugin):  # type: ignore[misc]
    """Has `nbgrader zip_collect` collect as we do, unless the course sets its own pattern."""

    def extract(self, archive_path: str, extracted_path: str) -> None:
        if "named_regexp" in self.config.FileNameCollectorPlugin:
            super().extract(archive_path, extracted_path)
            return
        coursedir = self.parent.coursedir
        course = open_course(Path(coursedir.root))
        for line in collect(course, coursedir.assignment_id, Path(archive_path)):
            self.log.info(line)
        self.parent.exit(0)  # there is nothing left for nbgrader to copy
