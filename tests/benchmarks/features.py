"""The time of each feature, through the call that users make, on a small and a large input."""

import shutil
import tempfile
import time
from contextlib import chdir
from pathlib import Path

import matplotlib.pyplot as plt

import mazelib as ml

LESSONS = Path(__file__).parents[2] / "notebooks"
FLOOD = """
grid = {grid}
todo = [(1, 1)]
while todo:
    row, col = todo.pop()
    grid[row][col] = 2
    for r, c in [(row + 1, col), (row, col + 1), (row - 1, col), (row, col - 1)]:
        if 0 < c < len(grid) - 1 and grid[r][c] == 0:
            todo.append((r, c))
"""


def search(maze):
    paths, visited = [[maze.start]], set()
    while paths:
        path = paths.pop()
        if path[-1] == maze.goal:
            return path
        visited.add(path[-1])
        paths += [[*path, cell] for cell in maze.neighbors(path[-1]) if cell not in visited]
    return None


def calls(side):
    """Yield each feature's name and a call of it, for a maze with this many rows and columns."""
    maze = ml.generate(side, side, "kruskal", seed=side, loops=0.05)
    trace, source = ml.solve(maze), FLOOD.format(grid=maze.grid.tolist())
    program = ml.watch_code(source)
    ml.save(maze, "maze.csv")
    ml.export(maze, "maze.png")
    yield "`generate`", lambda: ml.generate(side, side, seed=1)
    yield "`solve`", lambda: ml.solve(maze)
    yield "`load`, CSV", lambda: ml.load("maze.csv")
    yield "`load`, PNG", lambda: ml.load("maze.png")
    yield "`plot`", lambda: ml.plot(trace).figure.savefig("plot.png")
    yield "`Player`", lambda: ml.Player(trace)
    yield "`export`, HTML", lambda: ml.export(trace, "run.html")
    yield "`watch`", lambda: ml.watch(search, maze)
    yield "`check`, with this maze added", lambda: ml.check(search, "dfs", maze)
    yield "`watch_code`", lambda: ml.watch_code(source)
    yield "`Player` of a program", lambda: ml.Player(program, step=len(program) // 2)
    yield "`export` of a program, HTML", lambda: ml.export(program, "program.html")


def seconds(call):
    began = time.perf_counter()
    call()
    plt.close("all")
    return time.perf_counter() - began


if __name__ == "__main__":
    plt.switch_backend("agg")
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        small = {name: min(seconds(call), seconds(call)) for name, call in calls(15)}
        print("\n| Call | 15×15 | 75×75 |\n| --- | --- | --- |")
        for name, call in calls(75):
            print(f"| {name} | {small[name]:.3f} s | {seconds(call):.3f} s |", flush=True)
        shutil.copytree(LESSONS, "lessons")
        print(
            f"| `progress`, all the lessons | {seconds(lambda: ml.progress('lessons')):.3f} s | |"
        )
