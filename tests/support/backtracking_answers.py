"""Model-written answers to assignment 4, as text, so that a wrong one is a small change."""

import re

SPLITS = """\
def splits(text, words):
    found, chosen = [], []

    def extend(first):
        if first == len(text):
            found.append(chosen.copy())
        for end in range(first + 1, len(text) + 1):
            if text[first:end] in words:
                chosen.append(text[first:end])
                extend(end)
                chosen.pop()

    extend(0)
    return found
"""
SPLITS_FROM_THE_END = """\
def splits(text, words):
    if not text:
        return [()]
    ends = [word for word in words if text.endswith(word)]
    return [(*way, word) for word in ends for way in splits(text[: -len(word)], words)]
"""
ROUTES = """\
def routes(graph, start, goal, limit):
    found, route, visited = [], [], set()

    def extend(vertex):
        route.append(vertex)
        visited.add(vertex)
        if vertex == goal:
            found.append(route.copy())
        elif len(route) <= limit:
            for near in graph[vertex]:
                if near not in visited:
                    extend(near)
        visited.remove(vertex)
        route.pop()

    extend(start)
    return found
"""
ROUTES_WITH_A_STACK = """\
def routes(graph, start, goal, limit):
    stack = [[start]]
    while stack:
        route = stack.pop()
        if route[-1] == goal:
            yield route
        elif len(route) - 1 < limit:
            stack += [route + [near] for near in graph[route[-1]] if near not in route]
"""
COLORING = """\
def coloring(graph, colors):
    chosen, vertices = {}, list(graph)

    def fits(vertex, color):
        return all(chosen.get(near) != color for near in graph[vertex])

    def extend(index):
        if index == len(vertices):
            return True
        for color in colors:
            if fits(vertices[index], color):
                chosen[vertices[index]] = color
                if extend(index + 1):
                    return True
                del chosen[vertices[index]]
        return False

    return chosen if extend(0) else None
"""
COLORING_BY_COPIES = """\
def coloring(graph, colors, chosen=None):
    chosen = chosen or {}
    left = [vertex for vertex in graph if vertex not in chosen]
    if not left:
        return chosen
    for color in set(colors) - {chosen.get(near) for near in graph[left[-1]]}:
        if found := coloring(graph, colors, {**chosen, left[-1]: color}):
            return found
"""


def changed(source, *pairs):
    for old, new in zip(pairs[::2], pairs[1::2]):
        assert old in source
        source = source.replace(old, new)
    return source


RIGHT = {
    "q1": [SPLITS, SPLITS_FROM_THE_END],
    "q2": [ROUTES, ROUTES_WITH_A_STACK],
    "q3": [
        COLORING,
        COLORING_BY_COPIES,
        changed(COLORING, "list(graph)", "sorted(graph, key=lambda one: -len(graph[one]))"),
    ],
}
# By question and by what the feedback must say. No answer may be told what another is.
CAUSES = {"copy": "missing copy", "undo": "undo is missing|missing undo", "prune": "not to prune"}
WRONG = [
    ("q1", "copy", changed(SPLITS, "chosen.copy()", "chosen")),
    ("q1", "undo", changed(SPLITS, "chosen.pop()", "pass")),
    (
        "q1",
        "prune",
        changed(
            SPLITS,
            "if text[first:end] in words:",
            "if True:",
            "if first == len(text):",
            "if first == len(text) and all(word in words for word in chosen):",
        ),
    ),
    (
        "q1",
        "earlier call",
        changed(SPLITS, "words):", "words, found=[]):", "found, chosen = [], []", "chosen = []"),
    ),
    ("q2", "copy", changed(ROUTES, "route.copy()", "route")),
    ("q2", "One right answer is", changed(ROUTES, "route.copy()", "route[:-1]")),
    ("q2", "undo", changed(ROUTES, "route.pop()", "pass")),
    ("q2", "undo", changed(ROUTES, "visited.remove(vertex)", "pass")),
    (
        "q2",
        "prune",
        changed(
            ROUTES,
            "elif len(route) <= limit:",
            "else:",
            "return found",
            "return [path for path in found if len(path) <= limit + 1]",
        ),
    ),
    ("q2", "over the limit", changed(ROUTES, "<= limit", "<= limit + 1")),
    ("q2", "vertex twice", changed(ROUTES, "near not in visited", "True", "remove", "discard")),
    (
        "q3",
        "copy",
        changed(
            COLORING,
            "        return True\n        for",
            "        found.append(chosen)\n            return False\n        for",
            "chosen, vertices = {},",
            "found, chosen, vertices = [], {},",
            "chosen if extend(0) else None",
            "extend(0) or (found[0] if found else None)",
        ),
    ),
    ("q3", "undo", changed(COLORING, "del chosen[vertices[index]]", "pass")),
    (
        "q3",
        "prune",
        changed(
            COLORING,
            "if fits(vertices[index], color):",
            "if True:",
            "        return True\n        for",
            "        return all(fits(*pair) for pair in chosen.items())\n        for",
        ),
    ),
    ("q3", "should return None", changed(COLORING, "else None", "else {}")),
]
# These pass the visible tests, and only a hidden kind of case finds them.
WRONG_ON_HIDDEN_CASES = [
    ("q1", changed(SPLITS, "in words:", "in words and end - first < len(text):")),
    ("q2", changed(ROUTES, "if vertex == goal:", "if vertex == goal != start:")),
    ("q3", changed(COLORING, "color in colors:", "color in colors[:3]:")),
]


def color_by_hand(printed):
    """Follow the rules of question 4 on the printed graph, with no recursion, as on paper."""
    lines = dict(re.findall(r"neighbors of (\d+): (.*)", printed))
    numbers = list(map(int, lines))
    graph = [[numbers.index(int(word)) for word in line.split()] for line in lines.values()]
    chosen, stuck, undone, first_try = [], [], [], 0
    while len(chosen) < len(graph):
        taken = {chosen[near] for near in graph[len(chosen)] if near < len(chosen)}
        if free := [color for color in range(first_try, 3) if color not in taken]:
            chosen.append(free[0])
            first_try = 0
        else:
            stuck.append(len(chosen))
            first_try = chosen.pop() + 1
            undone.append(len(chosen))
    red, blue = ([numbers[at] for at in range(8) if chosen[at] == color] for color in (0, 2))
    return numbers[stuck[0]], [numbers[at] for at in undone], red, blue
