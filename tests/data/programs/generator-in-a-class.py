# An iterative digger on a square grid, with (x, y) on its stack.
import random


class Digger:
    def __init__(self, side):
        self.side = side
        self.cells = [["#"] * side for _ in range(side)]

    def dig(self):
        trail = [(1, 1)]
        self.cells[1][1] = " "
        while trail:
            x, y = trail[-1]
            ways = [
                (dx, dy)
                for dx, dy in [(2, 0), (0, 2), (-2, 0), (0, -2)]
                if 0 < x + dx < self.side
                and 0 < y + dy < self.side
                and self.cells[y + dy][x + dx] == "#"
            ]
            if not ways:
                trail.pop()
                continue
            dx, dy = random.choice(ways)
            self.cells[y + dy // 2][x + dx // 2] = self.cells[y + dy][x + dx] = " "
            trail.append((x + dx, y + dy))


digger = Digger(9)
digger.dig()
for row in digger.cells:
    print("".join(row))
