"""Who on the roster made an upload? Moodle's download gives only a name, which two may share."""

import re
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from .download import Uploader
from .personal import plain_id
from .roster import Student, enroll
from .tables import alphanumeric


class Match(NamedTuple):
    """The student that an upload is filed under."""

    student_id: str
    is_by_typed_id: bool = False  # neither the site's number nor the name bears it out


def identify(
    uploaders: list[Uploader], gradebook: Any, earlier: dict[str, str]
) -> dict[str, Match]:
    """The match for each uploader's number, unless several students fit. Strangers are enrolled.

    `earlier` gives the student for each number that has been collected before.
    """
    spellings = {student.id: _spellings(student) for student in gradebook.students}
    # Numbers from the worksheet of another assignment are not in this download, and say nothing.
    numbers = {uploader.number for uploader in uploaders}
    known = {one.lms_user_id: one.id for one in gradebook.students if one.lms_user_id in numbers}
    for uploader in uploaders:
        if uploader.is_canvas and uploader.number in spellings:
            known[uploader.number] = uploader.number
    found = known | earlier

    def has_name(uploader: Uploader, student: str) -> bool:
        return alphanumeric(uploader.name) in spellings.get(student, ())

    def has_id(uploader: Uploader, student: str) -> bool:
        return plain_id(uploader.typed_id) == plain_id(student)

    def has_both(uploader: Uploader, student: str) -> bool:
        return has_name(uploader, student) and has_id(uploader, student)

    def candidates(uploader: Uploader, fits: Callable[[Uploader, str], bool]) -> list[str]:
        if uploader.is_canvas and fits is not has_both:  # an unknown user id is a new student
            return []
        return [one for one in spellings if fits(uploader, one) and one not in found.values()]

    # The strongest evidence goes first, so the last of several namesakes is found by elimination.
    for fits in (has_both, has_name, has_id):
        claims = {one.number: candidates(one, fits) for one in uploaders if one.number not in found}
        for number, students in claims.items():
            if len(students) == 1 and list(claims.values()).count(students) == 1:
                found[number] = students[0]

    matches = {}
    for uploader in uploaders:
        if student := found.get(uploader.number):
            is_by_typed_id = uploader.number not in known and not has_name(uploader, student)
            matches[uploader.number] = Match(student, is_by_typed_id)
        elif not candidates(uploader, has_name):
            student = _new_id(uploader, uploaders, taken=spellings)
            enroll(gradebook, [Student(student, uploader.name)])
            matches[uploader.number] = Match(student)
    return matches


def _spellings(student: Any) -> set[str]:
    """The sites drop punctuation from a name, and put either part first."""
    first, last = student.first_name or "", student.last_name or ""
    return set(map(alphanumeric, [student.id, first + last, last + first]))


def _new_id(uploader: Uploader, uploaders: list[Uploader], taken: Iterable[str]) -> str:
    """Without a roster, the id is Canvas's number, or on Moodle the student's name."""
    if uploader.is_canvas:
        return uploader.number
    name, typed = uploader.name, uploader.typed_id.strip()
    if alphanumeric(typed) == alphanumeric(name) and re.fullmatch(r"[\w '’-]+", typed):
        name = typed  # it has the apostrophe that Moodle dropped
    namesakes = [one for one in uploaders if alphanumeric(one.name) == alphanumeric(name)]
    if len(namesakes) > 1 or plain_id(name) in map(plain_id, taken):
        return f"{name} {uploader.number}"
    return name
