# A heap of (total, row, col) on a grid of costs.
import heapq


def cheapest(cost):
    best = [[float("inf")] * len(cost[0]) for _ in cost]
    best[0][0] = 0
    heap = [(0, 0, 0)]
    while heap:
        total, r, c = heapq.heappop(heap)
        for nr, nc in ((r + 1, c), (r, c + 1), (r - 1, c), (r, c - 1)):
            if 0 <= nr < len(cost) and 0 <= nc < len(cost[0]):
                if total + cost[nr][nc] < best[nr][nc]:
                    best[nr][nc] = total + cost[nr][nc]
                    heapq.heappush(heap, (best[nr][nc], nr, nc))
    return best[-1][-1]


print(cheapest([[1, 1, 9, 1, 1], [2, 1, 9, 1, 3], [1, 1, 1, 1, 1], [5, 5, 5, 2, 1]]))
