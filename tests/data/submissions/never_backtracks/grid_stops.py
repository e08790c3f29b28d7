# task: dfs
def answer(grid, start, goal):
    rows, cols = len(grid), len(grid[0])
    path, seen = [start], {start}
    while path:
        r, c = path[-1]
        if (r, c) == goal:
            return path
        for dr, dc in [(0, 1), (1, 0), (0, -1), (-1, 0)]:
            nr, nc = r + dr, c + dc
            if 0 <= nr < rows and 0 <= nc < cols and grid[nr][nc] == 0 and (nr, nc) not in seen:
                seen.add((nr, nc))
                path.append((nr, nc))
                break
        else:
            return path
    return None
