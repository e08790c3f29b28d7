"""Model-written answers to the stock assignments.

RIGHT has several designs for each question. WRONG has, for each sentence of a question, an answer
that breaks only that sentence.
"""

import random

import mazelib as ml

AROUND = [(-1, 0), (1, 0), (0, -1), (0, 1)]


def flat_neighbors(cells, width, index):
    row, col = divmod(index, width)
    near = [(row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1)]
    inside = [r * width + c for r, c in near if 0 <= r < len(cells) // width and 0 <= c < width]
    return [place for place in inside if cells[place] == 0]


def neighbors_by_distance(cells, width, index):
    for other, wall in enumerate(cells):
        if (
            not wall
            and abs(other // width - index // width) + abs(other % width - index % width) == 1
        ):
            yield other


def neighbors_as_a_set(cells, width, index):
    return set(flat_neighbors(cells, width, index))


def lists_itself(cells, width, index):
    return [index, *flat_neighbors(cells, width, index)]


def lists_twice(cells, width, index):
    return 2 * flat_neighbors(cells, width, index)


def lists_walls(cells, width, index):
    return flat_neighbors([0] * len(cells), width, index)


def lists_cells(cells, width, index):
    return [divmod(near, width) for near in flat_neighbors(cells, width, index)]


def wraps_rows(cells, width, index):
    near = {index - width, index + width, index - 1, index + 1}
    return [place for place in near if 0 <= place < len(cells) and cells[place] == 0]


def wraps_to_the_end(cells, width, index):
    above = [index - width] if index < width and cells[index - width] == 0 else []
    return above + flat_neighbors(cells, width, index)


class UndoStack:
    def __init__(self):
        self.items, self.history = [], []

    def push(self, item):
        self.items.append(item)
        self.history.append(("push", item))

    def pop(self):
        item = self.items.pop()
        self.history.append(("pop", item))
        return item

    def undo(self):
        if self.history:
            action, item = self.history.pop()
            if action == "push":
                self.pop()
            else:
                self.push(item)
            self.history.pop()

    def peek(self):
        return self.items[-1]

    def is_empty(self):
        return not self.items

    def __len__(self):
        return len(self.items)

    def __iter__(self):
        return iter(self.items)


class UndoByClosures(ml.Stack):
    def __init__(self):
        super().__init__()
        self.inverses = []

    def push(self, item):
        super().push(item)
        self.inverses.append(super().pop)

    def pop(self):
        item, push = super().pop(), super().push
        self.inverses.append(lambda: push(item))
        return item

    def undo(self):
        if self.inverses:
            self.inverses.pop()()


class UndoesOnce(UndoStack):
    def undo(self):
        super().undo()
        self.history.clear()


class UndoesNoPop(UndoStack):
    def undo(self):
        if self.history and self.history.pop()[0] == "push" and self.items:
            self.items.pop()


class UndoRaises(UndoStack):
    def undo(self):
        if not self.history:
            raise IndexError("nothing to undo")
        super().undo()


class ForgetsNone(UndoStack):
    def undo(self):
        if self.history[-1:] == [("pop", None)]:
            self.history.pop()
        else:
            super().undo()


class RecordsFailedPop(UndoStack):
    def pop(self):
        if not self.items:
            self.history.append(("pop", None))
        return super().pop()


class SharesHistory(UndoStack):
    history = []

    def __init__(self):
        self.items = []
        self.history.clear()


class PeeksAtNothing(UndoStack):
    def peek(self):
        return self.items[-1] if self.items else None


class ListsFromTheTop(UndoStack):
    def __iter__(self):
        return reversed(self.items)


def without_detours(walk):
    route = []
    for cell in walk:
        if cell in route:
            del route[route.index(cell) :]
        route.append(cell)
    return route


def cuts_from_the_end(walk):
    return tuple(reversed(without_detours(walk[::-1])))


def cuts_by_last_visit(walk):
    last, route = {cell: index for index, cell in enumerate(walk)}, [walk[0]]
    while last[route[-1]] + 1 < len(walk):
        route.append(walk[last[route[-1]] + 1])
    return route


def keeps_loops(walk):
    route = []
    for cell in walk:
        if route[-2:-1] == [cell]:
            route.pop()
        else:
            route.append(cell)
    return route


def only_drops_repeats(walk):
    return list(dict.fromkeys(walk))


def drops_the_start(walk):
    return without_detours(walk)[1:]


def leaves_the_walk(walk):
    route = [walk[0]]
    while route[-1] != walk[-1]:
        near = [(route[-1][0] + down, route[-1][1] + right) for down, right in AROUND]
        route.append(min(near, key=lambda c: abs(c[0] - walk[-1][0]) + abs(c[1] - walk[-1][1])))
    return route


def directions(lines, start, goal):
    visited = set()

    def search(x, y):
        if (x, y) == goal:
            return ""
        visited.add((x, y))
        for move, a, b in [("N", x, y + 1), ("S", x, y - 1), ("W", x - 1, y), ("E", x + 1, y)]:
            is_open = 0 <= b < len(lines) and 0 <= a < len(lines[0]) and lines[-1 - b][a] == "."
            if is_open and (a, b) not in visited and (rest := search(a, b)) is not None:
                return move + rest
        return None

    return search(*start)


def search(start, goal, neighbors, take=-1):
    paths, visited = [[start]], set()
    while paths:
        path = paths.pop(take)
        if path[-1] == goal:
            return path
        if path[-1] not in visited:
            visited.add(path[-1])
            paths += [[*path, cell] for cell in neighbors(*path[-1]) if cell not in visited]
    return None


def directions_by_rows(lines, start, goal, take=-1):
    cells = {(r, c) for r, line in enumerate(lines) for c, text in enumerate(line) if text == "."}
    path = search(
        *[(len(lines) - 1 - y, x) for x, y in (start, goal)],
        lambda row, col: [(row + r, col + c) for r, c in AROUND if (row + r, col + c) in cells],
        take,
    )
    letters = dict(zip(AROUND, "NSWE"))
    return path and "".join(letters[b[0] - a[0], b[1] - a[1]] for a, b in zip(path, path[1:]))


def y_from_the_top(lines, start, goal):
    moves = directions(lines[::-1], start, goal)
    return moves and moves.translate(str.maketrans("NS", "SN"))


def north_is_down(lines, start, goal):
    moves = directions(lines, start, goal)
    return moves and moves.translate(str.maketrans("NS", "SN"))


def moves_as_a_list(lines, start, goal):
    moves = directions(lines, start, goal)
    return moves and list(moves)


def none_when_there(lines, start, goal):
    return directions(lines, start, goal) or None


def empty_when_no_way(lines, start, goal):
    return directions(lines, start, goal) or ""


def steps_back_first(lines, start, goal):
    moves = directions(lines, start, goal)
    return moves and moves[0] + moves[0].translate(str.maketrans("NSEW", "SNWE")) + moves


def directions_by_queue(lines, start, goal):
    return directions_by_rows(lines, start, goal, take=0)


def hike(heights, start, goal):
    stack, visited = [start], {start}
    while stack and stack[-1] != goal:
        row, col = stack[-1]
        for r, c in [(row, col + 1), (row + 1, col), (row, col - 1), (row - 1, col)]:
            is_new = 0 <= r < len(heights) and 0 <= c < len(heights[0]) and (r, c) not in visited
            if is_new and -1 <= heights[r][c] - heights[row][col] <= 1:
                visited.add((r, c))
                stack.append((r, c))
                break
        else:
            stack.pop()
    return stack or None


def hike_with_paths(heights, start, goal, climbs=(-1, 0, 1), steps=AROUND, take=-1):
    def neighbors(row, col):
        near = [(row + down, col + right) for down, right in steps]
        inside = [(r, c) for r, c in near if 0 <= r < len(heights) and 0 <= c < len(heights[0])]
        return [(r, c) for r, c in inside if heights[r][c] - heights[row][col] in climbs]

    return search(start, goal, neighbors, take)


def without_abs(heights, start, goal):
    return hike_with_paths(heights, start, goal, climbs=range(-99, 2))


def climbs_cliffs(heights, start, goal):
    return hike_with_paths(heights, start, goal, climbs=range(-1, 99))


def stays_level(heights, start, goal):
    return hike_with_paths(heights, start, goal, climbs=[0])


def hikes_diagonally(heights, start, goal):
    return hike_with_paths(heights, start, goal, steps=[*AROUND, (1, 1)])


def hikes_by_queue(heights, start, goal):
    return hike_with_paths(heights, start, goal, take=0)


def empty_route_when_no_way(heights, start, goal):
    return hike(heights, start, goal) or []


class Explorer:
    def __init__(self, maze):
        self.maze, self.stack, self.visited = maze, [maze.start], {maze.start}

    def is_done(self):
        return self.stack[-1:] in ([], [self.maze.goal])

    def step(self):
        options = [cell for cell in self.maze.neighbors(self.stack[-1]) if cell not in self.visited]
        if options:
            self.visited.add(options[-1])
            self.stack.append(options[-1])
        else:
            self.stack.pop()


class ExplorerByGenerator(Explorer):
    def __init__(self, maze):
        super().__init__(maze)
        self.steps = self.explore(maze.start)

    def explore(self, cell):
        for near in self.maze.neighbors(cell):
            if near not in self.visited:
                self.visited.add(near)
                self.stack = [*self.stack, near]
                yield
                yield from self.explore(near)
        self.stack = self.stack[:-1]
        yield

    def step(self):
        next(self.steps)


class SharesVisited(Explorer):
    visited = set()

    def __init__(self, maze):
        self.maze, self.stack = maze, [maze.start]
        self.visited.clear()
        self.visited.add(maze.start)


class BeginsEmpty(Explorer):
    def __init__(self, maze):
        super().__init__(maze)
        self.stack = []


class StackIsNoList(Explorer):
    def __init__(self, maze):
        super().__init__(maze)
        self.stack = tuple(self.stack)


class NotDoneWhenEmpty(Explorer):
    def is_done(self):
        return self.stack[-1:] == [self.maze.goal]


class StepsTwice(Explorer):
    def step(self):
        super().step()
        if not self.is_done():
            super().step()


class PopsEarly(Explorer):
    def step(self):
        around = self.maze.neighbors(self.stack[-1])
        super().step()
        self.visited.update(around)


def choose_doors(height, width, rng):
    region = {(row, col): (row, col) for row in range(height) for col in range(width)}
    walls = [
        ((r, c), near) for r, c in region for near in [(r + 1, c), (r, c + 1)] if near in region
    ]
    rng.shuffle(walls)
    doors = []
    for room, other in walls:
        old, new = region[room], region[other]
        if old != new:
            region = {room: new if name == old else name for room, name in region.items()}
            doors.append((room, other))
    return doors


def doors_up_or_left(height, width, rng):
    doors = set()
    for row in range(height):
        for col in range(width):
            if options := [room for room in [(row - 1, col), (row, col - 1)] if min(room) >= 0]:
                doors.add(((row, col), rng.choice(options)))
    return doors


def doors_twice(height, width, rng):
    doors = choose_doors(height, width, rng)
    return doors + [door[::-1] for door in doors]


def doors_turned(height, width, rng):
    return choose_doors(width, height, rng)


def doors_between_cells(height, width, rng):
    return [[(2 * r + 1, 2 * c + 1) for r, c in door] for door in choose_doors(height, width, rng)]


def one_door_short(height, width, rng):
    return choose_doors(height, width, rng)[1:]


def doors_with_loops(height, width, rng):
    return {*choose_doors(height, width, rng), *choose_doors(height, width, rng)}


def doors_without_rng(height, width, rng):
    return choose_doors(height, width, random)


def always_the_same_doors(height, width, rng):
    return choose_doors(height, width, random.Random(1))


def mend(grid, rng):
    while True:
        joined, stack = {(1, 1)}, [(1, 1)]
        while stack:
            row, col = stack.pop()
            for r, c in [(row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1)]:
                if grid[r][c] == 0 and (r, c) not in joined:
                    joined.add((r, c))
                    stack.append((r, c))
        walls = [
            (row, col)
            for row in range(1, len(grid) - 1)
            for col in range(1 + row % 2, len(grid[0]) - 1, 2)
            if ((row - col % 2, col - row % 2) in joined)
            != ((row + col % 2, col + row % 2) in joined)
        ]
        if not walls:
            return grid
        row, col = rng.choice(walls)
        grid[row][col] = 0


def mend_takes_the_first(grid, rng):
    class First:
        def choice(self, options):
            return options[0]

    return mend([row.copy() for row in grid], First())


def mend_returns_nothing(grid, rng):
    mend(grid, rng)


def mend_opens_the_border(grid, rng):
    mend(grid, rng)
    grid[1][0] = grid[-2][-1] = 0
    return grid


def mend_begins_afresh(grid, rng):
    return mend([[1 - r * c % 2 for c in range(len(grid[0]))] for r in range(len(grid))], rng)


def mend_makes_a_loop(grid, rng):
    mend(grid, rng)
    grid[1][2] = grid[1][-3] = 0
    return grid


def mend_opens_a_pillar(grid, rng):
    mend(grid, rng)
    if len(grid) > 3 and grid[1][2] + grid[2][1] + grid[2][3] + grid[3][2] == 3:
        grid[2][2] = 0
    return grid


def mend_does_nothing(grid, rng):
    return grid


def mend_without_rng(grid, rng):
    return mend(grid, random)


def mend_by_library(grid, rng):
    ml.solve(ml.Maze(grid, (1, 1), (1, 1)))
    return mend(grid, rng)


# The first answer to each question has the name that the question asks for, and stands alone.
RIGHT = {
    ("a1", "q1"): [flat_neighbors, neighbors_by_distance, neighbors_as_a_set],
    ("a1", "q2"): [UndoStack, UndoByClosures],
    ("a1", "q3"): [without_detours, cuts_from_the_end, cuts_by_last_visit],
    ("a2", "q1"): [directions, directions_by_rows],
    ("a2", "q2"): [hike, hike_with_paths],
    ("a2", "q3"): [Explorer, ExplorerByGenerator],
    ("a3", "q1"): [choose_doors, doors_up_or_left],
    ("a3", "q2"): [mend, mend_takes_the_first],
}
# Each with a part of the feedback that it must get.
WRONG = {
    ("a1", "q1"): {
        lists_itself: "but the open neighbors are",
        lists_twice: "but the open neighbors are",
        lists_walls: "but the open neighbors are",
        lists_cells: "but the open neighbors are",
        wraps_rows: "returned [1, 3, 5], but the open neighbors are [1, 5]",
        wraps_to_the_end: "returned [-",
    },
    ("a1", "q2"): {
        UndoesOnce: "after call 4",
        UndoesNoPop: "undo a pop",
        UndoRaises: "nothing to take back",
        ForgetsNone: "None as a value",
        RecordsFailedPop: "calls that change nothing",
        SharesHistory: "two stacks",
        PeeksAtNothing: "IndexError",
        ListsFromTheTop: "list(s)",
    },
    ("a1", "q3"): {
        keeps_loops: "twice",
        only_drops_repeats: "does not lead",
        drops_the_start: "does not lead",
        leaves_the_walk: "never stood",
    },
    ("a2", "q1"): {
        y_from_the_top: "counted down from the top",
        north_is_down: "With y counted up",
        moves_as_a_list: "not a string",
        none_when_there: "returned None",
        empty_when_no_way: "should return None",
        steps_back_first: "twice",
        directions_by_queue: "not depth first",
    },
    ("a2", "q2"): {
        without_abs: "from height 7 to height 5",
        climbs_cliffs: "Not yet",
        stays_level: "Not yet",
        hikes_diagonally: "jumps",
        hikes_by_queue: "not depth first",
        empty_route_when_no_way: "return None",
    },
    ("a2", "q3"): {
        SharesVisited: "two explorers",
        BeginsEmpty: "begins with the stack []",
        StackIsNoList: "not the list",
        NotDoneWhenEmpty: "is_done() is False",
        StepsTwice: "not one push or one pop",
        PopsEarly: "has never been on the stack",
    },
    ("a3", "q1"): {
        doors_twice: "twice",
        doors_turned: "there is no room",
        doors_between_cells: "there is no room",
        one_door_short: "cut off",
        doors_with_loops: "loop",
        doors_without_rng: "rng",
        always_the_same_doors: "the same maze",
    },
    ("a3", "q2"): {
        mend_returns_nothing: "returned None",
        mend_opens_the_border: "border",
        mend_begins_afresh: "from 0 to 1",
        mend_makes_a_loop: "loop",
        mend_opens_a_pillar: "not between two rooms",
        mend_does_nothing: "regions",
        mend_without_rng: "two different mazes",
        mend_by_library: "Write your own",
    },
}
