"""The cost of `watch_code`, against PySnooper, birdseye and a small maze. Part of `make bench`."""

import gc
import io
import linecache
import os
import subprocess
import sys
import tempfile
import time
import tracemalloc
from pathlib import Path

import numpy as np
import pysnooper

import mazelib as ml

SUDOKU = """
def fits(board, row, col, digit):
    for i in range(9):
        if board[row][i] == digit or board[i][col] == digit:
            return False
        if board[row // 3 * 3 + i // 3][col // 3 * 3 + i % 3] == digit:
            return False
    return True


def solve(board):
    for row in range(9):
        for col in range(9):
            if board[row][col] == 0:
                for digit in range(1, 10):
                    if fits(board, row, col, digit):
                        board[row][col] = digit
                        if solve(board):
                            return True
                        board[row][col] = 0
                return False
    return True


given = "530070000600195000098000060800060003400803001700020006060000280000419005000080079"
board = [[int(digit) for digit in given[start : start + 9]] for start in range(0, 81, 9)]
solve(board)
"""
# birdseye takes minutes over the whole puzzle, so it gets one whose first row is filled in.
EASIER = SUDOKU.replace("530070000600", "534678912672")
MAZE = """
grid = {grid}
stack = [(1, 1)]
while stack:
    row, col = stack[-1]
    grid[row][col] = 2
    for r, c in [(row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1)]:
        if 0 < c < len(grid) - 1 and grid[r][c] == 0:
            stack.append((r, c))
            break
    else:
        stack.pop()
"""


def timed(work):
    gc.collect()
    began = time.process_time()
    result = work()
    return time.process_time() - began, result


def count_lines(source):
    lines = 0

    def trace(frame, event, _):
        nonlocal lines
        lines += event == "line"
        return trace

    sys.settrace(trace)
    exec(source, {})
    sys.settrace(None)
    return lines


def snoop(source):
    linecache.cache["<sudoku>"] = len(source), None, source.splitlines(True), "<sudoku>"
    code = compile(source, "<sudoku>", "exec")
    with pysnooper.snoop(io.StringIO(), watch=["board"], depth=1000, color=False):
        exec(code, {})


def birdseye_seconds():
    """It needs a file and a database, and its start is left out."""
    program = EASIER.replace("def ", "@eye\ndef ").replace("\nsolve(board)", "")
    timing = "began = time.process_time()\nsolve(board)\nprint(time.process_time() - began)"
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "sudoku.py")
        file.write_text(f"import time\nfrom birdseye import eye\n{program}\n{timing}")
        names = os.environ | {"BIRDSEYE_DB": "sqlite://"}  # in memory
        return float(subprocess.check_output([sys.executable, file], env=names))


def slowest_step(trace):
    def read(step):
        state = trace[step]
        variables = [call.variables for call in state.calls]
        return state.board, state.frontier, state.output, state.explanation, variables

    steps = np.linspace(0, len(trace) - 1, 100).astype(int).tolist()
    return max(timed(lambda step=step: read(step))[0] for step in steps)


def rows():
    """The lines of the table: what, ours, against, ratio and target."""
    lines = count_lines(SUDOKU)
    ours = min(timed(lambda: ml.watch_code(SUDOKU))[0] for _ in range(3)) / lines
    theirs = timed(lambda: snoop(SUDOKU))[0] / lines
    what = f"Each of a Sudoku's {lines:,} lines, against PySnooper"
    yield what, f"{ours * 1e6:.1f} µs", f"{theirs * 1e6:.0f} µs", f"{theirs / ours:.0f}×", "5×"
    theirs = birdseye_seconds() / count_lines(EASIER)
    what = "The same, against birdseye"
    yield what, f"{ours * 1e6:.1f} µs", f"{theirs * 1e6:.0f} µs", f"{theirs / ours:.0f}×", ""

    tracemalloc.start()
    trace = ml.watch_code(SUDOKU)
    gc.collect()
    kept = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    yield "Bytes kept for each line", f"{kept / lines:.0f}", "", "", "200"
    yield "The slowest of 100 of its steps", f"{slowest_step(trace) * 1e3:.1f} ms", "", "", "20 ms"

    costs = []
    for side in (51, 201):
        source = MAZE.format(grid=ml.generate(side, side, seed=1).grid.tolist())
        took, trace = timed(lambda source=source: ml.watch_code(source))
        costs.append(took / count_lines(source))
    small, large = (f"{cost * 1e6:.1f} µs" for cost in costs)
    ratio = f"{costs[1] / costs[0]:.2f}×"
    yield "Each line of a DFS at 201×201, against 51×51", large, small, ratio, "about 1×"
    yield "The slowest of 100 of its steps", f"{slowest_step(trace) * 1e3:.1f} ms", "", "", "20 ms"


if __name__ == "__main__":
    print("\n| What | Ours | Against | Ratio | Target |\n| --- | --- | --- | --- | --- |")
    for row in rows():
        print("|", " | ".join(row), "|", flush=True)
