# task: reachable
def answer(grid, start, goal):
    todo, seen = [start], {start}
    while todo:
        r, c = todo.pop()
        if r == goal[0] or c == goal[1]:
            return True
        for a, b in (r + 1, c), (r, c + 1), (r - 1, c), (r, c - 1):
            is_inside = 0 <= a < len(grid) and 0 <= b < len(grid[0])
            if is_inside and grid[a][b] == 0 and (a, b) not in seen:
                seen.add((a, b))
                todo.append((a, b))
    return False
