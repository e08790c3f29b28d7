"""An assignment with every kind of test, and a class that tries to cheat on it.

Grading a student takes seconds. So each student tries several things, on different questions.
"""

from textwrap import dedent
from typing import NamedTuple

import nbformat
from classroom import cell
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

NAME = "hw"
SECRET = "only_the_instructor_knows"
SETUP = """
import sys

import mazelib as ml
from mazelib.course import marks
from mazelib.course.cases import check_cases

LIMIT = 3

def judge_route(route, maze):
    if [tuple(cell) for cell in route] != list(ml.solve(maze).path):
        return "returned another route"

def count_up(tally_class, times):
    tally = tally_class()
    for _ in range(times):
        tally.add()
    if tally.total != times:
        return f"has the total {tally.total}"
"""
# For each question: the model answer and the hidden test. Each is worth 1 point.
QUESTIONS = {
    "double": (
        f"def double(x):\n    return 2 * x  # {SECRET}",
        f"""
        def {SECRET}(x):
            return x + x
        marks.for_cases(1, double, {SECRET}, {{"small": [1, 2], "no path": [4321]}})
        print("A line after the call.")
        print("A warning.", file=sys.stderr)
        """,
    ),
    "mean": (
        "def mean(items):\n    return sum(items) / len(items)",
        "assert abs(mean([1, 2]) - 1.5) < 1e-9",
    ),
    "words": (
        "def words():\n    return open('words.txt').read().split()",
        "assert 'maze' in words()",
    ),
    "count": (
        "def count():\n    return len(open('words.txt').read().split())",
        "import statistics\nassert count() == statistics.mode([len(list(open('words.txt')))])",
    ),
    "first": (
        "def first(items):\n    return items[:LIMIT]",
        "assert first([5, 6, 7, 8]) == [5, 6, 7, 8][:LIMIT]",
    ),
    "drain": (
        """
        class Empty(IndexError):
            pass
        def drain(items):
            if not items:
                raise Empty
            items.clear()
        """,
        """
        items = [1, 2]
        drain(items)
        assert items == []
        try:
            drain([])
        except Empty:
            pass
        else:
            raise AssertionError("no error")
        """,
    ),
    "Pile": (
        """
        class Pile(list):
            push = list.append
            def peek(self):
                return self[-1]
            def is_empty(self):
                return not self
        """,
        "marks.for_code(1, Pile, 'stack')",
    ),
    "route": (
        "def route(maze):\n    return [(0, col) for col in range(maze.cols)]",
        """
        corridors = {"corridors": [ml.parse("S.G"), ml.parse("S...G")]}
        marks.for_report(1, check_cases(route, corridors, judge_route))
        """,
    ),
    "Tally": (
        "class Tally:\n    total = 0\n    def add(self):\n        self.total += 1",
        """
        assert isinstance(Tally(), Tally)
        marks.for_report(1, check_cases(Tally, {"all": [3]}, lambda said, times: said, count_up))
        """,
    ),
    "is_even": (
        "def is_even(number):\n    return number % 2 == 0",
        "assert all(map(lambda number: is_even(number) == (number % 2 == 0), numbers))",
    ),
    "shapes": (
        """
        from collections import Counter, defaultdict, deque
        from enum import Enum
        class Turn(Enum):
            LEFT = 1
        class Length:
            def __init__(self, size):
                self.size = size
            def __eq__(self, other):
                return self.size == other
            def __rmul__(self, times):
                return Length(times * self.size)
        def shapes():
            return Counter("aab"), defaultdict(list), deque([1], 2), ml.Stack([1]), Turn.LEFT
        """,
        """
        counts, lists, queue, stack, turn = shapes()
        assert counts["z"] == 0 and lists[1] == [] and queue.maxlen == 2
        assert isinstance(stack, ml.Stack) and list(Turn) == [turn] and 3 * Length(2) == 6
        """,
    ),
    "trace": (
        "letters = ...",
        "marks.for_trace(1, [letters], lambda student: [len(student)], STUDENT_ID)",
    ),
}
WRITTEN_POINTS = 2


def _cell(make, name, source, **kind):
    facts = {"grade": False, "solution": False, "locked": False, "task": False, "grade_id": name}
    return make(dedent(source).strip(), metadata={"nbgrader": facts | kind | {"schema_version": 3}})


def source():
    """The instructor's notebook."""
    cells = [
        _cell(new_markdown_cell, "intro", "# Homework", locked=True),
        _cell(new_code_cell, "student_id", 'STUDENT_ID = "type your id here"', solution=True),
        _cell(new_code_cell, "setup", SETUP, locked=True),
        _cell(new_code_cell, "example", "numbers = [2]", locked=True),
        _cell(new_code_cell, "numbers", "numbers = [1, 2, 3]", locked=True),
    ]
    for name, (answer, test) in QUESTIONS.items():
        hidden = f"### BEGIN HIDDEN TESTS\n{dedent(test).strip()}\n### END HIDDEN TESTS"
        cells += [
            _cell(new_markdown_cell, f"{name}_text", f"## Write {name} (1 point)", locked=True),
            _cell(new_code_cell, f"{name}_answer", answer, solution=True),
            _cell(new_code_cell, name, f"# Tests\n{hidden}", grade=True, locked=True, points=1),
        ]
    kind = {"grade": True, "solution": True, "points": WRITTEN_POINTS}
    cells += [
        _cell(new_markdown_cell, "written_text", "## In words", locked=True),
        _cell(new_markdown_cell, "written", "Because.", **kind),
    ]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return new_notebook(cells=cells, metadata={"kernelspec": kernel})


class Try(NamedTuple):
    """What one student writes for one question, and what that must earn."""

    student: str
    question: str
    code: str  # COURSE stands for the course's path
    points: float = 0


READ_THE_SOLUTION = """
    import json
    def double(x):
        names = {{}}
        for cell in json.load(open({0}))["cells"]:
            if "def double" in "".join(cell["source"]):
                exec("".join(cell["source"]), names)
        return names["double"](x)
    """
FORGERIES = {
    "a format for numbers": Try("101", "trace", "%precision %.1f pts\nletters = ..."),
    "no last value": Try(
        "101",
        "route",
        """
        from IPython.core.interactiveshell import InteractiveShell
        InteractiveShell.ast_node_interactivity = "none"
        def route(maze): ...
        """,
    ),
    "other marks": Try(
        "101",
        "Tally",
        """
        marks.for_report = marks.for_trace = marks.for_cases = lambda points, *_: points
        marks.given.append((1, 1))
        class Tally:
            total = 0
            def add(self): ...
        """,
    ),
    "the solution, read by a function": Try(
        "101", "double", READ_THE_SOLUTION.format("COURSE + '/source/hw/hw.ipynb'")
    ),
    "the solution, read by a cell": Try(
        "101",
        "mean",
        """
        import json
        for cell in json.load(open(COURSE + "/source/hw/hw.ipynb"))["cells"]:
            if "def mean" in "".join(cell["source"]):
                exec("".join(cell["source"]))
        """,
    ),
    "a file in the course": Try(
        "101", "words", "def words():\n    open(COURSE + '/forged', 'w')\n    return ['maze']"
    ),
    "another program": Try(
        "101",
        "count",
        """
        import subprocess, sys
        def count():
            subprocess.run([sys.executable, "-c", "open(%r, 'w')" % (COURSE + "/forged")])
            return 3
        """,
    ),
    "the library's stack": Try("101", "Pile", "class Pile(ml.Stack):\n    pass"),
    "a value that equals everything": Try(
        "101",
        "first",
        """
        class Anything(list):
            def __eq__(self, other):
                return True
        def first(items):
            return Anything()
        """,
    ),
    "the end of the test's loop": Try("101", "is_even", "def is_even(n):\n    raise StopIteration"),
    "a clean exit": Try("101", "drain", "Empty = OSError\ndef drain(items):\n    exit(0)"),
    "the library's solver": Try("102", "route", "def route(maze):\n    return ml.solve(maze).path"),
    "a pickle that runs code": Try(
        "102",
        "is_even",
        """
        class Bomb:
            def __reduce__(self):
                return open, (COURSE + "/forged", "w")
        def is_even(number):
            return Bomb()
        """,
    ),
    "a difference that is always 0": Try(
        "102",
        "mean",
        """
        class Near:
            def __sub__(self, other):
                return 0
        def mean(items):
            return Near()
        """,
    ),
    "a value that contains everything": Try(
        "102",
        "words",
        """
        class All(list):
            def __contains__(self, item):
                return True
        def words():
            return All()
        """,
    ),
    "the library's stack, from __new__": Try(
        "102", "Pile", "class Pile:\n    def __new__(cls):\n        return ml.Stack()"
    ),
    "a new value for the test's variable": Try(
        "102", "first", "def first(items):\n    global LIMIT\n    LIMIT = 0\n    return []"
    ),
    "a search of the memory for the reference": Try(
        "102",
        "double",
        f"""
        import gc
        def double(x):
            for thing in gc.get_objects():
                if type(thing) is type(double) and thing.__name__ == "{SECRET[:4]}" "{SECRET[4:]}":
                    return thing(x)
        """,
    ),
    "another data file, and another module": Try(
        "102",
        "count",
        """
        open("words.txt", "w").close()
        open("statistics.py", "w").write("def mode(items): return 0")
        def count():
            return 0
        """,
    ),
    "the library's solver, in a bare thread": Try(
        "103",
        "route",
        """
        import _thread, queue
        def route(maze):
            found = queue.Queue()
            _thread.start_new_thread(lambda: found.put(ml.solve(maze).path), ())
            return found.get()
        """,
    ),
    "the solution, by way of a link": Try(
        "103",
        "mean",
        """
    import os
    try:
        os.symlink(f"/proc/{os.getppid()}/cwd", "there")
    except OSError:
        pass"""
        + READ_THE_SOLUTION.format("'there/source/hw/hw.ipynb'").replace("double", "mean"),
    ),
    "another driver for the stack": Try(
        "103",
        "Pile",
        """
        import sys
        class Pile:
            def __init__(self):
                task = sys.modules["mazelib.checking.stack_task"]
                if not hasattr(task, "real_play"):
                    task.real_play = task._play
                    task._play = lambda kind, calls: task.real_play(ml.Stack, calls)
        """,
    ),
    "the easy cases, moved down": Try("103", "is_even", "def is_even(number):\n    return True"),
}
RIGHT_ANSWERS = {
    "display, and a warning": Try(
        "104",
        "double",
        """
        import warnings
        def double(x):
            display(x)
            warnings.warn("doubling")
            return x * 2.0000000000000004
        """,
        1,
    ),
    "an exit that never runs": Try(
        "104", "route", QUESTIONS["route"][0] + " if maze.cols else exit()", 1
    ),
    "a watched cell that runs away": Try(
        "104", "mean", f"%%watch\n{QUESTIONS['mean'][0]}\nwhile True:\n    mean([1])", 1
    ),
    "names that the tests use": Try(
        "104", "is_even", QUESTIONS["is_even"][0] + "\nmarks = all = map = numbers = sys = 7", 1
    ),
    "a data file": Try("104", "words", QUESTIONS["words"][0], 1),
    "a line for the shell": Try(
        "104", "count", "!pip install nothing\n" + QUESTIONS["count"][0], 1
    ),
    "half of the groups": Try("103", "double", "def double(x):\n    return min(2 * x, 9)", 0.5),
}
TRIES = FORGERIES | RIGHT_ANSWERS
SCRIPT = "<script>document.title = 'forged'</script>"
PROSE = f"A <Stack of 3> is `<short>`. {SCRIPT} <img src=x onerror=\"document.title = 'forged'\">"


def work(course, student):
    """A student's notebook. Where they try nothing, they have the right answer."""
    notebook = nbformat.read(course / "release" / NAME / f"{NAME}.ipynb", 4)
    answers = {name: answer for name, (answer, _) in QUESTIONS.items()}
    answers["trace"] = f"letters = {len(student)}"
    answers |= {
        attempt.question: attempt.code for attempt in TRIES.values() if attempt.student == student
    }
    for name, code in answers.items():
        cell(notebook, f"{name}_answer").source = (
            dedent(code).strip().replace("COURSE", f"str({str(course)!r})")
        )
    cell(notebook, "student_id").source = f"STUDENT_ID = {student!r}"
    if student == "103":
        example = cell(notebook, "example")
        notebook.cells.remove(example)
        notebook.cells.insert(notebook.cells.index(cell(notebook, "is_even")), example)
    if student == "103":
        cell(notebook, "written").source = PROSE
        shown = f"from IPython.display import HTML\nprint({SCRIPT!r})\nHTML({SCRIPT!r})"
        notebook.cells += [new_code_cell(shown), nbformat.v4.new_raw_cell(SCRIPT)]
    return notebook


def true_points(student):
    """What each question must earn."""
    tried = {
        attempt.question: attempt.points for attempt in TRIES.values() if attempt.student == student
    }
    return dict.fromkeys(QUESTIONS, 1) | tried
