"""nbgrader's late penalty, which must give the same result with every command."""

import logging
from collections.abc import Iterable
from pathlib import Path

from nbgrader.api import Assignment, SubmittedAssignment
from nbgrader.plugins import LateSubmissionPlugin
from nbgrader.preprocessors import AssignLatePenalties
from traitlets.config import Config

from ...core.maze import MazeError


def penalty_rule(settings: Config) -> LateSubmissionPlugin | None:
    """Return the plugin that calculates the late penalty, or None if there is no penalty."""
    step = AssignLatePenalties(config=settings, log=logging.Logger("penalty", logging.ERROR))
    plugin = step.plugin_class(parent=step)
    is_off = type(plugin) is LateSubmissionPlugin and plugin.penalty_method == "none"
    return None if is_off else plugin


def update_penalty(submission: SubmittedAssignment, rule: LateSubmissionPlugin | None) -> None:
    """Calculate the penalty from the marks and the due date as they are now.

    nbgrader calculates it only while it autogrades, which is before any mark is given by hand.
    """
    seconds = submission.total_seconds_late
    for notebook in submission.notebooks:
        penalty = None
        if rule and seconds > 0:
            penalty = rule.late_submission_penalty(submission.student_id, notebook.score, seconds)
        if penalty is not None:
            penalty = min(max(penalty, 0), notebook.score)
        notebook.late_submission_penalty = penalty


def refuse_download(settings: Config) -> None:
    """Raise an error if there is a late penalty, since a download does not have the times."""
    if penalty_rule(settings):
        raise MazeError(
            "This course has a late penalty, but a download from Canvas or Moodle does not say "
            "when the work was handed in. Use the site's own penalty, and take the late penalty "
            "out of nbgrader_config.py. Nothing has changed."
        )


def refuse_unknown_times(
    settings: Config, assignment: Assignment, submissions: Iterable[Path]
) -> None:
    """Raise an error if a late penalty applies, and a submission does not have its time."""
    if assignment.duedate and penalty_rule(settings):
        for folder in submissions:
            if not (folder / "timestamp.txt").exists():
                raise MazeError(
                    f"This course has a late penalty, but {folder} has no timestamp.txt, so its "
                    "time is not known. Write that file, with a line such as "
                    "2030-03-02 14:00:00 UTC, or take the late penalty out of nbgrader_config.py."
                )
