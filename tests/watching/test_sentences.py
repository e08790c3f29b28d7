"""A step's sentence tells recorded facts, each once, and a plain run agrees with every one."""

import ast
import random
import re
import sys
from collections import defaultdict
from contextlib import suppress
from copy import copy

import pytest
from places import DATA

import mazelib as ml
from mazelib.view.playback import lane_for
from mazelib.watching.interpret.evaluation import own_nodes
from mazelib.watching.record.source import COMPREHENSIONS


def told(source):
    """Each sentence of a run, after the number of its line."""
    return [f"{state.line + 1}: {state.explanation}" for state in ml.watch_code(source)]


SETTING = (
    "from collections import OrderedDict, deque; import heapq, mazelib, numpy\n"
    "a, q, s, d, n = [9, 4], deque([5, 6]), {1}, OrderedDict(x=1, y=2), 1\n"
    "pile, m = mazelib.Stack(), numpy.zeros((2, 2), int)\n"
)


@pytest.mark.parametrize(
    ("line", "sentence"),
    [
        ("n = 2 - n", ""),
        ("pass", ""),
        ("a.append(3)", "This line appends 3 to a."),
        ("pile.push(3)", "This line pushes 3 onto pile."),
        ("q.popleft()", "This line removes 5 from the front of q."),
        ("a.insert(1, 7)", "This line inserts 7 into a at index 1."),
        ("s.add(2)", "This line adds 2 to s."),
        ("del d['x']", "This line deletes d['x']."),
        ("d.move_to_end('x')", "This line reorders d to {'y': 2, 'x': 1}."),
        ("d.move_to_end('y', last=False)", "This line reorders d to {'y': 2, 'x': 1}."),
        ("a[0], a[1] = a[1], a[0]", "This line swaps 9 and 4, at a[0] and a[1]."),
        ("n = a.pop() - a.pop()", "This line pops 4 from a, pops 9 from a and sets n to -5."),
        ("m.flat[3] = 7", "This line sets m[1][1] to 7."),
        ("numpy.add(m[0], [0, 2], out=m[0])", "This line sets m[0][1] to 2."),
        ("numpy.add(m[0], [0, 2], m[0])", "This line sets m[0][1] to 2."),
        ("numpy.add.at(m, (1, 0), 3)", "This line sets m[1][0] to 3."),
        ("d['z'] += 1", "This line raises KeyError."),
        ("if n == 1: pass", "`n == 1` is True."),
        ("if n != 2: pass", "`n != 2` is True, since n is 1."),
        ("a[n - 2]", "The index `n - 2` is -1, so Python counts from the end."),
        ("n == 2", "`n == 2` is False, since n is 1. This line only compares, and the result"),
        ("[k for k in a if k > 5]", "The comprehension leaves out 4, for which `k > 5` is False."),
        ("if any(n > 5 for n in a): pass", "`n > 5` was True, since n was 9. So `any("),
    ],
)
def test_a_change_is_told_at_its_own_line_and_nowhere_else(line, sentence):
    own, following, _ = ml.watch_code(f"{SETTING}{line}\npass")[-3:]
    if "KeyError" in sentence:
        assert following.explanation == sentence
    else:
        assert own.explanation.startswith(sentence) and bool(own.explanation) == bool(sentence)
        assert following.explanation == ""


@pytest.mark.parametrize(
    ("source", "sentence"),
    [
        ("f = lambda v: v + 3\nx = 1\nx = f(x)", "3: This line sets x to 4."),
        ("def f(): return 1 + 2\nf()", "1: This line returns 3."),
        ("def f(): return 1 + 2\nf()", "1: f returns 3."),
        ("def f(b):\n if not b:\n  b += [1]\n  return\nf([])", "4: f returns None. `not b` was "),
        ("import sys\ndef f(): sys.exit()\nf()", "2: f ends, because the program exits."),
        ("for x in 'abc':\n if x == 'b':\n  break", "3: This leaves the loop over `'abc'` with 1 "),
        ("for x in 'abc':\n if x == 'a': break\npass", "with 2 items to go."),
        ("def f(a):\n for i, x in enumerate(a):\n  return\nf([1, 2, 3])", "with 2 items to go."),
        ("a = [1, 2]\nfor x in a:\n a.remove(x)", "A `for` loop is still going through a."),
        ("match 'G':\n case 'g': pass\n case _: pass", "2: 'G' does not match this case."),
        ("match 'G':\n case 'g': pass\n case x if x: pass", "3: 'G' matches this case."),
        (
            "memo = {}\ndef f(n):\n if n not in memo:\n  memo[n] = n\n return memo[n]\nf(2); f(2)",
            "An earlier call stored that answer in the memo, at memo[2].",
        ),
        (
            "import functools\n@functools.cache\ndef f(n): return n\nf(2)\nf(2)",
            "5: f is not called: its cache answers 2.",
        ),
        (
            "class N:\n pass\na = N(); a.next = N()\na.next, a = None, a.next",
            "4: This line sets the field next of N(next=N()) to None and a to N().",
        ),
        ("class T:\n def __init__(self):\n  self.__a = 1\nT()", "3: This line sets self.__a to 1."),
    ],
)
def test_a_fact_is_told(source, sentence):
    assert any(sentence in words for words in told(source)), told(source)


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("for x in 'ab':\n if x == 'b':\n  break", "to go"),
        ("for x in 'ab':\n while True:\n  break", "to go"),
        ("for x in 'ab':\n if x == 'c': break", "to go"),
        ("a = [1]\nfor x in a[:]:\n a.remove(x)", "still going"),
        ("a = [1]\nfor x in a:\n pass\nelse:\n a.pop()", "still going"),
        ("table = [5]\ndef f(n):\n return table[n]\nf(0); f(0)", "memo"),
        ("def f():\n return 6\nf()", "does not use"),
        ("def f(a):\n a == 1\n return a\nf(2)", "was False"),
    ],
)
def test_what_did_not_happen_is_not_told(source, words):
    assert not any(words in sentence for sentence in told(source))


def test_an_argument_is_not_called_shared():
    trace = ml.watch_code(
        "def move(n, a, b, c):\n    if n:\n        move(n - 1, a, c, b)\n"
        "        c.append(a.pop())\n        move(n - 1, b, a, c)\n        print(pegs)\n"
        "a, b, c = pegs = [2, 1], [], []\nmove(2, a, b, c)"
    )
    lane = lane_for(trace)
    for state in (state for state in trace if state.calls):
        panels = " ".join(panel.text for panel in lane.frame(state.step).panels)
        assert "are one" not in state.explanation + panels


PLACE = r"[A-Za-z_]\w*(?:\.\w+|\[[^\[\]()]*\])*"
VALUE = r"-?\d+|True|False|None|'[^'…]*'|\([\d, -]+\)|\[[\d, -]*\]"
CLAIM = re.compile(rf"(?:sets|since|and|,) ({PLACE}) (is|to) ({VALUE})(?=\.(?: |$)|,| and )")
PROGRAMS = sorted((DATA / "pictures").glob("*.py")) + sorted((DATA / "programs").glob("*.py"))


def plain_values(source, claims):
    """Run a program plainly. Yield each claim with its value before its line, or after it."""
    found, waiting = [], {}

    def evaluate(frame, some):
        for place, _, said in some:
            with suppress(Exception):
                value = eval(place, {**frame.f_globals, **frame.f_locals})
                if type(value) in (int, bool, str, tuple, list, type(None)):
                    found.append(
                        (
                            place,
                            ast.literal_eval(said),
                            copy(value),
                        )
                    )

    def trace(frame, event, _):
        if frame.f_code.co_filename != "<plain>" or frame.f_code.co_name.endswith(
            ("comp>", "r>", "a>")
        ):
            return None
        if event in ("line", "return"):
            evaluate(frame, waiting.pop(frame, []))
        if event == "line" and claims[frame.f_lineno]:
            own = claims[frame.f_lineno].pop(0)
            evaluate(frame, [claim for claim in own if claim[1] == "is"])
            waiting[frame] = [claim for claim in own if claim[1] == "to"]
        return trace

    random.seed(1)
    sys.settrace(trace)
    try:
        exec(compile(source, "<plain>", "exec"), {"__name__": "__main__"})
    finally:
        sys.settrace(None)
    return found


def is_reported_once(line):
    """A plain run reports the lines of other statements more often than they have steps."""
    has_comprehension = any(
        isinstance(node, COMPREHENSIONS) for node in own_nodes(line.statement.node)
    )
    return len(line.statement.lines) == 1 and not has_comprehension


def test_a_plain_run_agrees_with_every_value_that_a_sentence_gives():
    checked = 0
    for file in PROGRAMS:
        source = file.read_text(encoding="utf-8")
        random.seed(1)
        trace, claims = ml.watch_code(source), defaultdict(list)
        for state in trace[:300] if trace.outcome == "finished" else []:
            if state.action == "line" and is_reported_once(trace.recording.line_at(state.step)):
                claims[state.line + 1].append(CLAIM.findall(re.sub("`.*?`", "", state.explanation)))
        for place, said, real in plain_values(source, claims) if claims else []:
            assert said == real, (file.name, place)
            checked += 1
    assert checked > 2000


def sentences_of(source):
    return [state.explanation for state in ml.watch_code(source)]


def test_a_constant_that_decides_a_condition_is_named():
    assert sentences_of("x = 5\nif x == 1 or 2:\n    pass")[1] == "`2` is True."


def test_a_finally_block_is_not_said_to_return():
    source = "def f():\n    try:\n        return 1\n    finally:\n        print('done')\nf()"
    assert sentences_of(source)[-3:-1] == ["This line prints 'done'.", "f returns 1."]


def test_a_cache_hit_after_a_return_belongs_to_the_caller():
    source = "import functools\n@functools.cache\ndef f(n):\n    return n\nf(1) + f(1)"
    assert "f returns 1. The caller's next call of f gets 1 from its cache." in sentences_of(source)


def test_no_single_item_is_the_reason_why_all_holds():
    words = sentences_of("if all(x != 2 for x in [1, 3]):\n    pass")[0]
    assert words.startswith("`x != 2` was True every time. So")


def test_names_that_a_line_separates_are_not_called_the_same():
    words = sentences_of("trie = {}\nnode = trie\nnode = node.setdefault('a', {})")[2]
    assert words == "This line sets trie['a'] to {} and node to {}."


@pytest.mark.parametrize(
    "line",
    ["a.adj = [b, c]; b.adj = [a, c]; c.adj = [a]", "a.adj, b.adj, c.adj = [b, c], [c], [c]"],
)
def test_objects_that_one_line_links_are_each_recorded_once(line):
    source = "class V:\n    def __init__(self):\n        self.adj = []\na = V()\nb = V()\nc = V()\n"
    trace = ml.watch_code(f"{source}{line}\nprint(len(c.adj))")
    assert " c.adj to [V(" in trace[-3].explanation
    assert [obj.type_info.name for obj in trace.recording.instances].count("V") == 3


def test_an_insertion_into_an_empty_list_is_not_called_an_append():
    assert sentences_of("q = []\nq.insert(0, 5)")[1] == "This line adds 5 to q."
