# task: shortest
def answer(maze):
    seen = bytearray(64)
    line = [[maze.start]]
    seen[maze.start[0] * 8 + maze.start[1]] = 1
    for path in line:
        if path[-1] == maze.goal:
            return path
        for r, c in maze.neighbors(path[-1]):
            if not seen[r * 8 + c]:
                seen[r * 8 + c] = 1
                line.append(path + [(r, c)])
