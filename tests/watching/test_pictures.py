"""Each picture holds what the program holds, and has a meaning only when the run proves it."""

import inspect
import random
import re
import sys
import warnings
from collections import defaultdict

import pytest
from places import DATA

import mazelib as ml
from mazelib.view.playback import lane_for

FOLDERS = ["structures", "graphs", "pictures", "bugs", "programs"]
FILES = [file for name in FOLDERS for file in sorted((DATA / name).glob("*.py"))]
JUDGED_STEPS = 250
SEARCH = f"""
grid = {ml.generate(7, 9, seed=2).grid.tolist()}
seen, depth, marks = set(), dict(), [[0] * 9 for _ in range(7)]
todo = [(1, 1)]
while todo:
    r, c = todo.pop()
    {{mark}}
    for r, c in [(r + 1, c), (r, c + 1), (r - 1, c), (r, c - 1)]:
        if 0 < c < 8 and grid[r][c] == 0 and not ((r, c) in seen or (r, c) in depth or marks[r][c]):
            todo.append((r, c))
"""


def text(name):
    return (DATA / f"{name}.py").read_text(encoding="utf-8")


def words(state):
    """The text of each sketch that the player draws."""
    sketches = lane_for(state.trace).frame(state.step).sketches
    return [re.findall("<text[^>]*>(.*?)</text>", sketch.svg()) for sketch in sketches]


def at_line(trace, code, run=0):
    lines = [state for state in trace if state.action == "line"]
    return [state for state in lines if trace.source[state.line].strip() == code][run]


def run_plainly(source, on_line):
    """Call `on_line` with the frames of the top level and of the open calls, before each line."""
    code = compile(source, "<plain>", "exec")

    def is_shown(frame):
        own = frame.f_code
        is_function = own.co_flags & inspect.CO_OPTIMIZED and not own.co_name.startswith("<")
        return own is code or (is_function and own.co_filename == "<plain>")

    def trace(frame, event, _):
        if not is_shown(frame):
            return None
        if event == "line":
            frames = []
            while frame:
                frames.append(frame)
                frame = frame.f_back
            on_line(list(filter(is_shown, reversed(frames))))
        return trace

    random.seed(1)
    sys.settrace(trace)
    try:
        exec(code, {"__name__": "__main__"})
    finally:
        sys.settrace(None)


def evaluate(expression, frame):
    # Python 3.12.1 to 3.12.9 break a top-level comprehension whose `f_locals` are read.
    own = {} if frame.f_code.co_name == "<module>" else dict(frame.f_locals)
    return eval(expression, frame.f_globals | own)


def is_drawn_as(drawn, real):
    """An object or a list inside a box is drawn as text."""
    return drawn == real if isinstance(real, int | float | str | None) else True


def are_drawn_as(drawn, real):
    return len(drawn) == len(real) and all(map(is_drawn_as, drawn, real))


def is_true(picture, frames):
    real = evaluate(picture.name, frames[0 if picture.owner is None else picture.owner + 1])
    pointed = {text: evaluate(text, frames[-1]) for text in picture.pointers}
    if picture.kind == "nodes":
        nodes = {0: real} | {picture.pointers[text]: node for text, node in pointed.items()}
        for source, field, target in picture.links * len(picture.values):
            if source in nodes:
                node = eval(f"node.{field}", {"node": nodes[source]})
                if node is None or nodes.setdefault(target, node) is not node:
                    return False
        fields = [(at, *pair) for at in nodes for pair in picture.values[at].items()]
        return nodes[0] is real and all(
            is_drawn_as(v, getattr(nodes[at], f)) for at, f, v in fields
        )
    if pointed != picture.pointers:
        return False
    if picture.kind == "table":
        return len(picture.values) == len(real) and all(map(are_drawn_as, picture.values, real))
    if picture.kind == "dict" and not are_drawn_as(picture.values.values(), real.values()):
        return False
    return are_drawn_as(picture.values, real)


@pytest.mark.parametrize(
    "file", [file for file in FILES if file.stem != "too-long"], ids=lambda file: file.stem
)
def test_every_picture_is_what_a_plain_run_holds(file):
    source = file.read_text(encoding="utf-8")
    random.seed(1)
    trace = ml.watch_code(source)
    ours, theirs, verdicts = defaultdict(list), defaultdict(int), []
    for state in trace:
        if state.action == "line":
            ours[state.line + 1].append(state)

    def count(frames):
        theirs[frames[-1].f_lineno] += 1

    run_plainly(source, count)
    # A statement over several lines has other steps here than in a plain tracer.
    paired = {line: iter(states) for line, states in ours.items() if len(states) == theirs[line]}
    judged = set(range(0, len(trace), len(trace) // JUDGED_STEPS + 1))

    def judge(frames):
        state = next(paired.get(frames[-1].f_lineno, iter([])), None)
        if state and state.step in judged:
            verdicts.extend(
                (state, picture, is_true(picture, frames)) for picture in state.pictures
            )

    run_plainly(source, judge)
    assert verdicts or file.stem == "own-getitem"
    assert [(state, picture) for state, picture, holds in verdicts if not holds] == []
    lane = lane_for(trace)
    steps = [
        near for step in sorted(judged)[::25] for near in range(step, min(step + 3, len(trace)))
    ]
    forward = [lane.frame(step).to_json() for step in steps]
    assert [lane.frame(step).to_json() for step in reversed(steps)] == forward[::-1]


@pytest.mark.parametrize(
    ("name", "line", "kind", "pointers"),
    [
        ("array-stack", "self.data[self.top] = item", "array", {"self.top": 0}),
        ("array-stack", "self.top += 1", "array", {"self.top": -1}),
        ("array-stack", "print(stack.pop() + stack.pop())", "array", {"stack.top": 3}),
        ("linked-stack", "return node.item", "nodes", {"self.top": 0, "node": 1}),
        ("cursor-in-a-string", "opened.append(text[i])", "array", {"i": 0}),
        ("memo-table", "return best[n][room]", "table", {"n": 1, "room": 4}),
        ("memo-dict", "return known[n]", "dict", {"n": 2}),
    ],
)
def test_pointers_stand_where_the_code_indexes(name, line, kind, pointers):
    picture = at_line(ml.watch_code(text(f"structures/{name}")), line).pictures[0]
    assert (picture.kind, picture.shown_as) == (kind, None)
    assert pointers.items() <= picture.pointers.items()


@pytest.mark.parametrize(
    ("table", "pointers"),
    [("{(0, 0): 1}", {"(r, c)": (2, 1)}), ("__import__('numpy').zeros((3, 3))", {"r": 2, "c": 1})],
)
def test_a_pair_is_one_key_of_a_dict_and_two_indexes_of_an_array(table, pointers):
    trace = ml.watch_code(f"cost = {table}\nr, c = 2, 1\ncost[r, c] = 5\nprint(cost[r, c])")
    markers = at_line(trace, "print(cost[r, c])").pictures[0].markers
    assert {marker.text: marker.at for marker in markers} == pointers


def test_the_bounds_of_a_binary_search_are_pointers_and_a_long_list_shows_the_part_in_use():
    trace = ml.watch_code(
        "a, low, high = list(range(0, 3000, 3)), 0, 999\n"
        "while low < high:\n"
        "    mid = (low + high) // 2\n"
        "    if a[mid] < 1000:\n"
        "        low = mid + 1\n"
        "    else:\n"
        "        high = mid\n"
    )
    state = at_line(trace, "if a[mid] < 1000:")
    assert state.pictures[0].pointers == {"mid": 499, "low": 0, "high": 999}
    assert {"499", "1497", "999", "…"} <= set(words(state)[0]) and len(words(state)[0]) < 40


def test_a_swap_is_seen_as_a_swap():
    trace = ml.watch_code("a, i, j = [5, 6, 7], 0, 2\na[i], a[j] = a[j], a[i]\na[i] = 9\npass")
    assert ["swapped" in words(trace[step])[0] for step in (1, 2, 3)] == [False, True, False]


def test_a_loops_variable_stands_at_its_own_item():
    trace = ml.watch_code("word = 'aba'\nfor letter in word:\n    print(letter)")
    markers = [at_line(trace, "print(letter)", run).pictures[0].markers for run in range(3)]
    assert [marker.at for (marker,) in markers] == [0, 1, 2]


def places_of_nodes(state):
    svg = lane_for(state.trace).frame(state.step).sketches[0].svg()
    found = re.findall(r'<text x="([\d.]+)" y="([\d.]+)"[^>]*>(\d+)</text>', svg)
    return {int(key): (float(x), float(y)) for x, y, key in found}


def test_a_tree_is_drawn_as_it_is_at_each_step():
    trace = ml.watch_code(text("structures/tree-that-changes"))
    before, after = places_of_nodes(at_line(trace, "mirror(root)")), places_of_nodes(trace[-1])
    assert sorted(before, key=before.get) == [1, 2, 3, 4, 6, 7, 9]
    assert sorted(after, key=after.get) == [9, 7, 6, 4, 3, 2, 1]
    assert 10 not in places_of_nodes(ml.watch_code(text("pictures/tree-loses-its-shape"))[-1])


def test_a_parent_field_does_not_change_a_trees_shape():
    places = places_of_nodes(ml.watch_code(text("structures/tree-by-a-loop"))[-1])
    assert sorted(places, key=places.get) == [1, 3, 6, 8, 10]
    assert places[8][1] < places[3][1] == places[10][1] < places[6][1]


def test_a_node_that_links_to_itself_shows_that():
    (picture,) = ml.watch_code(text("bugs/linked-push-order"))[-1].pictures[:1]
    assert (picture.values, picture.links) == ([{"item": "k"}], [(0, "next", 0)])


def test_pegs_stand_side_by_side_in_the_programs_order():
    trace = ml.watch_code(text("pictures/names-of-two-calls"))
    for run in range(7):
        (sketch,) = words(at_line(trace, "there.append(here.pop())", run))
        assert [word for word in sketch if len(word) > 1 and word != "empty"] == [
            "here",
            "there",
            "spare",
        ]


@pytest.mark.parametrize(
    ("name", "meaning"),
    [
        ("structures/own-maze-class", "maze"),
        ("pictures/wall-guess", "maze"),
        ("pictures/memo-as-maze", None),
        ("pictures/wrong-bound", None),
        ("pictures/queens-as-graph", "chessboard"),
        ("graphs/no-edge-is-huge", "graph"),
    ],
)
def test_a_meaning_needs_proof(name, meaning):
    trace = ml.watch_code(text(name))
    assert {state.pictures[0].shown_as for state in trace[-9:] if state.pictures} == {meaning}


def test_a_maze_hides_no_value_that_the_program_wrote():
    trace = ml.watch_code(
        "grid = [list('..B'), list('B..'), list('B.B')]\n"
        "def go(r, c):\n"
        "    if r < 3 and c < 3 and grid[r][c] == '.':\n"
        "        grid[r][c] = 'B'\n"
        "        go(r + 1, c), go(r, c + 1)\n"
        "go(0, 0)"
    )
    assert trace[-1].pictures[0].shown_as == "maze" and words(trace[-1])[0].count("B") == 5


def test_a_high_cost_is_not_a_wall():
    trace = ml.watch_code(
        "import heapq\n"
        "costs = [[1, 2, 1, 1, 1], [1, 9, 9, 9, 1], [1, 1, 1, 5, 1]]\n"
        "straight = sum(costs[1][c] for c in range(5))\n"
        "heap, seen = [(0, (1, 0))], {(1, 0)}\n"
        "while heap[0][1] != (1, 4):\n"
        "    cost, (r, c) = heapq.heappop(heap)\n"
        "    for a, b in (r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1):\n"
        "        if 0 <= a < 3 and 0 <= b < 5 and (a, b) not in seen:\n"
        "            seen.add((a, b))\n"
        "            heapq.heappush(heap, (cost + costs[a][b], (a, b)))"
    )
    assert (trace[-1].pictures[0].name, trace[-1].pictures[0].shown_as) == ("costs", None)


def test_our_maze_is_a_maze_without_a_search():
    trace = ml.watch_code("import mazelib\nmaze = mazelib.example()\nmaze.is_open((1, 1))")
    assert [(picture.name, picture.shown_as) for picture in trace[-1].pictures] == [
        ("maze.grid", "maze")
    ]


def test_each_puzzle_has_its_own_walls():
    trace = ml.watch_code(text("programs/two-mazes"))
    last = lane_for(trace).frame(len(trace) - 1).sketches[0].svg()
    assert not re.search(r'<text[^>]*fill="#1a1a1a">[01]<', last)


@pytest.mark.parametrize(
    ("name", "neighbors"),
    [
        ("no-edge-is-huge", {0: [1, 3], 1: [0, 2], 2: [1, 4], 3: [0], 4: [2]}),
        ("lonely-vertex-zero", {0: [], 1: [2], 2: [1, 3], 3: [2], 4: [5], 5: [4]}),
        (
            "tree-in-a-dict",
            {"F": ["B", "G"], "B": ["A", "D"], "G": ["I"], "A": [], "D": [], "I": []},
        ),
        (
            "vertex-objects",
            {"a": ["b", "f"], "b": ["c"], "f": ["c"], "c": [], "x": ["y"], "y": ["a"]},
        ),
    ],
)
def test_a_graph_has_every_vertex_and_no_false_edge(name, neighbors):
    assert ml.watch_code(text(f"graphs/{name}"))[-1].graph.neighbors == neighbors


def test_the_slots_of_an_order_are_no_vertices():
    trace = ml.watch_code(
        "g, order, free = [[], [0], [1], [2]], [None] * 4, [0, 1, 2, 3]\n"
        "def visit(u):\n    for v in g[u]:\n        visit(v)\n    order[free.pop()] = u\n"
        "visit(3)"
    )
    assert trace.notes[0] == "Graph: `g`." and "order" in [
        picture.name for picture in trace[-1].pictures
    ]


def test_a_color_is_no_edge():
    trace = ml.watch_code(text("pictures/colour-as-edge"))
    assert {at_line(trace, "paint[n] = shade", run).graph.current_edge for run in range(4)} == {
        None
    }


def test_each_entry_stands_under_the_one_that_pushed_it():
    tree = ml.watch_code(text("pictures/stack-starts-with-two")).tree
    pairs = {tree.label(node): tree.label(up) for node, up in enumerate(tree.parents) if up >= 0}
    assert pairs == {"b": "a", "c": "a", "d": "c", "y": "x"}
    assert ml.watch_code(text("structures/cursor-in-a-string")).tree is None


def test_the_tree_keeps_the_programs_order_of_coordinates():
    trace = ml.watch_code(text("pictures/tree-swaps-x-and-y"))
    entries = trace.frontiers[0].entries
    assert list(map(trace.tree.label, range(len(entries)))) == list(map(str, entries))


def test_an_answers_leaf_shows_the_answer_and_a_memo_hit_is_marked():
    tree = ml.watch_code(text("structures/swaps")).tree
    assert [tree.result(node) for node in sorted(tree.answers)][:2] == ["prints abc", "prints acb"]
    tree = ml.watch_code(text("structures/memo-dict")).tree
    assert sorted(map(tree.label, tree.memoized)) == ["n=2", "n=3", "n=4"]
    assert not ml.watch_code(text("programs/sudoku")).tree.memoized


def test_a_call_without_parameters_shows_the_list_that_it_works_on():
    trace = ml.watch_code(
        "chosen = []\ndef extend():\n    for n in range(2 - len(chosen)):\n"
        "        chosen.append(n)\n        extend()\n        chosen.pop()\nextend()"
    )
    labels = list(map(trace.tree.label, range(4)))
    assert labels == ["extend()", "chosen=[0]", "chosen=[0, 0]", "chosen=[1]"]


def test_show_takes_names_and_expressions():
    source = "pegs, n = [[2, 1], []], 0\npegs[1].append(pegs[0].pop())\nn += 1"
    trace = ml.watch_code(source, show=["[len(peg) for peg in pegs]", "n", "pegs[0]", "typo[0]"])
    shown = [[picture.values for picture in state.pictures[:3]] for state in trace]
    assert shown == [[], [[2, 0], 0, [2, 1]], [[1, 1], 0, [2]], [[1, 1], 1, [2]]]
    assert "`typo[0]` could not be evaluated at any step (NameError" in trace.notes[0]
    assert ml.watch_code("word = 'abc'", show="word")[-1].pictures[0].values == ["a", "b", "c"]
    with pytest.raises(ml.MazeError, match="in quotes"):
        ml.watch_code("x = 1", show=[[1, 2]])


@pytest.mark.parametrize(
    "source",
    [
        "import numpy\na = numpy.zeros((2, 2))\nfor i in 0, 1: a[i, i] = a[:, i].sum() + 1",
        "from collections import *\nd = OrderedDict(a=1, b=2)\nfor k in 'ab': d.move_to_end(k)",
        "x = 10**5000\na = [(x, 1), x]\nfor i in 0, 1: a[i] == (x, 1)",
        "g = [[1, 2], [3]]\nfor i in 0, 1: g[i][0]\ng.clear()\ng.append(5)\ng[i]",
        "a = [1]\na.append(a)\nfor i in 0, 1: a[i]",
    ],
)
def test_odd_values_are_drawn_at_every_step(source):
    trace = ml.watch_code(source)
    frames = [lane_for(trace).frame(step).to_json() for step in range(len(trace))]
    assert any(frame["sketches"] for frame in frames)


def test_the_legend_names_the_value_of_the_cells_that_show_no_text():
    assert "empty: ." in words(ml.watch_code(text("programs/queens"))[-1])[0]
    legend = words(ml.watch_code(SEARCH.format(mark="seen.add((r, c))"))[-1])[0]
    assert {"wall: 1", "open: 0"} <= set(legend)


@pytest.mark.parametrize(
    "mark", ["seen.add((r, c))", "grid[r][c] = 2", "depth[r, c] = len(todo)", "marks[r][c] = 1"]
)
def test_a_board_that_is_redrawn_cell_by_cell_is_the_same_as_a_new_one(mark):
    trace = ml.watch_code(SEARCH.format(mark=mark))
    lane, steps = lane_for(trace), random.Random(1).sample(range(len(trace)), 25)
    assert trace[-1].pictures[0].shown_as == "maze"
    for step in [*range(40, 80), *steps]:
        assert lane.frame(step).to_json() == lane_for(trace).frame(step).to_json()


def test_chinese_labels_are_drawn():
    trace = ml.watch_code(text("pictures/legend-drops-chinese"))
    assert words(trace[-1])[0].count("入") == 2
    with warnings.catch_warnings():
        warnings.simplefilter("error")  # as for a letter that the font lacks
        ml.plot(trace).figure.canvas.draw()


@pytest.mark.parametrize(
    ("loop", "options"),
    [
        ("if all(c != q for q in cols):\n            board[r][c] = 'Q'", {}),
        ("if is_free(c):\n            board[r][c] = 'Q'", {}),
        ("if is_free(c):\n            pass", {"board": "as_rows(cols)"}),
    ],
)
def test_the_cell_being_tried_is_marked(loop, options):
    trace = ml.watch_code(
        "board, cols = [['.'] * 4 for _ in range(4)], []\n"
        "def is_free(c):\n    return c not in cols\n"
        "def as_rows(cols):\n"
        "    return [[int([c] == cols[r : r + 1]) for c in range(4)] for r in range(4)]\n"
        "def place(r):\n"
        "    for c in 2, 0, 3, 1:\n"
        f"        {loop}\n"
        "            cols.append(c)\n"
        "            return r == 3 or place(r + 1)\n"
        "place(0)\n",
        **options,
    )
    marks = [word for state in trace for sketch in words(state)[:1] for word in sketch]
    assert marks.count("refused") == 6 and marks.count("tried") >= 4


@pytest.mark.parametrize(("first", "pop", "is_stack"), [("1", "0", False), ("1, 2", "", True)])
def test_a_list_is_a_stack_only_if_a_pop_shows_which_end_is_its_top(first, pop, is_stack):
    trace = ml.watch_code(f"q = [{first}]\nwhile q:\n  if q.pop({pop}) == 1:\n    q.append(3)")
    assert ("top on the right" in lane_for(trace).frame(2).sketches[0].alt) == is_stack


def test_a_variable_that_ends_as_none_points_at_no_node():
    trace = ml.watch_code(
        "class N:\n    def __init__(self, after):\n        self.after = after\n"
        "h = N(N(None))\nwhile h:\n    h = h.after"
    )
    assert [picture.markers for picture in trace[-1].pictures] == [[]]


def test_two_calls_with_one_name_for_different_lists_give_different_titles():
    trace = ml.watch_code(
        "def f(a):\n"
        "    if len(a) > 1:\n"
        "        rest = a[1:]\n"
        "        f(rest)\n"
        "        for i in range(len(rest)):\n"
        "            a[i] = rest[i]\n"
        "f([3, 1, 2])"
    )
    for state in trace:
        names = [picture.name for picture in state.pictures]
        assert len(set(names)) == len(names)
