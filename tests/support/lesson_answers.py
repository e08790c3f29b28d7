"""Other answers to each exercise, as changes to its folded solution.

An exercise goes by its lesson and a text in its solution. A change is the old text, the new text
and a part of what the student must be told. Answers that are told RIGHT must be accepted.
"""

RIGHT = "✓"


def values(solution, *answers):
    return [(f"= {solution}\n", f"= {answer}\n", words) for answer, words in answers]


DFS = [
    ("return stack\n", "return list(stack)\n", RIGHT),
    ("return stack\n", "return stack[::-1]\n", "backwards"),
    ("return stack\n", "return True\n", "does not return the path"),
    ("while stack:", "while True:", "IndexError"),
]

EXPLORE = """\
        visited.add(vertex)
        component.append(vertex)
        for near in graph[vertex]:
            if near not in visited:
                explore(near, component)
"""
EXPLORE_WITH_A_STACK = """\
        stack = [vertex]
        while stack:
            if (top := stack.pop()) not in visited:
                visited.add(top)
                component.append(top)
                stack += graph[top]
"""

ANSWERS = {
    ("01", "one step up"): values(
        "(-1, 0)",
        ('"[-1, 0]"', RIGHT),
        ("(0, 1)", "on a graph"),
        ("(1, 2)", "where you arrive"),
        ("-1", "You gave -1, but the answer is a pair"),
    ),
    ("01", "open_neighbors"): [
        ("return found", "return {cell for cell in found}", RIGHT),
        ("len(grid) and 0 <= col < len(grid[0])", "3 and 0 <= col < 4", "columns from 0 to 1"),
        (" and grid[row][col] == 0", "", "is a wall"),
        ("0 <= row <", "0 < row <", "(0, 1) is inside the grid and open"),
        ("found.append((row, col))", "found += [(row, col)] * 2", "twice"),
        ("in around(cell)", "in [*around(cell), cell]", "is not one step"),
        ("def open_neighbors(grid,", "grid = [[0]]\ndef open_neighbors(g,", "variable `grid`"),
        ("return found", "return ml.Maze([[0] * 4] * 3).neighbors(cell)", "the right result is"),
        ("0 <= row <", "row <", "(-1, 0)"),
        ("    return found\n", "", "returned None"),
        ("return found", "return len(found)", "returned 2, but it should return a list of"),
        ("    return found", "    while True: pass", "far too long, so it was stopped"),
        ("    return found", "    while True: found.append([0] * 10**6)", "so it was stopped"),
        ("(grid, cell):", "(cell):", "must be callable with (grid, cell)"),
    ],
    ("01", "def flip"): [
        ("1 - value", "not value", RIGHT),
        ("return [[", "[[", "returned None"),
        ("return [[", "grid[:] = [[", "changed the grid"),
        (
            "[[1 - value for value in row] for row in grid]",
            "[1, 0]",
            "should return a list of rows",
        ),
        ("1 - value", "value", "the right result is [[0, 0, 1], [1, 0, 0]]"),
    ],
    ("02", "first dead end"): values(
        "(6, 1)", ('"(6, 1)"', RIGHT), ("(1, 6)", "Row first"), ("(6, 3)", "fork"), ("6", "a pair")
    ),
    ("02", "what is left"): values(
        '["a", "d"]',
        ('ml.Stack("AD")', RIGHT),
        ('["a", "b", "d"]', "already popped c"),
        ('["d", "a"]', "from the bottom"),
        ('"ad"', "a list of letters"),
    ),
    ("02", "route_by_popping"): [
        ("route.reverse()", "route = route[::-1]", RIGHT),
        ("route.reverse()", "return route.reverse()", "does not return the path"),
        ("route.reverse()", "reversed(route)", "backwards"),
        ("route.reverse()", "route = route[-2::-1]", "✗"),
    ],
    ("02", "last step"): values(
        "15", ('"15"', RIGHT), ("16", "step 0"), ("8", "also popped"), ("[15]", "one number")
    ),
    ("02", "lucky order"): values(
        '"RDLU"',
        ('["d", "r", "u", "l"]', RIGHT),
        ('"UDLR"', "pops (6, 1)"),
        ('"RD"', 'each letter of "UDLR"'),
        ("4", "You gave 4"),
    ),
    ("02", "MyStack"): [
        ("self.items.append(item)", "self.items += [item]", RIGHT),
        ("self.items.pop()", "self.items.pop(0)", "but a stack gives"),
        ("return self.items.pop()", "self.items.pop()", "gives None"),
        (
            "ml.check(",
            "class MyStack(ml.Stack): pass\nml.check(",
            "takes its `push` from mazelib's Stack",
        ),
        ("return self.items[-1]", "...", "no answer here yet for `peek`"),
    ],
    ("03", '"rooms"'): values(
        "20", ("4 * 5.0", RIGHT), ("99", "every cell"), ("30", "0 to 8"), ("(4, 5)", "one number")
    ),
    ("03", '"doors"'): values(
        "19", ('" 19 "', RIGHT), ("20", "first room"), ("21", "entrance"), ("7", "one push")
    ),
    ("03", "dig_sideways"): [
        ("0.9", "0.95", RIGHT),
        ("    return grid\n", "", "None"),
        ("stack.pop()", "break", "✗"),
        ("dig_to(grid, stack[-1], room)", "grid[room[0]][room[1]] = 0", "✗"),
    ],
    ("03", "last line printed"): values(
        '"out 3"',
        ('"Out 3."', RIGHT),
        ('"dead end"', "a line left"),
        ('"out 1"', "still waiting"),
        ('"out 0"', "of its own"),
        ("3", "in quotes"),
    ),
    ("03", "def backwards"): [
        ("backwards(word[1:]) + word[0]", "word[-1] + backwards(word[:-1])", RIGHT),
        ("backwards(word[1:]) + word[0]", "word[::-1]", "never calls itself"),
        ("backwards(word[1:]) + word[0]", "word[0] + backwards(word[1:])", "belongs at the end"),
        ("word[1:]", "word", "RecursionError"),
        ("return backwards", "backwards", "returned None"),
        ('word == "":', "len(word) == 1:", "base case"),
    ],
    ("04", "my_search"): DFS,
    ("04", "deepest call"): values(
        "23", ("26 - 3.0", RIGHT), ("26", "every call"), ("29", "together"), ("3", "longest")
    ),
    ("04", "first_bug"): [
        ("0 <= r < len(grid)", "r in range(len(grid))", RIGHT),
        ("0 <= r <", "r <", "walks off one edge"),
        ("0 <= r <", "0 < r <", "✗"),
        ("c < len(grid[0])", "c <= len(grid[0])", "IndexError"),
    ],
    ("04", "second_bug"): [
        ("route.pop()", "route.remove(cell)", RIGHT),
        ("route.pop()", "route.pop(0)", "✗"),
        ("route.pop()", "route.clear()", "✗"),
        ("route.pop()", "route.pop", "the cells that it visited"),
    ],
    ("04", "third_bug"): [
        ("if near not in visited:", "if near != cell:", RIGHT),
        ("set()", "{maze.start}", "✗"),
        ("stack.pop()", "stack.pop(0)", "✗"),
        ("route + [near]", "route", "✗"),
    ],
    ("04", "refused cell"): values(
        "(0, 2)", ("[0, 2]", RIGHT), ("(1, 2)", "last cell"), ("(2, 0)", "row"), ("0", "a pair")
    ),
    ("05", "fewest moves"): values(
        "12", ('"12"', RIGHT), ("13", "counts cells"), ("28", "direct"), ("None", "You gave None")
    ),
    ("05", "shortest_route"): [
        ("route[::-1]", "list(reversed(route))", RIGHT),
        ("route[::-1]", "route", "backwards"),
        ("route[::-1]", "route.reverse()", "does not return the path"),
        ("cell is not None", "cell != maze.start", "✗"),
    ],
    ("05", "cheapest route"): values(
        "7", ("7.0", RIGHT), ("8", "the start"), ("10", "bottom"), ("28", "fewest moves")
    ),
    ("06", "mystery"): values(
        '"sidewinder"',
        ('"Side winder"', RIGHT),
        ('"Binary tree"', "Close"),
        ('"dfs"', "top row"),
        ("3", "one name"),
    ),
    ("06", "fewest dead ends"): values(
        '"dfs"',
        ('"DFS"', RIGHT),
        ('"Hunt and kill"', RIGHT),
        ('"prim"', "long corridors"),
        ('"growing_tree"', "newest"),
        ('["dfs", "prim"]', "one name"),
    ),
    ("06", "def binary_tree"): [
        ("rng.choice(walls)", "walls[rng.randrange(len(walls))]", RIGHT),
        ("    return grid\n", "", "None"),
        ("if walls:", "if len(walls) == 2:", "✗"),
        ("[[1] * cols for row in range(rows)]", "[[1] * cols] * rows", "✗"),
    ],
    ("07", "which wall"): values(
        "0", ('"0"', RIGHT), ("1", "Follow the 1s"), ("2", "0 or 1"), ("False", "one number")
    ),
    ("07", "two loops"): [
        ("    .#.....\n", "    .....#.\n", RIGHT),
        ("    ......G", "    ...#..G", "loops is 1"),
        ("    .#.....\n", "    .......\n", "loops is 3"),
        ('"two loops", mine', '"two loops", str(mine)', "str"),
    ],
    ("07", "my_search"): [
        ("options[0]", "options[-1]", RIGHT),
        ("stack or None", "stack[::-1]", "backwards"),
        ("stack or None", "True", "does not return the path"),
        ("stack.pop()", "return None", "✗"),
    ],
    ("08", "three letters"): values(
        "16", ('"16"', RIGHT), ("6", "leaves"), ("15", "first call"), ("27", "Draw the tree")
    ),
    ("08", "without pruning"): values(
        "341", ("1023 / 3", RIGHT), ("256", "leaves"), ("340", "first call"), ("17", "with pruning")
    ),
    ("08", "def subsets"): [
        ("chosen.copy()", "tuple(reversed(chosen))", RIGHT),
        ("chosen.copy()", "chosen", "holds the list `chosen` itself"),
        (
            "target):\n    found, chosen = [], []",
            "target, found=[]):\n    chosen = []",
            "only once",
        ),
        (
            "def subsets(numbers, target):\n    found, chosen = [], []",
            "found = []\ndef subsets(numbers, target):\n    chosen = []",
            "only once",
        ),
        ("extend(index + 1)", "extend(index)", "[3, 3] has 3 twice"),
        ("extend(index + 1)", "extend(first + 1)", "The group [3, 1] is in there twice"),
        ("== target:", "== target - 2:", "[3] adds up to 3, and not to 5"),
        ("<= target", "< target", "one is missing"),
        ("chosen.copy()", "[target + 1]", "6, which is not one of the numbers"),
        ("chosen.pop()", "pass", "should undo a choice"),
        ("return found", "return found[0]", "should return a list of lists"),
    ],
    ("08", "has_word"): [
        ("= word[index]  #", "= rows[row][col]  #", RIGHT),
        ("= word[index]  #", "= word[0]  #", "the right result is True"),
        ("grid[row][col] = word[index]", "grid[row][col] == word[index]", "'EEL'"),
        ('grid[row][col] = "*"', "pass", "no cell may be used twice"),
    ],
    ("09", "ArrayStack"): [
        ("self.top == -1", "self.top < 0", RIGHT),
        ("len(self.slots) - 1:", "len(self.slots):", "where it should raise OverflowError"),
        ("self.slots[self.top] = item", "slots[self.top] = item", "(2)\n    s.push('a')\n"),
        ("self.top == -1", "False", "did not raise IndexError"),
        ("self.slots", "self.items", "no `slots`"),
        ("return item", "pass", "gave None, but should give 'b'"),
        ("self.slots[self.top] = item", "self.slots.append(item)", "length of `slots` to 3"),
        ('raise OverflowError("the stack is full")', "return", "did not raise OverflowError"),
    ],
    ("09", "slots for a maze"): values(
        "96", ('"96"', RIGHT), ("95", "from 0"), ("23", "classic"), ("192", "more than is needed")
    ),
    ("09", '"copies"'): values(
        "15",
        ("2**4 - 1", RIGHT),
        ("4", "how often"),
        ("7", "ninth"),
        ("16", "slots"),
        ("9", "full"),
    ),
    ("09", "LinkedStack"): [
        ("self.size += 1", "self.size = len(list(self))", RIGHT),
        ("self.size -= 1", "pass", "len(s)"),
        ("Node(item, self.top)", "Node(item, None)", "but a stack gives [3, 0]"),
        ("item = self.peek()", "item = self.top.item", "AttributeError"),
    ],
    ("09", "is_balanced"): [
        ("len(opened) == 0", "not opened", RIGHT),
        ("len(opened) == 0", "True", "never closed"),
        ("if not opened:", "if False:", "nothing is open"),
        ("len(opened) == 0", "opened", "should return True or False"),
    ],
    ("09", "def evaluate"): [
        ("float(word)", "int(word)", RIGHT),
        ("left - right", "right - left", "It means 7 - 2"),
        ("left / right", "left // right", "3.5"),
        ("return numbers.pop()", "return numbers", "returned [7.0], but it should return a number"),
    ],
    ("09", "to_postfix"): [
        ('return " ".join(output)', 'return "".join(word + " " for word in output)', RIGHT),
        ("waiting.pop()  # the", "output.append(waiting.pop())  # the", "has no brackets"),
        (' and waiting[-1] != "(" and', " and", "KeyError"),
        (">= RANK", "> RANK", "the left goes first"),
        ('while waiting[-1] != "(":', 'if waiting[-1] != "(":', "Two operators are waiting"),
        ('" ".join(output)', "output", "should return a text"),
    ],
    ("09", "open calls"): values(
        "4", ('"4"', RIGHT), ("1", "wait"), ("3", "first call"), ("13", "Write down n")
    ),
    ("10", "adjacency entries"): values(
        "18", ("2 * 9", RIGHT), ("9", "each edge"), ("36", "four for each"), ("27", "keys")
    ),
    ("10", "def components"): [
        ("found.append(component)", "found.insert(0, set(component))", RIGHT),
        (EXPLORE, EXPLORE_WITH_A_STACK, RIGHT),
        ("        if vertex not in visited:\n", "        if True:\n", "each of them once"),
        ("        visited.add(vertex)\n", "", "RecursionError"),
        ("if vertex not in visited:", "if graph[vertex] and vertex not in visited:", "by itself"),
        ("found.append(component)", "found += component", "a list of lists of vertices"),
        ("in graph[vertex]", "in graph.pop(vertex)", "✗"),
        ("in graph[vertex]", "in roads[vertex]", "notebook's variable `roads`"),
        (
            "graph):\n    found, visited = [], set()",
            "graph, visited=set()):\n    found = []",
            "once",
        ),
    ],
    ("10", "def has_cycle"): [
        ("on_stack.remove(vertex)", "on_stack.difference_update([vertex])", RIGHT),
        ("on_stack.remove(vertex)", "on_stack.clear()", "after B has finished"),
        ("on_stack.remove(vertex)", "visited.remove(vertex)", "no arrow leads back"),
        ("on_stack.remove(vertex)", "on_stack.remove(vertex); visited.clear()", "only once"),
        ("        on_stack.remove(vertex)", "            on_stack.discard(vertex)", "✗"),
    ],
    ("10", "first finished"): values(
        '"AI"',
        ('"ai"', RIGHT),
        ('"Intro"', "first to begin"),
        ('"Web"', "Data first"),
        ('"Logic"', "last to begin"),
    ),
}
