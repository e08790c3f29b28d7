"""nbgrader's settings for a course. Each course calls `configure`, so a fix here reaches all."""

from pathlib import Path

from nbgrader import preprocessors
from nbgrader.converters import GenerateAssignment, GenerateFeedback
from nbgrader.plugins import ExtractorPlugin
from traitlets.config.loader import Config

from ..core.maze import MazeError
from .autograding.regrading import Regrader
from .autograding.repair import RepairCells
from .collection.collect import collect
from .collection.exchange import CollectWithoutLinks, ReleaseFeedback
from .execution.inputs import own_settings
from .guard import GuardedExecute
from .release.trial import DropUnusedPictures, KeepForms, Releaser
from .reporting.feedback import FeedbackCells, SanitizeCells
from .reporting.lateness import refuse_download
from .storage.folder import COURSE_ID, TEMPLATES, Course, open_course


def configure(config: Config, config_file: str | Path) -> None:
    """Set up nbgrader for the course in whose folder `config_file` is."""
    folder = Path(config_file).absolute().parent
    config.CourseDirectory.root = str(folder)
    config.CourseDirectory.course_id = COURSE_ID
    config.Exchange.root = str(folder / "exchange")
    config.ExchangeFactory.collect = CollectWithoutLinks
    config.ExchangeFactory.release_feedback = ReleaseFeedback
    config.GenerateAssignment.preprocessors = [
        KeepForms if step is preprocessors.ClearSolutions else step
        for step in GenerateAssignment.preprocessors.default()
    ] + [DropUnusedPictures]
    config.GenerateAssignment.exporter_class = Releaser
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
    config.HTMLExporter.preprocessors = [SanitizeCells]
    config.GenerateFeedback.preprocessors = [
        preprocessors.AssignLatePenalties,  # again, since marks may have been given by hand
        *GenerateFeedback.preprocessors.default(),
        FeedbackCells,
    ]
    config.GenerateFeedback.force = True  # or a page would keep a mark that has since changed
    config.GenerateFeedback.HTMLExporter.template_file = str(TEMPLATES / "feedback.html.j2")
    config.ZipCollectApp.extractor_plugin = Collector
    config.ExportApp.plugin_class = "mazelib.course.results.GradesCsv"


def load_config(course: Course) -> Config:
    """Return our settings, with the course's own on top."""
    config = Config()
    configure(config, course.folder / "nbgrader_config.py")
    config.merge(own_settings(course.folder))
    return config


class Collector(ExtractorPlugin):  # type: ignore[misc]
    """Makes `nbgrader zip_collect` use our `collect`, unless the course sets its own pattern."""

    def extract(self, archive_path: str, extracted_path: str) -> None:
        if "named_regexp" in self.config.FileNameCollectorPlugin:
            super().extract(archive_path, extracted_path)
            return
        coursedir = self.parent.coursedir
        try:
            course = open_course(Path(coursedir.root))
            refuse_download(self.config)
            download = Path(archive_path)
            for line in collect(course, coursedir.assignment_id, download, self.parent.force):
                self.log.info(line)
        except MazeError as error:
            self.parent.fail(str(error).replace("%", "%%"))
        self.parent.exit(0)  # there is nothing left for nbgrader to copy
