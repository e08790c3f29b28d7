"""Every mistake that `check` can name. In each list, the first that fits is the one named."""

from . import conventions, depth, exploring, generating, moves, results
from .base import OTHER as OTHER
from .base import Mistake as Mistake

SEARCH_MISTAKES = [
    # These spoil nearly every answer, and so can look like any mistake below.
    conventions.UsesGlobalMaze(),
    conventions.KeepsState(),
    conventions.OtherSignature(),
    conventions.SwapsWallOpen(),
    # A goal or a size with its row and column swapped looks like a missed goal or a fixed size.
    conventions.SwapsRowCol(),
    conventions.FixedSize(),
    # A search that misses the goal returns no path either, but the cause is not in its return.
    results.MissesGoal(),
    results.ReturnsNoPath(),
    # One small change to the answer fixes these, so the search itself is sound.
    results.ReversedPath(),
    results.MissingEndpoint(),
    results.NotShortest(),
    # These two revisit only some cells, so they come before NeverMarksVisited, which revisits all.
    exploring.StartNotMarked(),
    exploring.UnmarksOnBacktrack(),
    # A search with no bounds check also wraps around, and that is also a move that is not allowed.
    moves.NoBoundsCheck(),
    moves.WrapsAroundEdge(),
    moves.ThroughWall(),
    # Going round in circles also blocks some corridors, as a missing direction does.
    exploring.NeverMarksVisited(),
    moves.MissingDirection(),
    results.StackIsNotRoute(),
    results.KeepsDeadEnds(),
    exploring.NeverBacktracks(),
    # These say only where it fails, so they wait until no cause has been found.
    results.MishandlesNoPath(),
    results.MishandlesStartIsGoal(),
    OTHER,
]

# The last has no name of its own. It fits a search that takes cells from the middle of a list.
ORDER_MISTAKES = [depth.MarksAllNeighbors(), depth.UsesQueue(), depth.OrderMistake()]

# Gaps in the border can close a loop, and rooms in the wrong rows would count as never dug.
GRID_MISTAKES = [generating.BrokenBorder(), generating.HasLoop(), generating.SealedRegion()]

_ALL = [*ORDER_MISTAKES, *SEARCH_MISTAKES, *GRID_MISTAKES]
MISTAKES: dict[str, Mistake] = {
    mistake.name: mistake for mistake in [*_ALL, generating.WrongSize(), generating.IgnoresRng()]
}
