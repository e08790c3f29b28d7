"""A program's graph through its run: what its search holds, looks at and notes of each node."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ..record.objects import parts_of
from ..record.source import Statement
from .board import indexes_in
from .frontier import Frontier, in_turn, one_after_another
from .graph import Edges, Graph
from .graph_finding import FoundGraph
from .graph_notes import find_notes
from .recording import Recording, held_at

MAX_NOTES, LONGEST_TURN = 3, 500  # the second is in steps


class GraphRun:
    """The graphs that one name holds, with the searches on them."""

    def __init__(self, recording: Recording, found: FoundGraph) -> None:
        self.recording, self._bindings = recording, found.bindings
        self.graphs: list[Graph] = list(dict.fromkeys(graph for _, graph in found.bindings))
        self.name = self.graphs[0].name
        searches = {id(one.candidate): one for one in found.searches}
        self.candidates = one_after_another([one.candidate for one in found.searches])
        self.frontiers = [Frontier(one) for one in self.candidates]
        self.nodes = [searches[id(one)].nodes() for one in self.candidates]  # of each entry
        self.notes = find_notes(recording, self.graphs, self.frontiers)[:MAX_NOTES]

    @cached_property
    def steps(self) -> list[int]:
        """The steps at which its picture changes."""
        parts: list[Any] = [*self.graphs, *self.frontiers, *self.notes]
        return [step for step, _ in self._bindings] + [step for one in parts for step in one.steps]

    def at(self, step: int) -> "GraphState | None":
        """The graph at a step, or None before it is made."""
        graph = held_at(self._bindings, step)
        return graph and GraphState(self, graph, step)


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
        line = recording.line_at(step)
        variables = recording.variables(recording.call_at(step), step)
        loops = [one for one in line.source.statements.values() if line.line_number in one.body]
        for node in self.at_work:
            for loop in sorted(filter(self._is_at_work, loops), key=lambda one: -one.body.start):
                values = [value for name, value in variables.items() if name in loop.unsure_names]
                for value in values + [part for one in values for part in parts_of(one, step)[:2]]:
                    if value in self.edges[node]:
                        return node, value
        return None

    def _is_at_work(self, loop: Statement) -> bool:
        """Has the loop begun a turn since the search came to its node? An outer loop has not."""
        container = self.container
        entry = container.at_work(self.step) if container else None
        if container is None or entry is None or container.is_calls:
            return True
        since = (container.entered if container.is_route else container.left)[entry] - 1
        steps = range(self.step - 1, max(since, self.step - LONGEST_TURN) - 1, -1)
        return any(self.run.recording.line_at(step).statement is loop for step in steps)

    def _nodes_of(self, entries: list[int]) -> list[Any]:
        nodes = self.run.nodes[in_turn(self.run.frontiers, self.step)] if entries else []
        return [nodes[entry] for entry in entries if nodes[entry] in self.edges]

    def __repr__(self) -> str:
        return f"<Graph {self.graph.name}: {self.neighbors}>"
