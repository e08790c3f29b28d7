"""What each step says: its conditions, its reads, its values and its node of the tree."""

import re

import pytest
from places import DATA

import mazelib as ml
from mazelib.view.playback import lane_for


def sample(name):
    return ml.watch_code((DATA / f"{name}.py").read_text(encoding="utf-8"))


def sentences(source):
    return [state.explanation for state in ml.watch_code(source)]


def panels(state):
    return " ".join(panel.text for panel in lane_for(state.trace).frame(state.step).panels)


def tree_of(trace):
    nodes = range(len(trace.tree.parents))
    return [(trace.tree.label(node), trace.tree.result(node)) for node in nodes]


def test_only_the_parts_that_ran_are_conditions():
    trace = ml.watch_code("r, c = 1, 0\nif r < 0 or c <= 0 or r > 9:\n    pass")
    assert trace[1].conditions == [("r < 0", False), ("c <= 0", True)]
    assert trace[1].explanation == "`c <= 0` is True, since c is 0."
    marks = lane_for(trace).frame(1).tests
    assert [(trace.source[1][mark.first : mark.end], mark.outcome) for mark in marks] == [
        ("r < 0", "false"),
        ("c <= 0", "true"),
        ("r > 9", "skipped"),
    ]


@pytest.mark.parametrize(
    ("source", "told"),
    [
        ("if not (0 <= r and r < 3): pass", "`not (0 <= r and r < 3)` is False, since r is 1."),
        ("if not (r < 0 and r < 3): r", "`r < 0` is False, since r is 1. So `not (r < 0 and"),
        ("if r in seen: pass", "`r in seen` is True, since r is 1."),
        (
            "if grid[r - 1][r]: pass",
            "`grid[r - 1][r]` is True, since it is 2. It reads grid[0][1].",
        ),
    ],
)
def test_a_line_is_told_with_the_values_that_matter(source, told):
    setting = "r, seen, grid = 1, set(range(50)), [[1, 2], [3, 4]]\n"
    assert sentences(setting + source)[1].startswith(told)


def test_a_change_to_a_long_value_names_its_key():
    told = sentences("color = dict.fromkeys(range(30), 'white')\ncolor[17] = 'grey'")[-2]
    assert told == "This line sets color[17] to 'grey'."


def test_a_read_says_when_it_wraps_round_or_is_outside():
    trace = ml.watch_code(
        "grid = [[1, 2], [3, 4]]\nfor row in 1, -1, 2:\n    value = grid[row][row - row]"
    )
    reading = [state for state in trace[:-1] if state.line == 2]
    assert [state.reads for state in reading] == [[(1, 0)], [(1, 0)], []]
    assert "The index `row` is -1, so Python counts from the end." in reading[1].explanation
    assert trace[-1].explanation.startswith("The index 2 is out of range, in grid[2].")


def test_the_manuals_example_leads_from_the_wrong_cell_to_its_cause():
    manual = (DATA.parents[1] / "docs/watching.md").read_text(encoding="utf-8")
    trace = ml.watch_code(manual.split("%%watch\n")[1].split("```")[0])
    svg = lane_for(trace).frame(len(trace) - 1).sketches[0].svg()
    step = int(re.search(r'data-cells="(\d+)', svg)[1])
    assert trace[step].explanation.endswith("`c <= 0` is True, since c is 0.")


def test_a_dropped_result_is_told_and_stays_in_the_tree():
    trace = sample("pictures/tree-no-return")
    told = "holds returns True, but its caller does not use that value."
    assert any(told in state.explanation for state in trace)
    assert tree_of(trace)[1:3] == [("fork=Fork(20)", "None"), ("fork=Fork(40)", "True")]
    assert trace.tree.dropped == {2}


def test_a_log_does_not_crowd_out_the_stop():
    assert tree_of(sample("pictures/tree-labels")) == [
        (f"stop={stop}", "log") for stop in range(10, 70, 10)
    ]


def test_starred_and_decorated_calls_have_their_arguments():
    trace = ml.watch_code(
        "def logged(f):\n    def wrapper(*args):\n        return f(*args)\n    return wrapper\n"
        "@logged\ndef down(n):\n    return n and down(n - 1)\ndown(2)"
    )
    assert [label for label, _ in tree_of(trace)] == ["n=2", "n=1", "n=0"]
    trace = ml.watch_code("def down(*cell):\n    cell[0] and down(cell[0] - 1, 5)\ndown(1, 5)")
    assert [label for label, _ in tree_of(trace)] == ["cell=(1, 5)", "cell=(0, 5)"]


def test_a_missing_base_case_shows_the_arguments_running_away():
    trace = ml.watch_code("def f(n):\n    return f(n - 2)\nf(7)")
    sketch = lane_for(trace).frame(len(trace) - 1).tree.svg()
    last = trace[-1].calls[-1].variables["n"]
    assert int(last) < -1000 and all(f">n={n}<" in sketch for n in (7, 5, 3, last))


def test_calls_that_return_at_once_are_no_backtrack():
    trace = sample("pictures/probe-calls")
    assert (len(trace.tree.parents), len(trace.tree.pruned)) == (33, 25)
    assert [trace[step].cell for step in trace.jumps["backtrack"]] == [(2, 1)]


def test_a_search_that_pushes_all_neighbors_backtracks():
    assert len(sample("pictures/helper-steps").jumps["backtrack"]) > 0


def test_one_list_in_two_places_shows():
    trace = sample("pictures/no-copy")
    state = next(state for state in trace if "ways[0]" in state.explanation)
    assert "`coins` and `ways[0]` are one and the same list" in state.explanation
    assert "are one and the same list" in panels(state)
    told = sentences("grid = [[0] * 2] * 2\nr = c = 0\ngrid[r][c] = grid[r][c] + 1")[-2]
    assert told.startswith("This line sets grid[0][0] to 1. `grid[0]` and `grid[1]` are one")


def test_a_long_value_is_cut_between_fields():
    trace = ml.watch_code(
        "class Node:\n    def __init__(self, key, left=None, right=None):\n"
        "        self.key, self.left, self.right = key, left, right\n"
        "root = Node(8, Node(3, Node(1), Node(6)), Node(10))"
    )
    assert "root = Node(key=8, left=Node(…), right=Node(…))" in panels(trace[-1])


def test_a_generator_is_one_call_that_goes_on():
    told = " ".join(sentences("def ticks():\n    while True: yield\ng = ticks()\nnext(g); next(g)"))
    assert told.count("ticks yields None") == 2
    assert (told.count("Call ticks()"), told.count("Resume ticks()")) == (1, 1)


def test_a_class_attribute_is_a_value():
    trace = ml.watch_code("class Solver:\n    steps = 0\nSolver.steps += 1")
    assert trace[-1].top_level.variables["Solver"] == "<class Solver: steps=1>"


def test_a_function_is_no_variable():
    assert "twice" not in panels(ml.watch_code("def twice(n): pass\nx = 1")[-1])


def test_two_objects_of_one_class_are_two_stacks():
    states = sample("pictures/merged-stacks")
    held = {
        (picture.name, item)
        for state in states
        for picture in state.pictures
        for item in picture.values
    }
    assert {item for name, item in held if name == "plates.things"} == {"red", "blue"}
    assert {item for name, item in held if name == "pile.things"} == set("drawer")


def test_a_digger_and_then_a_solver_each_have_their_frontier():
    trace = sample("pictures/one-frontier")
    assert trace.notes[1:] == ["Stack: `spade`.", "Queue: `wave`."]
    assert all(search.cells[0] == (1, 1) for search in trace.frontiers)


@pytest.mark.parametrize("name", ["path-argument", "off-board-newest"])
def test_the_newest_cell_is_that_of_the_newest_call(name):
    calls = [state for state in sample(f"pictures/{name}") if state.action == "call"]
    for state in calls:
        row, col = (int(state.calls[-1].variables[name]) for name in "rc")
        is_inside = 0 <= row < len(state.board) and 0 <= col < len(state.board[0])
        assert state.cell == ((row, col) if is_inside else None)
    assert len(calls) > 5


def test_an_entry_stands_on_its_own_cell_and_not_on_its_parents():
    trace = sample("pictures/marked-late")
    assert trace.notes[1] == "Stack: `pile.visits`."
    assert trace.frontiers[0].cells[:3] == [(0, 0), (1, 0), (0, 1)]
    twice = next(state for state in trace if len(set(state.frontier)) < len(state.frontier))
    assert "×2" in lane_for(trace).frame(twice.step).sketches[0].svg()


def test_each_solution_is_an_answer_in_the_tree():
    assert len(sample("pictures/no-solution-stop").tree.answers) == 2
