# task: reachable
def answer(maze):
    todo, seen = [maze.start], {maze.start}
    while todo:
        r, c = todo.pop()
        for a, b in (r + 1, c), (r - 1, c), (r, c + 1), (r, c - 1):
            near = a % maze.rows, b % maze.cols
            if maze.is_open(near) and near not in seen:
                seen.add(near)
                todo.append(near)
    return maze.goal in seen
