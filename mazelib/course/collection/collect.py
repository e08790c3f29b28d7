"""Put each student's newest upload into `submitted/ID/ASSIGNMENT/`."""

import json
import shutil
from collections import Counter
from collections.abc import Collection
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from ...core.maze import MazeError
from ...formats.files import replacing, write_text
from ...trace.words import pluralize
from ..storage.folder import Course
from ..storage.notebooks import fingerprint, first_line, read_notebook
from .download import Uploader, read_download
from .identity import Match, identify, is_folder_name, spellings_of
from .uploads import Upload, contents_of

MAX_LISTED = 5  # of one student's files that were not used
UNKNOWN = "an assignment that this course does not have"


@dataclass
class Receipt:
    """What was collected from one student. The fields are the keys in `uploads.json`."""

    number: str  # the site's number for the student
    order: float = 0  # of their newest upload
    looks: list[str] = field(default_factory=list)  # warnings, under their key in stored files
    fingerprints: dict[str, str] = field(default_factory=dict)  # by the notebook's name
    name: str = ""  # the site's name for the student, or for their team


class Release(NamedTuple):
    """A released notebook, with the title and the checksums by which its copies are recognized."""

    path: Path
    title: str
    title_checksum: str | None
    checksums: frozenset[str]

    def is_origin_of(self, upload: Upload) -> bool:
        """Return whether the upload has this notebook's title, or that cell's checksum."""
        contents = upload.contents
        return self.title in contents.titles or self.title_checksum in contents.checksums


def collect(
    course: Course,
    assignment: str,
    download: Path,
    force: bool = False,
    drafts: Collection[str] = (),
) -> list[str]:
    """Collect the work in a download, and return a few lines on what was done.

    With `force`, an older download replaces a newer one. `drafts` has Moodle's number for each
    upload that was never submitted.
    """
    course.released(assignment)  # it raises an error for a name that is not an assignment's
    releases = [_release(path) for path in sorted(course.folder.glob("release/*/*.ipynb"))]
    ours = [release for release in releases if release.path.parent.name == assignment]
    receipts, count = read_receipts(course.folder, assignment), 0
    with ExitStack() as opened, course.gradebook() as gradebook:
        uploaders, remarks = read_download(download, spellings_of(gradebook), opened)
        uploads = [upload for uploader in uploaders for upload in uploader.uploads]
        origins = {upload: _origin(upload, assignment, releases) for upload in uploads}
        _refuse_another_assignment(download, assignment, uploaders, origins)
        numbers = {uploader.number for uploader in uploaders}
        earlier = {
            student: (receipt.number, receipt.name)
            for student, receipt in receipts.items()
            if receipt.number in numbers or not force
        }
        matches = identify(uploaders, gradebook, earlier)
        for uploader in uploaders:
            if problem := _reason_to_skip(
                uploader, matches.get(uploader), {} if force else receipts
            ):
                remarks.append(problem)
                continue
            match = matches[uploader]
            student = match.student_id
            receipt = _new_receipt(uploader, match, receipts.get(student), drafts)
            try:
                _store(uploader.uploads, origins, ours, course, student, receipt)
            except (OSError, MazeError) as error:
                remarks.append(f"Skipped {student}, whose work could not be stored: {error}")
                continue
            receipts[student] = receipt
            count += 1
    path = course.folder / "downloaded" / assignment / "uploads.json"
    path.parent.mkdir(parents=True, exist_ok=True)
    write_text(path, json.dumps(receipts, default=vars))
    return [f"Collected the work of {pluralize(count, 'student')}.", *remarks]


def read_receipts(folder: Path, assignment: str) -> dict[str, Receipt]:
    """Return what has been collected so far, by the student's id."""
    path = folder / "downloaded" / assignment / "uploads.json"
    stored = json.loads(path.read_bytes()) if path.is_file() else {}
    return {student: Receipt(**fields) for student, fields in stored.items()}


def _new_receipt(
    uploader: Uploader, match: Match, earlier: Receipt | None, drafts: Collection[str]
) -> Receipt:
    """Return the receipt for an upload, with the fingerprints of what was collected earlier."""
    receipt = Receipt(uploader.number, uploader.uploads[-1].order, name=uploader.name)
    if earlier:
        receipt.fingerprints = earlier.fingerprints
    if match.is_by_typed_id:
        warning = f"The upload of {uploader.name} was matched only by the id typed in it."
        receipt.looks.append(warning)
    if uploader.number in drafts:
        receipt.looks.append("Moodle has this as a draft, which was never submitted.")
    return receipt


def _release(path: Path) -> Release:
    notebook = read_notebook(path)
    if notebook is None or not notebook.cells:
        return Release(path, "\n", None, frozenset())
    top = notebook.cells[0]
    checksum = top.metadata.get("nbgrader", {}).get("checksum") if top.cell_type != "code" else None
    title = first_line(top).strip()[:200]
    return Release(path, title, checksum, contents_of(path.read_bytes()).checksums)


def _origin(upload: Upload, assignment: str, releases: list[Release]) -> str | None:
    """Return the assignment that a notebook was released for, or None if nothing in it tells."""
    origins = [release.path.parent.name for release in releases if release.is_origin_of(upload)]
    if origins:
        return assignment if assignment in origins else origins[0]
    checksums = upload.contents.checksums
    ours = [release.checksums for release in releases if release.path.parent.name == assignment]
    # Assignments have a few cells in common, such as the one for the student's id.
    is_foreign = all(len(checksums & theirs) * 3 < len(checksums) for theirs in ours)
    return UNKNOWN if is_foreign else None


def _refuse_another_assignment(
    download: Path, assignment: str, uploaders: list[Uploader], origins: dict[Upload, str | None]
) -> None:
    """Raise an error if most students in the download uploaded another assignment."""
    votes: Counter[str | None] = Counter()
    for uploader in uploaders:
        theirs = [origins[upload] for upload in uploader.uploads if origins[upload]]
        votes.update([assignment] if assignment in theirs else theirs[-1:])
    if votes.total() - votes[assignment] > votes[assignment]:
        other = next(name for name, _ in votes.most_common() if name != assignment)
        raise MazeError(f"{download} holds work on {other}, not {assignment}. Nothing has changed.")


def _reason_to_skip(
    uploader: Uploader, match: Match | None, receipts: dict[str, Receipt]
) -> str | None:
    """Return a sentence on why an upload cannot be collected, or None if it can."""
    if match is None:
        return (
            f"Skipped upload {uploader.number}, which could be from more than one "
            f"{uploader.name}. Give Moodle's grading worksheet with --roster."
        )
    student = match.student_id
    if not is_folder_name(student):
        return f"Skipped {student}, whose id cannot be the name of a folder."
    if student in receipts and uploader.uploads[-1].order < receipts[student].order:
        return f"Kept the work of {student}, which is newer than this download's. --force takes it."
    return None


def _store(
    uploads: list[Upload],
    origins: dict[Upload, str | None],
    releases: list[Release],
    course: Course,
    student: str,
    receipt: Receipt,
) -> None:
    """Write one student's notebooks under the released names, and bring the receipt up to date."""
    assignment = releases[0].path.parent.name
    folder = course.folder / "submitted" / student / assignment
    folder.mkdir(parents=True, exist_ok=True)
    usable = [upload for upload in uploads if not upload.contents.problem]
    usable = [upload for upload in usable if origins[upload] in (assignment, None)]
    taken = []
    for release in releases:
        fitting = [
            upload
            for upload in usable
            if release.is_origin_of(upload) or release.path.stem in upload.name
        ]
        if not fitting and len(releases) == 1:  # then whatever notebook they sent is meant as it
            fitting = usable
        if not fitting:
            continue
        newest = fitting[-1]
        taken.append(newest)
        if len(fitting) > 1:
            is_known = newest.is_order_known or newest.order - fitting[-2].order > 2
            which = "is newest" if is_known else "was taken, but only the zip tells which is newest"
            receipt.looks.append(f"Uploaded {len(fitting)} notebooks. {newest.name} {which}.")
        if newest.is_late:
            receipt.looks.append("Handed in late.")
        replaced = course.folder / "downloaded" / assignment / "replaced" / student
        _write(newest, folder / release.path.name, replaced, receipt)
    receipt.looks += _describe_unused(uploads, taken, origins, assignment)


def _write(upload: Upload, path: Path, replaced: Path, receipt: Receipt) -> None:
    """Store an upload at `path`. A different file that is there is first copied to `replaced`."""
    assert upload.read
    data = upload.read()
    # The same upload is not written again, so that a repair by the instructor stays.
    if receipt.fingerprints.get(path.name) != fingerprint(data) or not path.exists():
        if path.exists() and path.read_bytes() != data:
            replaced.mkdir(parents=True, exist_ok=True)
            shutil.copy2(path, replaced / f"{path.stem}-{fingerprint(path.read_bytes())[:8]}.ipynb")
        with replacing(path) as draft:
            draft.write_bytes(data)
    receipt.fingerprints[path.name] = fingerprint(data)


def _describe_unused(
    uploads: list[Upload], taken: list[Upload], origins: dict[Upload, str | None], assignment: str
) -> list[str]:
    """Return a line on each file that is not graded, except for earlier versions."""
    newest_taken = max(map(uploads.index, taken), default=-1)
    lines = []
    for index, upload in reversed(list(enumerate(uploads))):
        problem = upload.contents.problem
        if origins[upload] not in (assignment, None):
            problem = f"is for {origins[upload]}"
        is_earlier_version = index < newest_taken and not problem and origins[upload]
        if upload not in taken and not is_earlier_version:
            is_newer = bool(taken) and index > newest_taken
            if not problem:
                problem = "lacks the title" if is_newer else "is an earlier upload"
            which = "the newer " if is_newer else ""
            lines.append(f"Passed over {which}{upload.name:.80}, which {problem}.")
    if len(lines) > MAX_LISTED:
        lines[MAX_LISTED:] = [f"Passed over {pluralize(len(lines) - MAX_LISTED, 'more file')}."]
    return lines
