# task: reachable
def answer(maze):
    todo, seen = [maze.start], {maze.start}
    while todo:
        r, c = todo.pop()
        if (r, c) == maze.goal:
            return True
        for near in (r + 1, c), (r - 1, c), (r, c + 1), (r, c - 1):
            if maze.in_bounds(near) and near not in seen:
                seen.add(near)
                todo.append(near)
    return False
