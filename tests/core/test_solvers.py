import shutil
import subprocess
import sys
from pathlib import Path

import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st
from oracle import fewest_moves, graph, is_route, mazes
from places import ROOT

import mazelib as ml
from mazelib.core.solvers.bfs import bfs
from mazelib.core.solvers.dfs import dfs
from mazelib.core.solvers.search import route_of
from mazelib.trace import narration
from mazelib.trace.source_narration import SourceNarrator

orders = st.permutations("UDLR").map("".join)


def test_the_classic_run():
    trace = ml.solve(ml.example("classic"))
    pops = {state.step: state.cell for state in trace if state.action == "pop"}
    assert (len(trace), len(trace.path)) == (29, 23)
    assert pops == {10: (6, 1), 11: (6, 2), 19: (1, 5)}
    assert trace[8].explanation == "Up is visited, down is a wall, left is open: push (6, 2)."
    assert trace[11].dead_ends == {(6, 1), (6, 2)} <= trace[11].visited
    assert "pop" in trace.source[trace[10].line]
    assert str(trace).split()[6] == "#++***###*G#"


@given(mazes(), orders)
def test_dfs_takes_the_steps_that_networkx_takes(maze, order):
    ways = [{"U": (-1, 0), "D": (1, 0), "L": (0, -1), "R": (0, 1)}[letter] for letter in order]
    network, directed = graph(maze), nx.DiGraph()
    directed.add_nodes_from(network)
    for row, col in network:
        around = [(row + down, col + right) for down, right in ways]
        directed.add_edges_from(((row, col), near) for near in around if near in network)
    expected = []
    for _, cell, kind in nx.dfs_labeled_edges(directed, maze.start):
        if kind != "nontree":
            expected.append(("push" if kind == "forward" else "pop", cell))
            if cell in maze.goals:
                break
    trace, stack = ml.solve(maze, order=order), []
    assert [(state.action, state.cell) for state in trace] == expected
    for state in trace:
        stack.append(state.cell) if state.action == "push" else stack.pop()
        assert state.stack == stack


@pytest.mark.parametrize("algorithm", ml.SOLVERS)
@given(maze=mazes(), order=orders)
def test_every_solver_ends_with_a_true_answer(algorithm, maze, order):
    trace, moves = ml.solve(maze, algorithm, order), fewest_moves(maze)
    if trace.path is None:
        assert trace.outcome == ("gave_up" if algorithm == "wall_follower" else "no_path")
        assert moves is None or algorithm == "wall_follower"
    else:
        assert trace.outcome == "found" and is_route(trace.path, maze)
        assert len(trace.path) - 1 == moves or algorithm not in ("bfs", "astar")
    assert trace[0].cell == maze.start
    assert all("{" not in state.explanation and trace.source[state.line] for state in trace)


WITH_QUEUE_OR_HEAP = [
    name
    for name in ml.SOLVERS
    if ml.solve(ml.example("classic"), name).container in ("queue", "heap")
]


@pytest.mark.parametrize("algorithm", WITH_QUEUE_OR_HEAP)
@given(maze=mazes())
def test_the_front_of_the_frontier_is_what_leaves_next(algorithm, maze):
    trace = ml.solve(maze, algorithm)
    for before, after in zip(trace, trace[1:]):
        assert after.action == "push" or after.cell == before.frontier[0]


def test_the_wall_follower_circles_an_island_but_solves_every_perfect_maze():
    trace = ml.solve(ml.example("island"), "wall_follower")
    assert trace.outcome == "gave_up" and "circle" in trace.summary
    for seed in range(20):
        maze = ml.generate(9, 11, "kruskal", seed)
        from_inside = ml.Maze(maze.grid, (3, 5), maze.goal)
        assert ml.solve(from_inside, "wall_follower").path == ml.solve(from_inside).path


@given(mazes())
def test_measures_agree_with_networkx(maze):
    found, network = ml.measure(maze), graph(maze)
    inner = [degree for cell, degree in network.degree if cell not in (maze.start, *maze.goals)]
    assert found.dead_ends == inner.count(1)
    assert found.junctions == sum(degree > 2 for _, degree in network.degree)
    assert (found.loops, found.perfect) == (len(nx.cycle_basis(network)), nx.is_tree(network))
    assert found.route_length == fewest_moves(maze)
    reached = {cell: found.distances[cell] for cell in network if found.distances[cell] >= 0}
    assert reached == nx.single_source_shortest_path_length(network, maze.start)


@pytest.mark.parametrize("algorithm", ml.SOLVERS)
@pytest.mark.parametrize("name", ["classic", "no_path"])
def test_only_the_last_step_lights_the_last_line(algorithm, name):
    trace = ml.solve(ml.example(name), algorithm)
    assert [state.step for state in trace if state.line == len(trace.source) - 1] == [
        len(trace) - 1
    ]


def test_dfs_says_only_the_directions_that_the_step_looked_in():
    trace = ml.solve(ml.example("classic"))
    assert trace[11].explanation == "Right is visited: (6, 2) is a dead end, so pop it."
    assert trace[12].explanation == "Right is open: push (6, 4)."
    assert [trace[11].note(index) for index in (0, 7)] == ["all four tried", "next: right"]


@pytest.mark.parametrize("search", [dfs, bfs])
def test_a_search_runs_on_any_graph(search):
    network = nx.les_miserables_graph()
    route = route_of(search("Napoleon", "Gavroche".__eq__, lambda name: list(network[name])))
    assert (route[0], route[-1]) == ("Napoleon", "Gavroche") and nx.is_simple_path(network, route)
    assert search is dfs or len(route) - 1 == nx.shortest_path_length(network, route[0], route[-1])


ONE_IS_OPEN = [[1, 1, 1, 1, 0], [1, 0, 0, 1, 1], [1, 1, 0, 0, 1]]


@pytest.mark.parametrize("algorithm", ml.SOLVERS)
def test_the_summary_suggests_a_swap_that_would_give_a_path(algorithm):
    assert "wall=0" in ml.solve(ml.Maze(ONE_IS_OPEN), algorithm).summary
    assert ml.solve(ml.Maze(ONE_IS_OPEN, wall=0), algorithm).outcome == "found"
    marked = ml.Maze([[0, 0, 1], [0, 1, 1], [1, 1, 0], [0, 0, 0]], (0, 1), (2, 2))
    assert "wall=0" in ml.solve(marked, algorithm).summary
    for maze in [ml.example("no_path"), ml.example("island"), ml.Maze([[0, 1, 0, 1, 0]])]:
        assert "wall=0" not in ml.solve(maze, algorithm).summary


def test_the_solver_on_the_architecture_page_needs_one_file_and_one_line(tmp_path):
    page = (ROOT / "docs/architecture.md").read_text(encoding="utf-8")
    code = page.split("## Adding a solver")[1].split("```python\n")[1].split("```")[0]
    solvers = shutil.copytree(Path(ml.__file__).parent, tmp_path / "mazelib") / "core/solvers"
    (solvers / "stack_fill.py").write_text(code, encoding="utf-8")
    names = (solvers / "__init__.py").read_text(encoding="utf-8")
    (solvers / "__init__.py").write_text(names.replace('"bfs",', '"bfs", "stack_fill",'))
    use = (
        "import mazelib as ml; trace = ml.solve(ml.parse('S.\\n.G'), 'stack_fill');"
        "print(trace.path, trace[3].stack, trace.source[trace[1].line].strip())"
    )
    printed = subprocess.check_output([sys.executable, "-c", use], cwd=tmp_path, text=True)
    assert printed == '[(0, 0), (0, 1), (1, 1)] [(1, 0), (0, 1)] yield "pop", cell\n'

    table = page.split("```toml\n")[1].split("```")[0]
    words = tmp_path / "mazelib/trace/solver_words.toml"
    words.write_text(words.read_text(encoding="utf-8") + table, encoding="utf-8")
    printed = subprocess.check_output([sys.executable, "-c", use], cwd=tmp_path, text=True)
    assert printed.endswith("[(1, 0), (0, 1)] pop the newest cell\n")


@pytest.mark.parametrize(
    ("right", "slip", "words"),
    [
        ("[bfs.kinds.enqueue]", "[bfs.kinds.enque]", "Add kinds.enqueue to the table of Breadth"),
        ('"queue"', "queue", r"solver_words.toml has a mistake: .*at line \d+"),
        ('title = "Breadth-first search"', "", "has a mistake: .*'title'"),
        ("reason =", "reasons =", "has a mistake: .*'reasons'"),
        ("[bfs", "[bsf", r"has a table \[bsf\], but no \[bfs\]"),
        ('"queue"', '"deque"', "as its container: stack, queue, heap, list"),
        ("{cell} is open", "{cel} is open", "cannot fill in {cel}"),
        ('value_name = "distance"', "", "cannot fill in {value} without a line such as value_name"),
        ('action = "pop"', 'action = "dequeue"', "as the action of 'dequeue', whatever"),
        ("line = 5", "line = 6", r"\[bfs\] in .* has no line 6, for 'enqueue'"),
    ],
)
def test_a_slip_in_a_solvers_table_is_named(right, slip, words, tmp_path, monkeypatch):
    text = Path(narration.__file__).with_name("solver_words.toml").read_text(encoding="utf-8")
    (tmp_path / "solver_words.toml").write_text(text.replace(right, slip), encoding="utf-8")
    monkeypatch.setattr(narration, "__file__", str(tmp_path / "narration.py"))
    uncached = narration.read_narration.__wrapped__
    monkeypatch.setattr("mazelib.trace.solver_words.read_narration", uncached)
    with pytest.raises(ml.MazeError, match=words):
        ml.solve(ml.example(), "bfs")


def changing_its_route(change):
    def solver(start, is_goal, neighbors):
        return change((yield from bfs(start, is_goal, neighbors)))

    return solver


def spelled_otherwise(start, is_goal, neighbours):
    yield "enqueue", start


@pytest.mark.parametrize(
    ("solver", "words"),
    [
        (changing_its_route(bool), "must return the cells from the start to a goal"),
        (changing_its_route(lambda route: route[::-1]), "must return the cells"),
        (changing_its_route(lambda route: route[:-1]), "must return the cells"),
        (changing_its_route(lambda route: [route[0], route[-1]]), "must return the cells"),
        (spelled_otherwise, "cannot ask for 'neighbours', only: start, is_goal, neighbors"),
        (lambda start: [start], "bfs.py needs a function bfs that has a `yield`"),
    ],
)
def test_a_slip_in_a_solver_is_named(solver, words, monkeypatch):
    monkeypatch.setattr("mazelib.core.solvers.bfs.bfs", solver)
    with pytest.raises(ml.MazeError, match=words):
        ml.solve(ml.example(), "bfs")


@pytest.mark.parametrize(
    "step", [7, ("enqueue",), ("enqueue", None), ("enqueue", 7, 1.5), ("enqueue", 7, 10**10)]
)
def test_a_step_that_cannot_be_stored_is_quoted(step, monkeypatch):
    def solver():
        yield step

    monkeypatch.setattr("mazelib.core.solvers.bfs.bfs", solver)
    with pytest.raises(ml.MazeError) as refusal:
        ml.solve(ml.example(), "bfs")
    assert str(refusal.value).startswith(f"Cannot record the step {step}. A step is a name")


def yields_a_fraction():
    yield "heappush", 7, 3 / 2


def yields_a_bare_cell():
    yield 7


def pops_what_it_never_pushed():
    yield "push", 7
    yield "pop", 8


def mixes_containers():
    yield "enqueue", 7
    yield "pop", 7


@pytest.mark.parametrize(
    ("solver", "words"),
    [
        (yields_a_bare_cell, "`yield 7` must give a name and a cell"),
        (yields_a_fraction, r"7, 3 / 2` gave \('heappush', 7, 1.5\).* a whole number"),
        (pops_what_it_never_pushed, '`yield "pop", 8` takes out a cell'),
        (mixes_containers, "uses a stack, but earlier steps used a queue"),
    ],
)
def test_a_new_solvers_bad_step_is_refused_with_its_line(solver, words):
    with pytest.raises(ml.MazeError, match=words):
        list(SourceNarrator(solver).follow(solver()))


@pytest.mark.parametrize(
    ("algorithm", "limit"), [("bfs", "MAX_STEPS"), ("astar", "MAX_ASTAR_STEPS")]
)
def test_a_search_may_take_as_many_steps_as_its_limit_and_no_more(algorithm, limit, monkeypatch):
    maze = ml.example("room")
    steps = len(ml.solve(maze, algorithm))
    monkeypatch.setattr(f"mazelib.trace.solving.{limit}", steps)
    assert ml.solve(maze, algorithm).outcome == "found"
    monkeypatch.setattr(f"mazelib.trace.solving.{limit}", steps - 1)
    with pytest.raises(ml.MazeError, match=f"stopped after {steps - 1} steps"):
        ml.solve(maze, algorithm)
