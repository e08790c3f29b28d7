"""Grade a simulated class in a new folder: whole_class.py DIR [STUDENTS [EARLIER_CHECKOUT]].

With an earlier checkout, that makes the course, and both grade a copy of it.
"""

import os
import shutil
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "support"))
from classroom import KEY, answered, cell, download, run, scores  # noqa: E402
from places import ROOT  # noqa: E402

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


def clock_seconds(course, *command):
    began = os.times()
    run(course, "mazelib", "course", *command)
    clock = os.times().elapsed - began.elapsed  # processor time would miss the children's children
    print(f"{' '.join(command)}: {clock:.0f} s on the clock")
    return clock


if __name__ == "__main__":
    folder, size = Path(sys.argv[1]).absolute(), int(sys.argv[2]) if sys.argv[2:] else 120
    earlier = Path(sys.argv[3]).absolute() if sys.argv[3:] else None
    folder.mkdir()
    course, copy = folder / "now", folder / "earlier"
    os.environ["PYTHONPATH"] = str(earlier or ROOT)
    make_class(course, size)
    if earlier:
        print("The earlier checkout:")
        before = clock_seconds(shutil.copytree(course, copy), "grade", ASSIGNMENT, "all.zip")
        print("This checkout:")
    os.environ["PYTHONPATH"] = str(ROOT)
    now = clock_seconds(course, "grade", ASSIGNMENT, "all.zip")
    clock_seconds(course, "grade", ASSIGNMENT, "all.zip")
    clock_seconds(course, "gradebook", ASSIGNMENT, "export.csv", "--save", "filled.csv")
    if earlier:
        same = scores(course, ASSIGNMENT).items() & scores(copy, ASSIGNMENT).items()
        print(f"It takes {now / before:.2f} of the time, and {len(same)} of {size} marks agree.")
