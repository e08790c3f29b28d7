"""A program's own graph, in each form that students keep one in."""

import numpy as np
import pytest
from places import DATA

import mazelib as ml
from mazelib.watching.show.graph_layout import lay_out

EDGES = [(0, 1), (0, 2), (1, 3), (2, 3), (3, 4), (4, 2)]
ROWS = [[b for a, b in EDGES if a == node] for node in range(5)]
MATRIX = [[int(b in row) for b in range(5)] for row in ROWS]
WEIGHTS = {node: dict.fromkeys(row, 7) for node, row in enumerate(ROWS)}
# How the graph is made, and how the search gets a node's neighbors.
FORMS = {
    "dict of lists": (f"g = {dict(enumerate(ROWS))}", "g[node]"),
    "dict of sets": (f"g = {dict(enumerate(map(set, ROWS)))}", "sorted(g[node])"),
    "dict of dicts": (f"g = {WEIGHTS}", "g[node]"),
    "list of lists": (f"g = {ROWS}", "g[node]"),
    "matrix": (f"g = {MATRIX}", "[n for n in range(5) if g[node][n]]"),
    "array": (f"import numpy\ng = numpy.array({MATRIX})", "[n for n in range(5) if g[node, n]]"),
    "class": (f"class G:\n    def __init__(self): self.out = {ROWS}\ng = G()", "g.out[node]"),
    "NetworkX": (f"import networkx\ng = networkx.DiGraph({EDGES})", "g.neighbors(node)"),
}
SEARCHES = {
    "calls": """
seen = set()
def visit(node):
    seen.add(node)
    for other in NEIGHBORS:
        if other not in seen:
            visit(other)
visit(0)
""",
    "queue": """
todo, seen = [0], {0}
while todo:
    node = todo.pop(0)
    for other in NEIGHBORS:
        if other not in seen:
            seen.add(other)
            todo.append(other)
""",
}
FULLEST = {"calls": [0, 1, 3, 4, 2], "queue": [1, 2]}


def sample(name, **options):
    return ml.watch_code((DATA / f"{name}.py").read_text(encoding="utf-8"), **options)


@pytest.mark.parametrize("search", SEARCHES)
@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_same_graph_and_frontier(form, search):
    making, neighbors = FORMS[form]
    trace = ml.watch_code(making + SEARCHES[search].replace("NEIGHBORS", neighbors))
    graphs = [state.graph for state in trace if state.graph]
    assert {a: sorted(row) for a, row in graphs[-1].neighbors.items()} == dict(enumerate(ROWS))
    assert max((graph.frontier for graph in graphs), key=len) == FULLEST[search]
    assert {graph.current_edge for graph in graphs} == {None, *EDGES}
    assert "with marks from `seen`" in trace.notes[0]


@pytest.mark.parametrize(
    ("name", "note"),
    [
        ("graphs/class-with-add-edge", "Graph: `self.edges`, with marks from `done`."),
        ("graphs/list-of-lists", "Graph: `adj`, with marks from `dist`."),
        ("graphs/topological", "Graph: `before`, with marks from `color` and `order`."),
        ("graphs/weighted", "Graph: `roads`, with marks from `best`."),
    ],
)
def test_a_graph_is_drawn_with_what_the_program_notes(name, note):
    trace = sample(name)
    words = {text.get_text() for text in ml.plot(trace).texts if text.get_visible()}
    assert trace.notes[0] == note and set(map(str, trace[-1].graph.neighbors)) <= words


def test_the_variable_of_an_outer_loop_is_no_edge():
    trace = ml.watch_code(
        "g, seen = {'A': ['B'], 'B': ['A']}, {'A'}\n"
        "for first in 'A':\n"
        "    todo = [first]\n"
        "    while todo:\n"
        "        for other in g[todo.pop()]:\n"
        "            if other not in seen:\n"
        "                seen.add(other), todo.append(other)\n"
    )
    assert {state.line for state in trace if state.graph and state.graph.current_edge} == {5, 6}


def test_weights_are_written_on_the_edges():
    trace = ml.watch_code("roads = {'a': {'b': 2.5}, 'b': {}}", graph="roads")
    assert {"a", "b", "2.5"} <= {text.get_text() for text in ml.plot(trace).texts}


@pytest.mark.parametrize("name", ["graphs/no-graph", "programs/sudoku", "pictures/wall-guess"])
def test_a_table_or_a_square_maze_is_no_graph(name):
    assert sample(name)[-1].graph is None


def test_a_name_that_holds_no_graph_is_told():
    assert "`x` never held a graph" in ml.watch_code("x = 1", graph="x").notes[0]


def ring(size):
    source = f"g = {{n: [(n + 1) % {size}, n * 7 % {size}] for n in range({size})}}"
    return ml.watch_code(source, graph="g")


def test_thirty_nodes_stand_apart_and_in_the_same_places_on_every_run():
    first, second = (lay_out(ring(30).graph.graphs[0], 360, 170, (25, 31)) for _ in range(2))
    points = np.array(list(first.values()))
    distances = np.linalg.norm(points[:, None] - points, axis=2) + 99 * np.eye(30)
    assert distances.min() > 20 and (points == np.array(list(second.values()))).all()


def test_a_graph_that_is_too_large_says_so():
    assert ring(61).notes[0] == "Graph: `g` has more than 60 nodes, so it is not drawn as one."


def test_a_matrix_of_ones_and_zeros_is_never_read_as_lists_of_neighbors():
    trace = ml.watch_code(
        "graph, paint = [[0, 1, 1], [1, 0, 1], [1, 1, 0]], [0, 0, 0]\n"
        "def go(first, v):\n"
        "    if v < 3:\n"
        "        paint[v] = first + sum(graph[v][i] for i in range(v))\n"
        "        go(first, v + 1)\n"
        "go(1, 0)"
    )
    assert trace.graph is None


def test_vertices_that_one_line_makes_are_each_in_the_graph_once():
    trace = ml.watch_code(
        "class Vertex:\n"
        "    def __init__(self, key):\n"
        "        self.key, self.near = key, []\n"
        "a, b, c = [Vertex(key) for key in 'abc']\n"
        "a.near, b.near, c.near = [b], [c], [a]\n"
        "todo, seen = [a], []\n"
        "while todo:\n"
        "    seen.append(todo.pop())\n"
        "    todo += [other for other in seen[-1].near if other not in seen]\n"
    )
    assert trace[-1].graph.neighbors == {"a": ["b"], "b": ["c"], "c": ["a"]}
