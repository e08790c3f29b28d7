"""Searches whose paths are valid, but were not found depth first.

Every simple path is the result of some depth-first search, so one path proves nothing. A search
fails here only if what was seen fits another model, and all of its paths agree with that model.
"""

from collections.abc import Callable
from itertools import pairwise, permutations

from ...core.maze import DIRECTIONS, OPEN, Cell, Maze
from ...core.measures import measure
from ..orders import OrderSource, first_violation, orders
from ..suite import CUT_IN_TWO
from ..trials import SearchTester
from .base import Mistake

SMALL_MAZE = 200  # cells, up to which a model is run in all 24 orders of directions
RESTARTS = 3  # more pushes of the start than this mean that the search begins again


class OrderEvidence:
    """A search's right paths, and the orders in which it explored mazes that have no path."""

    def __init__(self, tester: SearchTester) -> None:
        self.seen = {maze: tester.observe(maze) for maze in CUT_IN_TWO}
        right = [trial for trial in tester.trials if trial.fewest_moves and not trial.fault]
        self.paths = [trial for trial in right if trial.maze.grid.size < SMALL_MAZE]
        self.orders = {maze: orders(seen, maze) for maze, seen in self.seen.items()}
        self.sources = list(filter(self._is_complete, self.orders[CUT_IN_TWO[0]]))

    def _is_complete(self, source: OrderSource) -> bool:
        """Return whether this source shows all the cells in one half of every maze."""
        return all(
            2 * len(found.get(source, [])) == (maze.grid == OPEN).sum()
            for maze, found in self.orders.items()
        )

    def is_depth_first(self) -> bool:
        """Return whether an observed order, or else every path, fits a depth-first search."""
        if self.was_seen(lambda order, maze: first_violation(order, maze) is None):
            return True
        return self.paths_fit(takes_newest=True, marks_early=False)

    def was_seen(self, fits: Callable[[list[Cell], Maze], bool]) -> bool:
        """Return whether some container's order of cells fits on every maze."""
        return any(
            all(fits(found[source], maze) for maze, found in self.orders.items())
            for source in self.sources
        )

    def paths_fit(self, takes_newest: bool, marks_early: bool) -> bool:
        """Return whether this model gives all the paths, with some order of the directions."""
        for directions in permutations(DIRECTIONS.values()):
            if all(
                _model_path(trial.maze, directions, takes_newest, marks_early) == trial.cells
                for trial in self.paths
            ):
                return True
        return False

    def goes_deep(self) -> bool:
        """Return whether a path passes a cell and later comes back beside it. No model does."""
        for trial in self.paths:
            index = {cell: number for number, cell in enumerate(trial.cells)}
            for cell in trial.cells:
                if any(
                    index.get(neighbor, 0) > index[cell] + 1
                    for neighbor in trial.maze.neighbors(cell)
                ):
                    return True
        return False

    def starts_over(self) -> bool:
        """Return whether one stack begins at the start many times, as in iterative deepening."""
        for maze, seen in self.seen.items():
            for stack in seen.containers:
                is_the_stack = stack.kind == "stack" and (
                    stack.is_one_object or stack is seen.stack
                )
                if is_the_stack and stack.pushed.count(maze.start) > RESTARTS:
                    return True
        return False


class OrderMistake(Mistake):
    """An order that is not depth first. The base class fits a pop from the middle of a list."""

    def fits(self, evidence: OrderEvidence) -> bool:
        """Return whether the search makes this mistake."""
        stacks = [seen.stack for seen in evidence.seen.values() if seen.stack]
        from_the_middle = any(stack.kind == "list" and stack.is_like_a_frontier for stack in stacks)
        return from_the_middle and bool(evidence.sources) and not evidence.starts_over()


class MarksAllNeighbors(OrderMistake):
    name = "marks_all_neighbors"
    message = (
        "Your paths are valid, but the search is not depth first: it marks all the neighbors "
        "of a cell at once, so a deeper branch cannot enter them."
    )
    hint = "When should a cell count as visited: when you first see it, or when you go there?"

    def fits(self, evidence: OrderEvidence) -> bool:
        if evidence.was_seen(_is_by_newest_batch):
            return True
        return evidence.paths_fit(takes_newest=True, marks_early=True)


class UsesQueue(OrderMistake):
    name = "uses_queue"
    message = (
        "Your paths are valid, but the search is not depth first: it takes the oldest cell first, "
        "as a queue does (FIFO)."
    )
    hint = "Which end do you add to, and which end do you take from?"

    def fits(self, evidence: OrderEvidence) -> bool:
        are_shortest = all(len(trial.cells) - 1 == trial.fewest_moves for trial in evidence.paths)
        if evidence.starts_over() or not are_shortest:
            return False
        if evidence.sources:
            return evidence.was_seen(_is_by_distance)
        return evidence.paths_fit(takes_newest=False, marks_early=True)


def _is_by_distance(order: list[Cell], maze: Maze) -> bool:
    """Return whether the cells come in the order of their distance from the first one."""
    distances = measure(Maze(maze.grid, order[0], order[0])).distances
    return all(distances[earlier] <= distances[later] for earlier, later in pairwise(order))


def _is_by_newest_batch(order: list[Cell], maze: Maze) -> bool:
    """Return whether each cell is from the newest group of neighbors that were marked together."""
    batches, marked = [{order[0]}], {order[0]}
    for cell in order:
        batches = [batch for batch in batches if batch]
        if not batches or cell not in batches[-1]:
            return False
        batches[-1].remove(cell)
        batches.append(set(maze.neighbors(cell)) - marked)
        marked |= batches[-1]
    return True


def _model_path(
    maze: Maze, directions: tuple[Cell, ...], takes_newest: bool, marks_early: bool
) -> list[Cell]:
    """Return the path that a simple search finds.

    With `marks_early` it marks a cell when it adds it, and otherwise when it takes it out.
    """
    paths, marked = [[maze.start]], {maze.start} if marks_early else set()
    while True:
        path = paths.pop() if takes_newest else paths.pop(0)
        last = path[-1]
        if last in maze.goals:
            return path
        if marks_early or last not in marked:
            around = [(last[0] + down, last[1] + right) for down, right in directions]
            unmarked = [cell for cell in around if maze.is_open(cell) and cell not in marked]
            marked.update(unmarked if marks_early else [last])
            paths += [[*path, cell] for cell in unmarked]
