# task: dfs
def answer(grid, start, goal):
    stack, seen = [list(start)], set()
    while stack:
        if stack[-1] == list(goal):
            return stack
        seen.add(stack.pop())
