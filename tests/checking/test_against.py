"""`check_against`, and the rules on how an answer is written."""

import pytest
from samples import define
from shared_child import shared_child  # noqa: F401

import mazelib as ml
from mazelib.running.runner import Runner

pytestmark = pytest.mark.usefixtures("shared_child")
CASES = [[2, 1], [3, 1, 2]]


def test_the_order_of_a_result_counts_unless_same_says_otherwise():
    def backwards(items):
        return sorted(items)[::-1]

    report = ml.check_against(backwards, sorted, CASES)
    assert "returned [2, 1], but should return [1, 2]" in report.message and not report
    assert ml.check_against(backwards, sorted, CASES, same=lambda a, b: set(a) == set(b))


@pytest.mark.parametrize(
    ("forbid", "source"),
    [
        ("sorted", "def answer(items): return sorted(items)"),
        ("sorted", "def answer(items): return next(map(sorted, [items]))"),
        ("list.sort", "def answer(items): return items.sort() or items"),
        ("heapq.nsmallest", "from heapq import nsmallest as f\ndef answer(x): return f(9, x)"),
        ("heapq", "from heapq import heapify\ndef answer(x): return heapify([]) or sorted(x)"),
        (
            "itertools.permutations",
            "import itertools as i\nanswer = lambda x: min(i.permutations(x))",
        ),
        ("itertools", "def answer(x):\n import itertools\n return min(itertools.permutations(x))"),
        (
            "mazelib.Stack.push",
            "import mazelib\nanswer = lambda x: mazelib.Stack().push(1) or sorted(x)",
        ),
    ],
)
def test_a_forbidden_call_is_found_however_it_is_imported(forbid, source):
    assert ml.check_against(define(source), sorted, CASES)
    report = ml.check_against(define(source), sorted, CASES, forbid=[forbid])
    assert f"calls `{forbid}" in report.message and report.share == 0


def test_a_students_own_function_of_a_forbidden_name_and_a_librarys_call_are_allowed():
    source = """
import heapq
def permutations(items):
    return heapq.nsmallest(9, items)  # which calls sorted
def answer(items):
    return permutations(items) if isinstance(items, list) else None
"""
    forbid = ["itertools.permutations", "sorted", "list"]
    assert ml.check_against(define(source), sorted, CASES, forbid=forbid)


@pytest.mark.parametrize("name", ["reversed", "isinstance", "len", "str", "tuple", "getattr"])
def test_a_built_in_that_the_checker_itself_uses_can_be_forbidden(name, monkeypatch):
    monkeypatch.setattr(Runner.settings, "idle_children", None)  # a new process has no caches
    assert ml.check_against(define("def answer(x): return sorted(x)"), sorted, CASES, forbid=[name])


def test_a_misspelled_name_in_forbid_is_an_error():
    with pytest.raises(ml.MazeError, match="itertools.permutation'"):
        ml.check_against(sorted, sorted, CASES, forbid=["itertools.permutation"])


@pytest.mark.parametrize("recursive", [True, False])
def test_recursion_is_seen_through_other_functions(recursive):
    source = """
def first(n): return [second(k) for k in [n]][0]
def second(n): return answer(n - 1)
def answer(n): return n + first(n) if n else 0
"""
    for function, recurses in [(define(source), True), (lambda n: sum(range(n + 1)), False)]:
        report = ml.check_against(function, lambda n: n * (n + 1) // 2, [0, 4], recursive=recursive)
        assert report.passed == (recurses == recursive)
        assert report.passed or ("recursion" in report.message and report.share == 0)


def test_locks_in_a_cached_property_or_a_global_queue_are_made_again():
    source = """
from functools import cached_property
from queue import LifoQueue
stack = LifoQueue()
class Box:
    @cached_property
    def top(self):
        return stack.get()
def answer(item):
    stack.put(item)
    return Box().top
"""
    assert ml.check_against(define(source), lambda item: item, [1, 2])


def test_a_blank_answer_and_something_that_is_no_function_get_clear_words():
    assert ml.check_against(define("def answer(items):\n    ..."), sorted, CASES).is_unanswered
    with pytest.raises(ml.MazeError, match="Expected a function"):
        ml.check_against([1, 2], sorted, CASES)


def test_measure_may_check_a_result_but_may_not_be_the_answer():
    def generator(rows, cols, rng):
        grid = [[1 - row * col % 2 for col in range(cols)] for row in range(rows)]
        for row in range(1, rows, 2):
            for col in range(1, cols, 2):
                if doors := [d for d in [(row - 1, col), (row, col - 1)] if min(d) > 0]:
                    door_row, door_col = rng.choice(doors)
                    grid[door_row][door_col] = 0
        assert ml.measure(ml.Maze(grid, (1, 1), (1, 1))).regions == 1
        return grid

    report = ml.check(generator, "generator")
    assert report.passed and "ml.measure" in report.notes[0]
    assert not ml.check(lambda maze: ml.measure(maze).route_length is not None, "reachable")


def total(numbers):
    return sum(numbers)


def total_by_a_helper(numbers):
    return total(numbers)


SOLUTIONS = {"total": total}


@pytest.mark.parametrize(
    "answer",
    [
        lambda numbers: total(numbers),
        lambda numbers: total_by_a_helper(numbers),
        lambda numbers: SOLUTIONS["total"](numbers),
        lambda numbers, add=total: add(numbers),
        lambda numbers: [total(numbers) for _ in "x"].pop(),
    ],
)
def test_an_answer_may_not_use_the_reference(answer):
    report = ml.check_against(answer, total, [[1, 2]])
    assert not report.passed and "uses the reference" in report.message


def test_an_answer_beside_the_reference_is_judged_by_its_results():
    assert ml.check_against(lambda total: sum(total), total, [[1, 2]]).passed


def test_a_case_that_the_reference_cannot_take_is_named():
    with pytest.raises(ml.MazeError, match=r"in the call total\(1, 2\)\. A case is a tuple"):
        ml.check_against(sum, total, [(1, 2)])
