"""Whatever a program means by its two numbers, its cells are drawn where it looks them up."""

import pytest

import mazelib as ml

MAZE = ml.example("classic")
LAST_ROW = MAZE.rows - 1

# How the code looks (a, b) up, and what its numbers are for a cell.
CONVENTIONS = {
    "grid[a][b]": lambda row, col: (row, col),
    "grid[b][a]": lambda row, col: (col, row),
    "grid[a - 1][b - 1]": lambda row, col: (row + 1, col + 1),
    "grid[a - 1][b]": lambda row, col: (row + 1, col),
    "grid[a + 1][b + 1]": lambda row, col: (row - 1, col - 1),
    "grid[a + 2][b + 3]": lambda row, col: (row - 2, col - 3),
    "grid[rows - 1 - b][a]": lambda row, col: (col, LAST_ROW - row),
    "grid[rows - b - 1][a]": lambda row, col: (col, LAST_ROW - row),
    "grid[len(grid) - b][a - 1]": lambda row, col: (col + 1, LAST_ROW - row + 1),
}
SEARCHES = {
    "tests before the push": """
todo, seen = [start], {start}
while todo:
    p, q = todo.pop()
    for a, b in (p - 1, q), (p + 1, q), (p, q - 1), (p, q + 1):
        if LOOKUP == 0 and (a, b) not in seen:
            seen.add((a, b))
            todo.append((a, b))
""",
    "tests after the call": """
seen = set()
def go(a, b):
    if LOOKUP == 0 and (a, b) not in seen:
        seen.add((a, b))
        for step in (-1, 1):
            go(a + step, b)
            go(a, b + step)
go(*start)
""",
}


def watched(lookup, start, search):
    setting = f"grid = {MAZE.grid.tolist()}\nrows, start = {MAZE.rows}, {start}"
    return ml.watch_code(setting + search.replace("LOOKUP", lookup))


@pytest.mark.parametrize("search", SEARCHES.values(), ids=SEARCHES)
@pytest.mark.parametrize("lookup", CONVENTIONS)
def test_each_entry_is_drawn_on_the_cell_that_it_stands_for(lookup, search):
    numbers_of = CONVENTIONS[lookup]
    frontier = watched(lookup, numbers_of(*MAZE.start), search).frontiers[0]
    assert frontier.cells[0] == MAZE.start and MAZE.goal in frontier.cells
    assert [numbers_of(*cell) for cell in frontier.cells] == frontier.entries


def test_a_heaps_priority_is_no_row():
    trace = ml.watch_code(
        "import heapq\n"
        "roads = [[0, 1, 1, 0], [1, 0, 0, 1], [1, 0, 0, 1], [0, 1, 1, 0]]\n"
        "heap, done = [(0, 0)], set()\n"
        "while heap:\n"
        "    distance, town = heapq.heappop(heap)\n"
        "    if town not in done:\n"
        "        done.add(town)\n"
        "        for other in range(4):\n"
        "            if roads[town][other]:\n"
        "                heapq.heappush(heap, (distance + 1, other))\n"
    )
    assert "Heap: `heap`." in trace.notes and not any(state.frontier for state in trace)


def test_of_two_cells_in_an_entry_one_is_taken_and_not_half_of_each():
    trace = ml.watch_code(
        "import random\n"
        "chance, grid = random.Random(1), [[1] * 9 for _ in range(7)]\n"
        "grid[1][1], doors = 0, [(1, 2, 1, 3), (2, 1, 3, 1)]\n"
        "while doors:\n"
        "    door_row, door_col, row, col = doors.pop(chance.randrange(len(doors)))\n"
        "    if grid[row][col] == 1:\n"
        "        grid[door_row][door_col] = grid[row][col] = 0\n"
        "        for a, b in (0, 1), (1, 0), (0, -1), (-1, 0):\n"
        "            if 0 < row + 2 * a < 7 and 0 < col + 2 * b < 9:\n"
        "                doors.append((row + a, col + b, row + 2 * a, col + 2 * b))\n"
    )
    frontier = trace.frontiers[0]
    assert frontier.cells == [entry[2:] for entry in frontier.entries]


def test_x_and_y_are_told_apart_on_a_small_square_grid():
    trace = ml.watch_code(
        "grid, todo = [[0, 0, 1], [1, 0, 0], [1, 1, 0]], [(0, 0)]\n"
        "while todo:\n"
        "    x, y = todo.pop(0)\n"
        "    for a, b in (x + 1, y), (x, y + 1):\n"
        "        if a < 3 and b < 3 and grid[b][a] == 0:\n"
        "            todo.append((a, b))\n"
    )
    assert trace.frontiers[0].cells == [(0, 0), (0, 1), (1, 1), (1, 2), (2, 2)]


def test_parameters_that_index_the_grid_are_never_transposed():
    trace = ml.watch_code(
        "grid = [[1, 0, 1], [1, 0, 0]]\n"
        "def sink(i, j):\n"
        "    if i < 2 and j < 3 and grid[i][j]:\n"
        "        grid[i][j] = 0\n"
        "        sink(i + 1, j), sink(i, j - 1), sink(i, j + 1)\n"
        "for i in range(2):\n"
        "    for j in range(3):\n"
        "        if grid[i][j] == 1:\n"
        "            sink(i, j)\n"
    )
    assert trace.frontiers[0].cells == trace.frontiers[0].entries
