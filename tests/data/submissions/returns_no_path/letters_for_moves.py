# task: path
def answer(maze):
    todo, seen = [(maze.start, "")], set()
    while todo:
        (r, c), moves = todo.pop()
        if (r, c) == maze.goal:
            return moves
        seen.add((r, c))
        for letter, near in zip("DURL", [(r + 1, c), (r - 1, c), (r, c + 1), (r, c - 1)]):
            if maze.is_open(near) and near not in seen:
                todo.append((near, moves + letter))
