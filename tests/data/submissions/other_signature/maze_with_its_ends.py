# task: dfs
def answer(maze, start, goal):
    stack, seen = [start], {start}
    while stack and stack[-1] != goal:
        fresh = [near for near in maze.neighbors(stack[-1]) if near not in seen]
        if fresh:
            seen.add(fresh[0])
            stack.append(fresh[0])
        else:
            stack.pop()
    return stack
