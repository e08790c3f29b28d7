"""What `check` says about every one-line slip of a model depth-first search."""

import re

import pytest
from samples import define
from shared_child import shared_child  # noqa: F401
from slips import SLIPS

import mazelib as ml

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("shared_child")]

# The mistake, and the kind of step that the player opens at. None is a pass.
EXPECTED = {
    "line 2 dropped": ("other", "crash"),
    "line 2 is stack, visited = [maze.start], set()": ("start_not_marked", "push"),
    "line 2 is stack, visited = [maze.start], set(maze.start)": ("start_not_marked", "push"),
    "line 2 is stack, visited = [], {maze.start}": ("other", "end"),
    "line 2 is stack, visited = list(maze.start), {maze.start}": ("other", "crash"),
    "line 3 is if stack:": ("other", "push"),
    "line 3 is while True:": ("mishandles_no_path", "crash"),
    "line 3 is while not stack:": ("other", "push"),
    "line 3 is while len(stack) > 1:": ("other", "push"),
    "line 4 is if stack[0] == maze.goal:": ("misses_goal", "pop"),
    "line 4 is if stack[-1] is maze.goal:": ("misses_goal", "pop"),
    "line 4 is if stack == maze.goal:": ("misses_goal", "pop"),
    "line 4 is if stack[-1] != maze.goal:": ("other", "push"),
    "line 4 is if stack[-1] == maze.start:": ("other", "push"),
    "line 4 is if stack.pop() == maze.goal:": ("other", "pop"),
    "line 5 is return visited": ("keeps_dead_ends", "push"),
    "line 5 is return True": ("returns_no_path", "push"),
    "line 5 is return stack[-1]": ("returns_no_path", "push"),
    "line 5 is print(stack)": ("returns_no_path", "pop"),
    "line 5 is break": ("returns_no_path", "push"),
    "line 5 is return": ("returns_no_path", "push"),
    "line 6 dropped": ("other", "pop"),
    "line 6 is for near in maze.neighbors(stack[0]):": ("other", "pop"),
    "line 6 is for near in maze.neighbors(stack.pop()):": ("other", "pop"),
    "line 7 dropped": ("never_marks_visited", "push"),
    "line 7 is if near in visited:": ("other", "pop"),
    "line 7 is if near not in stack:": ("unmarks_on_backtrack", "push"),
    "line 8 dropped": ("never_marks_visited", "push"),
    "line 8 is visited.add(stack[-1])": ("unmarks_on_backtrack", "push"),
    "line 8 is visited = {near}": ("never_marks_visited", "push"),
    "line 9 dropped": ("other", "pop"),
    "line 9 is stack.insert(0, near)": ("other", "pop"),
    "line 9 is stack = [near]": ("other", "pop"),
    "line 9 is stack += near": ("other", "crash"),
    "line 10 dropped": ("other", "pop"),
    "line 10 is continue": ("other", "pop"),
    "line 10 is return stack": ("other", "push"),
    "break on line 8 at depth 4": ("other", "stop"),
    "break on line 9 at depth 4": ("other", "pop"),
    "break on line 10 at depth 3": ("other", "stop"),
    "break on line 11 at depth 3": ("other", "push"),
    "break on line 12 at depth 2": ("other", "pop"),
    "break on line 12 at depth 3": ("other", "pop"),
    "line 11 dropped": ("other", "pop"),
    "line 11 dedented": ("never_backtracks", "stop"),
    "line 12 is stack.pop(0)": ("never_backtracks", "pop"),
    "line 12 is stack.pop": ("never_backtracks", "stop"),
    "line 12 is visited.remove(stack.pop())": ("unmarks_on_backtrack", "push"),
    "line 12 is return None": ("never_backtracks", "push"),
    "line 12 is break": ("never_backtracks", "push"),
    "line 13 dropped": None,
    "line 13 is return stack": None,
    "line 13 is return visited": ("mishandles_no_path", "pop"),
    "return None on line 8 at depth 4": ("other", "push"),
    "return None on line 9 at depth 4": ("other", "push"),
    "return None on line 10 at depth 4": ("other", "push"),
    "return None on line 11 at depth 3": ("other", "push"),
    "return None on line 11 at depth 4": None,
    "return None on line 12 at depth 3": ("never_backtracks", "push"),
    "return None on line 13 at depth 2": ("other", "push"),
    "return None on line 13 at depth 3": ("never_backtracks", "pop"),
    "else dropped": ("other", "pop"),
    "else and pop dropped": ("never_backtracks", "stop"),
    "else on the if": ("other", "pop"),
    "cell = stack.pop()": ("returns_no_path", "pop"),
    "line 9 is stack.append(stack[-1])": ("other", "push"),
    "line 9 is stack = stack.append(near)": ("other", "push"),
}

# What the message adds, where it cannot name the mistake.
OBSERVED = {
    "line 3 is while len(stack) > 1:": "`len(stack) > 1` was False, since len(stack) was 1.",
    "line 7 is if near in visited:": "`near in visited` was False, since near was",
    "line 9 is stack += near": "Line 9, `stack += near`, changed `stack` from [(",
    "line 9 is stack = [near]": "Line 9, `stack = [near]`, popped (0, 0) before",
    "line 9 is stack.insert(0, near)": "Line 9, `stack.insert(0, near)`, changed `stack` from [(",
    "line 9 is stack = stack.append(near)": ")] to None.",
    "line 9 is stack.append(stack[-1])": "Line 9, `stack.append(stack[-1])`, pushed (",
    "line 10 dropped": "Line 11, `stack.pop()`, popped the goal, ",
    "return None on line 9 at depth 4": "Line 9, `return None`, was the last to run.",
    "else on the if": ") before it had pushed the neighbor",
}


@pytest.mark.parametrize("name", SLIPS)
def test_a_slip_opens_the_player_at_its_first_wrong_step(name):
    report = ml.check(define(SLIPS[name]))
    if EXPECTED[name] is None:
        assert report.passed
        return
    state = report.trace[report.step]
    kind = {1: "push", -1: "pop", 0: state.action}[state.change]
    assert (report.mistake, kind) == EXPECTED[name]
    assert OBSERVED.get(name, "") in report.message
    if report.mistake == "other":
        assert_names_a_line_and_its_values(report.message, SLIPS[name])


def assert_names_a_line_and_its_values(message, source):
    lines = [line.strip() for line in source.splitlines()]
    quoted = re.findall(r"Line (\d+), `(.*?)`,", message)
    assert all(lines[int(number) - 1] == text for number, text in quoted), message
    assert quoted or any(f" at `{line}`" in message for line in lines), message
    assert re.search("` was (True|False)|is not defined", message), message
