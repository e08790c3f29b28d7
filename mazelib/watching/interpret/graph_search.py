"""Which containers or recursive functions move along a graph's edges?"""

from typing import Any, NamedTuple

from ...trace.narration import ENTERS
from ..record.objects import parts_of
from .candidates import Candidate
from .cells import MAX_NESTING, inner_indexes, part_at
from .graph import Graph
from .history import ContainerHistory

SAMPLE = 60  # entries


class Search(NamedTuple):
    """A container or a recursive function whose entries hold nodes, at `path`."""

    candidate: Candidate
    path: tuple[int, ...]
    moves: list[tuple[Any, Any]]  # the edges along which its first entries were reached
    size: tuple[int, ...]  # how many moves, entries and different nodes those are

    def nodes(self) -> list[Any]:
        """Return the node of each entry."""
        history = self.candidate.history
        return [
            part_at(entry, self.path, step) for entry, step in zip(history.entries, history.steps)
        ]


def searches_on(graph: Graph, candidates: list[Candidate]) -> list[Search]:
    """Return the searches on a graph. Those that move come first and, of those, the calls."""
    found = []
    for candidate in candidates:
        searches = [
            search for path in paths_in(candidate) if (search := _search(graph, candidate, path))
        ]
        if searches:
            found.append(max(searches, key=lambda search: search.size))
    return sorted(
        found, key=lambda search: (not search.moves, not search.candidate.history.is_calls)
    )


def paths_in(candidate: Candidate) -> list[tuple[int, ...]]:
    """Return the places in its entries where a node may stand."""
    entry, step = candidate.history.entries[-1], candidate.history.steps[-1]
    paths: list[tuple[int, ...]] = [()]
    for path in paths:  # it grows as it is gone through
        if len(path) < MAX_NESTING:
            parts = parts_of(part_at(entry, path, step), step)
            paths += [(*path, index) for index in inner_indexes(parts)]
    return paths[1:] if candidate.history.is_calls else paths  # all the arguments are no node


def _search(graph: Graph, candidate: Candidate, path: tuple[int, ...]) -> Search | None:
    history, edges, fillers = candidate.history, graph.all_edges, graph.fillers
    nodes = [
        part_at(entry, path, step) for entry, step in zip(history.entries[:SAMPLE], history.steps)
    ]
    known = [node for node in nodes if type(node) is not bool and node in edges]
    if not known or len(known) < sum(node not in fillers for node in nodes):
        return None
    sources = history.sources(SAMPLE)
    # An entry comes from the one below it, on a route, or else from the one that was last out.
    for is_route in [True] if history.is_calls else [candidate.is_route, not candidate.is_route]:
        moves = _moves(graph, history, nodes, sources, is_route)
        if moves is not None and (not is_route or candidate.kind == "stack"):
            size = len(moves), len(known), len(set(known))
            return Search(candidate._replace(is_route=is_route), path, moves, size)
    return None


def _moves(
    graph: Graph,
    history: ContainerHistory,
    nodes: list[Any],
    sources: list[tuple[int | None, int | None]],
    is_route: bool,
) -> list[tuple[Any, Any]] | None:
    """Return the edges along which the entries were reached, or None if one follows no edge."""
    edges, moves = graph.all_edges, []
    for entry, (below, last_out) in enumerate(sources):
        source = below if is_route else last_out
        if source is None or nodes[entry] not in edges:
            continue
        is_put_back = not history.is_calls and nodes[entry] == nodes[source]
        if nodes[entry] in edges.get(nodes[source], ()):
            moves.append((nodes[source], nodes[entry]))
        elif not is_put_back and not (below is None and _is_new_start(history, entry)):
            return None
    return moves


def _is_new_start(history: ContainerHistory, entry: int) -> bool:
    """Return whether the line that started the search has pushed this entry too."""
    lines = [
        timestamp.line for change, _, timestamp in history.changes[: 2 * SAMPLE] if change == ENTERS
    ]
    return lines[entry] is lines[0] and len(set(lines)) > 1
