import csv
import io
import re
from pathlib import Path
from types import SimpleNamespace

import matplotlib.pyplot as plt
import numpy as np
import pytest
from ipywidgets.widgets.widget import _instances
from matplotlib.colors import to_rgb
from PIL import Image

import mazelib as ml
from mazelib.view import live
from mazelib.view.frames import FrameRenderer
from mazelib.view.style import COLORS

CLASSIC = ml.solve(ml.example("classic"))


def inside(widget):
    yield widget
    for child in getattr(widget, "children", ()):
        yield from inside(child)


def words(widget):
    pages = [part.value for part in inside(widget) if type(part).__name__ == "HTML"]
    return " ".join(re.sub("<[^>]*>", " ", " ".join(pages[1:])).split())


def find(widget, label):
    return next(
        part
        for part in inside(widget)
        if label in (getattr(part, "description", None), type(part).__name__)
    )


def color_at(renderer, picture, row, col, inset=0.5):
    where = (
        renderer.left + (col + inset) * renderer.cell,
        renderer.top + (row + inset) * renderer.cell,
    )
    pixel = np.divide(picture.convert("RGB").getpixel(tuple(map(int, where))), 255)
    return min(COLORS, key=lambda name: np.abs(to_rgb(COLORS[name]) - pixel).sum())


def test_a_picture_shows_the_state():
    renderer = FrameRenderer(CLASSIC)
    renderer.render(CLASSIC[25])  # nothing of it may be left behind
    picture = renderer.render(CLASSIC[12])
    expected = {(0, 0): "wall", (2, 7): "open", (3, 3): "stack", (6, 4): "top", (6, 1): "cross"}
    assert {cell: color_at(renderer, picture, *cell) for cell in expected} == expected
    assert color_at(renderer, picture, 6, 1, inset=0.1) == "dead"
    assert color_at(renderer, renderer.render(CLASSIC[-1]), 3, 3) == "route"


def test_a_thin_route_survives_in_a_picture_with_more_cells_than_pixels():
    trace = ml.solve(ml.Maze(np.zeros((1500, 1500)), (701, 0), (701, 1499)), order="RDLU")
    renderer = FrameRenderer(trace)
    assert renderer.cell < 1 and color_at(renderer, renderer.render(trace[-1]), 701, 750) == "route"


@pytest.mark.parametrize("shape", [(1, 1), (1, 2), (2001, 1), (3, 2001), (2001, 2001)])
def test_plot_draws_any_shape(shape):
    ax = ml.plot(ml.solve(ml.Maze(np.zeros(shape)), order="DRUL"))
    ax.figure.canvas.draw()
    assert (ax.get_xlim(), ax.get_ylim()) == ((-0.5, shape[1] - 0.5), (shape[0] - 0.5, -0.5))


def test_plot_uses_the_given_axes_and_display_leaves_no_figure():
    _, ax = plt.subplots()
    assert ml.plot(CLASSIC[12], ax=ax) is ax
    assert [(c, r) for r, c in CLASSIC[12].stack] in [list(zip(*x.get_data())) for x in ax.lines]
    for thing in [CLASSIC, CLASSIC.maze, CLASSIC[3], ml.measure(CLASSIC.maze)]:
        assert thing._repr_png_().startswith(b"\x89PNG")
    assert len(plt.get_fignums()) == 1


def test_the_controls_move_everything_together():
    player = ml.Player(CLASSIC)
    first = player.image.value
    find(player, "Next backtrack").click()
    assert player.slider.value == 10 and player.image.value != first
    assert "(6, 1) is a dead end" in words(player) and "(6, 1) → pop" in words(player)
    find(player, "Next backtrack").click()
    assert player.slider.value == 19 and find(player, "Next backtrack").disabled
    find(player, "Step ›").click()
    assert "(2, 6) next: up ← push" in words(player) and "⋮ 9 more" in words(player)
    player.slider.value = 0
    find(player, "‹ Back").click()
    assert player.image.value == first


def test_fast_play_reaches_the_last_step_and_starts_over():
    player = ml.Player(CLASSIC)
    find(player, "Dropdown").value = 100
    play = find(player, "Play")
    while play.value + play.step <= play.max:  # as the browser does
        play.value += play.step
    assert player.slider.value == 28
    play.playing = True
    assert player.slider.value == play.value == 0


def test_every_algorithm_plays_at_every_step():
    maze = ml.generate(7, 9, seed=1, loops=0.4)
    traces = [ml.solve(maze, name) for name in ml.SOLVERS]
    for trace in traces + [ml.carve(5, 7, name, 1, loops=0.5) for name in ml.GENERATORS]:
        player = ml.Player(trace)
        for state in trace:
            player.slider.value = state.step
            assert state.explanation in words(player).replace("&#x27;", "'")


def test_side_by_side_a_finished_run_waits_for_the_other():
    maze = ml.example("room")
    wide, guided = ml.solve(maze, "bfs"), ml.solve(maze, "astar")
    player = ml.Player(guided, wide, step=-1)
    assert player.slider.max == len(wide) - 1 > len(guided)
    assert words(player).count("route of 15 cells") == 2
    assert "Queue" in words(player) and "priority 14" in words(player)


def test_running_a_cell_again_leaves_no_widget_behind(monkeypatch):
    def run_cell(run):
        header = {"metadata": {"cellId": "cell"}, "header": {"msg_id": run}}
        monkeypatch.setattr(live, "get_ipython", lambda: SimpleNamespace(parent_header=header))
        made = ml.Player(CLASSIC), ml.Quiz(CLASSIC), ml.Editor()
        assert all(widget.comm for widget in made)
        return len(_instances)

    assert run_cell("first") == run_cell("second")


@pytest.mark.parametrize("algorithm", ml.SOLVERS)
def test_a_quiz_scores_only_first_tries(algorithm):
    trace = ml.solve(ml.example("tiny"), algorithm)
    quiz = ml.Quiz(trace)
    assert not quiz.answer((0, 3)) and quiz.step == 0 and trace[1].explanation[:9] in words(quiz)
    assert all(quiz.answer(state.cell) for state in trace[1:])
    assert f"Your score: {len(trace) - 2} of {len(trace) - 1}" in words(quiz)


def test_a_quiz_on_a_queue_takes_keys():
    quiz = ml.Quiz(ml.solve(ml.example("tiny"), "bfs"))
    assert all(map(quiz.answer, ["pop", "down", "right", "pop", "down", "pop", "right"]))


def test_the_editor_draws_erases_moves_and_undoes():
    editor = ml.Editor(ml.parse("S...\n...G"))
    seen = []
    for first, last in [((0, 0), (1, 0)), ((0, 1), (0, 3)), ((0, 2), (0, 2)), ((1, 3), (0, 1))]:
        editor.drag(first, last)
        seen.append(str(editor.maze))
    assert seen == ["....\nS..G", ".###\nS..G", ".#.#\nS..G", ".#.#\nS..G"]  # G stays off walls
    editor.drag((1, 1), (1, 3))
    assert (str(editor.maze), editor.trace.outcome) == (".#.#\nS##G", "no_path")
    for _ in range(9):
        editor.undo()
    assert str(editor.maze) == "S...\n...G" and find(editor, "Undo").disabled


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: ml.Player(CLASSIC.maze), "For a maze alone, use plot"),
        (lambda: ml.Player(CLASSIC, step=29), "no step 29: the steps go from 0 to 28"),
        (lambda: ml.Quiz(CLASSIC.maze), "Quiz asks about a run"),
        (lambda: ml.Editor(ml.generate(201, 201)), "up to 101 by 101"),
        (lambda: ml.plot([[0]]), "not list"),
        (lambda: ml.export(CLASSIC, "run.mp4"), "end the name with .png"),
        (lambda: ml.export(ml.solve(ml.Maze([[0] * 502])), "run.html"), "501 by 501"),
        (lambda: ml.export(CLASSIC.maze, "maze.gif"), "holds a whole run"),
        (lambda: ml.export(CLASSIC, "nowhere/run.png"), "there is no folder"),
    ],
)
def test_bad_arguments(make, message):
    with pytest.raises(ml.MazeError, match=message):
        make()


@pytest.mark.parametrize(
    ("name", "mark"), [("a.png", b"PNG"), ("a.SVG", b"<svg"), ("a.pdf", b"%PDF")]
)
def test_export_of_pictures(name, mark):
    for thing in [CLASSIC, CLASSIC[5], CLASSIC.maze]:
        ml.export(thing, name)
        assert mark in Path(name).read_bytes()[:400]


def test_export_of_runs():
    ml.export(CLASSIC, "run.gif", frames=5)
    assert Image.open(io.BytesIO(Path("run.gif").read_bytes())).n_frames == 5
    ml.export(CLASSIC, "run.csv")
    rows = list(csv.reader(Path("run.csv").read_text("utf-8-sig").splitlines()))
    assert len(rows) == 30 and rows[11] == ["10", "pop", "6", "1", "9", CLASSIC[10].explanation]
    ml.export(ml.carve(41, 41, "aldous_broder", 1), "long.html")
    assert Path("long.html").stat().st_size < 1_000_000


def test_a_failed_export_leaves_the_old_file_whole(monkeypatch):
    Path("run.csv").write_text("old")
    monkeypatch.setattr(ml.State, "explanation", property(lambda state: str(1 / (5 - state.step))))
    with pytest.raises(ZeroDivisionError):
        ml.export(CLASSIC, "run.csv")
    assert [path.read_text() for path in Path().iterdir()] == ["old"]
