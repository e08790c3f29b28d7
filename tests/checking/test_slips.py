"""What `check` says about every one-line slip of the model solution in lesson 4."""

import pytest
from samples import define
from shared_child import shared_child  # noqa: F401
from slips import SLIPS

import mazelib as ml

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("shared_child")]

# The mistake, the maze that is shown, and the step that the player opens at. None is a pass.
EXPECTED = {
    "line 2 dropped": ("other", "SG", "1: crash"),
    "line 2 is stack, visited = [maze.start], set()": (
        "start_not_marked",
        ".S G.",
        "2: push (0, 1)",
    ),
    "line 2 is stack, visited = [maze.start], set(maze.start)": (
        "start_not_marked",
        ".S G.",
        "2: push (0, 1)",
    ),
    "line 2 is stack, visited = [], {maze.start}": ("other", "SG", "0: push (0, 0)"),
    "line 2 is stack, visited = list(maze.start), {maze.start}": ("other", "SG", "1: crash"),
    "line 3 is if stack:": ("other", "SG", "1: push (0, 1)"),
    "line 3 is while True:": ("mishandles_no_path", "S#G", "2: crash"),
    "line 3 is while not stack:": ("other", "SG", "0: push (0, 0)"),
    "line 3 is while len(stack) > 1:": ("other", "SG", "0: push (0, 0)"),
    "line 4 is if stack[0] == maze.goal:": ("misses_goal", "SG", "2: pop (0, 1)"),
    "line 4 is if stack[-1] is maze.goal:": ("misses_goal", "SG", "2: pop (0, 1)"),
    "line 4 is if stack == maze.goal:": ("misses_goal", "SG", "2: pop (0, 1)"),
    "line 4 is if stack[-1] != maze.goal:": ("other", "SG", "0: push (0, 0)"),
    "line 4 is if stack[-1] == maze.start:": ("other", "SG", "0: push (0, 0)"),
    "line 4 is if stack.pop() == maze.goal:": ("other", "SG", "1: pop (0, 0)"),
    "line 5 is return visited": ("keeps_dead_ends", "#S G.", "2: push (1, 0)"),
    "line 5 is return True": ("returns_no_path", "SG", "1: push (0, 1)"),
    "line 5 is return stack[-1]": ("returns_no_path", "SG", "1: push (0, 1)"),
    "line 5 is print(stack)": ("returns_no_path", "SG", "2: pop (0, 1)"),
    "line 5 is break": ("returns_no_path", "SG", "1: push (0, 1)"),
    "line 5 is return": ("returns_no_path", "SG", "1: push (0, 1)"),
    "line 6 dropped": ("other", "SG", "1: pop (0, 0)"),
    "line 6 is for near in maze.neighbors(stack[0]):": ("other", "S.G", "2: pop (0, 1)"),
    "line 6 is for near in maze.neighbors(stack.pop()):": ("other", "SG", "1: pop (0, 0)"),
    "line 7 dropped": ("never_marks_visited", "S.G", "2: push (0, 0)"),
    "line 7 is if near in visited:": ("other", "SG", "1: pop (0, 0)"),
    "line 7 is if near not in stack:": ("unmarks_on_backtrack", ".S. ##. G..", "3: push (0, 0)"),
    "line 8 dropped": ("never_marks_visited", "S..G", "3: push (0, 1)"),
    "line 8 is visited.add(stack[-1])": ("unmarks_on_backtrack", ".S. ##. G..", "3: push (0, 0)"),
    "line 8 is visited = {near}": ("never_marks_visited", "S.G", "2: push (0, 0)"),
    "line 9 dropped": ("other", "SG", "1: pop (0, 0)"),
    "line 9 is stack.insert(0, near)": ("other", "SG", "2: pop (0, 0)"),
    "line 9 is stack = [near]": ("other", "SG", "1: pop (0, 0)"),
    "line 9 is stack += near": ("other", "SG", "2: crash"),
    "line 10 dropped": ("other", "SG", "2: pop (0, 1)"),
    "line 10 is continue": ("other", "SG", "2: pop (0, 1)"),
    "line 10 is return stack": ("other", "S.G", "1: push (0, 1)"),
    "break on line 8 at depth 4": ("other", "SG", "1: stop"),
    "break on line 9 at depth 4": ("other", "SG", "1: pop (0, 0)"),
    "break on line 10 at depth 3": ("other", "S.G", "2: stop"),
    "break on line 11 at depth 3": ("other", "SG", "1: push (0, 1)"),
    "break on line 12 at depth 2": ("other", "SG", "2: pop (0, 1)"),
    "break on line 12 at depth 3": ("other", "SG", "2: pop (0, 1)"),
    "line 11 dropped": ("other", "S.G", "2: pop (0, 1)"),
    "line 11 dedented": ("never_backtracks", ".S. ##. G..", "2: stop"),
    "line 12 is stack.pop(0)": ("never_backtracks", ".S. ##. G..", "2: pop (0, 1)"),
    "line 12 is stack.pop": ("never_backtracks", ".S. ##. G..", "2: stop"),
    "line 12 is visited.remove(stack.pop())": (
        "unmarks_on_backtrack",
        ".S. ##. G..",
        "3: push (0, 0)",
    ),
    "line 12 is return None": ("never_backtracks", ".S. ##. G..", "1: push (0, 0)"),
    "line 12 is break": ("never_backtracks", ".S. ##. G..", "1: push (0, 0)"),
    "line 13 dropped": None,
    "line 13 is return stack": None,
    "line 13 is return visited": ("mishandles_no_path", "S#G", "1: pop (0, 0)"),
    "return None on line 8 at depth 4": ("other", "SG", "0: push (0, 0)"),
    "return None on line 9 at depth 4": ("other", "SG", "0: push (0, 0)"),
    "return None on line 10 at depth 4": ("other", "SG", "1: push (0, 1)"),
    "return None on line 11 at depth 3": ("other", "S.G", "1: push (0, 1)"),
    "return None on line 11 at depth 4": None,
    "return None on line 12 at depth 3": ("never_backtracks", ".S. ##. G..", "1: push (0, 0)"),
    "return None on line 13 at depth 2": ("other", "SG", "1: push (0, 1)"),
    "return None on line 13 at depth 3": ("never_backtracks", ".S. ##. G..", "2: pop (0, 0)"),
    "else dropped": ("other", "SG", "2: pop (0, 1)"),
    "else and pop dropped": ("never_backtracks", ".S. ##. G..", "2: stop"),
    "else on the if": ("other", "S.G", "2: pop (0, 1)"),
    "cell = stack.pop()": ("returns_no_path", "SG", "1: pop (0, 0)"),
}

# What the message adds, where it cannot name the mistake.
OBSERVED = {
    "line 10 dropped": "It got to the goal, but then took the goal off its stack.",
    "else on the if": "It took (0, 1) out before it had pushed the neighbor (0, 2).",
    "return None on line 13 at depth 2": "It returned while (0, 1) was still in `stack`.",
}


@pytest.mark.parametrize("name", SLIPS)
def test_a_slip_opens_the_player_at_its_first_wrong_step(name):
    report = ml.check(define(SLIPS[name]))
    if EXPECTED[name] is None:
        assert report.passed
        return
    state = report.trace[report.step]
    action = {1: f"push {state.cell}", -1: f"pop {state.cell}", 0: state.action}[state.change]
    maze = " ".join(str(report.maze).split())
    assert (report.mistake, maze, f"{report.step}: {action}") == EXPECTED[name]
    assert OBSERVED.get(name, "") in report.message
