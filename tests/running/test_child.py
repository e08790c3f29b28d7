"""The process in which a student's code runs."""

import os
import shutil
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import psutil
import pytest
from samples import define, sample

import mazelib as ml
from mazelib.running import runner as running
from mazelib.running.faults import how_it_failed
from mazelib.running.job import Job
from mazelib.running.runner import Runner

PACKAGE = Path(ml.__file__).parent


def python(program, executable=sys.executable, **settings):
    environment = os.environ | {"PYTHONPATH": str(PACKAGE.parent)} | settings
    command = [executable, "-c", program]
    return subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True)


def test_any_function_gives_its_value_its_output_and_its_changes():
    source = """
import collections, numpy
def answer(grid, mark=None):
    print("rows:", len(grid))
    if mark:
        grid[0][0] = mark
    return {"array": numpy.array(grid), "queue": collections.deque([(1, 2)]), "other": object()}
"""
    with Runner(define(source)) as runner:
        plain, marking, crash = runner.call([[0]]), runner.call([[0]], 2), runner.call([], 2)
    assert plain.shown == "{'array': [[0]], 'other': <object object>, 'queue': [(1, 2)]}"
    assert (plain.printed, plain.changed_arguments) == ("rows: 1\n", False)
    assert (marking.value["array"], marking.changed_arguments) == ([[2]], True)
    assert how_it_failed(crash).endswith("out of range) at `grid[0][0] = mark`")


def test_a_class_is_driven_and_each_call_gets_a_fresh_copy():
    def push_one(stack_class, item):
        stack = stack_class()
        stack.push(item)
        return list(stack)

    with Runner(sample("shared_items")) as runner:
        assert [runner.run(Job((n,), driver=push_one)).value for n in (1, 2)] == [[1], [2]]


@pytest.mark.slow
def test_a_notebooks_display_and_exit_work_and_a_verdict_prints_into_any_pipe():
    cell = """
import mazelib as ml
def reaches(maze):
    seen = [maze.start]
    for cell in seen:
        seen += [near for near in maze.neighbors(cell) if near not in seen]
    display(seen[:1])
    return maze.goal in seen if seen else exit()
print(ml.check(reaches, "reachable"))
ml.feedback("subsets", lambda *_: print("迷") or display(1))
"""
    program = f"import IPython; IPython.start_ipython(['--quick', '-c', {ascii(cell)}])"
    said = python(program, PYTHONIOENCODING="cp1252", IPYTHONDIR="ipython").communicate()[0]
    assert "Passed." in said and "Not yet." in said and "Error" not in said


@pytest.mark.slow
def test_a_child_starts_under_the_debugger():
    program = """
import debugpy
from mazelib.running.runner import Runner
debugpy.listen(("127.0.0.1", 0))
with Runner(abs) as runner:
    print(runner.call(-7).value)
"""
    with python(program, PYDEVD_DISABLE_FILE_VALIDATION="1") as kernel:
        assert kernel.stdout.readline() == "7\n"


def test_what_cannot_be_copied_matters_only_if_it_is_used():
    numbers = (number for number in range(9))
    with Runner(lambda is_used: next(numbers) if is_used else 7) as runner:
        assert runner.call(False).value == 7
        assert "cannot be copied to another process" in runner.call(True).why


def test_a_value_that_holds_itself_or_cannot_be_shown_still_comes_back():
    source = """
class Shy:
    def __repr__(self):
        raise ValueError
def answer(is_shy):
    loop = []
    loop.append(loop)
    return Shy() if is_shy else loop
"""
    with Runner(define(source)) as runner:
        assert "Shy" in runner.call(True).shown and runner.call(False).shown.startswith("[[[")


def test_an_observer_sees_only_the_last_call_and_can_stop_it():
    class Diary:
        def __init__(self, patience):
            self.seen, self.patience, self.wants_stop = [], patience, False

        def on_event(self, frame, event, arg):
            self.seen.append(event)
            self.wants_stop = len(self.seen) >= self.patience

        def on_maze_call(self, method, maze, cell):
            self.seen.append(cell)

        def result(self):
            return self.seen

    maze = ml.parse("S.G")
    job = partial(Job, (maze,), before=lambda function: function(maze))
    with Runner(define("def answer(maze):\n    return maze.neighbors((0, 1))\n")) as runner:
        whole, cut = (runner.run(job(observer=partial(Diary, n))) for n in (9, 1))
    assert whole.observed == ["call", "line", (0, 1), "return"]
    assert (cut.ending, cut.observed) == ("stopped", ["call"])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("while True:\n        try:\n            while True: pass\n        except: pass", "never"),
        ("while True:\n        print('x' * 1000)", "never ended"),
        ("keep = []\n    while True:\n        keep.append('x' * 10**7 + str(len(keep)))", "memory"),
        ("return sum(range(10**13))", "never ended"),
        ("import queue; queue.Queue().get()", "waited"),
        ("input()", "input()"),
        ("import sys; sys.exit()", "exit()"),
        ("import os; os._exit(1)", "quit"),
    ],
)
def test_a_runaway_is_ended_and_leaves_no_process(body, words, monkeypatch):
    monkeypatch.setattr(running, "IDLE_SECONDS", 0.5 if words == "waited" else 2)
    before = psutil.Process().children()
    job = Job(max_lines=10_000, seconds=3 if words == "memory" else 0.3, megabytes=200)
    with Runner(define(f"def answer():\n    {body}\n")) as runner:
        run = runner.run(job)
    assert words in run.why and len(run.printed) <= 2000
    assert psutil.Process().children() == before


@pytest.mark.slow
def test_the_clock_ends_a_run_whose_processor_time_is_misreported(monkeypatch):
    monkeypatch.setattr(running, "CLOCK_FACTOR", 1)
    readings = iter(range(10**6))
    monkeypatch.setattr(psutil.Process, "cpu_times", lambda _: (next(readings) / 10**9, 0))
    with Runner(define("def answer():\n    return sum(range(10**13))\n")) as runner:
        assert runner.run(Job(seconds=0.05)).why == "never ended"


@pytest.mark.slow
def test_a_child_that_is_stuck_in_c_dies_with_the_kernel():
    program = """
from mazelib.running.runner import Runner
def stuck():
    open("started", "w").close()
    sum(range(10**13))
Runner(stuck).call()
"""
    with python(program) as kernel:
        while not Path("started").exists():
            assert kernel.poll() is None
            time.sleep(0.02)
        children = psutil.Process(kernel.pid).children(recursive=True)
        kernel.kill()

    def is_working(process):
        try:
            return process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    deadline = time.monotonic() + 10
    while (left := list(filter(is_working, children))) and time.monotonic() < deadline:
        time.sleep(0.02)
    for process in left:
        process.kill()
    assert children and not left


def test_a_backport_beside_the_package_does_not_replace_the_standard_library(tmp_path):
    site = tmp_path / "site-packages"
    shutil.copytree(PACKAGE, site / "mazelib")
    (site / "pathlib.py").write_text("from collections import Sequence\n")
    program = f"""
import os, sys
sys.path.insert(sys.path.index(os.path.dirname(os.__file__)) + 1, {str(site)!r})
from mazelib.running import runner
with runner.Runner(lambda: sys.modules["mazelib"].__file__) as child:
    print(child.call().value)
"""
    assert python(program, PYTHONPATH="").communicate()[0].startswith(str(site))


@pytest.mark.skipif(os.name == "nt", reason="making a link needs special rights")
def test_the_standard_library_is_known_under_both_of_its_names(tmp_path):
    from mazelib.running.tracer import is_student_code

    (tmp_path / "opt").symlink_to(Path(os.__file__).parent)
    assert not is_student_code(str(tmp_path / "opt" / "random.py"))
    assert not is_student_code(str(Path(os.__file__).resolve()))
    assert is_student_code(str(tmp_path / "search.py")) and is_student_code("<cell 1>")


@pytest.mark.skipif(sys.version_info < (3, 14), reason="annotations are evaluated at once")
def test_an_annotation_may_name_something_undefined():
    source = """
from dataclasses import dataclass
@dataclass
class Node:
    cell: Cell
    def around(self, maze: ml.Maze, *, skip: Set = ()) -> List[Cell]:
        return [near for near in maze.neighbors(self.cell) if near not in skip]
def answer(maze: Maze) -> Optional[bool]:
    seen = [maze.start]
    for cell in seen:
        seen += Node(cell).around(maze, skip=seen)
    return maze.goal in seen
"""
    assert ml.check(define(source), "reachable")
