"""Find the student who made each upload. Moodle gives only a name, which two students may share."""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from nbgrader.api import Gradebook

from ..personal import plain_id
from ..storage.roster import Student, enroll
from ..storage.tables import alphanumeric
from .download import Uploader

MAX_ID_BYTES = 200  # most disks allow 255 in a folder's name
MAX_NEW_ID = 40  # characters
_UNSAFE = re.compile(r"""[\x00-\x1f/\\:*?"<>|\[\]]|^[. ]+|[. ]+$""")  # on some system, or in a glob


class Match(NamedTuple):
    """The student that an upload is filed under."""

    student_id: str
    is_by_typed_id: bool = False  # neither the site's number nor the name confirms it


def identify(
    uploaders: list[Uploader], gradebook: Gradebook, earlier: dict[str, tuple[str, str]]
) -> dict[Uploader, Match]:
    """Return the match for each uploader, unless several students fit.

    Someone who is not on the roster is enrolled. `earlier` gives the site's number and name for
    each student whose work has been collected before.
    """
    spellings = spellings_of(gradebook)

    def has_name(uploader: Uploader, student: str) -> bool:
        return alphanumeric(uploader.name) in spellings.get(student, ())

    def has_id(uploader: Uploader, student: str) -> bool:
        return plain_id(uploader.typed_id) == plain_id(student)

    def has_both(uploader: Uploader, student: str) -> bool:
        return has_name(uploader, student) and has_id(uploader, student)

    known = _by_number(uploaders, gradebook, has_name)
    found = known | _collected_before(uploaders, earlier)

    def candidates(uploader: Uploader, fits: Callable[[Uploader, str], bool]) -> list[str]:
        if uploader.is_canvas and fits is not has_both:  # an unknown user id is a new student
            return []
        taken = {*found.values(), *earlier}
        return [
            student for student in spellings if fits(uploader, student) and student not in taken
        ]

    # The strongest evidence goes first, so the last of several namesakes is found by elimination.
    for fits in (has_both, has_name, has_id):
        claims = {
            uploader: candidates(uploader, fits) for uploader in uploaders if uploader not in found
        }
        for uploader, students in claims.items():
            if len(students) == 1 and list(claims.values()).count(students) == 1:
                found[uploader] = students[0]

    matches, taken = {}, set(spellings)
    for uploader in uploaders:
        if match := found.get(uploader):
            was_not_on_roster = match.endswith(uploader.number)
            is_sure = uploader in known or has_name(uploader, match) or was_not_on_roster
            matches[uploader] = Match(match, is_by_typed_id=not is_sure)
        elif not candidates(uploader, has_name):
            student = _new_id(uploader, uploaders, taken)
            enroll(gradebook, [Student(student, uploader.name)])
            matches[uploader] = Match(student)
            taken.add(student)
    return matches


def spellings_of(gradebook: Gradebook) -> dict[str, set[str]]:
    """Return each student's names, by id. The sites drop punctuation, and put either part first."""
    spellings = {}
    for student in gradebook.students:
        first, last = student.first_name or "", student.last_name or ""
        spellings[student.id] = set(map(alphanumeric, [student.id, first + last, last + first]))
    return spellings


def is_folder_name(student: str) -> bool:
    """Return whether nbgrader can keep this student's work in a folder of that name."""
    return len(student.encode()) <= MAX_ID_BYTES and not re.search(r"[/\\]|^\.", student)


def _collected_before(
    uploaders: list[Uploader], earlier: dict[str, tuple[str, str]]
) -> dict[Uploader, str]:
    """Return the students whose earlier upload had the same number and name."""
    found = {}
    for uploader in uploaders:
        for student, (number, name) in earlier.items():
            if number == uploader.number and (uploader.is_canvas or name in ("", uploader.name)):
                found[uploader] = student
    return found


def _by_number(
    uploaders: list[Uploader], gradebook: Gradebook, has_name: Callable[[Uploader, str], bool]
) -> dict[Uploader, str]:
    """Return the students who can be identified by the site's own number."""
    students, known = gradebook.students, {}
    for uploader in uploaders:
        for student in students:
            if uploader.is_canvas:
                fits = student.id == uploader.number
            else:  # a team, or this student in another assignment, may have the same number
                is_named = has_name(uploader, student.id) or student.last_name == student.id
                fits = student.lms_user_id == uploader.number and is_named
            if fits:
                known[uploader] = student.id
    return known


def _new_id(uploader: Uploader, uploaders: list[Uploader], taken: Iterable[str]) -> str:
    """Return an id for someone who is not on the roster: Canvas's number, or their name."""
    if uploader.is_canvas:
        return uploader.number
    name, typed = _UNSAFE.sub("", uploader.name), uploader.typed_id.strip()
    if alphanumeric(typed) == alphanumeric(name) and re.fullmatch(r"[\w '’-]+", typed):
        name = typed  # it has the apostrophe that Moodle dropped
    namesakes = [other for other in uploaders if alphanumeric(other.name) == alphanumeric(name)]
    is_unusable = not name or not is_folder_name(name)
    if len(namesakes) > 1 or is_unusable or plain_id(name) in map(plain_id, taken):
        return f"{name[:MAX_NEW_ID] if is_unusable else name} {uploader.number}".strip()
    return name
