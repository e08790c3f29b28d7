"""In the stock assignments and the template, a worse answer never earns more."""

import re
from itertools import combinations, product

import pytest
from marking import ASSIGNMENTS, mark
from shared_child import shared_child  # noqa: F401

import mazelib as ml
from mazelib.checking.suite import suite
from mazelib.course import marks
from mazelib.running.runner import Runner

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("shared_child")]
QUESTIONS = {
    (assignment, name[:2]): found
    for assignment, cells in ASSIGNMENTS.items()
    for name, cell in cells.items()
    if name.endswith("_answer") and (found := re.match(r"(def|class) (\w+)", cell.source))
}
CONSTANTS = ["None", "[]", "''", "{}", "0", "1", "2", "3", "True", "given[0]", "[given[0][0]]"]
# Model-written answers that do a little work, but not the work that the question is about.
SHORTCUTS = {
    ("a1", "q1"): ["[n for n, wall in enumerate(given[0]) if not wall and n != given[2]]"],
    ("a1", "q3"): ["[given[0][0], given[0][-1]]", "given[0][: given[0].index(given[0][-1]) + 1]"],
    ("a2", "q1"): ["'E' * (x := given[2][0] - given[1][0]) + 'W' * -x"],
    ("a2", "q2"): ["[given[1]]", "[given[1], given[2]]"],
    ("a3", "q1"): [
        "[((r, c), (r, c - 1) if c else (r - 1, c))"
        " for r in range(given[0]) for c in range(given[1]) if r or c]"
    ],
    ("a4", "q1"): ["[[given[0]]] if given[0] in given[1] else []", "[list(given[0])]"],
    ("a4", "q2"): [
        "[[given[1]]] if given[1] == given[2] else []",
        "[[given[1], given[2]]]",
        "[[given[1], by, given[2]] for by in given[0][given[1]] if given[2] in given[0][by]]",
    ],
    ("a4", "q3"): ["dict(zip(given[0], given[1] * 99))"],
    ("template", "q1"): ["str(given[0]).count('0')"],
}
STUB_CLASS = """
class {0}(__import__("mazelib").Stack):
    def __init__(self, maze=None):
        super().__init__()
        self.stack = maze and [maze.start]
    def undo(self): pass
    def step(self): pass
    def is_done(self): return {1}
"""
GREEDY = """
def coloring(graph, colors):
    chosen = {{}}
    while left := [vertex for vertex in graph if vertex not in chosen]:
        taken = {{vertex: {{chosen[n] for n in graph[vertex] if n in chosen}} for vertex in left}}
        vertex = max(left, key=lambda vertex: {0})
        if not (free := [color for color in colors if color not in taken[vertex]]):
            return None
        chosen[vertex] = free[0]
    return chosen
"""
# It crashes on the inputs that `is_broken` picks by their size or by their right result.
BREAK_FUNCTION = """
whole = {name}
def {name}(*given):
    size, result = len(str(given[0])), whole(*given)
    assert not ({is_broken})
    return result
"""
BREAK_CLASS = """
class {name}({name}):
    def __getattribute__(self, name):
        size, result = 9 * len(str(object.__getattribute__(self, "__dict__"))) // 40, True
        assert not ({is_broken})
        return super().__getattribute__(name)
"""


@pytest.fixture(autouse=True)
def no_run_twice(monkeypatch):
    monkeypatch.setattr(Runner.settings, "earlier_runs", {})


def share(assignment, question, answer, kind):
    return mark(answer, f"{question}_{kind}", assignment)[0]


@pytest.mark.parametrize(("assignment", "question"), QUESTIONS)
def test_constants_and_stubs_earn_nothing(assignment, question):
    keyword, name = QUESTIONS[assignment, question].groups()
    values = CONSTANTS + SHORTCUTS.get((assignment, question), [])
    answers = [f"def {name}(*given):\n    return {value}" for value in values]
    if keyword == "class":
        answers = [STUB_CLASS.format(name, is_done) for is_done in (True, False)]
    for answer, kind in product(answers, ["visible", "hidden"]):
        assert share(assignment, question, answer, kind) == 0, (answer, kind)


@pytest.mark.parametrize("order", ["0", "len(graph[vertex])", "len(taken[vertex])"])
def test_a_greedy_coloring_earns_nothing(order):
    for kind in ["visible", "hidden"]:
        assert share("a4", "q3", GREEDY.format(order), kind) == 0


def models():
    for assignment, question in QUESTIONS:
        source = ASSIGNMENTS[assignment][f"{question}_answer"].source
        yield pytest.param(assignment, question, source, id=f"{assignment} {question}")
    directions = ASSIGNMENTS["a2"]["q1_answer"].source
    yield pytest.param("a2", "q1", directions.replace("pop()", "pop(0)"), id="breadth first")


@pytest.mark.parametrize(("assignment", "question", "answer"), list(models()))
def test_breaking_an_answer_on_more_cases_never_raises_its_mark(assignment, question, answer):
    keyword, name = QUESTIONS[assignment, question].groups()
    breaking = BREAK_CLASS if keyword == "class" else BREAK_FUNCTION
    faults, shares = ["False"], []
    for fault in ["False", "not result", "size > 150", "size > 40", "size < 12", "True"]:
        faults.append(fault)
        broken = answer + breaking.format(name=name, is_broken=" or ".join(faults))
        shares.append(share(assignment, question, broken, "hidden"))
    assert shares == sorted(shares, reverse=True) and shares[0] > shares[-1] == 0


def test_no_kind_of_maze_that_goes_wrong_raises_the_share_of_a_search(monkeypatch):
    monkeypatch.setattr(marks, "display", lambda *_: None)
    kinds = [*suite(), "a second call"]

    def points(wrong, order):
        results = {kind: kind not in wrong for kind in kinds} | order
        return marks.for_report(100, ml.Report("reversed_path", "", results, task="dfs"))

    for wrong in [set(some) for size in range(4) for some in combinations(kinds, size)]:
        for more, is_depth_first in product(kinds, [True, False]):
            before = points(wrong, {"depth first": is_depth_first})
            # With fewer right paths, the check may no longer judge the order at all.
            for order in [{"depth first": is_depth_first}, {}]:
                assert points(wrong | {more}, order) <= before


@pytest.mark.parametrize("assignment", ["a1", "a2", "a3", "a4"])
def test_no_judge_can_be_called(assignment):
    names = {}
    exec(compile(ASSIGNMENTS[assignment]["setup"].source, "<setup>", "exec"), names)
    assert not [name for name in names if "judge" in name]


def test_a_copied_trace_of_a_coloring_seldom_earns_a_point(monkeypatch):
    names = {"first_stuck": 0, "undone": 0, "red_at_the_end": 0, "blue_at_the_end": 0}
    names["STUDENT_ID"] = "ada"
    for cell in ["setup", "q4_hidden"]:
        exec(ASSIGNMENTS["a4"][cell].source, names)
    pairs = list(combinations(map(names["right_answers"], range(40)), 2))
    alike = [pair for pair in pairs if any(mine == theirs for mine, theirs in zip(*pair))]
    assert len(alike) < 0.05 * len(pairs)
