# task: dfs
import heapq
def answer(maze):
    heap, seen = [(0, maze.start, [maze.start])], set()
    while heap:
        depth, cell, path = heapq.heappop(heap)
        if cell == maze.goal:
            return path
        if cell not in seen:
            seen.add(cell)
            for near in maze.neighbors(cell):
                heapq.heappush(heap, (depth - 1, near, path + [near]))
