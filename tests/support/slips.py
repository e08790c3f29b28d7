"""Every one-line slip of a model depth-first search."""

import ast

MODEL = """\
def answer(maze):
    stack, visited = [maze.start], {maze.start}
    while stack:
        if stack[-1] == maze.goal:
            return stack
        for near in maze.neighbors(stack[-1]):
            if near not in visited:
                visited.add(near)
                stack.append(near)
                break
        else:
            stack.pop()
    return None
""".splitlines()

# For a line's number, what a student may write in its place.
MISTYPED = {
    2: [
        "stack, visited = [maze.start], set()",
        "stack, visited = [maze.start], set(maze.start)",
        "stack, visited = [], {maze.start}",
        "stack, visited = list(maze.start), {maze.start}",
    ],
    3: ["if stack:", "while True:", "while not stack:", "while len(stack) > 1:"],
    4: [
        "if stack[0] == maze.goal:",
        "if stack[-1] is maze.goal:",
        "if stack == maze.goal:",
        "if stack[-1] != maze.goal:",
        "if stack[-1] == maze.start:",
        "if stack.pop() == maze.goal:",
    ],
    5: ["return visited", "return True", "return stack[-1]", "print(stack)", "break", "return"],
    6: ["for near in maze.neighbors(stack[0]):", "for near in maze.neighbors(stack.pop()):"],
    7: ["if near in visited:", "if near not in stack:"],
    8: ["visited.add(stack[-1])", "visited = {near}"],
    9: [
        "stack.insert(0, near)",
        "stack = [near]",
        "stack += near",
        "stack.append(stack[-1])",
        "stack = stack.append(near)",
    ],
    10: ["continue", "return stack"],
    12: ["stack.pop(0)", "stack.pop", "visited.remove(stack.pop())", "return None", "break"],
    13: ["return stack", "return visited"],
}


def _indent(line):
    return len(line) - len(line.lstrip())


def _candidates():
    for number, line in enumerate(MODEL[1:], 2):
        before, after = MODEL[: number - 1], MODEL[number:]
        yield f"line {number} dropped", before + after
        for text in MISTYPED.get(number, []):
            yield f"line {number} is {text}", [*before, " " * _indent(line) + text, *after]
        if line.strip() in ("break", "return None"):
            others = before + after
            for position in range(2, len(others) + 1):
                for depth in range(1, 5):
                    moved = [*others[:position], "    " * depth + line.strip(), *others[position:]]
                    # Higher up, it would only cut the rest of the function off.
                    if position >= 7:
                        yield f"{line.strip()} on line {position + 1} at depth {depth}", moved
        else:
            yield f"line {number} indented", [*before, "    " + line, *after]
            yield f"line {number} dedented", [*before, line[4:], *after]
    head, tail = MODEL[:10], MODEL[12:]
    yield "else dropped", head + ["        stack.pop()"] + tail
    yield "else and pop dropped", head + tail
    yield "else on the if", head + ["    " + line for line in MODEL[10:12]] + tail
    yield "else on the while", head + [line[4:] for line in MODEL[10:12]] + tail
    named = [line.replace("stack[-1]", "cell") for line in MODEL[3:]]
    yield "cell = stack.pop()", [*MODEL[:3], "        cell = stack.pop()", *named]


def _slips():
    """Those that compile, and that differ from the model and from each other."""
    slips, trees = {}, {ast.dump(ast.parse("\n".join(MODEL)))}
    for name, lines in _candidates():
        source = "\n".join(lines) + "\n"
        try:
            compile(source, name, "exec")
        except SyntaxError:
            continue
        if (tree := ast.dump(ast.parse(source))) not in trees:
            trees.add(tree)
            slips[name] = source
    return slips


SLIPS = _slips()
