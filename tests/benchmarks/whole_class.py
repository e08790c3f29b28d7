"""Grade a simulated class in a new folder: whole_class.py DIR [STUDENTS]."""

import os
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "support"))
from classroom import KEY, answered, cell, download, run  # noqa: E402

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

if __name__ == "__main__":
    course, size = Path(sys.argv[1]).absolute(), int(sys.argv[2]) if sys.argv[2:] else 120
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
    for command in [
        ["grade", ASSIGNMENT, "all.zip"],
        ["grade", ASSIGNMENT, "all.zip"],
        ["gradebook", ASSIGNMENT, "export.csv", "--save", "filled.csv"],
    ]:
        began = os.times()
        run(course, "mazelib", "course", *command)
        spent = [now - then for now, then in zip(os.times(), began)]
        processor, clock = sum(spent[:4]), spent[4]
        print(f"{' '.join(command)}: {processor:.0f} s of processor, {clock:.0f} s on the clock")
