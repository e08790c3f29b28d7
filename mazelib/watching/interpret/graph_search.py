"""Find the containers and recursive functions that move along a graph's edges."""

from typing import NamedTuple

from ..record.objects import Recorded, parts_of
from .candidates import Candidate
from .cells import MAX_NESTING, inner_indexes, part_at
from .graph import RecordedGraph
from .history import ContainerHistory

SAMPLE = 60  # entries


class GraphSearch(NamedTuple):
    """A container or a recursive function whose entries hold nodes, at `path`."""

    candidate: Candidate
    path: tuple[int, ...]
    moves: list[tuple[Recorded, Recorded]]  # the edges along which its first entries were reached
    size: tuple[int, ...]  # the numbers of moves, of entries and of different nodes


def nodes_at(
    history: ContainerHistory, path: tuple[int, ...], count: int | None = None
) -> list[Recorded]:
    """Return the part at `path` of the first entries, or of all of them."""
    return [part_at(entry, path, step) for entry, step in history.sample(count)]


def searches_on(graph: RecordedGraph, candidates: list[Candidate]) -> list[GraphSearch]:
    """Return the searches on a graph. Those that move come first and, of those, the calls."""
    found = []
    for candidate in candidates:
        tried = (_search(graph, candidate, path) for path in paths_in(candidate))
        searches = [search for search in tried if search]
        if searches:
            found.append(max(searches, key=lambda search: search.size))
    return sorted(
        found, key=lambda search: (not search.moves, not search.candidate.history.is_calls)
    )


def paths_in(candidate: Candidate) -> list[tuple[int, ...]]:
    """Return the places in its entries where a node may stand."""
    entry, step = candidate.history.entries[-1], candidate.history.steps[-1]
    paths: list[tuple[int, ...]] = [()]
    for path in paths:  # the list grows as the loop goes through it
        if len(path) < MAX_NESTING:
            parts = parts_of(part_at(entry, path, step), step)
            paths += [(*path, index) for index in inner_indexes(parts)]
    return paths[1:] if candidate.history.is_calls else paths  # the tuple of arguments is no node


def _search(
    graph: RecordedGraph, candidate: Candidate, path: tuple[int, ...]
) -> GraphSearch | None:
    """Return the search whose nodes are at `path` in the entries, or None if there is none."""
    history, edges, placeholders = candidate.history, graph.all_edges, graph.placeholders
    nodes = nodes_at(history, path, SAMPLE)
    known = [node for node in nodes if type(node) is not bool and node in edges]
    if not known or len(known) < sum(node not in placeholders for node in nodes):
        return None
    sources = history.sources(SAMPLE)
    # An entry comes from the one below it, on a route, or else from the one that was last out.
    options = [True] if history.is_calls else [candidate.is_route, not candidate.is_route]
    for is_route in options:
        moves = _moves(graph, history, nodes, sources, is_route)
        if moves is not None and (not is_route or candidate.kind == "stack"):
            size = len(moves), len(known), len(set(known))
            return GraphSearch(candidate._replace(is_route=is_route), path, moves, size)
    return None


def _moves(
    graph: RecordedGraph,
    history: ContainerHistory,
    nodes: list[Recorded],
    sources: list[tuple[int | None, int | None]],
    is_route: bool,
) -> list[tuple[Recorded, Recorded]] | None:
    """Return the edges along which the entries were reached, or None if one follows no edge."""
    edges, moves, restarts = graph.all_edges, [], history.restarts(2 * SAMPLE)
    for entry, (below, last_out) in enumerate(sources):
        source = below if is_route else last_out
        if source is None or nodes[entry] not in edges:
            continue
        is_put_back = not history.is_calls and nodes[entry] == nodes[source]
        if nodes[entry] in edges.get(nodes[source], ()):
            moves.append((nodes[source], nodes[entry]))
        elif not is_put_back and not (below is None and entry in restarts):
            return None
    return moves
