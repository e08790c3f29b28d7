"""Read the download of Canvas or Moodle: who uploaded which files, and in what order."""

import json
import re
import time
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from ..core.maze import MazeError

MAX_BYTES = 100 * 2**20  # of one notebook
_MOODLE = re.compile(r"(?:.*/)?(?P<name>[^/]+?)_(?P<number>\d+)_assignsubmission_(?P<file>.*)")
_CANVAS = re.compile(
    r"(?!(?:LATE_)?anon_)(?P<name>[^_]*)(?P<late>_LATE|_late)?"
    r"_(?P<number>\d+)_(?P<file_id>\d+)_(?P<file>.*)"
)
_COPY_NUMBER = re.compile(r"(?:-|\()(\d+)\)?\.ipynb")  # "a2-1.ipynb" or "a2 (1).ipynb"
_TYPED_ID = re.compile(r"""^STUDENT_ID *= *(["']?)(?P<id>.*?)\1 *(#.*)?$""", re.MULTILINE)


class Upload(NamedTuple):
    """One file of a student's."""

    name: str
    data: bytes  # empty unless it is a notebook
    order: float  # Canvas's file id or Moodle's time: later uploads have larger numbers
    is_late: bool = False


@dataclass
class Uploader:
    """What a download says about one student."""

    number: str  # their user id on Canvas, and on Moodle a number for this assignment only
    name: str
    is_canvas: bool
    uploads: list[Upload] = field(default_factory=list)  # oldest first

    @cached_property
    def typed_id(self) -> str:
        """The STUDENT_ID in their newest notebook that has one."""
        for upload in reversed(self.uploads):
            with suppress(ValueError, LookupError, TypeError):  # the notebook is damaged
                sources = ["".join(cell["source"]) for cell in json.loads(upload.data)["cells"]]
                if match := _TYPED_ID.search("\n".join(sources)):
                    return match["id"]
        return ""


def read_download(download: Path) -> tuple[list[Uploader], list[str]]:
    """Everyone who uploaded something, and the files whose names do not say whose they are."""
    uploaders: dict[str, Uploader] = {}
    skipped = []
    for file in sorted(_files(download), key=_copy_number):
        path = PurePosixPath(file.name.replace("\\", "/"))
        if any(part.startswith((".", "__MACOSX")) for part in path.parts):
            continue
        if match := _MOODLE.fullmatch(str(path)):
            upload = file._replace(name=PurePosixPath(match["file"]).name)
        elif match := _CANVAS.fullmatch(path.name):
            upload = Upload(match["file"], file.data, int(match["file_id"]), bool(match["late"]))
        else:
            skipped.append(file.name)
            continue
        new = Uploader(match["number"], match["name"], is_canvas=match.re is _CANVAS)
        uploaders.setdefault(new.number, new).uploads.append(upload)
    if not uploaders:
        raise MazeError(
            f"{download} holds no file that is named as Canvas or Moodle names them. Download all "
            "submissions as one zip, with anonymous marking turned off."
        )
    for uploader in uploaders.values():  # files of one time stay in the order of their copy numbers
        uploader.uploads.sort(key=lambda upload: upload.order)
    return list(uploaders.values()), skipped


def _files(download: Path) -> Iterator[Upload]:
    """Each file in a zip, or in a folder of files and zips, under its whole name."""
    if download.is_dir():
        for path in sorted(filter(Path.is_file, download.rglob("*"))):
            name, stat = path.relative_to(download).as_posix(), path.stat()
            if path.suffix == ".zip" and not (_MOODLE.match(name) or _CANVAS.match(path.name)):
                yield from _files(path)
            else:
                data = path.read_bytes() if _is_notebook(name, stat.st_size) else b""
                yield Upload(name, data, stat.st_mtime)
        return
    try:
        with zipfile.ZipFile(download) as archive:
            for entry in archive.infolist():
                data = archive.read(entry) if _is_notebook(entry.filename, entry.file_size) else b""
                if not entry.is_dir():
                    yield Upload(entry.filename, data, time.mktime((*entry.date_time, 0, 0, -1)))
    except (zipfile.BadZipFile, zlib.error, RuntimeError) as error:
        raise MazeError(f"Cannot unpack {download} ({error}). Download it again.") from None


def _is_notebook(name: str, size: int) -> bool:
    return name.lower().endswith((".ipynb", ".ipynb.json", ".ipynb.txt")) and size <= MAX_BYTES


def _copy_number(upload: Upload) -> int:
    match = _COPY_NUMBER.search(upload.name)
    return int(match[1]) if match else 0
