# task: dfs
import mazelib
def answer(maze):
    return mazelib.solve(maze).path
