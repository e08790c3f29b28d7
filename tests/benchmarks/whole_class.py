"""Grade simulated classes, with mazelib and with plain nbgrader: whole_class.py [STUDENTS ...]."""

import shutil
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "support"))
from classroom import KEY, answered, cell, download, run, scores  # noqa: E402

from mazelib.course.storage.folder import COURSE_ID  # noqa: E402

ASSIGNMENT = "a2_stack_dfs"
# Of every 20 students, these eight change one right answer: the cell, the old text and the new.
BUGS = [
    ("q2_answer", "return stack or None", "return stack[::-1]"),
    ("q2_answer", "0 <= r < len(heights)", "r < len(heights)"),
    ("q2_answer", "-1 <= heights", "heights"),
    ("q1_answer", "lines[-1 - b]", "lines[b]"),
    ("q3_answer", "self.stack.pop()", "pass"),
    ("q1_answer", "visited = set()", "while True: pass"),
    ("q3_answer", "class Explorer:", "class Explorer"),
    ("student_id", "= '", "= 'not "),
]


def make_class(course, size):
    run(course.parent, "mazelib", "course", "init", course, "--key", KEY)
    run(course, "nbgrader", "generate_assignment", ASSIGNMENT)
    files, export = {}, f"Student,ID,{ASSIGNMENT} (1)\n"
    for number in range(size):
        notebook = answered(course, ASSIGNMENT, str(number))
        if number % 20 < len(BUGS):
            name, old, new = BUGS[number % 20]
            assert old in cell(notebook, name).source
            cell(notebook, name).source = cell(notebook, name).source.replace(old, new)
        files[f"student_{number}_{number}_{ASSIGNMENT}.ipynb"] = notebook
        export += f"Student,{number},\n"
    download(course / "all.zip", files)
    (course / "export.csv").write_text(export)


def clock_seconds(course, *commands):
    began = time.perf_counter()  # processor time would miss the children's children
    for command in commands:
        run(course, *command)
    return time.perf_counter() - began


def times_for(folder, size):
    """The seconds to grade a class, to grade it again with nothing new, and for plain nbgrader."""
    course, plain = folder / "course", folder / "plain"
    make_class(course, size)
    grade = ["mazelib", "course", "grade", ASSIGNMENT, "all.zip"]
    shutil.copytree(course, plain)
    first, again = clock_seconds(course, grade), clock_seconds(course, grade)
    assert len(scores(course, ASSIGNMENT)) == size

    shutil.copytree(course / "submitted", plain / "submitted", dirs_exist_ok=True)
    (plain / "nbgrader_config.py").write_text(f"c.CourseDirectory.course_id = {COURSE_ID!r}")
    steps = [["nbgrader", step, ASSIGNMENT] for step in ("autograde", "generate_feedback")]
    return first, again, clock_seconds(plain, *steps)


if __name__ == "__main__":
    print("\n| Students | `mazelib course grade` | Again, with nothing new | Plain nbgrader |")
    print("| --- " * 4 + "|")
    for size in map(int, sys.argv[1:] or [4, 20]):
        with tempfile.TemporaryDirectory() as folder:
            times = times_for(Path(folder), size)
        print(f"| {size} |", " | ".join(f"{took:.0f} s" for took in times), "|", flush=True)
