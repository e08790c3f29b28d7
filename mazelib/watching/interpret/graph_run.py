"""A program's graph during its run: the search, and the attributes of the nodes at each step."""

import ast
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from ..record.calls import NEVER
from ..record.objects import HeapObject, Recorded, parts_of
from .board import indexes_in
from .evaluation import Evaluator, item_of
from .frontier import Frontier, active_index, non_overlapping
from .graph import Edges, RecordedGraph
from .graph_finding import FoundGraph
from .graph_search import nodes_at
from .node_attributes import NodeAttribute, vertex_attributes
from .pointers import open_loops
from .recording import Recording, held_at

MAX_ATTRIBUTES, SAMPLED_EDITS = 3, 20


class GraphRun:
    """The graphs that one name holds, with the searches on them."""

    def __init__(self, recording: Recording, found: FoundGraph) -> None:
        self.recording, self._bindings = recording, found.bindings
        self.graphs: list[RecordedGraph] = list(dict.fromkeys(graph for _, graph in found.bindings))
        self.name = self.graphs[0].name
        paths = {id(search.candidate): search.path for search in found.searches}
        self.candidates = non_overlapping([search.candidate for search in found.searches])
        self.frontiers = [Frontier(candidate) for candidate in self.candidates]
        self.nodes = [  # for each search, the node of each entry
            nodes_at(candidate.history, paths[id(candidate)]) for candidate in self.candidates
        ]
        vertices = {node for graph in self.graphs for node in graph.all_edges}
        taken = {obj for graph in self.graphs for obj in graph.objects}
        taken.update(obj for frontier in self.frontiers for obj in frontier.history.objects)
        attributes = vertex_attributes(recording, vertices, taken)
        self.attributes = list(filter(self._follows_search, attributes))[:MAX_ATTRIBUTES]
        # A tree or a chain of objects is better drawn as its nodes and their fields.
        self.is_drawn = not self.graphs[0].is_linked or _is_general_graph(self.graphs[0])

    @cached_property
    def steps(self) -> list[int]:
        """The steps at which its picture changes."""
        steps = [step for step, _ in self._bindings]
        for parts in (self.graphs, self.frontiers, self.attributes):
            for part in parts:
                steps += part.steps
        return steps

    def _follows_search(self, attribute: NodeAttribute) -> bool:
        """Return whether a list's slots are written at the search's vertex or at its neighbors.

        Otherwise its indexes only look like vertices, as those of a topological order do.
        """
        obj = attribute.objects[0]
        if type(obj.items) is not list:
            return True
        for edit in obj.edits[:SAMPLED_EDITS]:
            state = self.at(edit.timestamp.step - 1)
            if edit.replaces and state:
                near = [other for node in state.current for other in [node, *state.edges[node]]]
                if near and edit.at not in near:
                    return False
        return True

    def labels(self, search: int) -> Callable[[int], str]:
        """Return a function that gives the name of the vertex in each entry of a search."""
        graph, nodes = self.graphs[0], self.nodes[search]
        return lambda entry: (
            graph.label(nodes[entry], NEVER) if nodes[entry] is not None else "None"
        )

    def graph_at(self, step: int) -> RecordedGraph | None:
        """Return the graph that the name holds at a step."""
        return held_at(self._bindings, step)

    def at(self, step: int) -> "GraphState | None":
        """Return the graph at a step, or None before it is made."""
        graph = self.graph_at(step)
        return GraphState(self, graph, step) if graph else None


@dataclass(repr=False)
class GraphState:
    """The state of a program's graph at one step."""

    run: GraphRun
    graph: RecordedGraph
    step: int

    @property
    def neighbors(self) -> dict[Recorded, list[Recorded]]:
        """A dict from each node to its neighbors."""
        value = self.graph.value
        return {value(node): list(map(value, others)) for node, others in self.edges.items()}

    @property
    def frontier(self) -> list[Recorded]:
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
        return frontiers[active_index(frontiers, self.step)] if frontiers else None

    @property
    def held(self) -> list[Recorded]:
        """The frontier, as recorded nodes."""
        return self._nodes_of(self.container.held_at(self.step) if self.container else [])

    @cached_property
    def current(self) -> list[Recorded]:
        """A list with the node that the search is at, or an empty list."""
        entry = self.container.current(self.step) if self.container else None
        return self._nodes_of([] if entry is None else [entry])

    @cached_property
    def current_edge(self) -> tuple[Recorded, Recorded] | None:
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

    def _looped_over(self, loop: ast.For, evaluator: Evaluator) -> list[Recorded]:
        """Return the vertex whose neighbors a loop goes through, if it goes through any."""
        if isinstance(loop.iter, ast.Call) and ast.unparse(loop.iter.func) == "range":
            return []
        table, parts = self.graph.objects[0], list(map(evaluator.value, ast.walk(loop.iter)))
        rows = [part for part in parts if type(part) is HeapObject]
        found = [node for node in self.edges if item_of(table, node, self.step) in rows]
        if not found and not isinstance(loop.iter, ast.Name | ast.Tuple | ast.List):
            found = [part for part in parts if part in self.edges]
            if not found and table in rows:
                found = self.current
        return found[:1]

    def _nodes_of(self, entries: list[int]) -> list[Recorded]:
        nodes = self.run.nodes[active_index(self.run.frontiers, self.step)] if entries else []
        return [nodes[entry] for entry in entries if nodes[entry] in self.edges]

    def __repr__(self) -> str:
        return f"<Graph {self.graph.name}: {self.neighbors}>"


def _is_general_graph(graph: RecordedGraph) -> bool:
    """Return whether objects keep their neighbors in collections, and do not form a tree."""
    edges = graph.all_edges
    pairs = {frozenset((node, other)) for node in edges for other in edges[node]}
    has_collections = any(obj not in edges for obj in graph.objects)
    return has_collections and len(pairs) >= len(edges)
