# task: dfs
class Pile:
    def __init__(self):
        self.top = None
    def put(self, item):
        self.top = (item, self.top)
    def take(self):
        item, self.top = self.top
        return item
def answer(maze):
    pile, seen = Pile(), {maze.start}
    pile.put(maze.start)
    while pile.top and pile.top[0] != maze.goal:
        fresh = [n for n in maze.neighbors(pile.top[0]) if n not in seen]
        if fresh:
            seen.add(fresh[0])
            pile.put(fresh[0])
        else:
            pile.take()
    link, cells = pile.top, []
    while link:
        cells.insert(0, link[0])
        link = link[1]
    return cells
