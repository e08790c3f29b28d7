"""A watched program does what it does alone, and the recording has the values that it had."""

import random
import subprocess
import sys
import weakref

import pytest
from places import DATA

import mazelib as ml

AWKWARD = sorted((DATA / "undisturbed").glob("*.py"))
ORDINARY = sorted([*(DATA / "graphs").glob("*.py"), *(DATA / "pictures").glob("*.py")])


@pytest.mark.parametrize("file", AWKWARD, ids=lambda file: file.stem)
def test_an_awkward_program_prints_and_ends_as_python_has_it(file):
    plain = subprocess.run([sys.executable, file], capture_output=True, text=True)
    trace = ml.watch_code(file.read_text(encoding="utf-8"))
    assert trace.output == plain.stdout
    assert trace.outcome == ("crashed" if plain.returncode else "finished")
    assert "mazelib" not in trace.summary and [state.explanation for state in trace][-1]
    assert all(trace.step_over(step) > step for step in range(len(trace) - 1))


@pytest.mark.parametrize("file", ORDINARY, ids=lambda file: f"{file.parent.name}/{file.stem}")
def test_an_ordinary_program_prints_the_same(file, capsys):
    source = file.read_text(encoding="utf-8")
    random.seed(1)
    exec(source, {"__name__": "__main__"})
    printed = capsys.readouterr().out
    random.seed(1)
    trace = ml.watch_code(source)
    assert (trace.outcome, trace.output) == ("finished", printed)


SETTING = """\
import heapq, bisect
from collections import defaultdict, deque
a, b, q, s, d, h = [1, 2, 3], [4], deque([5]), {6}, {7: 8}, []
grid, table, alias = [[0, 0], [0, 0]], defaultdict(list), a
"""
STATEMENTS = """\
a.append(N)
a.append(a.pop())
b.append(a.pop(0))
a.insert(1, N); a.remove(N)
a[0], a[-1] = a[-1], a[0]
a[-1] = a.pop() + N
a[1:] = [N]
del a[0]
a += [N, b.pop()]
a = a[:-1] + [N]
a.sort(reverse=True)
alias.extend(b)
alias *= 1 + (len(alias) < 3)
a, b = b, a
[b.append(n) for n in range(2)]
list(map(s.add, a))
q.appendleft(q.pop())
q.extendleft(b[:2]); q.rotate()
q.append(N) or q.popleft()
s.add(N)
s.discard(N)
s ^= {N}
s.update(b[:2])
d[N] = d.pop(7, N)
d.setdefault(N, len(a))
d |= {N: N}
d.update(x=N)
table[N].append(N)
table[N]
heapq.heappush(h, N)
heapq.heappush(h, heapq.heappop(h) + N)
heapq.heappushpop(h, N)
bisect.insort(b, N)
grid[N % 2][0] += 1
grid[0] = grid[1]
grid[1] = grid[1][:]
grid.reverse()
for row in grid: row[1] = N
a.clear()
""".splitlines()


@pytest.mark.parametrize("seed", range(40))
def test_every_change_to_a_collection_is_recorded_at_its_step(seed):
    chance = random.Random(seed)
    lines = [line.replace("N", str(chance.randrange(9))) for line in chance.sample(STATEMENTS, 14)]
    guarded = "try:\n    {}\nexcept (IndexError, ValueError):\n    pass\n"
    names = ["a", "b", "q", "d", "h", "grid", "alias"]
    report = f"print([{', '.join(names)}, dict(table), sorted(s)])\n"
    trace = ml.watch_code(SETTING + "".join(guarded.format(line) + report for line in lines))
    recorded = []
    for state in trace[:-1]:
        if trace.source[state.line].startswith("print"):
            shown = state.top_level.variables
            texts = [shown[name] for name in [*names, "table"]]
            recorded.append(f"[{', '.join(texts)}, {sorted(eval(shown['s']))}]")
    assert recorded == trace.output.splitlines() and len(recorded) == 14


def test_a_comprehension_over_two_lines_keeps_its_variables():
    trace = ml.watch_code("odd = [n for n in range(4)\n       if n % 2]\nprint(odd)")
    assert (trace.outcome, trace.output) == ("finished", "[1, 3]\n")


def test_a_trace_keeps_none_of_the_programs_objects(monkeypatch):
    monkeypatch.setattr(weakref, "seen", [], raising=False)
    trace = ml.watch_code(
        "import weakref\nclass Box: pass\ndef make():\n    box = Box()\n"
        "    weakref.seen.append(weakref.ref(box))\n    return [box]\n"
        "print(len(make()), weakref.seen[0]())"
    )
    assert trace.output == "1 None\n"


def test_an_error_of_the_recorder_is_not_the_programs(monkeypatch):
    monkeypatch.setattr("mazelib.watching.record.heap.contents_of", None)
    trace = ml.watch_code("x = 1\ntodo = [x]\nprint(todo.pop())")
    assert (trace.outcome, trace.output) == ("finished", "1\n")
    assert "a fault in mazelib (TypeError), and not in the program" in trace.summary
