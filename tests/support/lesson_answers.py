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
        for neighbor in graph[vertex]:
            if neighbor not in visited:
                explore(neighbor, component)
"""
EXPLORE_WITH_A_STACK = """\
        stack = [vertex]
        while stack:
            if (top := stack.pop()) not in visited:
                visited.add(top)
                component.append(top)
                stack += graph[top]
"""

SUBSETS_BY_ITERTOOLS = """\
    from itertools import combinations
    for size in range(len(numbers) + 1):
        solutions += [items for items in combinations(numbers, size) if sum(items) == target]
"""
SUBSETS_WITH_A_STACK = """\
    stack = [(0, [])]
    while stack:
        first, items = stack.pop()
        if sum(items) == target:
            solutions.append(items)
        elif sum(items) < target:
            stack += [(i + 1, [*items, numbers[i]]) for i in range(first, len(numbers))]
"""
ITERATIVE_DFS = """\
    stack = [[maze.start]]
    while stack:
        path = stack.pop()
        if path[-1] == maze.goal:
            return path
        if path[-1] not in visited:
            visited.add(path[-1])
            stack += [[*path, cell] for cell in maze.neighbors(path[-1]) if cell not in visited]
"""
DELETING_PAIRS = """\
    text = [symbol for symbol in text if symbol in "()[]{}"]
    while True:
        for i in range(len(text) - 1):
            if partner.get(text[i + 1]) == text[i]:
                del text[i : i + 2]
                break
        else:
            return not text
"""
KAHN = """\
    while len(finished) < len(graph):
        ready = [v for v in graph if v not in finished and set(graph[v]) <= set(finished)]
        finished.append(ready[-1])
    return finished[::-1]
    for vertex in graph:
"""

ANSWERS = {
    ("02", "pop orders"): values(
        '["A", "C"]',
        ('("c", "a")', RIGHT),
        ('["A"]', "one more"),
        ('["B", "D"]', "impossible"),
        ('["D", "C", "A"]', "Look at D"),
        ("2", "a list of letters"),
    ),
    ("04", "recursive dfs"): [
        ("[cell] + rest", "[cell, *rest]", RIGHT),
        ("maze.neighbors(cell)", "reversed(maze.neighbors(cell))", RIGHT),
        ("[cell] + rest", "rest + [cell]", "backwards"),
        ("visited.add(cell)", "pass", "visited"),
        ("if rest is not None:", "if True:", "TypeError"),
        ("        return None\n", "        return False\n", "TypeError"),
        ("return [cell]\n", "return ...\n", "gap. Replace this ..."),
        ("    return path_from(maze.start)\n", ITERATIVE_DFS, "never calls itself"),
    ],
    ("07", "def permutations"): [
        ("chosen.copy()", "tuple(chosen)", RIGHT),
        ("for item in items:", "for item in reversed(items):\n            ...", RIGHT),
        ("chosen.copy()", "chosen", "holds the list `chosen` itself"),
        ("chosen.pop()", "pass", "should undo a choice"),
        ("item not in chosen", "True", "[1, 1] is not a permutation"),
        ("chosen.copy()", "sorted(chosen)", "[1, 2] repeats an earlier"),
        (
            "\n    extend([])",
            "\n    solutions += __import__('itertools').permutations(items)",
            "allow",
        ),
    ],
    ("07", "def queens"): [
        ("columns.copy()", "columns[:]", RIGHT),
        ("range(n)", "range(n - 1, -1, -1)", RIGHT),
        ("columns.copy()", "columns", "holds the list `columns` itself"),
        ("columns.pop()", "pass", "should undo a choice"),
        ("is_safe(columns, col)", "col not in columns", "(0, 0) and (1, 1) share a diagonal"),
        ("is_safe(columns, col)", "n < 6 and is_safe(columns, col) or n == 6", "Prune"),
        ("range(n)", "range(1, n)", "one solution is missing"),
        ("== n:", "== n - 1:", "one column from 0 to 3 for each of the rows"),
        ("return solutions", "return solutions[0]", "should return a list of solutions"),
    ],
    ("08", "topological sort"): [
        ("return finished[::-1]", "return list(reversed(finished))", RIGHT),
        ("    for vertex in graph:\n", KAHN, RIGHT),
        ("return finished[::-1]", "return finished", "A → B points backward"),
        ("return finished[::-1]", "return finished.reverse()", "returned None"),
        ("return finished[::-1]", "return list(graph)", "B → A points backward"),
        ("for vertex in graph:", "for vertex in list(graph)[:1]:", "B is missing"),
        ("if vertex not in visited:", "if True:", "more than once"),
    ],
    ("01", "one step up"): values(
        "(-1, 0)",
        ('"[-1, 0]"', RIGHT),
        ("(0, 1)", "(x, y)"),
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
        ("return flipped", "flipped", "returned None"),
        ("return flipped", "grid[:] = flipped", "changed the grid"),
        ("return flipped", "return [1, 0]", "should return a list of rows"),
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
        ("path.reverse()", "path = path[::-1]", RIGHT),
        ("path.reverse()", "return path.reverse()", "does not return the path"),
        ("path.reverse()", "reversed(path)", "backwards"),
        ("path.reverse()", "path = path[-2::-1]", "✗"),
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
        ("self.items.pop()", "self.items.pop(0)", "but a correct stack returns"),
        ("return self.items.pop()", "self.items.pop()", "returns None"),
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
    ("04", "last line printed"): values(
        '"out 3"',
        ('"Out 3."', RIGHT),
        ('"dead end"', "a line left"),
        ('"out 1"', "still waiting"),
        ('"out 0"', "of its own"),
        ("3", "in quotes"),
    ),
    ("04", "def backwards"): [
        ("backwards(word[1:]) + word[0]", "word[-1] + backwards(word[:-1])", RIGHT),
        ("backwards(word[1:]) + word[0]", "word[::-1]", "never calls itself"),
        ("backwards(word[1:]) + word[0]", "word[0] + backwards(word[1:])", "belongs at the end"),
        ("word[1:]", "word", "RecursionError"),
        ("return backwards", "backwards", "returned None"),
        ('word == "":', "len(word) == 1:", "base case"),
    ],
    ("05", "my_search"): DFS,
    ("04", "deepest call"): values(
        "23", ("26 - 3.0", RIGHT), ("26", "every call"), ("29", "together"), ("3", "longest")
    ),
    ("05", "first_bug"): [
        ("0 <= r < len(grid)", "r in range(len(grid))", RIGHT),
        ("0 <= r <", "r <", "walks off one edge"),
        ("0 <= r <", "0 < r <", "✗"),
        ("c < len(grid[0])", "c <= len(grid[0])", "IndexError"),
    ],
    ("05", "second_bug"): [
        ("path.pop()", "path.remove(cell)", RIGHT),
        ("path.pop()", "path.pop(0)", "✗"),
        ("path.pop()", "path.clear()", "✗"),
        ("path.pop()", "path.pop", "the cells that it visited"),
    ],
    ("05", "third_bug"): [
        ("if neighbor not in visited:", "if neighbor != cell:", RIGHT),
        ("set()", "{maze.start}", "✗"),
        ("stack.pop()", "stack.pop(0)", "✗"),
        ("path + [neighbor]", "path", "✗"),
    ],
    ("05", "refused cell"): values(
        "(0, 2)", ("[0, 2]", RIGHT), ("(1, 2)", "last cell"), ("(2, 0)", "row"), ("0", "a pair")
    ),
    ("09", "fewest moves"): values(
        "12", ('"12"', RIGHT), ("13", "counts cells"), ("28", "direct"), ("None", "You gave None")
    ),
    ("09", "shortest_route"): [
        ("path[::-1]", "list(reversed(path))", RIGHT),
        ("path[::-1]", "path", "backwards"),
        ("path[::-1]", "path.reverse()", "does not return the path"),
        ("cell is not None", "cell != maze.start", "✗"),
    ],
    ("09", "cheapest route"): values(
        "7", ("7.0", RIGHT), ("8", "the start"), ("10", "bottom"), ("28", "fewest moves")
    ),
    ("10", "mystery"): values(
        '"sidewinder"',
        ('"Side winder"', RIGHT),
        ('"Binary tree"', "Close"),
        ('"dfs"', "top row"),
        ("3", "one string"),
    ),
    ("10", "fewest dead ends"): values(
        '"dfs"',
        ('"DFS"', RIGHT),
        ('"Hunt and kill"', RIGHT),
        ('"prim"', "long corridors"),
        ('"growing_tree"', "newest"),
        ('["dfs", "prim"]', "one string"),
    ),
    ("10", "def binary_tree"): [
        ("rng.choice(walls)", "walls[rng.randrange(len(walls))]", RIGHT),
        ("    return grid\n", "", "None"),
        ("if walls:", "if len(walls) == 2:", "✗"),
        ("[[1] * cols for row in range(rows)]", "[[1] * cols] * rows", "✗"),
    ],
    ("11", "which wall"): values(
        "0", ('"0"', RIGHT), ("1", "Follow the 1s"), ("2", "0 or 1"), ("False", "one number")
    ),
    ("11", "two loops"): [
        ("    .#.....\n", "    .....#.\n", RIGHT),
        ("    ......G", "    ...#..G", "loops is 1"),
        ("    .#.....\n", "    .......\n", "loops is 3"),
        ('"two loops", mine', '"two loops", str(mine)', "str"),
    ],
    ("11", "my_search"): [
        ("options[0]", "options[-1]", RIGHT),
        ("stack or None", "stack[::-1]", "backwards"),
        ("stack or None", "True", "does not return the path"),
        ("stack.pop()", "return None", "✗"),
    ],
    ("07", "three letters"): values(
        "16", ('"16"', RIGHT), ("6", "leaves"), ("15", "first call"), ("27", "Draw the tree")
    ),
    ("07", "without pruning"): values(
        "341", ("1023 / 3", RIGHT), ("256", "leaves"), ("340", "first call"), ("17", "with pruning")
    ),
    ("07", "def subsets"): [
        ("chosen.copy()", "tuple(reversed(chosen))", RIGHT),
        ("chosen.copy()", "chosen", "holds the list `chosen` itself"),
        ("target):\n    solutions = []", "target, solutions=[]):", "only once"),
        (
            "def subsets(numbers, target):\n    solutions = []",
            "solutions = []\ndef subsets(numbers, target):",
            "only once",
        ),
        ("sum(chosen) + numbers[index] <= target", "True", "Prune"),
        ("    extend([], 0)\n", SUBSETS_BY_ITERTOOLS, "calls `itertools.combinations`"),
        ("    extend([], 0)\n", SUBSETS_WITH_A_STACK, RIGHT),
        ("index + 1)", "index)", "[3, 3] has 3 twice"),
        ("index + 1)", "first + 1)", "[3, 1] repeats an earlier"),
        ("== target:", "== target - 2:", "[3] adds up to 3, and not to 5"),
        ("<= target", "< target", "one solution is missing"),
        ("chosen.copy()", "[target + 1]", "6, which is not one of the numbers"),
        ("chosen.pop()", "pass", "should undo a choice"),
        ("return solutions", "return solutions[0]", "should return a list of lists"),
    ],
    ("07", "has_word"): [
        ("= word[index]  #", "= rows[row][col]  #", RIGHT),
        ("= word[index]  #", "= word[0]  #", "the right result is True"),
        ("grid[row][col] = word[index]", "grid[row][col] == word[index]", "'EEL'"),
        ('grid[row][col] = "*"', "pass", "no cell may be used twice"),
    ],
    ("06", "ArrayStack"): [
        ("self.top == -1", "self.top < 0", RIGHT),
        ("len(self.slots) - 1:", "len(self.slots):", "where it should raise OverflowError"),
        ("self.slots[self.top] = item", "slots[self.top] = item", "(2)\n    s.push('a')\n"),
        ("self.top == -1", "False", "did not raise IndexError"),
        ("self.slots", "self.items", "no `slots`"),
        ("return item", "pass", "returned None, but should return 'b'"),
        ("self.slots[self.top] = item", "self.slots.append(item)", "length of `slots` to 3"),
        ('raise OverflowError("the stack is full")', "return", "did not raise OverflowError"),
    ],
    ("11", "slots for a maze"): values(
        "96", ('"96"', RIGHT), ("95", "from 0"), ("23", "classic"), ("192", "more than is needed")
    ),
    ("11", '"copies"'): values(
        "15",
        ("2**4 - 1", RIGHT),
        ("4", "how often"),
        ("7", "ninth"),
        ("16", "slots"),
        ("9", "full"),
    ),
    ("06", "LinkedStack"): [
        ("self.size += 1", "self.size = len(list(self))", RIGHT),
        ("self.size -= 1", "pass", "len(s)"),
        ("Node(item, self.top)", "Node(item, None)", "but a correct stack returns [3, 0]"),
        ("item = self.peek()", "item = self.top.item", "AttributeError"),
    ],
    ("06", "is_balanced"): [
        ("len(opened) == 0", "not opened", RIGHT),
        (
            "    opened = []\n",
            '    opened = []\n    text = text.replace("()", "")\n',
            "str.replace",
        ),
        ("    opened = []\n", "    opened = __import__('collections').deque()\n", RIGHT),
        ("    opened = []\n", DELETING_PAIRS, "Read it only once"),
        ("len(opened) == 0", "True", "never closed"),
        ("if not opened:", "if False:", "nothing is open"),
        ("len(opened) == 0", "opened", "should return True or False"),
    ],
    ("06", "def evaluate"): [
        ("float(token)", "int(token)", RIGHT),
        ("left - right", "right - left", "expression means 7 - 2"),
        ("left / right", "left // right", "3.5"),
        ("return operands.pop()", "return operands", "[7.0], but it should return a number"),
        ("left + right", "eval(f'{left} + {right}')", "calls `eval`"),
    ],
    ("06", "to_postfix"): [
        ('return " ".join(output)', 'return "".join(word + " " for word in output)', RIGHT),
        ("operators.pop()  # the", "output.append(operators.pop())  # the", "has no parentheses"),
        ('and operators[-1] != "("', "", "KeyError"),
        (">= PRECEDENCE", "> PRECEDENCE", "the left one is applied first"),
        ('while operators[-1] != "(":', 'if operators[-1] != "(":', "Two operators must be popped"),
        ('" ".join(output)', "output", "should return a string"),
    ],
    ("04", "open calls"): values(
        "4", ('"4"', RIGHT), ("1", "wait"), ("3", "first call"), ("13", "Write down n")
    ),
    ("08", "adjacency entries"): values(
        "18", ("2 * 9", RIGHT), ("9", "each edge"), ("36", "four for each"), ("27", "keys")
    ),
    ("08", "def components"): [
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
    ("08", "def has_cycle"): [
        ("on_stack.remove(vertex)", "on_stack.difference_update([vertex])", RIGHT),
        ("on_stack.remove(vertex)", "on_stack.clear()", "after B has finished"),
        ("on_stack.remove(vertex)", "visited.remove(vertex)", "no edge leads back"),
        ("on_stack.remove(vertex)", "on_stack.remove(vertex); visited.clear()", "only once"),
        ("        on_stack.remove(vertex)", "            on_stack.discard(vertex)", "✗"),
    ],
    ("08", "first finished"): values(
        '"AI"',
        ('"ai"', RIGHT),
        ('"Intro"', "first to begin"),
        ('"Web"', "Data first"),
        ('"Logic"', "last to begin"),
    ),
}
