# task: dfs
def answer(maze):
    rows, cols, seen = [maze.start[0]], [maze.start[1]], {maze.start}
    while rows and (rows[-1], cols[-1]) != maze.goal:
        fresh = [n for n in maze.neighbors((rows[-1], cols[-1])) if n not in seen]
        if fresh:
            seen.add(fresh[0])
            rows.append(fresh[0][0])
            cols.append(fresh[0][1])
        else:
            rows.pop()
            cols.pop()
    return zip(rows, cols)
