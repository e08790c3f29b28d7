# task: dfs
def answer(maze):
    stack, seen = [maze.start], {maze.start}
    while True:
        match stack:
            case []:
                return None
            case [*_, top] if top in maze.goals:
                return stack
            case [*_, top]:
                match [n for n in maze.neighbors(top) if n not in seen]:
                    case [first, *_]:
                        seen.add(first)
                        stack.append(first)
                    case _:
                        stack.pop()
