# task: shortest
import heapq
def answer(maze):
    def h(cell):
        return abs(cell[0] - maze.goal[0]) + abs(cell[1] - maze.goal[1])
    heap, closed = [(h(maze.start), 0, maze.start, [maze.start])], set()
    while heap:
        f, g, cell, path = heapq.heappop(heap)
        if cell == maze.goal:
            return path
        if cell not in closed:
            closed.add(cell)
            for near in maze.neighbors(cell):
                heapq.heappush(heap, (h(near), g + 1, near, path + [near]))
