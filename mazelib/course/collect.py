"""From the download of Canvas or Moodle to `submitted/ID/ASSIGNMENT/`."""

import json
import re
import zipfile
from bisect import insort
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path, PurePosixPath
from typing import Any

import nbformat

from ..formats.files import replacing, write_text
from ..maze import MazeError
from ..words import pluralize
from .folder import Course
from .identity import Uploader, identify
from .results import fingerprint, read_uploads

MAX_BYTES = 100 * 2**20  # of one notebook
_MOODLE = re.compile(r"(?:.*/)?(?P<name>[^/]+?)_(?P<number>\d+)_assignsubmission_(?P<file>.*)")
_CANVAS = re.compile(
    r"(?!(?:LATE_)?anon_)(?P<name>[^_]*)(?P<late>_LATE|_late)?"
    r"_(?P<number>\d+)_(?P<file_id>\d+)_(?P<file>.*)"
)
_COPY_NUMBER = re.compile(r"(?:-|\()(\d+)\)?\.ipynb")  # "a2-1.ipynb" or "a2 (1).ipynb"
_TYPED_ID = re.compile(r"""^STUDENT_ID *= *(["']?)(?P<id>.*?)\1 *(#.*)?$""", re.MULTILINE)


@dataclass
class Upload:
    """One file of a student's."""

    uploader: str
    name: str
    data: bytes  # empty unless it is a notebook
    order: float  # Canvas's file id or Moodle's time: later uploads have larger numbers
    is_canvas: bool = False
    is_late: bool = False

    @property
    def rank(self) -> tuple[float, int]:
        """Sorts the newest last. Of two files with one time, "a2 (1)" is newer than "a2"."""
        copy = _COPY_NUMBER.search(self.name)
        return self.order, int(copy[1]) if copy else 0


def collect(course: Course, assignment: str, download: Path) -> list[str]:
    """Put each student's newest upload in place. Give a few lines on what was done."""
    released = course.released(assignment)
    by_number, remarks = _read_download(download)
    uploaders = [
        Uploader(number, uploads[0].uploader, uploads[0].is_canvas, _typed_id(uploads))
        for number, uploads in by_number.items()
    ]
    records = read_uploads(course.folder, assignment)
    earlier = {record["number"]: student for student, record in records.items()}
    with course.gradebook() as gradebook:
        matches = identify(uploaders, gradebook, earlier)
    count = 0
    for uploader, (student, doubt) in matches.items():
        uploads = by_number[uploader.number]
        if student is None:
            remarks.append(
                f"Skipped upload {uploader.number}, which could be from more than one "
                f"{uploader.name}. Give Moodle's grading worksheet with --roster."
            )
        elif re.search(r"[/\\]|^\.", student):
            remarks.append(f"Skipped {student}, whose id cannot be the name of a folder.")
        elif uploads[-1].order < records.get(student, {}).get("order", 0):
            remarks.append(f"Kept the work of {student}, which is newer than this download's.")
        else:
            record = records.setdefault(student, {"number": uploader.number, "fingerprints": {}})
            record.update(order=uploads[-1].order, looks=[doubt] if doubt else [])
            _store(uploads, released, course.folder / "submitted" / student / assignment, record)
            count += 1
    (course.folder / "downloaded" / assignment).mkdir(parents=True, exist_ok=True)
    write_text(course.folder / "downloaded" / assignment / "uploads.json", json.dumps(records))
    return [f"Collected the work of {pluralize(count, 'student')}.", *remarks]


def _store(uploads: list[Upload], released: list[Path], folder: Path, record: Any) -> None:
    """Write one student's notebooks under the released names, and add notes to their record."""
    folder.mkdir(parents=True, exist_ok=True)
    for notebook in released:
        fitting = _fitting(uploads, notebook, is_only=len(released) == 1)
        if not fitting:
            record["looks"].append(f"Uploaded {uploads[-1].name}, not the notebook.")
            continue
        newest, path = fitting[-1], folder / notebook.name
        if len(fitting) > 1:
            record["looks"].append(f"Uploaded {len(fitting)} notebooks. {newest.name} is newest.")
        if newest.is_late:
            record["looks"].append("Handed in late.")
        # The same upload is not written again, so that a repair by the instructor stays.
        if record["fingerprints"].get(path.name) != fingerprint(newest.data) or not path.exists():
            with replacing(path) as draft:
                draft.write_bytes(newest.data)
        record["fingerprints"][path.name] = fingerprint(newest.data)


def _read_download(download: Path) -> tuple[dict[str, list[Upload]], list[str]]:
    """Each student's uploads by the site's number for them, oldest first, and what was skipped."""
    uploads: dict[str, list[Upload]] = defaultdict(list)
    remarks = []
    for name, time, data in _files(download):
        path = PurePosixPath(name.replace("\\", "/"))
        if any(part.startswith((".", "__MACOSX")) for part in path.parts):
            continue
        if match := _MOODLE.fullmatch(str(path)):
            upload = Upload(match["name"], PurePosixPath(match["file"]).name, data, time)
        elif match := _CANVAS.fullmatch(path.name):
            upload = Upload(match["name"], match["file"], data, int(match["file_id"]))
            upload.is_canvas, upload.is_late = True, bool(match["late"])
        else:
            remarks.append(f"Skipped {name}, whose name does not say who handed it in.")
            continue
        insort(uploads[match["number"]], upload, key=lambda upload: upload.rank)
    if not uploads:
        raise MazeError(
            f"{download} holds no file that is named as Canvas or Moodle names them. Download all "
            "submissions as one zip, with anonymous marking turned off."
        )
    return uploads, remarks


def _files(download: Path) -> Iterator[tuple[str, float, bytes]]:
    """The name, time and data of each file in a zip, or in a folder of files and zips."""
    if download.is_dir():
        for path in sorted(filter(Path.is_file, download.rglob("*"))):
            name, stat = path.relative_to(download).as_posix(), path.stat()
            if path.suffix == ".zip" and not (_MOODLE.match(name) or _CANVAS.match(path.name)):
                yield from _files(path)
            else:
                data = path.read_bytes() if _is_notebook(name, stat.st_size) else b""
                yield name, stat.st_mtime, data
        return
    try:
        with zipfile.ZipFile(download) as archive:
            for entry in archive.infolist():
                data = archive.read(entry) if _is_notebook(entry.filename, entry.file_size) else b""
                if not entry.is_dir():
                    yield entry.filename, datetime(*entry.date_time).timestamp(), data
    except zipfile.BadZipFile:
        raise MazeError(f"{download} is not a zip, or is damaged. Download it again.") from None


def _is_notebook(name: str, size: int) -> bool:
    return name.lower().endswith((".ipynb", ".ipynb.json", ".ipynb.txt")) and size <= MAX_BYTES


def _fitting(uploads: list[Upload], released: Path, is_only: bool) -> list[Upload]:
    """The uploads with this notebook's name or title. Failing that, any notebook may be it."""
    title = nbformat.read(released, 4).cells[0].source.split("\n")[0].encode()
    notebooks = [upload for upload in uploads if upload.data]
    fitting = [one for one in notebooks if released.stem in one.name or title in one.data]
    return notebooks if is_only and not fitting else fitting


def _typed_id(uploads: list[Upload]) -> str:
    for upload in reversed(uploads):
        with suppress(ValueError, LookupError, TypeError):  # the notebook is damaged
            sources = ["".join(cell["source"]) for cell in json.loads(upload.data)["cells"]]
            if match := _TYPED_ID.search("\n".join(sources)):
                return match["id"]
    return ""
