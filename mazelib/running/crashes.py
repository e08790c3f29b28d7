"""Describe an exception that a student's code has raised."""

import traceback

from .job import Run
from .tracer import is_student_code, location_of
from .values import describe


def crashed_run(error: BaseException) -> Run:
    """Return the Run of a call that raised this error, with the student's last line."""
    why = "called exit()" if isinstance(error, SystemExit) else f"raised {describe(error)}"
    run = Run("crashed", why, type(error).__name__)
    for frame, line in traceback.walk_tb(error.__traceback__):
        if is_student_code(frame.f_code.co_filename):
            run.place = location_of(frame, line)
    return run
