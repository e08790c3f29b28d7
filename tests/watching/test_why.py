"""Every value leads to the step that gave it."""

import re

from places import DATA

import mazelib as ml
from mazelib.view.playback import lane_for


def sample(name):
    return ml.watch_code((DATA / f"{name}.py").read_text(encoding="utf-8"))


def code_at(trace, step):
    return trace.source[trace[step].line].strip()


def links(trace, step):
    """The text of each value that a step's line reads, with the step that it leads to."""
    pieces = lane_for(trace).frame(step).why.pieces
    return {piece.text: piece.step for piece in pieces if piece.step is not None}


def follow(trace, *beginnings):
    """Click the last printed line, and then the values whose text begins so."""
    step = lane_for(trace).index.setup()["printed"][-1][2]
    for beginning in beginnings:
        step = next(to for text, to in links(trace, step).items() if text.startswith(beginning))
    return step


def cell_click(trace, row, col):
    svg = lane_for(trace).frame(len(trace) - 1).sketches[0].svg()
    return re.findall('data-cells="(.*?)"', svg)[row].split()[col]


def test_a_returned_value_leads_into_its_call():
    trace = sample("pictures/tree-no-return")
    step = follow(trace, "holds(…) → None", "holds(…) → None")
    assert code_at(trace, step) == "holds(fork.high, wanted)"
    assert "holds(…) → True" in links(trace, step)


def test_the_calls_of_a_comprehension_can_be_followed():
    trace = ml.watch_code("def f(n):\n    return -n\nprint([f(n) for n in (1, 2)])")
    assert list(links(trace, follow(trace))) == ["f(1) → -1", "f(2) → -2"]


def test_a_change_to_a_list_does_not_only_pass_it_on():
    trace = ml.watch_code("row = []\nrow.append(1)\nrow.append(2)\nprint(row)")
    assert links(trace, follow(trace)) == {"row = [1, 2]": 2}


def test_a_popped_value_leads_to_its_push():
    trace = sample("bugs/operands-swapped")
    step = follow(trace, "evaluate(…) → -7.0", "stack.pop() → -7.0")
    assert code_at(trace, step) == "stack.append(b / a)"
    step = follow(trace, "from line", "from line", "b = -17")
    assert code_at(trace, step) == "b = stack.pop()"
    step = links(trace, step)["stack.pop() → -17"]
    assert {"a = 3", "b = 20"} <= links(trace, step).keys()


def test_a_field_leads_to_its_store():
    trace = sample("bugs/linked-push-order")
    step = follow(trace, "word", "pop(…)", "item", "self.top =")
    assert code_at(trace, step) == "self.top = node"
    svg = lane_for(trace).frame(len(trace) - 1).sketches[0].svg()
    link = int(re.search(r'data-goes-to="(\d+)"><title>next', svg)[1])
    assert code_at(trace, link) == "node.next = self.top"


def test_a_list_leads_to_its_last_change():
    trace = sample("pictures/no-copy")
    assert code_at(trace, follow(trace, "pay(…)", "ways")) == "ways.append(coins)"
    trace = ml.watch_code("grid = [[0], [0]]\ngrid[1][0] = 5\nprint(grid)")
    assert code_at(trace, follow(trace, "grid")) == "grid[1][0] = 5"


def test_a_variable_leads_to_its_assignment_and_an_argument_to_its_call():
    trace = ml.watch_code("def f(n):\n    m = n + 1\n    return m\nx = 1\nf(x)")
    rows = lane_for(trace).frame(len(trace) - 3).panels[0].rows
    chips = {piece.text: piece.step for row in rows for piece in row.pieces[1:]}
    found = {text: code_at(trace, step) for text, step in chips.items()}
    assert found == {"n = 1": "f(x)", "m = 2": "m = n + 1", "x = 1": "x = 1"}


def test_what_python_skips_is_not_read():
    trace = ml.watch_code("a, b, c = 0, 1, 2\nx = b if a > 0 and b > 0 else c\nif a: x = b")
    assert list(links(trace, 1)) == ["a = 0", "c = 2"] and list(links(trace, 2)) == ["a = 0"]


def test_a_value_is_read_after_the_call_that_changes_it():
    trace = ml.watch_code("def f():\n    global n\n    n = 5\n    return 1\nn = 0\nprint(f() + n)")
    assert code_at(trace, follow(trace, "n = 5")) == "n = 5"


def test_an_item_keeps_its_origin_when_it_moves():
    trace = ml.watch_code(
        "import heapq\nheap, queue = [], [7]\nheapq.heappush(heap, 5)\nheapq.heappush(heap, 2)\n"
        "queue.append(8)\nqueue.pop(0)\nprint(heap[1], queue[0], heapq.heappop(heap))"
    )
    found = {text: code_at(trace, step) for text, step in links(trace, follow(trace)).items()}
    assert found["heap[1] = 5"] == "heapq.heappush(heap, 5)"
    assert found["queue[0] = 8"] == "queue.append(8)"
    assert found["heapq.heappop(heap) → 2"] == "heapq.heappush(heap, 2)"


def test_a_cell_that_was_never_reached_leads_to_the_search_beside_it():
    trace = sample("bugs/direction-typo")
    click = cell_click(trace, 4, 4)
    assert click[0] == "n" and trace[int(click[1:])].cell == (2, 3)
    assert cell_click(trace, 1, 0)[0] == "r"
    assert code_at(trace, int(cell_click(trace, 0, 1))) == "stack.append((nr, nc))"


def test_a_vertex_that_was_never_reached_says_so():
    trace = sample("graphs/vertex-objects")
    svg = lane_for(trace).frame(len(trace) - 1).sketches[0].svg()
    step = int(re.search(r'data-goes-to="(\d+)" data-remark="The search never reached y', svg)[1])
    assert trace[step].graph.frontier == ["a"]
    note = int(re.search(r'data-goes-to="(\d+)"><title>color of c', svg)[1])
    assert code_at(trace, note) == 'v.color = "black"'


def test_a_line_that_never_ran_leads_to_what_kept_it_from_running():
    trace = ml.watch_code(
        "def unused():\n    return 0\n"
        "def f(n):\n    if n > 5:\n        if n > 9:\n            n = 9\n    return n\n    n = 1\n"
        "f(1), f(2)"
    )
    blockers = lane_for(trace).index.setup()["blockers"]
    assert {line: code_at(trace, step) for line, (step, _) in blockers.items()} == {
        1: "def unused():",
        4: "if n > 5:",
        5: "if n > 5:",
        7: "return n",
    }
    assert trace[blockers[5][0]].calls[0].variables == {"n": "2"}
