# task: dfs
def answer(maze, here=None, visited=None):
    if visited is None:
        visited = set()
    here = here or maze.start
    visited.add(here)
    if here == maze.goal:
        return [here]
    fresh = [n for n in maze.neighbors(here) if n not in visited]
    visited.update(fresh)
    for near in fresh:
        if True:
            rest = answer(maze, near, visited)
            if rest:
                return [here] + rest
    return None
