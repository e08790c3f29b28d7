# task: dfs
def answer(maze, here=None, visited=None):
    if visited is None:
        visited = set()
    here = here or maze.start
    visited.add(here)
    if here == maze.goal:
        return [here]
    for near in maze.neighbors(here):
        if near not in visited:
            rest = answer(maze, near, visited)
            if rest:
                return rest + [here]
    return None
