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
# The other tools take minutes over the whole puzzle, so this one has its first row filled in.
EASIER = SUDOKU.replace("530070000600", "534678912672")
THREE_READS = EASIER.replace(
    """ == digit:
            return False
        if board[row // 3""",
    " == digit or board[row // 3",
)
SORT = """
items = [number * 7919 % 1009 for number in range(250)]
for end in range(len(items) - 1, 0, -1):
    for i in range(end):
        if items[i] > items[i + 1]:
            items[i], items[i + 1] = items[i + 1], items[i]
"""
TREE = """
class Node:
    def __init__(self, key):
        self.key = key
        self.left = None
        self.right = None


def insert(node, key):
    if node is None:
        return Node(key)
    if key < node.key:
        node.left = insert(node.left, key)
    else:
        node.right = insert(node.right, key)
    return node


root = None
for number in range(1000):
    root = insert(root, number * 7919 % 1009)
"""
LINKED_STACK = """
class Node:
    def __init__(self, item, below):
        self.item = item
        self.below = below


class Stack:
    def __init__(self):
        self.top = None

    def push(self, item):
        self.top = Node(item, self.top)

    def pop(self):
        item = self.top.item
        self.top = self.top.below
        return item


stack = Stack()
for number in range(4000):
    stack.push(number)
while stack.top is not None:
    stack.pop()
"""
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
# Each program, and the variable that PySnooper is asked to watch.
PROGRAMS = {
    "A Sudoku": (EASIER, "board"),
    "A Sudoku with three reads in one test": (THREE_READS, "board"),
    "A bubble sort": (SORT, "items"),
    "A binary search tree": (TREE, "root"),
    "A linked stack": (LINKED_STACK, "stack"),
}


def timed(work):
    gc.collect()
    began = time.process_time()
    result = work()
    return time.process_time() - began, result


def least_time(function, *arguments):
    return min(timed(lambda: function(*arguments))[0] for _ in range(3))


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


def snoop(source, variable):
    linecache.cache["<program>"] = len(source), None, source.splitlines(True), "<program>"
    code = compile(source, "<program>", "exec")
    with pysnooper.snoop(io.StringIO(), watch=[variable], depth=1000, color=False):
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
    costs, ratios = {}, []
    for name, (source, variable) in PROGRAMS.items():
        lines = count_lines(source)
        ours = costs[name] = least_time(ml.watch_code, source) / lines
        theirs = least_time(snoop, source, variable) / lines
        ratios.append(theirs / ours)
        what = f"{name}, each of {lines:,} lines, against PySnooper"
        yield what, f"{ours * 1e6:.1f} µs", f"{theirs * 1e6:.0f} µs", f"{ratios[-1]:.1f}×", ""
    yield "The range of these", "", "", f"{min(ratios):.1f}× to {max(ratios):.1f}×", ""
    ours = costs["A Sudoku"]
    theirs = birdseye_seconds() / count_lines(EASIER)
    what = "The first Sudoku, against birdseye"
    yield what, f"{ours * 1e6:.1f} µs", f"{theirs * 1e6:.0f} µs", f"{theirs / ours:.0f}×", ""

    lines = count_lines(SUDOKU)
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
