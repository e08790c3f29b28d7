"""nbgrader's exchange, through which a JupyterHub collects work and returns feedback."""

import shutil
from logging import Logger
from pathlib import Path
from tempfile import TemporaryDirectory

from nbgrader.exchange.default import ExchangeCollect, ExchangeReleaseFeedback

from ..storage.files import is_link

# `nbgrader submit` writes these, and the exchange finds a student's feedback by them.
_RECEIPT = ["timestamp.txt", "submission_secret.txt"]


class CollectWithoutLinks(ExchangeCollect):  # type: ignore[misc]
    """Collects from the exchange, but leaves out links.

    nbgrader would follow a student's link with the instructor's rights, and copy its target.
    """

    def do_copy(self, src: str, dest: str, log: Logger | None = None) -> None:
        if self._links(str(Path(src).parent), [Path(src).name]):
            return
        with TemporaryDirectory() as scratch:
            copy = shutil.copytree(src, Path(scratch, "copy"), ignore=self._links)
            super().do_copy(str(copy), dest, log)

    def _links(self, folder: str, names: list[str]) -> list[str]:
        links = [name for name in names if is_link(Path(folder, name))]
        for name in links:
            self.log.warning("%s is a link, so it was not collected.", Path(folder, name))
        return links


class ReleaseFeedback(ExchangeReleaseFeedback):  # type: ignore[misc]
    """Returns feedback, but skips work from outside the exchange, on which nbgrader crashes."""

    def copy_files(self) -> None:
        coursedir = self.coursedir
        excluded = coursedir.student_id_exclude
        others = []
        folders = Path(coursedir.root, coursedir.feedback_directory)
        for folder in folders.glob(f"{coursedir.student_id or '*'}/{coursedir.assignment_id}"):
            if not all((folder / name).is_file() for name in _RECEIPT):
                others.append(folder.parent.name)
                self.log.warning(
                    "%s did not hand in through the exchange, and cannot fetch feedback from it. "
                    "Send them the page in %s.",
                    folder.parent.name,
                    folder,
                )
        coursedir.student_id_exclude = ",".join(filter(None, [excluded, *others]))
        try:
            super().copy_files()
        finally:
            coursedir.student_id_exclude = excluded
