"""Mazes for property tests, and NetworkX as a judge that shares no code with the library."""

from itertools import pairwise

import networkx as nx
import numpy as np
from hypothesis import strategies as st

import mazelib as ml


@st.composite
def mazes(draw, most=8):
    rows, cols = draw(st.integers(1, most)), draw(st.integers(1, most))
    values = st.lists(st.sampled_from([0, 0, 1]), min_size=rows * cols, max_size=rows * cols)
    grid = np.reshape(draw(values), (rows, cols))
    cells = st.tuples(st.integers(0, rows - 1), st.integers(0, cols - 1))
    start, goals = draw(cells), draw(st.lists(cells, min_size=1, max_size=3))
    for cell in [start, *goals]:
        grid[cell] = 0
    return ml.Maze(grid, start, goals)


def graph(maze):
    network = nx.grid_2d_graph(*maze.grid.shape)
    network.remove_nodes_from(map(tuple, np.argwhere(maze.grid).tolist()))
    return network


def fewest_moves(maze):
    lengths = nx.single_source_shortest_path_length(graph(maze), maze.start)
    return min((lengths[goal] for goal in maze.goals if goal in lengths), default=None)


def is_route(path, maze):
    network = graph(maze)
    joined = all(network.has_edge(*pair) for pair in pairwise(path))
    return (
        joined and len(set(path)) == len(path) and path[0] == maze.start and path[-1] in maze.goals
    )
