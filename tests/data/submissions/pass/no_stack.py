# task: dfs
def answer(maze):
    back, here = {maze.start: None}, maze.start
    while here is not None and here != maze.goal:
        for near in maze.neighbors(here):
            if near not in back:
                back[near], here = here, near
                break
        else:
            here = back[here]
    path = ()
    while here is not None:
        path, here = (here,) + path, back[here]
    return path
