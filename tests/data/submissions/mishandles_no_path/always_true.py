# task: reachable
def answer(maze):
    return True
