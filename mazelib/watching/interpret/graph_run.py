"""A program's graph through its run: what its search holds, looks at and notes of each node."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ..record.calls import NEVER
from ..record.things import UNSET, Thing, is_same, parts_of
from .frontier import Frontier, in_turn, one_after_another
from .graph import Edges, Graph
from .graph_finding import ENOUGH, FoundGraph
from .recording import Recording, held_at, name_of

MAX_NOTES = 3


class Note:
    """What one set, list or dict says about nodes. Of several of one name, the newest counts."""

    def __init__(self, name: str, things: list[Thing], is_indexed: bool) -> None:
        self.name, self._is_indexed = name, is_indexed
        self._holders = sorted(((one.born.step, one) for one in things), key=lambda one: one[0])
        self.steps = [step for step, _ in self._holders]
        self.steps += [edit.moment.step for thing in things for edit in thing.edits]
        values = {value for thing in things for edit in thing.edits for value in edit.added}
        is_members = not is_indexed and things[0].form.shape != "dict"
        self.is_yes_or_no = is_members or (
            values <= {0, 1} and (0 not in values or _are_bools(values))
        )

    def at(self, step: int) -> dict[Any, Any]:
        """Each node that is noted: with True if it is only a member. A blank start is left out."""
        thing = held_at(self._holders, step)
        if thing is None:
            return {}
        if thing.form.shape != "dict" and not self._is_indexed:
            return dict.fromkeys(thing.at(step), True)
        first = set(parts_of(thing, 0))
        blank = first.pop() if len(first) == 1 and len(thing.first) > 1 else UNSET
        items = thing.at(step)
        pairs = enumerate(items) if self._is_indexed else items.items()
        return {node: value for node, value in pairs if not is_same(value, blank)}


class FieldNote:
    """A field that the program changes in linked nodes, such as `node.visited`."""

    def __init__(self, name: str, nodes: list[Thing]) -> None:
        self.name = name
        self._edits = {
            node: [e for e in node.edits if e.at == name and e.replaces] for node in nodes
        }
        self.steps = [edit.moment.step for edits in self._edits.values() for edit in edits]
        self.is_yes_or_no = _are_bools(
            {e.added[0] for edits in self._edits.values() for e in edits}
        )

    def at(self, step: int) -> dict[Any, Any]:
        """The field of each node in which it has changed."""
        changed = (
            node for node, edits in self._edits.items() if edits and edits[0].moment.step <= step
        )
        return {node: node.at(step).get(self.name) for node in changed}


def _are_bools(values: set[Any]) -> bool:
    return all(type(value) is bool for value in values)


class GraphRun:
    """The graphs that one name holds, with the searches on them."""

    def __init__(self, recording: Recording, found: FoundGraph) -> None:
        self.recording, self._holders = recording, found.holders
        self.graphs: list[Graph] = list(dict.fromkeys(graph for _, graph in found.holders))
        self.name = self.graphs[0].name
        searches = {id(one.candidate): one for one in found.searches}
        self.candidates = one_after_another([one.candidate for one in found.searches])
        self.frontiers = [Frontier(one) for one in self.candidates]
        self.nodes = [searches[id(one)].nodes() for one in self.candidates]  # of each entry
        self.notes = self._find_notes()[:MAX_NOTES]

    @cached_property
    def steps(self) -> list[int]:
        """The steps at which its picture changes."""
        parts: list[Any] = [*self.graphs, *self.frontiers, *self.notes]
        return [step for step, _ in self._holders] + [step for one in parts for step in one.steps]

    def at(self, step: int) -> "GraphState | None":
        """The graph at a step, or None before it is made."""
        graph = held_at(self._holders, step)
        return graph and GraphState(self, graph, step)

    def _find_notes(self) -> list[Note | FieldNote]:
        nodes = {node for graph in self.graphs for node in graph.all_edges}
        own = {thing for graph in self.graphs for thing in graph.things}
        own.update(thing for frontier in self.frontiers for thing in frontier.history.things)
        by_name: dict[tuple[str, bool], list[Thing]] = defaultdict(list)
        for thing in self.recording.changed:
            if (
                thing in own
                or thing.form.shape == "object"
                or not name_of(thing)
                or not thing.edits
            ):
                continue
            is_list = type(thing.items) is list
            is_indexed = is_list and all(edit.replaces for edit in thing.edits)
            keys = [edit.at for edit in thing.edits]
            if is_list and not is_indexed:
                keys = [item for edit in thing.edits for item in edit.added]
            has_rows = not is_list and any(type(one) is Thing for one in parts_of(thing, NEVER)[:3])
            fits = not is_indexed or len(thing.items) >= len(self.graphs[0].all_edges)
            if (
                keys
                and fits
                and not has_rows
                and sum(k in nodes for k in keys) >= ENOUGH * len(keys)
            ):
                by_name[name_of(thing), is_indexed].append(thing)
        notes: list[Note | FieldNote] = []
        if self.graphs[0].is_linked:
            edits = [edit for node in nodes for edit in node.edits if edit.replaces]
            fields = {e.at for e in edits if Thing not in map(type, e.added + e.removed)}
            notes += [FieldNote(name, list(nodes)) for name in sorted(fields)]
        return notes + [Note(name, things, indexed) for (name, indexed), things in by_name.items()]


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
        for _, _, (owner, first, second) in recording.facts.of_step(step):
            if owner is self.graph.things[0] and second in self.edges.get(first, ()):
                return first, second
        line = recording.line_at(step)
        variables = recording.variables(recording.call_at(step), step)
        loops = [one for one in line.source.statements.values() if line.line_number in one.body]
        for node in self.at_work:
            for loop in sorted(loops, key=lambda one: -one.body.start):
                values = [value for name, value in variables.items() if name in loop.unsure_names]
                for value in values + [part for one in values for part in parts_of(one, step)[:2]]:
                    if value in self.edges[node]:
                        return node, value
        return None

    def _nodes_of(self, entries: list[int]) -> list[Any]:
        nodes = self.run.nodes[in_turn(self.run.frontiers, self.step)] if entries else []
        return [nodes[entry] for entry in entries if nodes[entry] in self.edges]

    def __repr__(self) -> str:
        return f"<Graph {self.graph.name}: {self.neighbors}>"
