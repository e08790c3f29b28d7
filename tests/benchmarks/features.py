"""The time of each feature, through the call that users make, on a small and a large input."""

import shutil
import tempfile
import time
from contextlib import chdir
from pathlib import Path

import matplotlib.pyplot as plt

import mazelib as ml

LESSONS = Path(__file__).parents[2] / "notebooks"
SIDES, REPEATS = (17, 67), 3
PROGRAM = """
from collections import deque

grid = {grid}
distance = {{(1, 1): 0}}
queue = deque([(1, 1)])
while queue:
    row, col = queue.popleft()
    for r, c in [(row + 1, col), (row, col + 1), (row - 1, col), (row, col - 1)]:
        if 0 < c < len(grid) - 1 and grid[r][c] == 0 and (r, c) not in distance:
            distance[r, c] = distance[row, col] + 1
            queue.append((r, c))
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


def walls_in(grid):
    return sum(map(sum, grid))


def calls(side):
    """Return each feature's name and a call of it, for a maze with this many rows and columns."""
    maze = ml.generate(side, side, "prim", seed=side, loops=0.05)
    trace, source = ml.solve(maze), PROGRAM.format(grid=maze.grid.tolist())
    program, editor = ml.watch_code(source), ml.Editor(maze)
    cases = [(maze.grid[:rows].tolist(),) for rows in range(side)]
    ml.export(maze, "maze.png")
    return {
        "`generate`": lambda: ml.generate(side, side, seed=1),
        "`solve`": lambda: ml.solve(maze),
        "`save`, CSV": lambda: ml.save(maze, "maze.csv"),
        "`load`, CSV": lambda: ml.load("maze.csv"),
        "`load`, PNG": lambda: ml.load("maze.png"),
        "`plot`": lambda: ml.plot(trace).figure.savefig("plot.png"),
        "`Player`": lambda: ml.Player(trace),
        "`Quiz`": lambda: ml.Quiz(trace),
        "A stroke in the `Editor`": lambda: editor.drag((2, 2), (2, 6)),
        "`export`, HTML": lambda: ml.export(trace, "run.html"),
        "`export`, GIF": lambda: ml.export(trace, "run.gif"),
        "`watch`": lambda: ml.watch(search, maze),
        "`check`, with this maze added": lambda: ml.check(search, "dfs", maze),
        "`check_against`, a case for each row": lambda: ml.check_against(walls_in, walls_in, cases),
        "`watch_code`": lambda: ml.watch_code(source),
        "`Player` of a program": lambda: ml.Player(program, step=len(program) // 2),
        "`export` of a program, HTML": lambda: ml.export(program, "program.html"),
    }


def time_range(call):
    """Return the shortest and the longest time of a few calls, as a cell of the table."""
    times = []
    for _ in range(REPEATS):
        began = time.perf_counter()
        call()
        times.append(time.perf_counter() - began)
        plt.close("all")
    if max(times) < 0.001:
        return "under 1 ms"
    scale, digits, unit = (1000, 0, "ms") if max(times) < 1 else (1, 1, "s")
    ends = (f"{end * scale:.{digits}f}" for end in (min(times), max(times)))
    return f"{' to '.join(dict.fromkeys(ends))} {unit}"


if __name__ == "__main__":
    plt.switch_backend("agg")
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        small, large = (
            {name: time_range(call) for name, call in calls(side).items()} for side in SIDES
        )
        print("\n| Call |", " | ".join(f"{side}×{side}" for side in SIDES), "|")
        print("| --- " * 3 + "|")
        for name in small:
            print(f"| {name} | {small[name]} | {large[name]} |")
        shutil.copytree(LESSONS, "lessons")
        print(f"| `progress`, all the lessons | {time_range(lambda: ml.progress('lessons'))} | |")
