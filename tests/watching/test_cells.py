"""`%%watch` in a real kernel, with whatever earlier cells have left there."""

import ast

import pytest
from jupyter_client.manager import run_kernel
from places import DATA

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("cells")]
SETUP = """
import random, mazelib as ml, mazelib.watching.magic as _magic
def _keep(player, show=_magic.display):
    ml.run = player.traces[0]
    show(player)
_magic.display = _keep
"""


class Notebook:
    def __init__(self, client):
        self.client = client

    def run(self, cell):
        """All that a cell shows, as text."""
        shown = []

        def note(message):
            content = message["content"]
            if message["msg_type"].startswith("comm_"):  # these may come between two printed pieces
                return
            shown.extend([content.get("text", ""), *map(str, content.get("data", {}).values())])

        def type_a_line(_):
            self.client.input("typed")

        hooks = {"output_hook": note, "stdin_hook": type_a_line, "allow_stdin": True}
        self.client.execute_interactive(cell, timeout=120, **hooks)
        return "".join(shown)

    def value(self, expression):
        return ast.literal_eval(self.run(f"print(repr(({expression})))"))

    def sentences(self):
        return self.value("[state.explanation for state in ml.run]")


@pytest.fixture(scope="module")
def notebook():
    with run_kernel() as client:
        notebook = Notebook(client)
        notebook.run(SETUP)
        yield notebook


@pytest.mark.parametrize(
    "name", ["global-grid", "queens", "sudoku", "two-mazes", "numpy-bfs", "generator-x-y"]
)
def test_a_second_run_shows_what_a_fresh_one_does(notebook, name):
    source = (DATA / "programs" / f"{name}.py").read_text(encoding="utf-8") + "done = True"
    steps = "ml.run.notes, [(s.board, s.frontier, s.explanation) for s in ml.run]"
    notebook.run(f"random.seed(1); ml.run = ml.watch_code({source!r})")
    fresh = notebook.value(steps)
    for _ in range(2):
        notebook.run("random.seed(1)")
        notebook.run(f"%%watch\n{source}")
        assert notebook.value(steps) == fresh


def test_a_value_from_an_earlier_cell_is_shown_only_if_it_is_read(notebook):
    notebook.run("kept, stale = 1, 2")
    notebook.run("%%watch\nstale = 2\ntotal = kept + stale")
    assert notebook.value("[state.top_level.variables for state in ml.run]") == [
        {},
        {"stale": "2", "kept": "1"},
        {"stale": "2", "kept": "1", "total": "3"},
    ]


def test_a_graph_from_an_earlier_cell_is_there_from_the_first_step(notebook):
    notebook.run("roads = {'a': ['b'], 'b': []}")
    notebook.run("%%watch --graph roads\nfirst = 'a'\nnear = roads[first]")
    assert notebook.value("ml.run[0].graph.neighbors") == {"a": ["b"], "b": []}


def test_functions_have_probes_only_during_the_run(notebook):
    notebook.run("def earlier(n):\n    if n < 0:\n        return 0\nbefore = earlier.__code__")
    notebook.run("%%watch\ndef later(n):\n    return n < 0\nearlier(-1)")
    assert "`n < 0` is True, since n is -1." in notebook.sentences()
    assert notebook.value("earlier.__code__ is before, later.__code__.co_names") == (True, ())


@pytest.mark.parametrize(
    ("cell", "shows"),
    [
        ("%%watch\nimport asyncio\nawait asyncio.sleep(0)\nprint('awake')", "awake\n"),
        ("%%watch\nprint('first')\nexit()\nprint('second')", "finished by calling exit"),
        ("# a comment\n\n%%watch\nprint(6 * 7)", "42\n"),
        ("%%watch\nrow = [0, 1]\nrow[2]", "IndexError: list index out of range"),
        ("%%watch\n%%time\nx = 1", "put %%time on the first line"),
        ("%%time\n%%watch\nx = 1", "Wall time"),
        ("%%watch --bord x\nx = 1", "--board EXPRESSION"),
    ],
)
def test_a_cell_shows(notebook, cell, shows):
    assert shows in notebook.run(cell)
    assert notebook.value("type(exit).__name__") == "ZMQExitAutocall"


def test_a_closing_semicolon_hides_the_value(notebook):
    assert notebook.run("%%watch\n123 * 456").endswith("56088")
    assert not notebook.run("%%watch\n123 * 456;  # quiet").endswith("56088")


def test_an_interrupt_shows_the_player_and_stops_the_notebook(notebook):
    reply = notebook.client.execute_interactive("%%watch\nraise KeyboardInterrupt", output_hook=id)
    assert reply["content"]["ename"] == "KeyboardInterrupt"
    assert notebook.value("ml.run.outcome") == "stopped"


def test_a_reloaded_module_shows_its_new_code(notebook, tmp_path):
    notebook.run(f"import importlib, sys; sys.path.append({str(tmp_path)!r})")
    for body in ("return 'old'", "return 'much newer'"):
        (tmp_path / "edited.py").write_text(f"def f():\n    {body}\n", encoding="utf-8")
        notebook.run("importlib.invalidate_caches(); import edited; importlib.reload(edited)")
        notebook.run("%%watch\nedited.f()")
        assert notebook.value("ml.run.source[-1].strip()") == body


def test_input_and_magics_are_one_step_as_typed(notebook):
    notebook.run("%%watch\nname = input()\n%time size = len(name)")
    assert notebook.value("ml.run.source") == ["name = input()", "%time size = len(name)"]
    assert notebook.value("len(ml.run), size") == (3, 5)
    assert "get_ipython" not in notebook.value("ml.run[-1].top_level.variables")
