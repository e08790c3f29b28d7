# task: dfs
def answer(maze):
    slots = [None] * (maze.rows * maze.cols + 4)
    top = 0
    slots[0] = maze.start
    seen = {maze.start}
    while top >= 0 and slots[top] != maze.goal:
        fresh = [n for n in maze.neighbors(slots[top]) if n not in seen]
        if fresh:
            top += 1
            slots[top] = fresh[0]
            seen.add(fresh[0])
        else:
            top -= 1
    return slots[: top + 1]
