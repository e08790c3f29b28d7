# Depth-first search of a dict. There is no grid, and the entries are no cells.
from collections import defaultdict

roads = defaultdict(list, {1: [2, 3], 2: [4], 3: [4, 5]})
todo, order = [(1, 0)], []
while todo:
    town, depth = todo.pop()
    if town not in order:
        order.append(town)
        for i in range(len(roads[town])):
            todo.append((roads[town][i], depth + 1))
print(order, dict(roads))
