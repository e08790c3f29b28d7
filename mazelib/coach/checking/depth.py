"""Was a valid path found depth first?

Every simple path is the result of some depth-first search, so one path proves nothing. A search
fails here only if what was seen fits another model, and all of its paths agree with that model.
"""

from collections.abc import Callable
from itertools import pairwise, permutations

from ...maze import DIRECTIONS, Cell, Maze
from ...measures import measure
from ...trace.narration import ENTERS, LEAVES
from ..running.job import Run
from ..watching.observation import observation
from .suite import drawn
from .trials import Bench, Trial

# With no path, a search must show its whole order. Both sides are open, for one from the goal.
PROBES = [
    drawn("S..#... ...#... ...#..G"),
    drawn("....#.... .S..#.... ....#..G. ....#...."),
    drawn(".....#..... .#.#.#.#.#. ..S..#..G.. .#.#.#.#.#. .....#....."),
]
SMALLEST = [drawn(rows) for rows in ["..S.. ####G", "S.. ... ..G", "S.. ..# G.#", "G.. ... ..S"]]


def judge_order(bench: Bench, trials: list[Trial]) -> str:
    """One of "depth first", "unknown", or a mistake's name. All the trials must be right."""
    runs = [bench.followed(maze) for maze in PROBES]
    seen = [orders(run, maze) for run, maze in zip(runs, PROBES)]
    whole = [
        [found[key] for found in seen]
        for key in seen[0]
        if all(_covers(found.get(key), maze) for found, maze in zip(seen, PROBES))
    ]

    def was_seen(fits: Callable[[list[Cell], Maze], bool]) -> bool:
        return any(all(map(fits, each, PROBES)) for each in whole)

    if was_seen(lambda order, maze: first_stray(order, maze) is None):
        return "depth first"
    found = [trial for trial in trials if trial.moves and trial.maze.grid.size < 200]
    if _paths_fit(found, newest=True, marks_early=False):
        return "depth first"
    if not all(_has_no_shortcut(trial.cells, trial.maze) for trial in found):
        return "unknown"
    if was_seen(_marks_early) or _paths_fit(found, newest=True, marks_early=True):
        return "marks_all_neighbors"
    if any(_starts_over(run, maze) for run, maze in zip(runs, PROBES)):
        return "unknown"
    if all(len(trial.cells) - 1 == trial.moves for trial in found) and (
        was_seen(_is_by_distance)
        or (not whole and _paths_fit(found, newest=False, marks_early=True))
    ):
        return "uses_queue"
    from_the_middle = any(
        one.kind == "list" and one.begins_at_an_end and one.was_popped and one.is_one_object
        for run in runs
        for one in observation(run).followed[:1]
    )
    return "other" if whole and from_the_middle else "unknown"


def orders(run: Run, maze: Maze) -> dict[tuple[str, int], list[Cell]]:
    """Each order in which the run may be said to explore the open cells."""
    found = {("", ENTERS): observation(run).asked}
    for one in observation(run).followed:
        for way in (ENTERS, LEAVES):
            found.setdefault(
                (one.name, way), [cell for change, cell, _ in one.events if change == way]
            )
    firsts = {key: list(dict.fromkeys(filter(maze.is_open, cells))) for key, cells in found.items()}
    return {
        key: order for key, order in firsts.items() if order and order[0] in (maze.start, maze.goal)
    }


def first_stray(order: list[Cell], maze: Maze) -> tuple[Cell, Cell] | None:
    """The first cell that no depth-first search could take next, and the one to go on from."""
    route, visited = order[:1], set(order[:1])
    for cell in order[1:]:
        while len(route) > 1 and visited.issuperset(maze.neighbors(route[-1])):
            route.pop()
        if cell not in maze.neighbors(route[-1]):
            return cell, route[-1]
        route.append(cell)
        visited.add(cell)
    return None


def _covers(order: list[Cell] | None, maze: Maze) -> bool:
    return order is not None and 2 * len(order) == (maze.grid == 0).sum()


def _is_by_distance(order: list[Cell], maze: Maze) -> bool:
    distances = measure(Maze(maze.grid, order[0], order[0])).distances
    return all(distances[one] <= distances[other] for one, other in pairwise(order))


def _marks_early(order: list[Cell], maze: Maze) -> bool:
    """Does each cell come from the newest batch of neighbors that were marked together?"""
    batches, marked = [{order[0]}], {order[0]}
    for cell in order:
        batches = [batch for batch in batches if batch]
        if not batches or cell not in batches[-1]:
            return False
        batches[-1].remove(cell)
        batches.append(set(maze.neighbors(cell)) - marked)
        marked |= batches[-1]
    return True


def _starts_over(run: Run, maze: Maze) -> bool:
    """Does one stack begin at the start many times, as iterative deepening does?"""
    return any(
        one.kind == "stack"
        and (one.is_one_object or one is observation(run).followed[0])
        and sum(event[:2] == (ENTERS, maze.start) for event in one.events) > 3
        for one in observation(run).followed
    )


def _has_no_shortcut(path: list[Cell], maze: Maze) -> bool:
    """A search that marks neighbors early never passes a cell and comes back beside it."""
    index = {cell: number for number, cell in enumerate(path)}
    return all(
        index.get(near, 0) <= index[cell] + 1 for cell in path for near in maze.neighbors(cell)
    )


def _paths_fit(trials: list[Trial], newest: bool, marks_early: bool) -> bool:
    """Is there one order of directions with which this model gives every one of the paths?"""
    return any(
        all(_model(trial.maze, ways, newest, marks_early) == trial.cells for trial in trials)
        for ways in permutations(DIRECTIONS.values())
    )


def _model(maze: Maze, ways: tuple[Cell, ...], newest: bool, marks_early: bool) -> list[Cell]:
    paths, marked = [[maze.start]], {maze.start} if marks_early else set()
    while (path := paths.pop(-1 if newest else 0))[-1] not in maze.goals:
        if marks_early or path[-1] not in marked:
            around = [(path[-1][0] + down, path[-1][1] + right) for down, right in ways]
            fresh = [cell for cell in around if maze.is_open(cell) and cell not in marked]
            marked.update(fresh if marks_early else path[-1:])
            paths += [[*path, cell] for cell in fresh]
    return path
