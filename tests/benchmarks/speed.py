"""`make bench`: every speed target as a ratio, measured in one run. It prints Markdown tables.

The argument is the Python of an environment that has PyPI's unrelated mazelib 0.9.16.
"""

import gc
import io
import subprocess
import sys
import tempfile
import time
import tracemalloc
from functools import partial
from pathlib import Path
from statistics import median

import matplotlib.pyplot as plt
import networkx as nx
import numpy as np

import mazelib as ml

sys.path.insert(0, str(Path(__file__).parents[1] / "support"))
from oracle import graph  # noqa: E402
from samples import SAMPLES, sample  # noqa: E402

PEER_CAP = 8
NAMESAKES = {
    "dfs": "BacktrackingGenerator",
    "prim": "Prims",
    "kruskal": "Kruskal",
    "wilson": "Wilsons",
    "aldous_broder": "AldousBroder",
    "hunt_and_kill": "HuntAndKill",
    "growing_tree": "GrowingTree",
    "binary_tree": "BinaryTree",
    "sidewinder": "Sidewinder",
    "eller": "Ellers",
    "division": "Division",
}


def seconds(work, repeats=5, pick=median):
    times = []
    for _ in range(repeats):
        gc.collect()
        began = time.perf_counter()
        work()
        times.append(time.perf_counter() - began)
    return pick(times)


def against_networkx(maze, network, collector):
    """The two take turns, so that a slow spell hits both. NetworkX's graph is built beforehand.

    Its history is a list of tuples, which Python's garbage collector walks, and ours is arrays.
    """
    searches = partial(ml.solve, maze), lambda: list(nx.dfs_labeled_edges(network, maze.start))
    times = np.array([[seconds(search, repeats=1) for search in searches] for _ in range(9)])
    ours, theirs = (f"{middle * 1e3:.0f} ms" for middle in np.median(times, axis=0))
    lowest, middle, highest = np.quantile(times[:, 1] / times[:, 0], [0, 0.5, 1])
    what = f"DFS with its history, against NetworkX, 501×501, garbage collector {collector}"
    row(what, ours, theirs, f"{middle:.1f}× ({lowest:.1f} to {highest:.1f})", "1×")


def memory(work):
    """The bytes that the result keeps, and the most that were in use on the way."""
    tracemalloc.start()
    result = work()
    sizes = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    del result
    return sizes


def row(*fields):
    print("|", " | ".join(map(str, fields)), "|", flush=True)


def table(*headings):
    print()
    row(*headings)
    row(*["---"] * len(headings))


def slider_moves(trace):
    """The time of a jump to each of 40 steps that are spread over the run."""
    player, steps = ml.Player(trace), np.linspace(1, len(trace) - 1, 40).astype(int).tolist()

    def jump(step):
        player.slider.value = 0
        return seconds(partial(setattr, player.slider, "value", step), 1)

    return [median(jump(step) for _ in range(3)) for step in steps]


def new_figure(state):
    ml.plot(state).figure.savefig(io.BytesIO(), format="png")
    plt.close()


def targets():
    table("What", "Ours", "Against", "Ratio", "Target")
    for side in (21, 201):
        trace = ml.solve(ml.generate(side, side, seed=3))
        move = median(slider_moves(trace))
        plain = seconds(partial(new_figure, trace[len(trace) // 2]), 9)
        what = f"A slider move, against `plot` and a PNG, {side}×{side}"
        row(what, f"{move * 1e3:.1f} ms", f"{plain * 1e3:.0f} ms", f"1/{plain / move:.1f}", "1/5")
    long = ml.solve(ml.generate(1201, 1201, seed=6))
    assert len(long) >= 1_000_000, len(long)
    worst = max(slider_moves(long))
    what = f"The slowest move in {len(long):,} steps, against a usual one at 201×201"
    row(what, f"{worst * 1e3:.1f} ms", f"{move * 1e3:.1f} ms", f"{worst / move:.1f}×", "under 3×")

    grid = ml.generate(501, 501, seed=1).grid.copy()
    grid[499, 499] = 1  # no path, so both visit every cell in reach
    maze = ml.Maze(grid, (1, 0), (499, 500))
    network = graph(maze)
    assert len(ml.solve(maze)) == 2 * len(nx.node_connected_component(network, maze.start))
    against_networkx(maze, network, "on")
    gc.disable()
    against_networkx(maze, network, "off")
    gc.enable()

    maze = ml.generate(501, 501, seed=1)
    kept = {
        name: memory(partial(ml.solve, maze, name))[0] / len(ml.solve(maze, name))
        for name in ml.SOLVERS
    }
    what = "Bytes that a trace keeps for each step: DFS, and the most of any solver"
    row(what, f"{kept['dfs']:.1f}, {max(kept.values()):.1f}", "", "", "16")


def peer_seconds(python, name):
    code = (
        f"import time; from mazelib.generate.{name} import {name} as G\n"
        "for _ in range(5):\n"
        "    t = time.perf_counter(); G(250, 250).generate()\n"
        "    print(time.perf_counter() - t, flush=True)"
    )
    try:
        done = subprocess.run([python, "-I", "-c", code], capture_output=True, timeout=PEER_CAP)
        times = done.stdout.split()
    except subprocess.TimeoutExpired as late:
        times = (late.stdout or b"").split() or [PEER_CAP]
    return min(map(float, times)) if times else None


def generators(python):
    table("Generator", "Ours, 501×501", "PyPI mazelib", "Faster by")
    for name, namesake in NAMESAKES.items():
        ours = seconds(partial(ml.generate, 501, 501, name, 1), 5, min)
        theirs = peer_seconds(python, namesake)
        over = "over " if theirs == PEER_CAP else ""
        if theirs:
            row(
                f"`{name}`", f"{ours:.3f} s", f"{over}{theirs:.3g} s", f"{over}{theirs / ours:.1f}×"
            )
        else:
            row(f"`{name}`", f"{ours:.3f} s", "crashes", "")


def growth(folder):
    table("Per cell, at 10× the cells (793² against 251²)", "Time", "Peak memory")
    costs = {}
    for side in (251, 793):
        maze = ml.generate(side, side, "sidewinder", 1)
        text, sheet = Path(folder, "maze.txt"), Path(folder, "maze.csv")
        for name, work in {
            "`save`, text": partial(ml.save, maze, text),
            "`load`, text": partial(ml.load, text),
            "`save`, CSV": partial(ml.save, maze, sheet),
            "`load`, CSV": partial(ml.load, sheet),
            "`solve`, DFS": partial(ml.solve, maze),
            "`solve`, BFS": partial(ml.solve, maze, "bfs"),
            "`measure`": partial(ml.measure, maze),
        }.items():
            costs.setdefault(name, []).append(
                np.divide([seconds(work, 3), memory(work)[1]], side**2)
            )
    for name, (small, large) in costs.items():
        row(name, *(f"{ratio:.2f}×" for ratio in large / small))


def coaching():
    table("What", "Time")
    for side in (151, 301):
        maze = ml.generate(side, side, seed=1)
        took = seconds(partial(ml.watch, sample("route"), maze), 1)
        steps = len(ml.solve(maze))
        row(
            f"`watch`, {steps:,} pushes and pops", f"{took:.1f} s, {took / steps * 1e6:.0f} µs each"
        )
    some = list(SAMPLES.items())[::4]
    times = [seconds(partial(ml.check, sample(name), answer.task), 1) for name, answer in some]
    spread = "median {:.2f} s, nine in ten under {:.1f} s, slowest {:.1f} s"
    row(
        f"`check`, {len(times)} sample answers", spread.format(*np.percentile(times, [50, 90, 100]))
    )


if __name__ == "__main__":
    plt.switch_backend("agg")
    targets()
    generators(sys.argv[1])
    with tempfile.TemporaryDirectory() as scratch:
        growth(scratch)
    coaching()
