# Nodes with parents, a frontier class that slices its list, and a grid of booleans.
class Node:
    def __init__(self, state, parent):
        self.state = state
        self.parent = parent


class Frontier:
    def __init__(self):
        self.nodes = []

    def add(self, node):
        self.nodes.append(node)

    def remove(self):
        node = self.nodes[-1]
        self.nodes = self.nodes[:-1]
        return node


class Labyrinth:
    def __init__(self, text):
        self.walls = []
        for line in text.split():
            self.walls.append([letter == "#" for letter in line])

    def around(self, state):
        row, col = state
        found = []
        for r, c in [(row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1)]:
            if 0 <= r < len(self.walls) and 0 <= c < len(self.walls[0]) and not self.walls[r][c]:
                found.append((r, c))
        return found

    def solve(self, start, goal):
        frontier, explored = Frontier(), set()
        frontier.add(Node(start, None))
        while frontier.nodes:
            node = frontier.remove()
            if node.state == goal:
                return node
            explored.add(node.state)
            for state in self.around(node.state):
                if state not in explored:
                    frontier.add(Node(state, node))


print(Labyrinth("..#.... .##.##. ....#.. #.#...#").solve((0, 0), (0, 6)).state)
