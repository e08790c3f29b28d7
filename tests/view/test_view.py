import csv
import errno
import gc
import io
import re
import warnings
import weakref
from pathlib import Path
from types import SimpleNamespace

import matplotlib
import matplotlib.pyplot as plt
import numpy as np
import psutil
import pytest
from ipywidgets.widgets.widget import _instances
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager, get_font
from PIL import Image, ImageColor, ImageSequence

import mazelib as ml
from mazelib.trace.maze_trace import MazeState
from mazelib.view import export as export_module
from mazelib.view import live
from mazelib.view.frames import FrameRenderer
from mazelib.view.playback import Playback, lane_for
from mazelib.view.plot import to_figure, to_output, to_png
from mazelib.view.still_image import HIGHLIGHT, StillImage
from mazelib.view.style import COLORS, drawable_title

CLASSIC = ml.solve(ml.example("classic"))


def sent(widget):
    """What the widget last sent to the browser."""
    return widget.children[-1].frame


def words(lane):
    html = " ".join(lane[part] for part in ["caption", "reason", "result", "panels"])
    return " ".join(re.sub("<[^>]*>", " ", html).split())


def pixel_at(renderer, picture, row, col, inset=0.5):
    x, y = (
        renderer.left + (col + inset) * renderer.cell,
        renderer.top + (row + inset) * renderer.cell,
    )
    return Image.open(io.BytesIO(picture.png)).convert("RGB").getpixel((int(x), int(y)))


def color_at(*where, **inset):
    pixel = np.divide(pixel_at(*where, **inset), 255)
    return min(COLORS, key=lambda name: np.abs(to_rgb(COLORS[name]) - pixel).sum())


def legend_of(renderer):
    return [text.get_text() for legend in renderer.scene.ax.figure.legends for text in legend.texts]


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
    assert to_png(CLASSIC).startswith(b"\x89PNG")
    assert len(plt.get_fignums()) == 1


@pytest.mark.slow
def test_a_large_png_and_the_notebook_agree_on_which_grey_is_darker():
    trace = ml.solve(ml.generate(901, 901, seed=2))
    is_dead = np.zeros((901, 901), bool)
    is_dead[tuple(np.transpose(list(trace[-1].dead_ends)))] = True
    is_reached = np.zeros((901, 901), bool)
    is_reached[tuple(trace.cells.T)] = True
    blocks = [np.s_[r : r + 30, c : c + 30] for r in range(0, 900, 30) for c in range(0, 900, 30)]
    dead = max(blocks, key=lambda block: is_dead[block].sum())
    unseen = min(blocks, key=lambda block: is_reached[block].sum())
    for dpi in (100, 230):  # several cells to a pixel, and then a pixel for each cell
        figure = to_figure(trace, dpi)
        FigureCanvasAgg(figure).draw()
        pixels = np.asarray(figure.canvas.buffer_rgba())[::-1, :, :3]
        greys = []
        for rows, cols in (dead, unseen):
            corners = [(cols.start, rows.stop), (cols.stop, rows.start)]
            (x0, y0), (x1, y1) = figure.axes[0].transData.transform(corners).astype(int)
            greys.append(pixels[y0:y1, x0:x1].mean())
        assert greys[0] < greys[1] - 10


@pytest.mark.parametrize("algorithm", ["kruskal", "eller"])
def test_each_region_has_one_color(algorithm):
    state = ml.carve(7, 9, algorithm, 2)[6]
    renderer = FrameRenderer(state.trace)
    picture = renderer.render(state)
    colors = [
        {pixel_at(renderer, picture, *cell, inset=0.1) for cell in group} for group in state.groups
    ]
    assert all(len(found) == 1 for found in colors) and len(set.union(*colors)) > 1
    assert "region" in legend_of(renderer)


@pytest.mark.parametrize(
    ("algorithm", "label"), [("sidewinder", "run"), ("growing_tree", "picked")]
)
def test_a_generator_marks_what_it_works_with(algorithm, label):
    state = next(state for state in ml.carve(7, 9, algorithm, 2)[5:] if state.groups)
    renderer = FrameRenderer(state.trace)
    assert color_at(renderer, renderer.render(state), *state.groups[0][0], inset=0.1) == "group"
    assert label in legend_of(renderer)


def test_regions_too_small_to_see_are_not_worked_out(monkeypatch):
    trace = ml.carve(201, 201, "kruskal", 1)
    monkeypatch.setattr(MazeState, "groups", property(lambda _: pytest.fail("asked for regions")))
    renderer = FrameRenderer(trace)
    renderer.render(trace[500])
    assert legend_of(renderer) == ["current"]


def test_the_slider_moves_everything_together():
    player = ml.Player(CLASSIC)
    first = player.image.value
    player.next_backtrack()
    assert player.slider.value == 10 and player.image.value != first
    shown = words(sent(player)["lanes"][0])
    assert "step 10 of 28" in shown and "(6, 1) is a dead end" in shown and "(6, 1) → pop" in shown
    assert sent(player)["targets"] == [[None, 19]]
    player.next_backtrack()
    player.next_backtrack()
    assert player.slider.value == 19 and sent(player)["targets"] == [[10, None]]
    player.slider.value = 20
    shown = words(sent(player)["lanes"][0])
    assert "(2, 6) next: up ← push" in shown and "⋮ 9 more" in shown
    player.slider.value = 0
    assert player.image.value == first and first[:4] == b"\x89PNG"


def test_a_picture_and_its_player_count_steps_alike():
    assert "step 28 of 28" in ml.plot(CLASSIC).get_title()
    assert lane_for(CLASSIC).frame(28).caption.startswith("step 28 of 28")


@pytest.mark.slow
def test_every_algorithm_plays_at_every_step():
    maze = ml.generate(7, 9, seed=1, loops=0.4)
    traces = [ml.solve(maze, name) for name in ml.SOLVERS]
    for trace in traces + [ml.carve(5, 7, name, 1, loops=0.5) for name in ml.GENERATORS]:
        lane = lane_for(trace)
        for state in trace:
            frame = lane.frame(state.step)
            assert (frame.reason, frame.line) == (state.explanation, state.line)
            assert str(state.cell) in frame.panels[0].text or state.change == 0


def test_side_by_side_a_finished_run_waits_for_the_other():
    maze = ml.example("room")
    wide, guided = ml.solve(maze, "bfs"), ml.solve(maze, "astar", "RDLU")
    player = ml.Player(guided, wide, step=-1)
    assert player.slider.max == len(wide) - 1 > len(guided)
    left, right = map(words, sent(player)["lanes"])
    assert "path of 15 cells" in left and "path of 15 cells" in right
    assert "priority 14" in left and "Queue" in right
    titles = [lane.title for lane in Playback(player.traces).lanes]
    assert titles == ["A* search, order RDLU", "Breadth-first search, order UDLR"]


@pytest.mark.slow
@pytest.mark.parametrize("metadata", [{"cellId": "a"}, {"colab": {"cell_id": "b"}}])
def test_running_a_cell_again_leaves_no_widget_behind(monkeypatch, metadata):
    def run_cell(run):
        header = {"metadata": metadata, "header": {"msg_id": run}}
        monkeypatch.setattr(live, "get_ipython", lambda: SimpleNamespace(parent_header=header))
        made = ml.Player(CLASSIC), ml.Quiz(CLASSIC), ml.Editor()
        assert all(widget.comm for widget in made) and made[0].image.value
        return len(_instances)

    assert run_cell("first") == run_cell("second")


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["Player", "Quiz"])
def test_a_closed_widget_lets_go_of_its_figure_and_its_trace(kind):
    def count_figures():
        gc.collect()
        return sum(type(thing) is Figure for thing in gc.get_objects())

    before, trace = count_figures(), ml.solve(ml.example())
    widget, trace = getattr(ml, kind)(trace), weakref.ref(trace)
    assert count_figures() == before + 1 and trace() is not None
    widget.close()
    assert count_figures() == before and trace() is None


@pytest.mark.parametrize("algorithm", ml.SOLVERS)
def test_a_quiz_scores_only_first_tries(algorithm):
    trace = ml.solve(ml.example("tiny"), algorithm)
    quiz = ml.Quiz(trace)
    assert not quiz.answer((0, 3)) and quiz.step == 0
    assert trace[1].explanation in sent(quiz)["now"]["reason"]
    assert all(quiz.answer(state.cell) for state in trace[1:])
    assert f"Your score: {len(trace) - 2} of {len(trace) - 1}" in sent(quiz)["now"]["verdict"]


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
    assert str(editor.maze) == "S...\n...G" and not sent(editor)["canUndo"]


@pytest.mark.parametrize("file", ["drawing.txt", "drawing.csv"])
def test_the_editor_keeps_each_stroke_in_its_file(file):
    blank = ml.parse("S...\n...G")
    editor = ml.Editor(blank, file=file)
    assert not Path(file).exists()  # so that changing the cell's maze still has an effect
    editor.drag((0, 1), (0, 2))
    editor.drag((0, 0), (1, 0))
    assert str(ml.Editor(blank, file=file).maze) == ".##.\nS..G"
    editor.undo()
    assert str(ml.load(file)) == "S##.\n...G"
    ml.save(editor, "copy.txt")
    assert ml.load("copy.txt") == editor.maze


def test_the_editor_leaves_alone_a_file_that_is_no_maze():
    Path("notes.txt").write_text("Buy milk, and call home.")
    with pytest.raises(ml.MazeError, match="notes.txt"):
        ml.Editor(file="notes.txt")
    assert Path("notes.txt").read_text() == "Buy milk, and call home."


def test_the_editor_says_when_it_could_not_save():
    Path("gone").mkdir()
    editor = ml.Editor(file="gone/drawing.txt")
    Path("gone").rmdir()
    editor.drag((1, 1), (1, 1))
    assert sent(editor)["status"].startswith("Not saved") and not editor.maze.is_open((1, 1))


def test_the_legend_of_the_editor_follows_the_maze():
    editor = ml.Editor(ml.parse("S.G"))
    assert legend_of(editor._renderer) == ["path"]
    editor.drag((0, 1), (0, 1))
    assert legend_of(editor._renderer) == ["dead end"]


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: ml.Player(CLASSIC.maze), "For a maze alone, use plot"),
        (lambda: ml.Player(CLASSIC, step=29), "no step 29: the steps go from 0 to 28"),
        (lambda: ml.Quiz(CLASSIC.maze), "Quiz asks about a run"),
        (lambda: ml.Editor(ml.generate(201, 201)), "up to 101 by 101"),
        (lambda: ml.plot([[0]]), "not list"),
        (lambda: ml.export(CLASSIC, "run.mp4"), "end the name with .png"),
        (lambda: ml.export(ml.carve(461, 461), "run.html"), "up to 100,000 steps"),
        (lambda: ml.export(CLASSIC, "run.gif", frames=1), "from 2 to 2000"),
        (lambda: ml.Editor(file="drawing.png"), "a .txt or a .csv file"),
        (lambda: ml.Editor(file="nowhere/drawing.txt"), "there is no folder"),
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
@pytest.mark.slow
def test_export_of_pictures(name, mark):
    for thing in [CLASSIC, CLASSIC[5], CLASSIC.maze, ml.Editor(), ml.Player(CLASSIC, CLASSIC)]:
        ml.export(thing, name)
        assert mark in Path(name).read_bytes()[:400]


def read_csv(file):
    return list(csv.reader(Path(file).read_text("utf-8-sig").splitlines()))


@pytest.mark.slow
def test_export_of_tables():
    ml.export(CLASSIC, "run.csv")
    rows = read_csv("run.csv")
    assert len(rows) == 30 and rows[11] == ["10", "pop", "6", "1", "9", CLASSIC[10].explanation]
    ml.export(ml.Player(CLASSIC, CLASSIC), "two.csv")
    both = read_csv("two.csv")
    assert both == [["run", *rows[0]], *([run, *row] for run in "12" for row in rows[1:])]


@pytest.mark.slow
def test_each_frame_of_a_gif_is_that_step_s_picture():
    player = ml.Player(CLASSIC, ml.solve(ml.example("tiny")))
    ml.export(player, "run.gif", frames=5)
    sheets = [Playback(player.traces).still_image(step) for step in [0, 7, 14, 21, 28]]
    heights = np.max([sheet.heights for sheet in sheets], axis=0)
    with Image.open("run.gif") as gif:
        assert (gif.n_frames, gif.info["loop"]) == (5, 0)
        for frame, sheet in zip(ImageSequence.Iterator(gif), sheets):
            sheet.heights = heights
            errors = np.asarray(frame.convert("RGBA"), int) - sheet.picture().pixels
            assert np.abs(errors).max() < 50


@pytest.mark.slow
def test_a_gif_takes_no_more_memory_for_more_frames(monkeypatch):
    trace, sheet, used = ml.solve(ml.generate(21, 21, seed=3)), Playback.still_image, []

    def measured(*arguments):
        used.append(psutil.Process().memory_info().rss)
        return sheet(*arguments)

    monkeypatch.setattr(Playback, "still_image", measured)
    ml.export(trace, "run.gif", frames=100)
    assert len(used) >= 100 and used[-1] - used[20] < 20e6  # 80 frames would be 55 MB


@pytest.mark.slow
def test_a_page_stores_only_what_changes():
    trace = ml.solve(ml.generate(41, 41, seed=3))
    ml.export(trace, "run.html")
    assert Path("run.html").stat().st_size < 100_000 + 200 * len(trace)


def test_a_full_disk_is_named_when_a_pdf_is_written(monkeypatch):
    def fail(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", fail)
    with pytest.raises(ml.MazeError, match="Cannot write run.pdf: No space left"):
        ml.export(CLASSIC, "run.pdf")


@pytest.fixture
def only_matplotlib_s_fonts(monkeypatch):
    own = [font for font in fontManager.ttflist if matplotlib.get_data_path() in font.fname]
    monkeypatch.setattr(fontManager, "ttflist", own)
    drawable_title.cache_clear()
    yield
    drawable_title.cache_clear()


@pytest.mark.parametrize("title", ["搜索", "поиск", "ᶁ_search", "cost_$x$", "⌖"])
def test_a_title_in_any_script_is_drawn_without_boxes(title, only_matplotlib_s_fonts):
    trace = ml.solve(ml.example("tiny"))
    trace.title = title
    with warnings.catch_warnings(action="error"):  # Matplotlib warns of each box
        ml.export(trace, "run.png")
    drawn, font = drawable_title(title)
    assert all(get_font(font).get_char_index(ord(letter)) for letter in drawn)
    assert drawn == ("Your code" if title == "搜索" else title)


@pytest.mark.parametrize("change", ["reason", "line", "panels", "caption", "result"])
def test_an_exported_picture_shows_each_part_of_a_frame(change):
    lane = lane_for(CLASSIC)
    frame, other = lane.frame(10), lane.frame(28)
    changed = frame._replace(**{change: getattr(other, change)})
    before, after = (StillImage([lane], [shown]).picture().pixels for shown in (frame, changed))
    assert not np.array_equal(before, after)


def test_the_picture_of_a_crash_with_no_board_has_its_lit_line_and_its_error():
    ml.export(ml.watch_code("x = 1\ny = x / 0"), "crash.png")
    with Image.open("crash.png") as image:
        assert "ZeroDivisionError" in image.text["Title"]
        lit = (np.asarray(image.convert("RGB")) == ImageColor.getrgb(HIGHLIGHT)).all(axis=2)
    assert lit.sum(axis=1).max() > 500


def test_a_plain_picture_has_alt_text():
    maze = ml.parse("S.G")
    about = "A 1 by 3 maze with its start at (0, 0) and its goal at (0, 2)."
    assert f'alt="{about}"' in to_output(maze)["text/html"]
    assert f"{about} A ring marks 1 cell" in ml.plot(maze, mark=[(0, 1)]).figure._repr_html_()
    trace = ml.solve(maze)
    trace.title = '"><script>'
    assert 'alt="&quot;&gt;&lt;script&gt;, step 1 of 2.' in to_output(trace[1])["text/html"]


def test_no_progress_bar_is_written_into_a_pipe(capfd, monkeypatch):
    monkeypatch.setattr(export_module, "PROGRESS_DELAY", 0)
    ml.export(CLASSIC, "run.csv")
    assert capfd.readouterr() == ("", "")


def test_a_failed_export_leaves_the_old_file_whole(monkeypatch):
    Path("run.csv").write_text("old")
    monkeypatch.setattr(MazeState, "explanation", property(lambda state: str(1 / (5 - state.step))))
    with pytest.raises(ZeroDivisionError):
        ml.export(CLASSIC, "run.csv")
    assert [path.read_text() for path in Path().iterdir()] == ["old"]
