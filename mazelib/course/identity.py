"""Who on the roster made an upload? Moodle's download gives only a name, which two may share."""

import re
from typing import Any, NamedTuple

from .personal import plain_id
from .roster import Student, enroll
from .tables import letters


class Uploader(NamedTuple):
    """What a download says about one student."""

    number: str  # their user id on Canvas, and on Moodle a number for this assignment only
    name: str
    is_canvas: bool
    typed_id: str  # the STUDENT_ID in their notebook


class Match(NamedTuple):
    """The student that an upload is filed under, or None if it could be several."""

    student_id: str | None
    doubt: str = ""


def identify(
    uploaders: list[Uploader], gradebook: Any, earlier: dict[str, str]
) -> dict[Uploader, Match]:
    """Match each uploader, and enroll the unknown. `earlier` maps collected numbers to ids."""
    names = {student.id: _spellings(student) for student in gradebook.students}
    known = {one.lms_user_id: one.id for one in gradebook.students if one.lms_user_id}
    known |= {one.number: one.number for one in uploaders if one.is_canvas and one.number in names}
    found = earlier | {
        number: student for number, student in known.items() if number not in earlier
    }

    def has_name(uploader: Uploader, student: str) -> bool:
        return letters(uploader.name) in names.get(student, ())

    def has_id(uploader: Uploader, student: str) -> bool:
        return plain_id(uploader.typed_id) == plain_id(student)

    def has_both(uploader: Uploader, student: str) -> bool:
        return has_name(uploader, student) and has_id(uploader, student)

    def candidates(uploader: Uploader, fits: Any) -> list[str]:
        if uploader.is_canvas and fits is not has_both:  # an unknown user id is a new student
            return []
        return [one for one in names if fits(uploader, one) and one not in found.values()]

    # The strongest evidence goes first, so the last of several namesakes is found by elimination.
    for fits in (has_both, has_name, has_id):
        claims = {one.number: candidates(one, fits) for one in uploaders if one.number not in found}
        for number, students in claims.items():
            if len(students) == 1 and list(claims.values()).count(students) == 1:
                found[number] = students[0]

    matches = {}
    for uploader in uploaders:
        student, doubt = found.get(uploader.number), ""
        if student is None and not candidates(uploader, has_name):
            student = _new_id(uploader, uploaders, names)
            enroll(gradebook, [Student(student, uploader.name)])
        elif student and uploader.number not in known and not has_name(uploader, student):
            doubt = f"The upload of {uploader.name} was matched only by the id typed in it."
        matches[uploader] = Match(student, doubt)
    return matches


def _spellings(student: Any) -> set[str]:
    """The sites drop punctuation from a name, and put either part first."""
    first, last = student.first_name or "", student.last_name or ""
    return set(map(letters, [student.id, first + last, last + first]))


def _new_id(uploader: Uploader, uploaders: list[Uploader], taken: dict[str, Any]) -> str:
    """Without a roster, the id is Canvas's number, or on Moodle the student's name."""
    if uploader.is_canvas:
        return uploader.number
    name = uploader.name
    if letters(uploader.typed_id) == letters(name) and re.fullmatch(
        r"[\w '’-]+", uploader.typed_id
    ):
        name = uploader.typed_id.strip()  # it has the apostrophe that Moodle dropped
    namesakes = [one for one in uploaders if letters(one.name) == letters(name)]
    if len(namesakes) > 1 or plain_id(name) in map(plain_id, taken):
        return f"{name} {uploader.number}"
    return name
