"""The time and the peak memory of the largest maze allowed. Each row has a process of its own."""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

import mazelib as ml

SIDE = 4097
SOLVE = """
import resource, sys, time
import mazelib as ml
maze = ml.load(sys.argv[1])
began = time.process_time()
try:
    steps = f"{len(ml.solve(maze, sys.argv[2])):,}"
except ml.MazeError:
    steps = "stopped at its limit"
unit = 1 if sys.platform == "darwin" else 1024
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit
print(f"{steps} | {time.process_time() - began:.0f} s | {peak / 1e9:.2f} GB")
"""

if __name__ == "__main__":
    room = np.zeros((SIDE, SIDE), np.int8)
    room[-1, -2] = room[-2, -1] = 1  # with the goal walled off, a search must visit every cell
    mazes = {
        "Dug by `dfs`": ml.generate(SIDE, SIDE, seed=1),
        "An open room with no path": ml.Maze(room, (0, 0), (SIDE - 1, SIDE - 1)),
    }
    print("\n| 4097×4097 | Solver | Steps | Time | Peak memory |\n| --- | --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as folder:
        for what, maze in mazes.items():
            ml.save(maze, file := Path(folder, "maze.txt"))
            for solver in sys.argv[1:] or ml.SOLVERS:
                command = [sys.executable, "-c", SOLVE, file, solver]
                figures = subprocess.check_output(command, text=True).strip()
                print(f"| {what} | `{solver}` | {figures} |", flush=True)
