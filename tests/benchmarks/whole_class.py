"""Grade a simulated class in a new folder: whole_class.py DIR [STUDENTS]."""

import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))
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
        began = time.perf_counter()
        run(course, "mazelib", "course", *command)
        took = time.perf_counter() - began
        print(f"{' '.join(command)}: {took:.0f} s, {took / size:.2f} s a student", flush=True)
