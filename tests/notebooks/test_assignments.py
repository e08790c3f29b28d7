"""Assignment 4, and the hidden cases of all four assignments."""

import re
from itertools import product

import pytest
from backtracking_answers import CAUSES, RIGHT, WRONG, WRONG_ON_HIDDEN_CASES, changed, color_by_hand
from marking import ASSIGNMENTS, mark
from shared_child import shared_child  # noqa: F401

from mazelib.course.graphs import student_graph

pytestmark = pytest.mark.usefixtures("shared_child")
CELLS = ASSIGNMENTS["a4"]


@pytest.mark.slow
@pytest.mark.parametrize("question", RIGHT)
def test_right_answers_of_several_designs_lose_nothing(question):
    for answer in [CELLS[f"{question}_answer"].source, *RIGHT[question]]:
        for kind in ["visible", "hidden"]:
            share, said = mark(answer, f"{question}_{kind}")
            assert share == 1, said


@pytest.mark.slow
@pytest.mark.parametrize(
    ("question", "cause", "answer"), WRONG, ids=[f"{wrong[0]} {wrong[1]}" for wrong in WRONG]
)
def test_a_wrong_answer_is_told_its_own_cause_and_no_other(question, cause, answer):
    share, said = mark(answer, f"{question}_visible")
    assert share < 1 and re.search(CAUSES.get(cause, cause), said), said
    assert not any(re.search(CAUSES[other], said) for other in CAUSES if other != cause), said


@pytest.mark.slow
@pytest.mark.parametrize(("question", "answer"), WRONG_ON_HIDDEN_CASES, ids=["q1", "q2", "q3"])
def test_the_hidden_tests_hold_cases_that_the_visible_ones_do_not(question, answer):
    assert mark(answer, f"{question}_visible")[0] == 1
    assert 0 < mark(answer, f"{question}_hidden")[0] < 1


def test_the_trace_by_hand_is_marked_on_the_students_own_graph(capsys):
    names = {"STUDENT_ID": "ada"}
    exec(CELLS["setup"].source, names)
    exec(CELLS["q4_graph"].source, names)
    printed = capsys.readouterr().out
    assert student_graph("ada", "sample-key a4")[0] == [2, 3, 4, 5, 6, 7]  # an id keeps its graph
    answers = f"first_stuck, undone, red_at_the_end, blue_at_the_end = {color_by_hand(printed)}"
    assert mark(f"STUDENT_ID = 'ada'\n{answers}", "q4_hidden")[0] == 1
    assert mark(f"STUDENT_ID = 'bo'\n{answers}", "q4_hidden")[0] == 0


@pytest.mark.slow
@pytest.mark.parametrize(
    ("assignment", "question", "old", "new", "group"),
    [
        ("a1", "q1", "index % width > 0", "index // width is (index - 1) // width", "long columns"),
        ("a1", "q2", '("push", item))', '("push", item)); del self.history[:-99]', "a long past"),
        ("a1", "q3", "while cell in route:", "while cell in route[-99:]:", "one long loop"),
        ("a2", "q1", "if inside and", "if inside and len(moves) < 140 and", "a long way"),
        ("a2", "q2", "if is_new and", "if is_new and heights[r][c] > -9 and", "below the sea"),
        (
            "a2",
            "q3",
            "self.stack.pop()",
            "del self.stack[-1 - len(self.stack) // 140 :]",
            "way back",
        ),
        ("a3", "q1", "range(width)", "range(min(width, 99))", "a long corridor"),
        ("a3", "q2", "r < len(grid)", "r < min(len(grid), 40)", "long and thin"),
    ],
)
def test_the_hidden_tests_of_assignments_1_to_3_have_kinds_of_their_own(
    assignment, question, old, new, group
):
    """A report gives the smallest case that fails, and here that is of a hidden kind."""
    cells = ASSIGNMENTS[assignment]
    answer = changed(cells[f"{question}_answer"].source, old, new)
    share, said = mark(answer, f"{question}_hidden", assignment)
    assert 0 < share < 1 and group in said and group in cells[f"{question}_hidden"].source, said


def test_each_student_has_another_graph_that_needs_all_three_colors():
    graphs = [student_graph(number, "autumn") for number in range(30)]
    assert len({str(graph) for graph in graphs}) == len(graphs)
    for graph in graphs:
        edges = [(vertex, near) for vertex in graph for near in graph[vertex]]
        assert len(edges) == 24 and {edge[::-1] for edge in edges} == set(edges)
        in_two_colors = product(range(2), repeat=8)
        assert not any(all(colors[a] != colors[b] for a, b in edges) for colors in in_two_colors)
