"""A program's graph through its run: what its search holds, looks at and notes of each node."""

import ast
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ..record.calls import NEVER
from ..record.objects import HeapObject, parts_of
from .board import indexes_in
from .evaluation import Evaluator, item_of
from .frontier import Frontier, in_turn, one_after_another
from .graph import Edges, Graph
from .graph_finding import FoundGraph
from .notes import Note, notes_on_vertices
from .pointers import open_loops
from .recording import Recording, held_at

MAX_NOTES, JUDGED_EDITS = 3, 20


class GraphRun:
    """The graphs that one name holds, with the searches on them."""

    def __init__(self, recording: Recording, found: FoundGraph) -> None:
        self.recording, self._bindings = recording, found.bindings
        self.graphs: list[Graph] = list(dict.fromkeys(graph for _, graph in found.bindings))
        self.name = self.graphs[0].name
        searches = {id(search.candidate): search for search in found.searches}
        self.candidates = one_after_another([search.candidate for search in found.searches])
        self.frontiers = [Frontier(candidate) for candidate in self.candidates]
        self.nodes = [
            searches[id(candidate)].nodes() for candidate in self.candidates
        ]  # of each entry
        vertices = {node for graph in self.graphs for node in graph.all_edges}
        taken = {obj for graph in self.graphs for obj in graph.objects}
        taken.update(obj for frontier in self.frontiers for obj in frontier.history.objects)
        self.notes = list(
            filter(self._follows_search, notes_on_vertices(recording, vertices, taken))
        )[:MAX_NOTES]
        # A tree or a chain of objects is better drawn as its nodes and their fields.
        self.is_drawn = not self.graphs[0].is_linked or _has_a_web_of_links(self.graphs[0])

    @cached_property
    def steps(self) -> list[int]:
        """The steps at which its picture changes."""
        parts: list[Any] = [*self.graphs, *self.frontiers, *self.notes]
        return [step for step, _ in self._bindings] + [
            step for part in parts for step in part.steps
        ]

    def _follows_search(self, note: Note) -> bool:
        """Return whether a list's slots are written at the search's vertex or at its neighbors.

        Otherwise its indexes only look like vertices, as those of a topological order do.
        """
        obj = note.objects[0]
        for edit in obj.edits[:JUDGED_EDITS] if type(obj.items) is list else ():
            state = self.at(edit.timestamp.step - 1)
            if edit.replaces and state:
                near = [other for node in state.at_work for other in [node, *state.edges[node]]]
                if near and edit.at not in near:
                    return False
        return True

    def labels(self, search: int) -> Callable[[int], str]:
        """Return a function that gives the name of the vertex in each entry of a search."""
        graph, nodes = self.graphs[0], self.nodes[search]
        return lambda entry: (
            graph.label(nodes[entry], NEVER) if nodes[entry] is not None else "None"
        )

    def graph_at(self, step: int) -> Graph | None:
        """Return the graph that the name holds at a step."""
        return held_at(self._bindings, step)

    def at(self, step: int) -> "GraphState | None":
        """Return the graph at a step, or None before it is made."""
        graph = self.graph_at(step)
        return GraphState(self, graph, step) if graph else None


@dataclass(repr=False)
class GraphState:
    """How a program's graph stands at one step."""

    run: GraphRun
    graph: Graph
    step: int

    @property
    def neighbors(self) -> dict[Any, list[Any]]:
        """A dict from each node to its neighbors."""
        value = self.graph.value
        return {value(node): list(map(value, others)) for node, others in self.edges.items()}

    @property
    def frontier(self) -> list[Any]:
        """The nodes that the container or the open calls hold, oldest first."""
        return list(map(self.graph.value, self.held))

    @cached_property
    def edges(self) -> Edges:
        """The recorded nodes, with their neighbors and weights."""
        return self.graph.edges_at(self.step)

    @property
    def container(self) -> Frontier | None:
        """The container or the function that is searching."""
        frontiers = self.run.frontiers
        return frontiers[in_turn(frontiers, self.step)] if frontiers else None

    @property
    def held(self) -> list[Any]:
        """The frontier, as recorded nodes."""
        return self._nodes_of(self.container.held_at(self.step) if self.container else [])

    @cached_property
    def at_work(self) -> list[Any]:
        """The node that the search is at, if any."""
        entry = self.container.at_work(self.step) if self.container else None
        return self._nodes_of([] if entry is None else [entry])

    @cached_property
    def edge_at_hand(self) -> tuple[Any, Any] | None:
        """The edge that the line reads in a matrix, or that a loop around the line has come to."""
        recording, step = self.run.recording, self.step
        if step >= recording.steps:
            return None
        for event in recording.probe_log.of_step(step):
            first, second = indexes_in(event)
            is_lookup = event.site.kind != "test" and event.values[0] is self.graph.objects[0]
            if is_lookup and second in self.edges.get(first, ()):
                return first, second
        evaluator = Evaluator(recording, recording.call_at(step), step)
        for line in open_loops(recording, step):
            loop = line.statement.node
            assert isinstance(loop, ast.For)
            target = evaluator.value(loop.target)
            for node in self._looped_over(loop, evaluator):
                for other in [target, *parts_of(target, step)[:2]]:
                    if other in self.edges[node]:
                        return node, other
        return None

    def _looped_over(self, loop: ast.For, evaluator: Evaluator) -> list[Any]:
        """Return the vertex whose neighbors a loop goes through, if it goes through any."""
        if isinstance(loop.iter, ast.Call) and ast.unparse(loop.iter.func) == "range":
            return []
        table, parts = self.graph.objects[0], list(map(evaluator.value, ast.walk(loop.iter)))
        rows = [part for part in parts if type(part) is HeapObject]
        found = [node for node in self.edges if item_of(table, node, self.step) in rows]
        if not found and not isinstance(loop.iter, ast.Name | ast.Tuple | ast.List):
            found = [part for part in parts if part in self.edges] or (
                self.at_work if table in rows else []
            )
        return found[:1]

    def _nodes_of(self, entries: list[int]) -> list[Any]:
        nodes = self.run.nodes[in_turn(self.run.frontiers, self.step)] if entries else []
        return [nodes[entry] for entry in entries if nodes[entry] in self.edges]

    def __repr__(self) -> str:
        return f"<Graph {self.graph.name}: {self.neighbors}>"


def _has_a_web_of_links(graph: Graph) -> bool:
    """Return whether objects keep their neighbors in collections, and do not form a tree."""
    edges = graph.all_edges
    pairs = {frozenset((node, other)) for node in edges for other in edges[node]}
    has_collections = any(obj not in edges for obj in graph.objects)
    return has_collections and len(pairs) >= len(edges)
