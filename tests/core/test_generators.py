import hashlib
import random
from collections import Counter

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from oracle import graph

import mazelib as ml

sides = st.integers(3, 14)


@pytest.mark.parametrize("algorithm", ml.GENERATORS)
@settings(max_examples=40)
@given(rows=sides, cols=sides, seed=st.integers())
def test_every_maze_is_perfect_and_carve_digs_the_same_one(algorithm, rows, cols, seed):
    maze = ml.generate(rows, cols, algorithm, seed)
    assert maze.grid.shape == (rows, cols) and nx.is_tree(graph(maze))
    assert not maze.grid[1:-1:2, 1:-1:2].any()
    assert (maze.start, maze.goal) == ((1, 0), (rows - 3 + rows % 2, cols - 1))
    assert ml.Maze(maze.grid) == maze  # so those two are the border's only openings
    trace = ml.carve(rows, cols, algorithm, seed)
    assert trace.maze == maze and (trace[-1].grid == maze.grid).all()
    assert trace[-1].frontier == []


def test_dfs_digs_one_room_and_one_wall_at_each_push():
    trace = ml.carve(7, 9, seed=1)
    assert np.argwhere(trace[0].grid == 0).tolist() == [[1, 0], [1, 1]]
    for before, after in zip(trace, trace[1:-1]):
        assert (before.grid - after.grid).sum() == (2 if after.action == "push" else 0)


# A released seed keeps its maze for ever. Never change these: mend the code instead.
PINNED = {
    ("dfs", None): "71159060f5a8",
    ("prim", None): "507c54ced59d",
    ("kruskal", None): "5b100d32be0a",
    ("wilson", None): "c60995eb9977",
    ("aldous_broder", None): "ee12e0d34b9c",
    ("hunt_and_kill", None): "f8df9e674335",
    ("growing_tree", None): "9c5b4e540cd4",
    ("binary_tree", None): "8dcbdd8cc4c1",
    ("sidewinder", None): "c8a11aa3a888",
    ("eller", None): "fed78bbab928",
    ("division", None): "860e3b51924b",
    ("growing_tree", "newest"): "b7158d383404",
    ("growing_tree", "oldest"): "0732aec72e78",
    ("growing_tree", "middle"): "d7a8d041c8e4",
    ("growing_tree", "random"): "8d4d1c471375",
}


@pytest.mark.parametrize(("algorithm", "pick"), PINNED)
def test_a_seed_keeps_its_maze(algorithm, pick):
    plans = [(21, 31, 7, 0), (12, 9, -7, 0), (15, 15, "zoë", 0.2)]
    mazes = [
        ml.generate(r, c, algorithm, seed, loops=loops, pick=pick) for r, c, seed, loops in plans
    ]
    digest = hashlib.sha256("".join(map(str, mazes)).encode()).hexdigest()
    assert digest[:12] == PINNED[algorithm, pick]


def test_seeds_are_told_apart_and_global_chance_is_left_alone():
    state = random.getstate()
    assert ml.generate(21, 21, seed=np.int64(7)) == ml.generate(21, 21, seed=7)
    assert len({ml.generate(21, 21, seed=seed) for seed in [7, -7, "seven", None, None]}) == 5
    assert random.getstate() == state


@pytest.mark.parametrize(("share", "loops"), [(0, 0), (0.001, 1), (0.25, 16), (1, 64)])
def test_loops_is_the_share_of_the_standing_inner_walls(share, loops):
    trace = ml.carve(19, 19, seed=3, loops=share)
    assert len(nx.cycle_basis(graph(trace.maze))) == loops
    assert (trace[-1].grid <= ml.generate(19, 19, seed=3).grid).all()


@pytest.mark.parametrize(
    ("algorithm", "is_uniform"), [("wilson", True), ("aldous_broder", True), ("prim", False)]
)
@pytest.mark.slow
def test_uniformity_over_the_192_mazes_of_3_by_3_rooms(algorithm, is_uniform):
    tally = Counter(ml.generate(7, 7, algorithm, seed) for seed in range(192 * 60))
    chi_squared = sum((times - 60) ** 2 / 60 for times in tally.values())
    assert (len(tally) == 192 and chi_squared < 257) == is_uniform  # p = 0.001 at 191 degrees


@pytest.mark.parametrize(
    ("algorithm", "percent"),
    [("binary_tree", 25), ("sidewinder", 27), ("wilson", 29), ("kruskal", 30), ("dfs", 10)],
)
@pytest.mark.slow
def test_the_share_of_dead_ends_is_near_the_published_one(algorithm, percent):
    dead_ends = ml.measure(ml.generate(301, 301, algorithm, 1)).dead_ends
    assert 100 * dead_ends / 150**2 == pytest.approx(percent, abs=1.2)


@pytest.mark.parametrize("algorithm", ml.GENERATORS)
@pytest.mark.parametrize(
    ("rows", "cols", "start", "goal"), [(21, 31, (0, 1), (20, 29)), (8, 10, (7, 3), (1, 9))]
)
def test_the_entrance_and_the_exit_can_be_chosen(algorithm, rows, cols, start, goal):
    maze = ml.generate(rows, cols, algorithm, 5, start=start, goal=goal)
    assert (maze.start, maze.goal) == (start, goal) and nx.is_tree(graph(maze))
    assert set(ml.Maze(maze.grid).goals) | {ml.Maze(maze.grid).start} == {start, goal}
    usual = ml.generate(rows, cols, algorithm, 5)
    assert (maze.grid[1:-2, 1:-2] == usual.grid[1:-2, 1:-2]).all()
    trace = ml.carve(rows, cols, algorithm, 5, start=start, goal=goal)
    assert trace.maze == maze and (trace[-1].grid == maze.grid).all()
    assert trace[-1].line == len(trace.source) - 1


@pytest.mark.parametrize("cell", [(0, 0), (0, 2), (3, 3), (-1, 1), (9, 1), "top", (7, 8)])
def test_an_entrance_that_joins_no_room_or_is_the_exit_is_refused(cell):
    with pytest.raises(ml.MazeError, match="The start"):
        ml.generate(9, 9, start=cell)


def test_the_groups_are_what_each_generator_works_with():
    kruskal = ml.carve(9, 11, "kruskal", 1)
    for before, after in zip(kruskal, kruskal[1:]):
        assert len(after.groups) == len(before.groups) - (after.action == "dig")
    assert (len(kruskal[0].groups), len(kruskal[-1].groups)) == (20, 1)
    assert ml.carve(9, 11, "sidewinder", 1)[1].groups == [[(1, 3), (1, 2), (1, 1)]]
    tree = ml.carve(9, 11, "growing_tree", 1, pick="oldest")
    for before, after in zip(tree, tree[1:]):
        assert after.groups == [[before.frontier[0]]]
