# task: reachable
def answer(maze):
    todo, seen = [maze.start], {maze.start}
    while todo:
        r, c = todo.pop()
        for near in [(r + a, c + b) for a in (-1, 0, 1) for b in (-1, 0, 1)]:
            if maze.is_open(near) and near not in seen:
                seen.add(near)
                todo.append(near)
    return maze.goal in seen
