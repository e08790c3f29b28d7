"""Grade a simulated class of 120 in a new folder, and print the time for each student."""

import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))
from classroom import ASSIGNMENT, KEY, hand_in, run  # noqa: E402

KINDS = [
    *[{}] * 12,
    {"edits": [("q2_answer", "return stack or None", "return stack[::-1]")]},
    {"edits": [("q2_answer", "0 <= r < len(heights)", "r < len(heights)")]},
    {"edits": [("q1_answer", "0 <= y < len(lines)", "0 <= y <= len(lines)")]},
    {"edits": [("q1_answer", "stack.pop()", "stack.pop(0)")]},
    {"edits": [("q3_answer", "self.visited.add(near)", "pass")]},  # never ends
    {"edits": [("q3_answer", "class Explorer:", "class Explorer")]},
    {"typed_id": "s000"},
    {"blank": True},
]

if __name__ == "__main__":
    course, students = Path(sys.argv[1]).absolute(), 120
    run(course.parent, "mazelib", "course", "init", course, "--key", KEY)
    run(course, "nbgrader", "generate_assignment", ASSIGNMENT)
    for number in range(students):
        hand_in(course, f"s{number:03}", **KINDS[number % len(KINDS)])
    for command in [
        ["nbgrader", "autograde", ASSIGNMENT],
        ["nbgrader", "generate_feedback", ASSIGNMENT],
        ["nbgrader", "export"],
        ["mazelib", "course", "report"],
    ]:
        began = time.perf_counter()
        run(course, *command)
        took = time.perf_counter() - began
        print(f"{' '.join(command)}: {took:.0f} s, {took / students:.2f} s a student", flush=True)
