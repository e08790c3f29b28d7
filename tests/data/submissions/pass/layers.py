# task: shortest
def answer(maze):
    layer, way = {maze.start}, {maze.start: [maze.start]}
    while layer:
        further = set()
        for cell in layer:
            for near in maze.neighbors(cell):
                if near not in way:
                    way[near] = way[cell] + [near]
                    further.add(near)
        layer = further
    return way.get(maze.goal)
