import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st
from oracle import fewest_moves, graph, is_route, mazes

import mazelib as ml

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


@pytest.mark.parametrize("algorithm", ["bfs", "greedy", "astar", "dead_end_filling"])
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
