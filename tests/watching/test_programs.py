"""`watch_code` against a plain tracer, which is told where the board and the cells are."""

import csv
import inspect
import random
import sys
from contextlib import suppress

import pytest
from places import DATA

import mazelib as ml
from mazelib.watching.record.contents import is_plain

FOLDER = DATA / "programs"
LABELS = list(csv.DictReader((FOLDER / "expected.tsv").read_text().splitlines(), delimiter="\t"))


def text(name):
    return (FOLDER / f"{name}.py").read_text(encoding="utf-8")


class PlainTracer:
    def __init__(self, labels):
        self.board = labels["board"]
        self.function, _, self.held = labels["cells"].partition(": ")
        self.boards, self.cells, self.calls = [], {}, []

    def __call__(self, frame, event, _):
        code = frame.f_code
        if code.co_filename != "<plain>" or code.co_name == "__annotate__":
            return None
        # Python 3.12.1 to 3.12.9 break a top-level comprehension whose `f_locals` are read.
        names = frame.f_globals | ({} if code.co_name == "<module>" else dict(frame.f_locals))
        with suppress(Exception):
            rows = [list(row) for row in eval(self.board, names)]
            if [rows] != self.boards[-1:]:
                self.boards.append(rows)
        if self.function in ("*", code.co_name):
            with suppress(Exception):
                self.cells |= dict.fromkeys(map(tuple, eval(self.held, names)))
        if event == "call" and code.co_flags & inspect.CO_OPTIMIZED and code.co_name[0] != "<":
            numbers = {
                name: repr(value) for name, value in frame.f_locals.items() if type(value) is int
            }
            self.calls.append((code.co_name, numbers))
        return self


@pytest.mark.slow
@pytest.mark.parametrize("labels", LABELS, ids=lambda labels: labels["file"])
def test_the_replay_is_what_a_plain_tracer_sees(labels, capsys):
    source, plain = text(labels["file"][:-3]), PlainTracer(labels)
    random.seed(1)
    sys.settrace(plain)
    try:
        exec(compile(source, "<plain>", "exec"), {"__name__": "__main__"})
    finally:
        sys.settrace(None)
    printed = capsys.readouterr().out
    random.seed(1)
    trace = ml.watch_code(source)
    states = list(trace)

    assert (trace.outcome, trace.maze, trace.path) == ("finished", None, None)
    assert trace.source == source.splitlines()
    assert states[-1].output == printed == capsys.readouterr().out
    calls = [state.calls[-1] for state in states if state.action == "call"]
    assert [call.name for call in calls] == [name for name, _ in plain.calls]
    assert all(
        numbers.items() <= call.variables.items() for call, (_, numbers) in zip(calls, plain.calls)
    )
    whole = [
        rows for rows in plain.boards if list(map(len, rows)) == list(map(len, plain.boards[-1]))
    ]
    shown = iter(state.board for state in states)
    assert all(rows in shown for rows in whole) and bool(whole) == bool(states[-1].board)
    if labels["cells"] != "?":
        rows, cols = (len(whole[-1]), len(whole[-1][0])) if whole else (0, 0)
        expected = [(row, col) for row, col in plain.cells if 0 <= row < rows and 0 <= col < cols]
        assert list(dict.fromkeys(cell for state in states for cell in state.frontier)) == expected
    assert sum(bool(state.explanation) for state in states) > 1


def test_variables_are_as_they_were_at_each_step():
    trace = ml.watch_code(
        "def keep(found, path):\n"
        "    found.append(path)\n"
        "    path.append(1)\n"
        "    del path\n"
        "    return len(found)\n"
        "results = []\n"
        "keep(results, [])\n"
    )
    inside = [state for state in trace if state.calls]
    assert [state.calls[0].variables for state in inside[::-1]] == [
        {"found": "[[1]]"},
        {"found": "[[1]]"},
        {"found": "[[1]]", "path": "[1]"},
        {"found": "[[]]", "path": "[]"},
        {"found": "[]", "path": "[]"},
        {"found": "[]", "path": "[]"},
    ]
    assert inside[3].calls[0].changed == ["found", "path"]
    assert inside[3].top_level.variables["results"] == "[[1]]"
    assert inside[-1].explanation == "keep returns 1."


def test_recording_runs_none_of_the_programs_own_code(capsys):
    ml.watch_code(
        "from collections import defaultdict\n"
        "class Loud:\n"
        "    @property\n"
        "    def cells(self):\n"
        "        print('read')\n"
        "        return [[0]]\n"
        "table, loud, i = defaultdict(list), Loud(), 0\n"
        "if i and table[i][i] and loud.cells[i][i]:\n"
        "    pass\n"
        "print(dict(table))\n"
    )
    assert capsys.readouterr().out == "{}\n"


def test_a_crash_keeps_its_calls_and_lights_its_own_line():
    trace = ml.watch_code(
        "import random\ndef down(n):\n    if n:\n        down(n - 1)\n"
        "    random.choice([])\ndown(2)"
    )
    last = trace[-1]
    assert (trace.outcome, last.action, last.line) == ("crashed", "crash", 4)
    assert [call.variables["n"] for call in last.calls] == ["2", "1", "0"]
    assert "IndexError" in trace.summary and len(trace.source) == 6


@pytest.mark.parametrize(
    ("source", "outcome", "words", "line"),
    [
        ("x = 1\nif x\n", "crashed", "SyntaxError", 1),
        ("def f():\n    f()\nf()", "crashed", "RecursionError", 1),
        ("x = 1\nraise KeyboardInterrupt\nx = 2", "stopped", "interrupted", 1),
        ("import sys\nsys.exit()\nx = 2", "finished", "exit", 1),
        ("", "finished", "finished", 0),
        ("\ufeffx = 1\r\ny = 2\r\n", "finished", "finished", 1),
    ],
)
def test_every_ending_is_named(source, outcome, words, line):
    limit = sys.getrecursionlimit()
    trace = ml.watch_code(source)
    assert (trace.outcome, trace[-1].line) == (outcome, line) and words in trace.summary
    assert (sys.gettrace(), sys.getrecursionlimit()) == (None, limit)
    assert ml.Player(trace, step=-1).slider.value == len(trace) - 1


def test_an_endless_run_is_stopped_even_under_a_bare_except(monkeypatch):
    monkeypatch.setattr("mazelib.watching.record.execution.MAX_LINES", 5000)
    monkeypatch.setattr("mazelib.watching.record.execution.OVERTIME_SECONDS", 0.1)
    trace = ml.watch_code(
        "while True:\n    try:\n        print('x' * 99)\n    except:\n        pass"
    )
    assert trace.outcome == "stopped" and "5,000 lines" in trace.summary and len(trace) == 5001
    assert trace[-1].output.endswith("left out)\n") and len(trace[-1].output) < 101_000


def test_awkward_values_are_shown_short(capsys):
    trace = ml.watch_code(
        "class Bad:\n"
        "    def __repr__(self):\n"
        "        print('noise')\n"
        "        raise ValueError\n"
        "def f(bad, long, loop, huge):\n"
        "    loop.append(loop)\n"
        "f(Bad(), list(range(10**6)), [], 10**5000)\n"
    )
    shown = trace[-2].calls[0].variables
    assert shown["bad"] == "Bad()" and shown["long"].endswith("999998, 999999]")
    assert max(map(len, shown.values())) <= 200 and capsys.readouterr().out == ""


@pytest.mark.parametrize(
    "write",
    [
        "grid[r][c] = 7",
        "row = grid[r]; row[c] = 7",
        "grid[r] = grid[r][:c] + [7] + grid[r][c + 1 :]",
        "grid[int(r)][c] += 7",
        "grid[r].__setitem__(c, 7)",
    ],
)
def test_each_kind_of_write_to_a_large_board_shows_at_once(write):
    trace = ml.watch_code(
        "grid = [[0] * 60 for _ in range(60)]\n"
        f"for r in range(50):\n    c = r + grid[r][r] + 1\n    {write}\n    done = r\n"
    )
    after = [state for state in trace if state.line == 4 and state.action == "line"]
    assert [sum(map(sum, state.board)) for state in after] == list(range(7, 357, 7))


def test_board_and_stack_can_be_named():
    chessboard = '[["Q" if c == q else "." for c in range(4)] for q in columns]'
    trace = ml.watch_code(text("queens-as-columns"), board=chessboard)
    solution = [list(row) for row in [".Q..", "...Q", "Q...", "..Q."]]
    assert solution in [state.board for state in trace]
    trace = ml.watch_code(text("numpy-bfs"), board="steps")
    assert trace[-1].board[0] == [0, 1, -1, 7, 8] and "`steps`" in trace.notes[0]
    trace = ml.watch_code(text("short-methods"), stack="enter")
    assert trace.notes[1] == "Stack: the calls of `enter`."


def test_what_is_unsure_is_left_out_with_the_way_to_name_it():
    trace = ml.watch_code(text("no-grid"))
    assert trace.notes == []
    trace = ml.watch_code(text("global-grid"), board="feld", stack="trial")
    assert "`trial` is no list" in trace.notes[0] and "no variable `feld`" in trace.notes[1]
    assert (trace[-1].board, trace[-1].frontier) == (None, [])
    with pytest.raises(ml.MazeError, match="not a Python expression"):
        ml.watch_code("x = 1", board="[1,")


def test_a_second_grid_becomes_marks():
    assert ml.watch_code(text("two-mazes")).notes[0] == "Board: `grid`, with marks from `visited`."


def test_the_jumps_lead_where_they_say():
    trace = ml.watch_code(text("queens"))
    for step in trace.jumps["change"][1:]:
        assert trace[step].board != trace[step - 1].board
    backtracks = [trace[step].explanation for step in trace.jumps["backtrack"]]
    assert backtracks == ["seat returns False."] * 2
    state = next(state for state in trace if "if seat(" in trace.source[state.line])
    over = trace[trace.step_over(state.step)]
    assert trace.source[over.line].strip() == 'board[row][col] = "."'
    assert len(over.calls) == len(state.calls) and trace.step_back_over(over.step) == state.step


def test_the_tree_grows_with_the_run():
    trace = ml.watch_code(text("no-grid"))
    assert ml.plot_tree(trace).get_title() == "Call tree: 16 calls"
    deepest = next(state for state in trace if len(state.calls) == 4)
    labels = [label.get_text() for label in ml.plot_tree(deepest).texts]
    assert {"picked=[0]", "picked=[0, 1]", "picked=[0, 1, 2]"} < set(labels)
    search = ml.solve(ml.example("classic"))
    edges, branch = ml.plot_tree(search[12]).lines
    assert len(branch.get_xdata()) == len(search[12].stack) and len(edges.get_xdata()) == 3 * 10
    with pytest.raises(ml.MazeError, match="no search tree"):
        ml.plot_tree(ml.watch_code("x = 1"))


@pytest.mark.parametrize("name", ["queens", "class-with-nodes", "dijkstra", "linked-stack"])
def test_an_interrupt_anywhere_inside_the_recorder_keeps_the_steps(name, monkeypatch):
    left = 0

    def interrupting(*arguments):
        nonlocal left
        left -= 1
        if left == 0:
            raise KeyboardInterrupt
        return is_plain(*arguments)

    monkeypatch.setattr("mazelib.watching.record.heap.is_plain", interrupting)
    for left in range(1, 30, 3):  # noqa: B007
        trace = ml.watch_code(text(name))
        assert trace.outcome == "stopped" and trace[-1].action == "stop"
        assert [state.explanation for state in trace[-3:]][-1] == "The program was interrupted."


def test_a_list_whose_slots_are_only_written_is_no_stack():
    trace = ml.watch_code("slots = [None] * 4\nfor top in range(3):\n    slots[top] = top")
    assert trace.notes == [] and trace.frontiers == []
