"""Where each node of a graph stands. That is the same on every run, and at every step."""

from itertools import combinations
from typing import Any

import networkx as nx
import numpy as np
from numpy.typing import NDArray

from ...view.tree_layout import place_tree
from ..interpret.graph import RecordedGraph

SEEDS = 8  # layouts that are tried
Positions = dict[Any, NDArray[np.float64]]


def lay_out(
    graph: RecordedGraph, width: float, height: float, room: tuple[float, float]
) -> Positions:
    """Return each node's place in a rectangle. `room` is the width and height that a node needs."""
    edges = graph.all_edges
    # A set gives its strings in another order on each run, so the nodes are sorted.
    nodes = list(edges) if graph.is_linked else sorted(edges, key=repr)
    number = {node: index for index, node in enumerate(nodes)}
    pairs = [(number[a], number[b]) for a in nodes for b in edges[a] if a is not b and a != b]
    network = nx.DiGraph()
    network.add_nodes_from(range(len(nodes)))
    network.add_edges_from(pairs if graph.is_linked else sorted(pairs))
    if all(type(node) is tuple and list(map(type, node)) == [int, int] for node in nodes):
        options = [np.array(nodes, float)[:, ::-1]]  # cells stand as they do in their grid
    elif nx.is_branching(network) and graph.is_directed:
        options = [_as_tree(graph, nodes)]
    else:
        options = [_by_springs(network.to_undirected(), seed) for seed in range(SEEDS)]
    fitted = [_fitted(points, width, height) / room for points in options]
    if len(fitted) > 1:
        fitted = [_spread(points, np.array([width, height]) / room) for points in fitted]
    best = min(fitted, key=lambda points: _penalty(points, list(network.to_undirected().edges)))
    return dict(zip(nodes, best * room))


def _by_springs(network: nx.Graph, seed: int) -> NDArray[np.float64]:
    """Return a force-directed layout. Weak springs between all nodes keep the parts together."""
    springs = nx.complete_graph(network.nodes)
    nx.set_edge_attributes(springs, 0.3 / len(network), "weight")
    springs.add_edges_from(network.edges, weight=1)
    points = np.array(list(nx.spring_layout(springs, seed=seed, iterations=150).values()))
    return points @ np.linalg.svd(points - points.mean(axis=0))[2].T if len(points) > 1 else points


def _as_tree(graph: RecordedGraph, nodes: list[Any]) -> NDArray[np.float64]:
    """Return places with the roots on top. A single chain goes from left to right."""
    edges = graph.all_edges
    children = {child for node in nodes for child in edges[node] if child != node}
    roots = [node for node in nodes if node not in children]
    places, width = place_tree(roots, graph.children, lambda node: 1)
    points = np.array([places[node] for node in nodes], float)
    return points[:, ::-1] if width == 1 else points


def _fitted(points: NDArray[np.float64], width: float, height: float) -> NDArray[np.float64]:
    low, span = points.min(axis=0), np.ptp(points, axis=0)
    shares = np.where(span > 1e-6, (points - low) / np.maximum(span, 1e-6), 0.5)
    return shares * (width, height)


def _spread(points: NDArray[np.float64], size: NDArray[np.float64]) -> NDArray[np.float64]:
    """Push nodes apart until each has its room, which is 1 by 1 here."""
    for _ in range(80):
        apart = points[:, None] - points[None]
        distances = np.linalg.norm(apart, axis=2, keepdims=True) + 1e-9
        push = apart / distances * np.maximum(0, 1.25 - distances)
        points = np.clip(points + 0.3 * push.sum(axis=1), 0, size)
    return points


def _penalty(points: NDArray[np.float64], edges: list[tuple[int, int]]) -> float:
    """Return how hard a layout is to read. An edge through a node is worse than a crossing."""
    if not edges:
        return 0
    starts, ends = points[np.transpose(edges)]
    ways = ends - starts
    to_nodes = points[None] - starts[:, None]
    along = (to_nodes * ways[:, None]).sum(axis=2) / ((ways**2).sum(axis=1)[:, None] + 1e-9)
    sides = ways[:, None, 0] * to_nodes[..., 1] - ways[:, None, 1] * to_nodes[..., 0]
    aside = np.abs(sides) / (np.linalg.norm(ways, axis=1)[:, None] + 1e-9)
    through = ((along > 0.05) & (along < 0.95) & (aside < 0.45)).sum()
    splits = sides[:, [a for a, _ in edges]] * sides[:, [b for _, b in edges]] < -1e-9
    overlaps = sum(np.linalg.norm(a - b) < 0.9 for a, b in combinations(points, 2))
    return float((splits & splits.T).sum() / 2 + 4 * through + 8 * overlaps)
