"""A program that never ends is stopped, and a long one costs in step with its work."""

import tracemalloc
from pathlib import Path

import pytest

import mazelib as ml

LIMITS = "mazelib.watching.record.execution"
ENDLESS = {
    "one line": "while True: pass",
    "caught": "def f():\n    while True: pass\nwhile True:\n    try: f()\n    except: pass",
    "in finally": "try:\n    while True: pass\nfinally:\n    while True: pass",
    "in a comprehension": "import itertools\nsum(0 for _ in itertools.count())",
    "after deep calls": "def f(): f()\ntry: f()\nexcept RecursionError: pass\nwhile True: pass",
}


@pytest.mark.parametrize("source", ENDLESS.values(), ids=ENDLESS)
def test_an_endless_loop_is_stopped_with_its_steps_kept(source, monkeypatch):
    monkeypatch.setattr(f"{LIMITS}.MAX_LINES", 3000)
    monkeypatch.setattr(f"{LIMITS}.OVERTIME_SECONDS", 0.1)
    trace = ml.watch_code(f"first = 1\n{source}")
    assert trace.outcome == "stopped" and "3,000 lines" in trace.summary
    assert trace[1].top_level.variables == {"first": "1"}


def test_a_right_program_runs_on_after_the_recording_is_full(monkeypatch):
    monkeypatch.setattr(f"{LIMITS}.MAX_LINES", 3000)
    trace = ml.watch_code("def f(n):\n    return n if n < 2 else f(n - 1) + f(n - 2)\nprint(f(22))")
    assert (trace.outcome, trace.output) == ("finished", "17711\n")
    assert "recording ends earlier" in trace.summary and trace[-1].calls


def test_another_threads_loop_is_not_counted(monkeypatch):
    monkeypatch.setattr(f"{LIMITS}.MAX_LINES", 3000)
    trace = ml.watch_code(
        "import threading\ndef spin():\n    for _ in range(9000): pass\n"
        "other = threading.Thread(target=spin)\nother.start(); other.join()\nfor _ in 'ab': pass"
    )
    assert trace.summary == "The program finished."


def test_a_long_string_that_does_not_grow_stops_nothing(monkeypatch):
    monkeypatch.setattr(f"{LIMITS}.MAX_LONG_VALUES", 10**6)
    trace = ml.watch_code("def f(text): pass\ntext = 'a' * 10**5\nfor _ in range(99): f(text)")
    assert trace.outcome == "finished"


def test_a_stream_that_the_program_keeps_works_after_the_run(capsys):
    ml.watch_code("import sys, mazelib\nmazelib.kept = sys.stdout\nprint('x' * 200_000)")
    capsys.readouterr()
    print("later", file=vars(ml).pop("kept"))
    assert capsys.readouterr().out == "later\n"


@pytest.mark.parametrize(
    ("limit", "value", "source", "words"),
    [
        ("MAX_LONG_VALUES", 10**6, "path = ''\nwhile True: path += 'N'", "keeps growing"),
        ("MAX_MEGABYTES", 20, "text = 'N'\nwhile True: text += text", "20 MB"),
    ],
)
def test_a_value_that_grows_for_ever_is_stopped(limit, value, source, words, monkeypatch):
    monkeypatch.setattr(f"{LIMITS}.{limit}", value)
    trace = ml.watch_code(source)
    assert trace.outcome == "stopped" and words in trace.summary


@pytest.mark.parametrize(
    "source",
    [
        "text = ''\nfor n in range(N): text += 'abcde'",
        "import heapq\nheap = []\nfor n in range(N): heapq.heappush(heap, n * 7919 % 1009)",
    ],
)
def test_the_memory_grows_in_step_with_the_work(source):
    peaks = []
    for count in (400, 1600):
        tracemalloc.start()
        ml.watch_code(source.replace("N", str(count)))
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 6 * peaks[0]


def test_a_board_that_is_too_large_says_so():
    trace = ml.watch_code("import numpy\nland = numpy.zeros((1000, 1000))\nland[1, 2] = land[0][0]")
    assert trace.notes[0] == "`land` has more than 250,000 cells, so it is not drawn."


def test_a_run_that_is_too_long_for_a_page_exports_its_changes(monkeypatch):
    monkeypatch.setattr("mazelib.view.page.MAX_PAGE_STEPS", 100)
    trace = ml.watch_code(
        "todo = [1, 2]\nwhile todo:\n    for n in range(99): pass\n    todo.pop()"
    )
    ml.export(trace, "run.html")
    assert f"{len(trace)} steps, which is too long" in Path("run.html").read_text(encoding="utf-8")
