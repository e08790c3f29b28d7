"""The tree of a search: which cell or call each one was reached from."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from .narration import ENTERS, LEAVES

NO_NODE = -1


@dataclass
class SearchTree:
    """The tree of a search. Nodes are numbered as they appear, so a parent comes first."""

    noun: Literal["call", "cell", "item"]  # what a node is
    label: Callable[[int], str]
    parents: list[int] = field(default_factory=list)
    created_at: list[int] = field(default_factory=list)  # the step at which each node appears
    jumps_back: bool = False  # whether the search pushes all the neighbors of a node at once
    # These are known only of a student's program.
    ended: dict[int, int] = field(default_factory=dict)  # the step of a return, or of a pop
    result: Callable[[int], str] = lambda node: ""  # what it returns, in a few words
    pruned: set[int] = field(default_factory=set)  # leaves that end at once and change nothing
    answers: set[int] = field(default_factory=set)  # leaves that print, keep or return an answer
    memoized: set[int] = field(default_factory=set)  # answered from a memo
    dropped: set[int] = field(default_factory=set)  # their caller does not use their result
    _move_steps: list[int] = field(default_factory=list)  # when the search moved to another node
    _move_nodes: list[int] = field(default_factory=list)

    def add(self, step: int, parent: int) -> int:
        """Add a node, and return its number."""
        self.parents.append(parent)
        self.created_at.append(step)
        return len(self.parents) - 1

    def move(self, step: int, node: int) -> None:
        """Record that the search is at this node from this step on."""
        self._move_steps.append(step)
        self._move_nodes.append(node)

    def moves_by(self, step: int) -> int:
        """Return how often the search has moved, up to a step."""
        return int(self._moves[0].searchsorted(step, side="right"))

    def branch_at(self, step: int) -> list[int]:
        """Return the nodes from a root to the one that the search is at."""
        moves = self.moves_by(step)
        return self.path_to(self._move_nodes[moves - 1] if moves else NO_NODE)

    def path_to(self, node: int) -> list[int]:
        """Return the nodes from a root to this one."""
        branch = []
        while node != NO_NODE:
            branch.append(node)
            node = self.parents[node]
        return branch[::-1]

    @cached_property
    def _moves(self) -> NDArray[np.intp]:
        return np.array([self._move_steps, self._move_nodes], np.intp)

    @property
    def backtracks(self) -> NDArray[np.intp]:
        """Each step at which the search leaves a branch, and later tries another."""
        steps, nodes = self._moves
        if self.pruned:
            is_real = ~np.isin(nodes, list(self.pruned))
            steps, nodes = steps[is_real], nodes[is_real]
        has_moved = np.diff(nodes, prepend=NO_NODE) != 0
        steps, nodes = steps[has_moved], nodes[has_moved]
        parents = np.array([*self.parents, NO_NODE])
        goes_up = nodes[1:] == parents[nodes[:-1]]
        turns = np.diff(goes_up.astype(int), prepend=0) == 1
        # A stack that holds all the neighbors does not walk back: it jumps to an older entry.
        jumps = (parents[nodes[1:]] != nodes[:-1]) & (parents[nodes[1:]] != NO_NODE)
        is_early = steps[1:] <= max(self.created_at, default=0)
        return steps[1:][(turns & is_early) | (jumps & self.jumps_back)]

    def grow(
        self, events: Iterable[tuple[int, int, int]], is_route: bool, lists: Sequence[int] = ()
    ) -> None:
        """Add nodes for a container's (step, change, entry) events. Entries count from 0.

        On a route, an entry comes from the one below it. Otherwise it comes from the entry that
        was last taken out. Where there were several containers, `lists` numbers each entry's.
        """
        currents: dict[int, int] = {}
        for step, change, entry in events:
            container = lists[entry] if lists else 0
            current = currents.get(container, NO_NODE)
            if change == ENTERS:
                self.add(step, current)
            if is_route:
                current = entry if change == ENTERS else self.parents[entry]
            elif change == LEAVES:
                current = entry
            currents[container] = current
            self.move(step, current)
