class Visit:
    def __init__(self, cell, before):
        self.cell, self.before = cell, before


class Pile:
    def __init__(self):
        self.visits = []

    def put(self, visit):
        self.visits.append(visit)

    def take(self):
        newest = self.visits[-1]
        self.visits = self.visits[:-1]
        return newest


class Floor:
    def __init__(self, plan):
        self.blocked = [[symbol == "#" for symbol in line] for line in plan]

    def beside(self, cell):
        row, col = cell
        free = []
        for r, c in [(row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1)]:
            if 0 <= r < 3 and 0 <= c < 6 and not self.blocked[r][c]:
                free.append((r, c))
        return free

    def sweep(self):
        self.taken = 0
        self.done = set()
        pile = Pile()
        pile.put(Visit((0, 0), None))
        while pile.visits:
            visit = pile.take()
            self.taken += 1
            self.done.add(visit.cell)
            for cell in self.beside(visit.cell):
                if cell not in self.done:
                    pile.put(Visit(cell, visit))


floor = Floor(["....#.", "....#.", "...##."])
floor.sweep()
print(floor.taken)
