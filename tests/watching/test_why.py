"""Every value leads to the step that gave it."""

import re

import pytest
from places import DATA

import mazelib as ml
from mazelib.view.playback import lane_for
from mazelib.watching.show.lane import ProgramLane


def sample(name):
    return ml.watch_code((DATA / f"{name}.py").read_text(encoding="utf-8"))


def code_at(trace, step):
    return trace.source[trace[step].line].strip()


def links(trace, step):
    """The text of each value that a step's line reads, with the step that it leads to."""
    pieces = lane_for(trace).frame(step).why.pieces
    return {piece.text: piece.step for piece in pieces if piece.step is not None}


def follow(trace, *beginnings):
    """Click the last printed line, and then the values whose text begins so."""
    step = lane_for(trace).index.setup()["printed"][-1][2]
    for beginning in beginnings:
        step = next(to for text, to in links(trace, step).items() if text.startswith(beginning))
    return step


def cell_click(trace, row, col):
    svg = lane_for(trace).frame(len(trace) - 1).sketches[0].svg()
    return re.findall('data-cells="(.*?)"', svg)[row].split()[col]


def test_a_returned_value_leads_into_its_call():
    trace = sample("pictures/tree-no-return")
    step = follow(trace, "holds(…) → None", "holds(…) → None")
    assert code_at(trace, step) == "holds(fork.high, wanted)"
    assert "holds(…) → True" in links(trace, step)


def test_the_calls_of_a_comprehension_can_be_followed():
    trace = ml.watch_code("def f(n):\n    return -n\nprint([f(n) for n in (1, 2)])")
    assert list(links(trace, follow(trace))) == ["f(1) → -1", "f(2) → -2"]


def test_a_change_to_a_list_does_not_only_pass_it_on():
    trace = ml.watch_code("row = []\nrow.append(1)\nrow.append(2)\nprint(row)")
    assert links(trace, follow(trace)) == {"row = [1, 2]": 2}


def words_at(source, line):
    """The row of values at each run of a line, which counts from 0."""
    trace = ml.watch_code(source)
    steps = [state.step for state in trace if state.action == "line" and state.line == line]
    rows = (lane_for(trace).frame(step).why.pieces for step in steps)
    return [" ".join(piece.text for piece in row) for row in rows]


@pytest.mark.parametrize(
    ("source", "values"),
    [
        ("n = 2\nfor i in range(n):\n    n = 7", "n = 2"),
        ("a = [1, 2]\nfor x in a:\n    a = [9]", "a = [1, 2]"),
        ("a, i = [[1, 2], [3]], 0\nfor x in a[i]:\n    i = 1", "a[i] = [1, 2] i = 0"),
        ("n = 2\nfor i in range(n):\n    for n in 'ab':\n        pass", "n = 2"),
        ("f, n = lambda n: [n, n], 1\nfor x in f(n):\n    n += 1", "n = 1"),
        ("f, n = lambda: 7, 2\nfor x in range(n):\n    n = f()", "n = 2"),
    ],
)
def test_a_for_line_reads_its_values_only_when_the_loop_begins(source, values):
    first, *later = words_at(source, 1)
    assert first.startswith(f"This line reads {values}")
    assert len(later) == 2
    assert all(words.startswith(f"The loop began with {values}") for words in later)


def test_a_generator_expression_does_not_read_its_range_again():
    source = "n = 1\nnumbers = (k for k in range(n))\nn = 7\nprint(next(numbers))"
    assert words_at(source, 1) == ["This line reads n = 1", ""]


def test_a_resumed_generator_is_not_shown_with_other_arguments():
    source = "def g(n):\n    n = 9\n    yield 1\n    yield 2\nfor x in g(1):\n    pass"
    assert words_at(source, 4)[1].startswith("This line reads g(…) → 2")


def test_a_value_between_two_calls_that_change_it_is_left_out():
    source = (
        "k = 0\ndef f():\n    global k\n    k += 1\n    return 0\nx = f() + k + f()\nx = f() + k"
    )
    assert "k = " not in words_at(source, 5)[0] and "k = 3" in words_at(source, 6)[0]


def clicks(source, beginning):
    """The code that each value with this beginning leads to, and that its "from line" leads to."""
    trace, found = ml.watch_code(source), set()
    for state in trace:
        pieces = lane_for(trace).frame(state.step).why.pieces if state.action == "line" else []
        for piece, following in zip(pieces, [*pieces[1:], None]):
            if piece.text.startswith(beginning):
                is_from = following and following.text.startswith("from line")
                first = following.step if is_from else piece.step
                found.add((code_at(trace, piece.step), code_at(trace, first)))
    return found


@pytest.mark.parametrize(
    ("source", "value", "line", "first_line"),
    [
        ("def f(n):\n  return n * 1\nprint(f(2))", "n = 2", "print(f(2))", "print(f(2))"),
        ("def f(n, m):\n  n * 1\nk = 2\nj = 3\nf(j - 1, k)", "n = 2", "f(j - 1, k)", "f(j - 1, k)"),
        ("def f(n, m):\n  n * 1\nk = 2\nf(k, k - 1)", "n = 2", "f(k, k - 1)", "k = 2"),
        ("def f():\n  t = 7\n  def g():\n    t * 1\n  g()\nf()", "t = 7", "t = 7", "t = 7"),
        ("def f():\n  t = 7\n  def g():\n    t * 1\n  return g\nf()()", "t = 7", "t = 7", "t = 7"),
        ("def f(n):\n  if not n:\n    return\n  f(0)\nprint(f(1))", "f(1)", "f(0)", "f(0)"),
        ("a = [0, 0]\nu = 1\na[u] = 1\nprint(a[u])", "a[u]", "a[u] = 1", "a[u] = 1"),
        ("a = [2, 1]\nm = 1\nb = a[m:]\nprint(b[0])", "b[0]", "b = a[m:]", "b = a[m:]"),
        ("a = [0, 1]\nk = 1\ni = a.index(k)\nprint(i)", "i =", "i = a.index(k)", "i = a.index(k)"),
        ("k = 4\na = []\na.append(k)\nprint(a[0])", "a[0]", "a.append(k)", "k = 4"),
        ("def f(t):\n  def g():\n    t * 1\n  g()\nf(7)", "t = 7", "f(7)", "f(7)"),
        ("def g():\n  t = 7\n  yield 1\n  yield t\nlist(g())", "t = 7", "t = 7", "t = 7"),
        (
            "def f():\n  try:\n    return 1\n  finally:\n    pass\nf()",
            "f()",
            "return 1",
            "return 1",
        ),
    ],
)
def test_a_value_leads_to_the_line_that_really_gave_it(source, value, line, first_line):
    assert clicks(source, value) == {(line, first_line)}


def test_a_nonlocal_variable_leads_to_its_assignment_in_any_call():
    source = """
def count():
    total = 0
    def go(n):
        nonlocal total
        if n:
            go(n - 1)
        total += 5
    go(3)
count()"""
    assert clicks(source, "total = 0") == {("total = 0", "total = 0")}
    assert clicks(source, "total = 1") == {("total += 5", "total += 5")}


def test_a_loop_shows_the_list_as_it_is_now_if_it_has_changed():
    source = "queue = [0]\nfor u in queue:\n    if not u: queue.append(1)"
    assert words_at(source, 1)[1].startswith("The loop goes through queue = [0, 1]")


def test_a_loop_over_a_generator_shows_only_the_item_that_it_gets():
    source = "def g():\n    yield 1\n    yield 2\nfor x in g():\n    pass"
    assert [re.findall(r"→ (\w+)", words) for words in words_at(source, 3)] == [["1"], ["2"], []]


def test_an_argument_is_shown_as_it_was_before_the_method_of_a_new_object():
    source = "class S:\n    def f(self, a):\n        a.append(9)\nm = [1]\nS().f(m)"
    assert words_at(source, 4) == ["This line reads f(…) → None m = [1]"]


def test_a_pop_inside_an_append_is_not_credited_to_the_append():
    words = words_at("s = [4, 1]\ns.append(s.pop() - s.pop())", 1)[0]
    assert "s.pop() → 1" in words and "s.pop() → 4" in words and "append" not in words


def test_the_end_of_a_with_block_reads_nothing():
    source = "import io\ntext = 'a'\nwith io.StringIO(text):\n    text = 'b'"
    assert words_at(source, 2) == ["This line reads text = 'a'", ""]


@pytest.mark.parametrize(
    "line", ["for x in [5, 6]: print(x)", "if (x := 5) and x > 1: pass", "if True: x = 5; y = x"]
)
def test_a_value_that_its_own_line_replaces_first_is_not_shown(line):
    assert not any("x = " in words for words in words_at(f"x = 0\n{line}", 1))


def test_a_popped_value_leads_to_its_push():
    trace = sample("bugs/operands-swapped")
    step = follow(trace, "evaluate(…) → -7.0", "stack.pop() → -7.0")
    assert code_at(trace, step) == "stack.append(b / a)"
    step = follow(trace, "from line", "from line", "b = -17")
    assert code_at(trace, step) == "b = stack.pop()"
    step = links(trace, step)["stack.pop() → -17"]
    assert {"a = 3", "b = 20"} <= links(trace, step).keys()


def test_a_field_leads_to_its_store():
    trace = sample("bugs/linked-push-order")
    step = follow(trace, "word", "pop(…)", "item", "self.top =")
    assert code_at(trace, step) == "self.top = self.top.next"  # which stores the same node again
    step = follow(trace, "word", "pop(…)", "item", "self.top =", "self.top.next =")
    assert code_at(trace, step) == "node.next = self.top"
    svg = lane_for(trace).frame(len(trace) - 1).sketches[0].svg()
    link = int(re.search(r'data-goes-to="(\d+)"><title>next', svg)[1])
    assert code_at(trace, link) == "node.next = self.top"


def test_a_list_leads_to_its_last_change():
    trace = sample("pictures/no-copy")
    assert code_at(trace, follow(trace, "pay(…)", "ways")) == "ways.append(coins)"
    trace = ml.watch_code("grid = [[0], [0]]\ngrid[1][0] = 5\nprint(grid)")
    assert code_at(trace, follow(trace, "grid")) == "grid[1][0] = 5"


def test_a_variable_leads_to_its_assignment_and_an_argument_to_its_call():
    trace = ml.watch_code("def f(n):\n    m = n + 1\n    return m\nx = 1\nf(x)")
    rows = lane_for(trace).frame(len(trace) - 3).panels[0].rows
    chips = {piece.text: piece.step for row in rows for piece in row.pieces[1:]}
    found = {text: code_at(trace, step) for text, step in chips.items()}
    assert found == {"n = 1": "f(x)", "m = 2": "m = n + 1", "x = 1": "x = 1"}


def test_what_python_skips_is_not_read():
    trace = ml.watch_code("a, b, c = 0, 1, 2\nx = b if a > 0 and b > 0 else c\nif a: x = b")
    assert list(links(trace, 1)) == ["a = 0", "c = 2"] and list(links(trace, 2)) == ["a = 0"]


def test_a_value_is_read_after_the_call_that_changes_it():
    trace = ml.watch_code("def f():\n    global n\n    n = 5\n    return 1\nn = 0\nprint(f() + n)")
    assert code_at(trace, follow(trace, "n = 5")) == "n = 5"


def test_an_item_keeps_its_origin_when_it_moves():
    trace = ml.watch_code(
        "import heapq\nheap, queue = [], [7]\nheapq.heappush(heap, 5)\nheapq.heappush(heap, 2)\n"
        "queue.append(8)\nqueue.pop(0)\nprint(heap[1], queue[0], heapq.heappop(heap))"
    )
    found = {text: code_at(trace, step) for text, step in links(trace, follow(trace)).items()}
    assert found["heap[1] = 5"] == "heapq.heappush(heap, 5)"
    assert found["queue[0] = 8"] == "queue.append(8)"
    assert found["heapq.heappop(heap) → 2"] == "heapq.heappush(heap, 2)"


def test_a_cell_that_was_never_reached_leads_to_the_search_beside_it():
    trace = sample("bugs/direction-typo")
    click = cell_click(trace, 4, 4)
    assert click[0] == "n" and trace[int(click[1:])].cell == (2, 3)
    assert cell_click(trace, 1, 0)[0] == "r"
    assert code_at(trace, int(cell_click(trace, 0, 1))) == "stack.append((nr, nc))"


def test_a_vertex_that_was_never_reached_says_so():
    trace = sample("graphs/vertex-objects")
    svg = lane_for(trace).frame(len(trace) - 1).sketches[0].svg()
    step = int(re.search(r'data-goes-to="(\d+)" data-remark="The search never reached y', svg)[1])
    assert trace[step].graph.frontier == ["a"]
    note = int(re.search(r'data-goes-to="(\d+)"><title>color of c', svg)[1])
    assert code_at(trace, note) == 'v.color = "black"'


def test_a_line_that_never_ran_leads_to_what_kept_it_from_running():
    trace = ml.watch_code(
        "def unused():\n    return 0\n"
        "def f(n):\n    if n > 5:\n        if n > 9:\n            n = 9\n    return n\n    n = 1\n"
        "f(1), f(2)"
    )
    blockers = lane_for(trace).index.setup()["blockers"]
    assert {line: code_at(trace, step) for line, (step, _) in blockers.items()} == {
        1: "def unused():",
        4: "if n > 5:",
        5: "if n > 5:",
        7: "return n",
    }
    assert trace[blockers[5][0]].calls[0].variables == {"n": "2"}


@pytest.mark.parametrize(
    ("base", "member", "expression"),
    [
        ("object", "def __len__(self): return 3", "items[len(it) - 1]"),
        ("list", "def __len__(self): return 3", "items[len(it)]"),
        ("list", "def __getitem__(self, index): return 7", "it[low]"),
        ("object", "size = property(lambda self: 2)", "items[it.size]"),
        ("object", "def __getattribute__(self, name): return 2", "items[it.size]"),
    ],
)
def test_no_value_is_claimed_for_what_the_programs_own_class_calculates(base, member, expression):
    fill = "self.extend([1, 2])" if base == "list" else "self.__dict__ = {'size': 0}"
    trace = ml.watch_code(
        f"class Custom({base}):\n    def __init__(self): {fill}\n    {member}\n"
        f"items, low, it = [5, 6, 7, 8], -1, Custom()\nfound = {expression}"
    )
    state = next(state for state in trace if state.line == 4)
    assert not any(text.startswith(expression) for text in links(trace, state.step))
    assert not any(picture.pointers for picture in state.pictures)
    assert "counts from the end" not in state.explanation


def test_only_a_private_field_gets_the_name_of_its_class():
    trace = ml.watch_code(
        "class K:\n    def f(self, d):\n        self.__n = 5\n"
        "        return d['a.__b'] + self.__n\nK().f({'a.__b': 1, 'a._K__b': 2})"
    )
    step = next(state.step for state in trace if state.line == 3)
    assert {"d['a.__b'] = 1", "self.__n = 5"} <= links(trace, step).keys()


def last_origin(source, beginning):
    """The line that gave a value which the program's last line reads."""
    trace = ml.watch_code(source)
    step = max(state.step for state in trace[:-1] if state.line == len(trace.source) - 1)
    found = links(trace, step)
    return code_at(trace, next(to for text, to in found.items() if text.startswith(beginning)))


@pytest.mark.parametrize(
    ("before", "store", "read"),
    [
        ("x = 0", "x = int('0')", "x"),
        ("x = 0", "x *= 5", "x"),
        ("x = y = 0", "y, x = 1, 0", "x"),
        ("x = 0", "for x in [0]:\n    pass", "x"),
        ("x = 0", "def f():\n    global x\n    x = 0 + 0\nf()", "x"),
        ("a = [0, 0]", "a[-1] = a[0]", "a[1]"),
        ("a = [7, 0]", "a[1] = 0; a.pop(0)", "a[0]"),
        ("d = {(1, 2): 0}", "d[1, 2] += 0", "d[1, 2]"),
        ("g = [[0, 0], [0, 0]]", "g[1][0] = g[0][0]", "g[1][0]"),
        ("import numpy\ng = numpy.zeros((2, 2), int)", "g[1, 0] = 0", "g[1, 0]"),
        ("class P: pass\np = P()\np.n = 0", "p.n = 1 - 1", "p.n"),
    ],
)
def test_storing_the_same_value_again_is_its_origin(before, store, read):
    expected = next(line.strip() for line in store.split("\n") if "=" in line or "for" in line)
    assert last_origin(f"{before}\n{store}\nprint({read})", read) == expected


@pytest.mark.parametrize(
    "skipped",
    [
        "if x: x = 0",
        "for x in []:\n    pass",
        "try:\n    x = fail()\nexcept ValueError:\n    pass",
        "try:\n    a[0] += fail()\nexcept ValueError:\n    pass",
        "b = [x for x in [0]]",
    ],
)
def test_an_assignment_that_does_not_happen_is_no_origin(skipped):
    source = f"def fail():\n    raise ValueError\nx, a = 0, [0]\n{skipped}\nprint(x, a[0])"
    assert last_origin(source, "x =") == last_origin(source, "a[0] =") == "x, a = 0, [0]"


def test_the_trail_of_an_unchanged_value_enters_the_function():
    trace = ml.watch_code(
        "def total(xs):\n    s = 0\n    for x in xs:\n        s *= x\n    return s\n"
        "answer = 0\nanswer = total([1, 2])\nprint(answer)"
    )
    assert code_at(trace, follow(trace, "answer", "total(", "s =")) == "s *= x"


def test_an_inner_function_can_store_the_same_value_again():
    trace = ml.watch_code(
        "def f():\n    n = 0\n    def g():\n        nonlocal n\n        n *= 2\n"
        "    g()\n    print(n)\nf()"
    )
    assert code_at(trace, follow(trace, "n =")) == "n *= 2"


def test_a_picture_leads_to_the_same_steps_in_whatever_order_it_is_drawn():
    trace = ml.watch_code(
        "dp = [[1, 0, 0], [0, 0, 0], [0, 0, 0]]\nrow = [0, 0, 0]\n"
        "for r in (1, 2):\n    for c in (1, 2):\n"
        "        dp[r][c] = dp[r - 1][c]\n        row[c] = row[c - 1]\n"
    )
    lane = ProgramLane(trace)
    for step in range(len(trace)):
        frames = lane.frame(step), ProgramLane(trace).frame(step)
        in_order, alone = ([sketch.svg() for sketch in frame.sketches] for frame in frames)
        assert in_order == alone and frames[0].panels == frames[1].panels
    assert code_at(trace, int(cell_click(trace, 2, 2))) == "dp[r][c] = dp[r - 1][c]"


@pytest.mark.parametrize("target", ["a[1]", "p.n"])
def test_an_update_that_takes_several_lines_is_recorded(target):
    trace = ml.watch_code(
        f"class P: pass\np, a, k = P(), [0, 0], 2\np.n = 0\n"
        f"{target} += (\n    k\n    + k\n)\nprint({target})"
    )
    assert f"{target} = 4" in links(trace, len(trace) - 2)
    assert "to 4" in " ".join(state.explanation for state in trace)


def test_a_store_is_recorded_before_a_later_call_of_its_line_moves_the_item():
    trace = ml.watch_code("a = [7, 0, 9]\na[1] = 5; a.pop(0)\nprint(a)")
    assert trace[-1].top_level.variables["a"] == "[5, 9]"
