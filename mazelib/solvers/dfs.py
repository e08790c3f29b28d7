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
    [('push', 'a'), ('push', 'b', 0), ('pop', 'b', 0), ('push', 'c', 1)]
    """
    stack = [start]
    visited = {start}
    tried = {start: 0}  # how many of its neighbors each cell has tried, so none is tried twice
    yield "push", start
    while stack:
        top = stack[-1]
        if is_goal(top):
            return stack  # the stack is the route
        tried_before = tried[top]  # yielded too, so the player can name the cells passed over
        untried = neighbors(top)[tried_before:]  # go on where this cell left off
        for cell in untried:
            tried[top] += 1
            if cell not in visited:
                stack.append(cell)
                visited.add(cell)
                tried[cell] = 0
                yield "push", cell, tried_before
                break
        else:  # a `for` loop's `else` runs if there was no `break`: the top is a dead end
            stack.pop()
            yield "pop", top, tried_before
    return None
