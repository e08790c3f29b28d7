"""Read the download of Canvas or Moodle: who uploaded which files, and in what order."""

import os
import re
import time
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from ...core.maze import MazeError
from ..personal import plain_id
from ..storage.tables import alphanumeric
from .uploads import Upload

# The first such part counts, because the student chooses all that follows it.
_MOODLE = re.compile(r"(?:^|/)(?P<name>[^/]+?)_(?P<number>\d+)_assignsubmission_(?P<file>.*)")
_CANVAS_NUMBERS = re.compile(r"(?=_(?P<number>\d+)_(?P<file_id>\d+)_(?P<file>.*))")
_COPY_NUMBER = re.compile(r"(?:-|\()(\d+)\)?\.ipynb")  # "a2-1.ipynb" or "a2 (1).ipynb"
_JUNK_FILES = re.compile(r"(^|/)(__MACOSX/|\.ipynb_checkpoints/|\._[^/]*$|\.DS_Store$|Thumbs\.db$)")


@dataclass(eq=False)
class Uploader:
    """One student or one team in a download, with their files."""

    number: str  # their user id on Canvas, and on Moodle a number for this assignment only
    name: str
    is_canvas: bool
    uploads: list[Upload] = field(default_factory=list)  # oldest first

    @cached_property
    def typed_id(self) -> str:
        """The STUDENT_ID in their newest notebook that has one."""
        for upload in reversed(self.uploads):
            if upload.contents.typed_id:
                return upload.contents.typed_id
        return ""


class CanvasName(NamedTuple):
    """One way to read a file's name as Canvas's `name[_LATE]_USERID_FILEID_filename`."""

    name: str
    is_late: bool
    number: str
    file_id: int
    file: str


def read_download(
    download: Path, spellings: dict[str, set[str]], opened: ExitStack
) -> tuple[list[Uploader], list[str]]:
    """Return everyone who uploaded something, and a line on each file with no clear owner.

    `spellings` has the names of each student on the roster. Files can be read until `opened` ends.
    """
    uploaders: dict[tuple[str, str], Uploader] = {}
    remarks, from_canvas = [], {}
    for upload in _files(download, opened):
        moodle = _MOODLE.search(upload.name)
        if moodle and not _readings(f"{moodle['name']}_"):
            upload.name = PurePosixPath(moodle["file"]).name
            new = Uploader(moodle["number"], moodle["name"], is_canvas=False)
            # A team has the group's number, which a student may have too.
            uploaders.setdefault((new.number, new.name), new).uploads.append(upload)
        elif readings := _readings(PurePosixPath(upload.name).name):
            from_canvas[upload] = readings
        else:
            remarks.append(f"Skipped {upload.name}, whose name does not say who handed it in.")
    for upload, readings in _likeliest(from_canvas, spellings).items():
        if len(readings) > 1:
            numbers = " or ".join(reading.number for reading in readings)
            remarks.append(
                f"Skipped {upload.name}, which could be from the student {numbers}. "
                "Give Canvas's gradebook export with --roster."
            )
            continue
        name, upload.is_late, number, upload.order, upload.name = readings[0]
        upload.is_order_known = True
        uploaders.setdefault((number, ""), Uploader(number, name, True)).uploads.append(upload)
    if not uploaders and not from_canvas:
        raise MazeError(
            f"{download} holds no file that is named as Canvas or Moodle names them. Download all "
            "submissions as one zip, with anonymous marking turned off."
        )
    for uploader in uploaders.values():  # files of one time stay in the order of the zip
        uploader.uploads.sort(key=lambda upload: upload.order)
    return list(uploaders.values()), remarks


def _readings(file_name: str) -> list[CanvasName]:
    """Return each way to read a Canvas file name. Both a name and a file name may hold `_12_`."""
    readings = []
    for match in _CANVAS_NUMBERS.finditer(file_name):
        name = file_name[: match.start()]
        is_late = name.lower().endswith("_late")
        name = name[: -len("_late")] if is_late else name
        readings.append(
            CanvasName(name, is_late, match["number"], int(match["file_id"]), match["file"])
        )
    return [] if re.match(r"(LATE_)?anon_", file_name) else readings


def _likeliest(
    files: dict[Upload, list[CanvasName]], spellings: dict[str, set[str]]
) -> dict[Upload, list[CanvasName]]:
    """Return, for each file, the readings of its name that best fit the roster and other files."""
    owners: dict[str, set[str]] = defaultdict(set)  # the names that surely go with each number
    possible_owners: dict[str, set[str]] = defaultdict(set)  # and those that may
    for readings in files.values():
        for reading in readings:
            (owners if len(readings) == 1 else possible_owners)[reading.number].add(reading.name)

    def evidence(upload: Upload, reading: CanvasName) -> tuple[bool, ...]:
        """Return a reading's score. An earlier item counts for more than all the later ones."""
        name, number = reading.name, reading.number
        return (
            alphanumeric(name) in spellings.get(number, ()) or name in owners[number],
            owners[number] <= {name},
            reading.is_late,
            possible_owners[number] <= {name},
            number in spellings,
            plain_id(upload.contents.typed_id) == number,
        )

    likeliest = dict(files)
    for upload, readings in files.items():
        if len(readings) > 1:
            best = max(evidence(upload, reading) for reading in readings)
            likeliest[upload] = [
                reading for reading in readings if evidence(upload, reading) == best
            ]
    return likeliest


def _files(download: Path, opened: ExitStack) -> Iterator[Upload]:
    """Return each file in a zip, or in a folder of files and zips, under its whole name."""
    uploads = _in_folder(download, opened) if download.is_dir() else _in_zip(download, opened)
    return (upload for upload in uploads if not _JUNK_FILES.search(upload.name))


def _in_zip(path: Path, opened: ExitStack) -> Iterator[Upload]:
    try:
        archive = opened.enter_context(zipfile.ZipFile(path))
    except zipfile.BadZipFile as error:
        raise MazeError(f"Cannot unpack {path} ({error}). Download it again.") from None
    for entry in archive.infolist():
        if not entry.is_dir():
            name = entry.filename.replace("\\", "/")
            order = time.mktime((*entry.date_time, 0, 0, -1))
            yield Upload(name, entry.file_size, order, partial(archive.read, entry))


def _in_folder(download: Path, opened: ExitStack) -> Iterator[Upload]:
    paths = []
    for folder, folders, files in os.walk(download):  # which follows no link
        links = [name for name in folders if Path(folder, name).is_symlink()]
        paths += [Path(folder, name) for name in files + links]
    for path in sorted(paths, key=lambda path: (_copy_number(path), path)):
        name, stat = path.relative_to(download).as_posix(), path.lstat()
        is_link = path.is_symlink() or not path.is_file()
        if path.suffix == ".zip" and not (is_link or _MOODLE.search(name) or _readings(path.name)):
            yield from _in_zip(path, opened)
        else:
            read = None if is_link else path.read_bytes
            # Unpacking has lost the zip's order, and its files all have the time of the download.
            yield Upload(name, stat.st_size, stat.st_mtime, read, is_order_known=False)


def _copy_number(path: Path) -> int:
    """Return the number that a site adds to a repeated file name, or 0 if there is none."""
    match = _COPY_NUMBER.search(path.name)
    return int(match[1]) if match else 0
