# task: shortest
import queue
class Lee:
    def __call__(self, grid, start, goal):
        far, todo = {goal: 0}, queue.SimpleQueue()
        todo.put(goal)
        def around(r, c):
            return [(r + 1, c), (r - 1, c), (r, c + 1), (r, c - 1)]
        while not todo.empty():
            cell = todo.get()
            for r, c in around(*cell):
                if r in range(len(grid)) and c in range(len(grid[0])) and not grid[r][c] and (r, c) not in far:
                    far[r, c] = far[cell] + 1
                    todo.put((r, c))
        if start in far:
            yield start
            while start != goal:
                start = min((n for n in around(*start) if n in far), key=far.get)
                yield start
answer = Lee()
