import pickle
import subprocess
import sys

import numpy as np
import pytest

import mazelib as ml


def test_a_maze_never_changes():
    grid = [[0, 1], [0, 0]]
    maze = ml.Maze(grid)
    grid[0][1] = 0
    assert maze.grid.tolist() == [[0, 1], [0, 0]] and maze.grid.dtype == np.int8
    with pytest.raises(ValueError, match="read-only"):
        maze.grid[0, 0] = 1
    with pytest.raises(AttributeError):
        maze.start = (1, 1)
    assert {maze, pickle.loads(pickle.dumps(maze))} == {ml.Maze([[0, 1], [0, 0]], (0, 0), (1, 1))}


def test_cells_are_plain_ints_and_goals_are_in_reading_order():
    maze = ml.Maze(np.zeros((2, 2)), np.array([0, 0]), np.array([[1, 1], [0, 1]]))
    assert repr((maze.start, maze.goals)) == "((0, 0), ((0, 1), (1, 1)))"
    assert not maze.is_open((-1, 0))


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: ml.Maze([]), "empty"),
        (lambda: ml.Maze([[0, 0], [0]]), "Row 1 has 1"),
        (lambda: ml.Maze([[0, 2]]), r"Cell \(0, 1\) holds 2"),
        (lambda: ml.Maze([[1, 0]], (0, 0), (0, 1)), "on a wall"),
        (lambda: ml.Maze([[0, 0]], (0, -1), (0, 1)), "outside the grid"),
        (lambda: ml.Maze([[1]]), "Every cell is a wall"),
        (lambda: ml.Maze([[1, 0]], wall="#"), "must be 0 or 1"),
        (lambda: ml.Maze("S.G"), "parse"),
        (lambda: ml.Maze([[0] * 4098]), "4097"),
        (lambda: ml.solve([[0]]), "Expected a Maze"),
        (lambda: ml.solve(ml.example(), "dsf"), "dfs, bfs"),
        (lambda: ml.solve(ml.example(), order="UDL"), "each of U, D, L and R"),
        (lambda: ml.example("nope"), "classic"),
        (lambda: ml.generate(2, 9), "too small"),
        (lambda: ml.generate(10**9, 9), "too large"),
        (lambda: ml.generate(9.5, 9), "whole numbers"),
        (lambda: ml.generate(9, 9, "prims"), "prim,"),
        (lambda: ml.generate(9, 9, seed=1.5), "seed"),
        (lambda: ml.generate(9, 9, loops=float("nan")), "share"),
        (lambda: ml.generate(9, 9, pick="oldest"), "growing_tree"),
        (lambda: ml.carve(2001, 2001, "aldous_broder"), "Use generate"),
    ],
)
def test_bad_input_is_explained(make, words):
    with pytest.raises(ml.MazeError, match=words):
        make()


@pytest.mark.parametrize("call", [ml.Stack.pop, ml.Stack.peek])
def test_an_empty_stack_raises(call):
    with pytest.raises(IndexError):
        call(ml.Stack())


def test_importing_and_solving_load_no_drawing_library():
    code = "import sys, mazelib as m; print(m.solve(m.example())); print(sorted(sys.modules))"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert "'numpy'" in loaded and "matplotlib" not in loaded and "ipywidgets" not in loaded


def test_every_public_name_has_an_example():
    documented = [getattr(ml, name) for name in ml.__all__ if not name.isupper()]
    assert [thing for thing in documented if ">>>" not in thing.__doc__] == []
