"""Which containers or recursive functions move along a graph's edges?"""

from typing import Any, NamedTuple

from ..record.objects import parts_of
from .candidates import Candidate
from .cells import MAX_NESTING, inner_indexes, part_at
from .graph import Edges

SAMPLE = 60  # entries
ENOUGH = 0.8  # of the entries must be nodes, and of the moves must go along an edge


class Search(NamedTuple):
    """A container or a recursive function whose entries hold nodes, at `path`."""

    candidate: Candidate
    path: tuple[int, ...]
    moves: list[tuple[Any, Any]]  # the edges along which its first entries were reached
    score: tuple[float, ...]  # the share of its moves that follow an edge, and then its size

    def nodes(self) -> list[Any]:
        """The node of each entry."""
        history = self.candidate.history
        return [part_at(one, self.path, step) for one, step in zip(history.entries, history.steps)]


def searches_on(edges: Edges, candidates: list[Candidate]) -> list[Search]:
    """Those that move come first and, of those, the calls."""
    found = []
    for candidate in candidates:
        searches = [one for path in paths_in(candidate) if (one := _search(edges, candidate, path))]
        if searches:
            found.append(max(searches, key=lambda one: one.score))
    return sorted(found, key=lambda one: (not one.moves, not one.candidate.history.is_calls))


def paths_in(candidate: Candidate) -> list[tuple[int, ...]]:
    """The places in its entries where a node may stand."""
    entry, step = candidate.history.entries[-1], candidate.history.steps[-1]
    paths: list[tuple[int, ...]] = [()]
    for path in paths:  # it grows as it is gone through
        if len(path) < MAX_NESTING:
            parts = parts_of(part_at(entry, path, step), step)
            paths += [(*path, index) for index in inner_indexes(parts)]
    return paths[1:] if candidate.history.is_calls else paths  # all the arguments are no node


def _search(edges: Edges, candidate: Candidate, path: tuple[int, ...]) -> Search | None:
    history = candidate.history
    nodes = [part_at(one, path, step) for one, step in zip(history.entries[:SAMPLE], history.steps)]
    known = [node for node in nodes if type(node) is not bool and node in edges]
    if not known or len(known) < ENOUGH * sum(node is not None for node in nodes):
        return None
    moves, tried = [], 0
    for node, sources in zip(nodes, history.sources(SAMPLE)):
        starts = [nodes[one] for one in sources[::-1] if one is not None]
        if not starts or node not in edges:
            continue
        is_put_back = not history.is_calls and node in starts and node not in edges[node]
        if not is_put_back:
            tried += 1
            moves += [(start, node) for start in starts if node in edges.get(start, ())][:1]
    if len(moves) < ENOUGH * tried or (not tried and len(known) < len(nodes)):
        return None
    return Search(candidate, path, moves, (len(moves) / max(1, tried), len(known), len(set(known))))
