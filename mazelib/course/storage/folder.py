"""A course folder: nbgrader's own layout, and `course.json` with the keys."""

import json
import re
import secrets
import sqlite3
from contextlib import closing
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from ...core.maze import MazeError
from ...formats.files import read_file, write_text
from .roster import Student, enroll

if TYPE_CHECKING:
    from nbgrader.api import Gradebook

FORMAT = 4
COURSE_ID = "mazes"
SAMPLE_KEY = "sample-key"  # what the sources hold in place of a course's own
TEMPLATES = Path(__file__).parents[1] / "templates"
_DRAFT = ".draft-"


@dataclass(frozen=True)
class Course:
    """A course folder and its settings."""

    folder: Path
    key: str  # every released notebook shows it
    exam_secret: str  # no notebook holds it
    format: int = FORMAT
    # For each assignment that is older than `format`: the format whose partial marks it keeps.
    marking: dict[str, int] = field(default_factory=dict)
    old_exams: tuple[str, ...] | None = None  # if `key` was once the secret: its exams

    def gradebook(self) -> "Gradebook":
        """Open nbgrader's database, for a `with` block."""
        from nbgrader.api import Gradebook  # paper exams work without nbgrader

        check_path(self.folder)
        return Gradebook(f"sqlite:///{self.folder / 'gradebook.db'}", COURSE_ID)

    def save(self) -> None:
        """Write `course.json`."""
        settings = {name: value for name, value in vars(self).items() if name != "folder"}
        write_text(self.folder / "course.json", json.dumps(settings) + "\n")

    def assignments(self) -> list[str]:
        """Return the names of the assignments in `source/`."""
        return sorted(path.name for path in self.folder.glob("source/*/") if path.name[0] != ".")

    def marking_of(self, assignment: str) -> int:
        """Return the format whose rules for partial marks this assignment follows."""
        return self.marking.get(assignment, self.format)

    def as_newest_format(self) -> "Course":
        """Return the course in today's format. Its assignments keep their rules for marks."""
        marking = {name: self.marking_of(name) for name in self.assignments()}
        older = {name: number for name, number in marking.items() if number < FORMAT}
        return replace(self, format=FORMAT, marking=older)

    def released(self, assignment: str) -> list[Path]:
        """Return the notebooks that students get, or raise MazeError if there are none yet."""
        if notebooks := sorted((self.folder / "release" / assignment).glob("*.ipynb")):
            return notebooks
        names = self.assignments()
        if assignment not in names:
            listed = ", ".join(names) or "none"
            raise MazeError(f"There is no assignment {assignment}. The course has: {listed}.")
        raise MazeError(f"First run: nbgrader generate_assignment {assignment}")


def open_course(folder: Path) -> Course:
    """Return the course in a folder, or raise MazeError if there is none."""
    file = folder.resolve() / "course.json"
    if not file.is_file():
        raise MazeError(f"{file.parent} is not a course. Make one with: mazelib course init")
    try:
        settings = json.loads(read_file(file))
        version, key = int(settings["format"]), str(settings["key"])
        secret = key if version == 1 else str(settings["exam_secret"])
        marking = dict.fromkeys(settings.get("old_marking", ()), 2)  # as format 3 has it
        marking |= {name: int(number) for name, number in settings.get("marking", {}).items()}
        exams = settings.get("old_exams")
        old_exams = None if exams is None else tuple(exams)
    except (ValueError, KeyError, TypeError, AttributeError):
        raise MazeError(f"{file} is damaged: it needs format, key and exam_secret.") from None
    if version > FORMAT:
        raise MazeError(f"{folder} has format {version}, from a later mazelib. Upgrade mazelib.")
    return Course(file.parent, key, secret, version, marking, old_exams)


def check_path(folder: Path) -> None:
    """Raise an error if nbgrader would misread the path, as a pattern or as an address."""
    if found := re.search(r"\[.+\]|\?|%[0-9A-Fa-f]{2}", str(folder)):
        raise MazeError(
            f"nbgrader cannot work in {folder}, because of the {found[0]} in that path. "
            "Move or rename the folder."
        )


def create_course(folder: Path, key: str | None, students: list[Student]) -> list[str]:
    """Create a course in a new or empty folder, and return the names of its assignments.

    If anything fails, the folder is left as it was.
    """
    if folder.is_file() or any(not path.name.startswith(_DRAFT) for path in folder.glob("*")):
        raise MazeError(f"{folder} exists and is not empty. Name a new folder for the course.")
    key = secrets.token_hex(4) if key is None else key
    if not re.fullmatch(r"[\w.-]+", key):
        raise MazeError(f"The key {key!r} may have only letters, digits, '.', '_' and '-'.")
    folder = folder.resolve()
    check_path(folder)
    nearest = next(path for path in [folder, *folder.parents] if path.exists())
    with TemporaryDirectory(prefix=_DRAFT, dir=nearest) as scratch:
        draft = Course(Path(scratch, "course"), key, secrets.token_hex(16))
        (draft.folder / "exchange").mkdir(parents=True)
        (draft.folder / "source").mkdir()
        for source in stock_assignments():
            add_assignment(draft, source.stem, source)
        config = (TEMPLATES / "nbgrader_config.txt").read_text("utf-8")
        write_text(draft.folder / "nbgrader_config.py", config)
        draft.save()
        _start_gradebook(draft.folder / "gradebook.db")
        with draft.gradebook() as gradebook:
            enroll(gradebook, students)
        if folder.exists():  # it may be a terminal's current folder, so it cannot be replaced
            for path in list(draft.folder.iterdir()):
                path.rename(folder / path.name)
        else:
            folder.parent.mkdir(parents=True, exist_ok=True)
            draft.folder.rename(folder)
    return [source.stem for source in stock_assignments()]


def _start_gradebook(path: Path) -> None:
    """Create the database with its version, so that nbgrader need not find and run `alembic`."""
    from alembic.script import ScriptDirectory
    from nbgrader.dbutil import ALEMBIC_DIR

    version = ScriptDirectory(ALEMBIC_DIR).get_current_head()
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("CREATE TABLE alembic_version (version_num VARCHAR(32) NOT NULL)")
        database.execute("INSERT INTO alembic_version VALUES (?)", [version])


def add_assignment(course: Course, name: str, source: Path) -> Path:
    """Copy a notebook into `source/` as a new assignment, with the course's key in it."""
    if not re.fullmatch(r"\w([\w .-]*\w)?", name):
        raise MazeError(f"The name {name!r} may have only letters, digits, spaces and _ - .")
    path = course.folder / "source" / name / f"{name}.ipynb"
    if any(path.parent.glob("*")):
        raise MazeError(f"{path.parent} exists already. Choose another name.")
    text = source.read_text("utf-8").replace("NEW_ASSIGNMENT", name)
    path.parent.mkdir(parents=True, exist_ok=True)
    write_text(path, text.replace(SAMPLE_KEY, course.key))
    return path


def stock_assignments() -> list[Path]:
    """Return the built-in assignments. They hold solutions, so only a checkout has them."""
    for checkout in [Path(__file__).parents[3], Path.cwd()]:
        if sources := sorted((checkout / "assignments").glob("*.ipynb")):
            return sources
    return []
