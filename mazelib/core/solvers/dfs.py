"""Depth-first search, with a stack.

Each `yield` hands one step to the player, and then the search carries on from that line.
So a call gives the steps, one by one. `ml.solve` takes them all, and then the returned route.
The parts after `:` and `->` in a `def` line only say what types to expect. You can skip them.
"""

from .search import GoalTest, Neighbors, Node, Search


def dfs(start: Node, is_goal: GoalTest[Node], neighbors: Neighbors[Node]) -> Search[Node]:
    """Follow one corridor as far as it goes, and back up when it ends.

    >>> def is_c(town):
    ...     return town == "c"
    >>> def roads_from(town):
    ...     return ["b", "c"] if town == "a" else ["a"]
    >>> list(dfs("a", is_c, roads_from))
    [('push', 'a'), ('push', 'b'), ('pop', 'b'), ('push', 'c')]
    """
    stack = [start]
    visited = {start}
    yield "push", start
    while stack:
        top = stack[-1]
        if is_goal(top):
            return stack  # the stack is the route
        for cell in neighbors(top):
            if cell not in visited:
                stack.append(cell)
                visited.add(cell)
                yield "push", cell
                break
        else:  # a `for` loop's `else` runs if there was no `break`: the top is a dead end
            stack.pop()
            yield "pop", top
    return None
