"""Put each student's newest upload into `submitted/ID/ASSIGNMENT/`."""

import json
import re
from dataclasses import dataclass, field
from pathlib import Path

from ..formats.files import replacing, write_text
from ..trace.words import pluralize
from .download import Upload, read_download
from .folder import Course
from .identity import identify
from .notebooks import fingerprint, first_line, read_notebook


@dataclass
class Receipt:
    """What was collected from one student. The fields are the keys in `uploads.json`."""

    number: str  # the site's number for the student
    order: float = 0  # of their newest upload
    looks: list[str] = field(default_factory=list)  # warnings for the instructor
    fingerprints: dict[str, str] = field(default_factory=dict)  # by the notebook's name


def collect(course: Course, assignment: str, download: Path) -> list[str]:
    """Collect the work in a download. Give a few lines on what was done."""
    released = course.released(assignment)
    uploaders, skipped = read_download(download)
    remarks = [f"Skipped {name}, whose name does not say who handed it in." for name in skipped]
    receipts = read_receipts(course.folder, assignment)
    earlier = {receipt.number: student for student, receipt in receipts.items()}
    with course.gradebook() as gradebook:
        matches = identify(uploaders, gradebook, earlier)
    count = 0
    for uploader in uploaders:
        if uploader.number not in matches:
            remarks.append(
                f"Skipped upload {uploader.number}, which could be from more than one "
                f"{uploader.name}. Give Moodle's grading worksheet with --roster."
            )
            continue
        student, is_by_typed_id = matches[uploader.number]
        if re.search(r"[/\\]|^\.", student):
            remarks.append(f"Skipped {student}, whose id cannot be the name of a folder.")
            continue
        receipt = receipts.setdefault(student, Receipt(uploader.number))
        if uploader.uploads[-1].order < receipt.order:
            remarks.append(f"Kept the work of {student}, which is newer than this download's.")
            continue
        receipt.order, receipt.looks = uploader.uploads[-1].order, []
        if is_by_typed_id:
            warning = f"The upload of {uploader.name} was matched only by the id typed in it."
            receipt.looks.append(warning)
        folder = course.folder / "submitted" / student / assignment
        _store(uploader.uploads, released, folder, receipt)
        count += 1
    path = course.folder / "downloaded" / assignment / "uploads.json"
    path.parent.mkdir(parents=True, exist_ok=True)
    write_text(path, json.dumps(receipts, default=vars))
    return [f"Collected the work of {pluralize(count, 'student')}.", *remarks]


def read_receipts(folder: Path, assignment: str) -> dict[str, Receipt]:
    """What has been collected so far, by the student's id."""
    path = folder / "downloaded" / assignment / "uploads.json"
    stored = json.loads(path.read_bytes()) if path.is_file() else {}
    return {student: Receipt(**fields) for student, fields in stored.items()}


def _store(uploads: list[Upload], released: list[Path], folder: Path, receipt: Receipt) -> None:
    """Write one student's notebooks under the released names, and bring the receipt up to date."""
    folder.mkdir(parents=True, exist_ok=True)
    notebooks = [upload for upload in uploads if upload.data]
    for release in released:
        title = first_line(read_notebook(release).cells[0]).encode()
        fitting = [one for one in notebooks if release.stem in one.name or title in one.data]
        if not fitting and len(released) == 1:  # then whatever notebook they sent is meant as it
            fitting = notebooks
        if not fitting:
            receipt.looks.append(f"Uploaded {uploads[-1].name}, not the notebook.")
            continue
        newest, path = fitting[-1], folder / release.name
        if len(fitting) > 1:
            receipt.looks.append(f"Uploaded {len(fitting)} notebooks. {newest.name} is newest.")
        if newest.is_late:
            receipt.looks.append("Handed in late.")
        # The same upload is not written again, so that a repair by the instructor stays.
        if receipt.fingerprints.get(path.name) != fingerprint(newest.data) or not path.exists():
            with replacing(path) as draft:
                draft.write_bytes(newest.data)
        receipt.fingerprints[path.name] = fingerprint(newest.data)
