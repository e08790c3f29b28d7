"""The widgets in headless Chromium: in JupyterLab, and under Colab's versions."""

import json
import re
import subprocess

import pytest
from lab import ClassicNotebook, accessibility_faults, cut_off, point, press, resize
from places import DATA, ROOT
from playwright.sync_api import expect
from samples import SAMPLES
from slow_link import slow_link

import mazelib as ml

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("browser")]
CLASSIC = ml.solve(ml.example("classic"))
PLAYER = "player = ml.Player(ml.solve(ml.example())); player"
QUIZ = "ml.Quiz(ml.solve(ml.example()))"
EDITOR = "ml.Editor(ml.Maze([[0] * 5] * 3, (0, 0), (0, 4)), 'bfs', file={!r})"
COLAB_PYTHON = ROOT / ".venv-colab/bin/python"


@pytest.fixture(scope="module")
def colab(browser, tmp_path_factory, needs):
    if not COLAB_PYTHON.exists():
        needs("needs `make .venv-colab/ready`")
    with ClassicNotebook(browser, tmp_path_factory.mktemp("colab"), COLAB_PYTHON) as running:
        yield running


@pytest.fixture(params=["lab", pytest.param("colab", marks=pytest.mark.thorough)])
def notebook(request):
    return request.getfixturevalue(request.param)


def widget(page, index=0):
    found = page.locator(".ml-live").nth(index)
    expect(found.locator("img, .ml-area svg").first).to_be_visible()
    found.evaluate("box => box.scrollIntoView()")
    return found


def expect_step(player, step):
    expect(player.locator(".ml-heading")).to_contain_text(f"step {step:,} of")
    expect(player.locator(".widget-readout")).to_have_text(str(step))


@pytest.mark.thorough
def test_installing_changes_none_of_colab_s_packages(colab):
    freeze = subprocess.check_output([COLAB_PYTHON, "-m", "pip", "freeze"], text=True)
    pins = (DATA / "colab.txt").read_text().splitlines()[1:]
    assert set(pins) - set(freeze.splitlines()) == set()


def test_the_first_lesson_opens_with_a_picture_that_its_player_replaces(lab):
    page = lab.open("00_start_here.ipynb", height=720)
    still = page.locator(".jp-OutputArea img").first
    expect(still).to_be_in_viewport()
    assert "Error displaying widget" not in page.content()
    lab.run_all()
    expect(page.locator(".ml-reason").first).to_have_text(CLASSIC[0].explanation)
    expect(page.locator(".ml-still").first).to_be_hidden()


def test_the_controls_of_the_player(notebook):
    page = notebook.run(PLAYER)
    player = widget(page)
    reason, handle = player.locator(".ml-reason"), player.locator(".noUi-handle, .ui-slider-handle")
    height = player.bounding_box()["height"]
    expect(page.locator(".ml-still")).to_be_hidden()

    press(page, "Next backtrack")
    expect(reason).to_have_text(CLASSIC[10].explanation)
    expect(player.locator(".ml-lit")).to_contain_text("pop the top")
    assert player.locator("img").get_attribute("alt").endswith("step 10 of 28: pop (6, 1)")
    press(page, "Next backtrack")
    jump = player.get_by_role("button", name="Next backtrack")
    expect(jump).to_be_disabled()
    expect(jump).to_be_focused()
    page.keyboard.press("ArrowLeft")
    expect_step(player, 18)
    press(page, "Previous backtrack")
    handle.focus()
    page.keyboard.press("ArrowLeft")
    expect_step(player, 9)
    for key, step in [("Enter", 10), ("Space", 11)]:
        player.get_by_role("button", name="Step ›").focus()
        page.keyboard.press(key)
        expect_step(player, step)
    handle.drag_to(player.get_by_role("button", name="‹ Back"))
    expect_step(player, 0)

    player.get_by_label("Speed").select_option("100")
    press(page, "Play")
    expect(reason).to_contain_text("the stack is the path: 23 cells")
    assert player.bounding_box()["height"] == height
    notebook.expect_value("player.slider.value", 28)
    notebook.evaluate("setattr(player.slider, 'value', 3)")
    expect_step(player, 3)


def test_the_slider_is_never_behind_and_the_arrows_always_step(lab):
    page = lab.run(PLAYER)
    player = widget(page)
    page.wait_for_function("document.querySelector('.ml-lanes').dataset.kept >= 5")
    # A handle that moved later would no longer be under a pointer that had come to drag it.
    at_once = """box => [1, 2, 3].map(() => {
        [...box.querySelectorAll("button")].find((b) => b.textContent.startsWith("Step")).click();
        return Number(box.querySelector(".noUi-handle").getAttribute("aria-valuenow"));
    })"""
    assert player.evaluate(at_once) == [1, 2, 3]

    player.get_by_label("Speed").focus()
    player.get_by_label("Speed").select_option("10")
    page.keyboard.press("ArrowRight")
    expect_step(player, 4)
    expect(player.get_by_label("Speed")).to_have_value("10")
    player.locator(".widget-readout").fill("20")
    page.keyboard.press("Enter")
    expect_step(player, 20)
    page.keyboard.press("ArrowLeft")
    expect_step(player, 19)


def test_a_step_needs_no_kernel_and_a_silent_kernel_is_named(lab):
    page = lab.run(PLAYER)
    player = widget(page)
    page.wait_for_function("document.querySelector('.ml-lanes').dataset.kept >= 10")
    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.shutdown()")
    press(page, "Step ›")
    expect(player.locator(".ml-reason")).to_have_text(CLASSIC[1].explanation)
    page.keyboard.press("End")
    expect(page.get_by_text("run every cell").locator("visible=true")).to_have_count(1)


def test_every_screen(lab):
    six = "ml.Player(*[ml.solve(ml.example('loops'), name) for name in ml.SOLVERS], step=-1)"
    last = "ml.Player(ml.solve(ml.example()), step=-1)"
    pair = "ml.Player(*[ml.solve(ml.example('room'), name) for name in ['bfs', 'astar']], step=-1)"
    page = lab.run(last, QUIZ, EDITOR.format("screens.txt"), six, pair)
    widget(page, 4)
    # The third is 1280 by 720 at a zoom of 150%. The file browser is open except on the phone.
    for width, height in [(1280, 720), (1024, 768), (853, 480), (768, 1024), (390, 844)]:
        if width == 390:
            lab.command("application:toggle-left-area")
        resize(page, width, height)
        assert cut_off(page) == [], width
        for index in (0, 1, 2):
            box = widget(page, index)
            for part in box.locator("button, .ml-lit, img").all():
                expect(part).to_be_in_viewport(ratio=0.95)
            assert box.locator("img").bounding_box()["height"] >= 170, width

    lab.command("application:toggle-left-area")
    resize(page, 1366, 768)
    expect(widget(page, 4)).to_be_in_viewport(ratio=0.998)  # it scrolls by whole pixels
    resize(page, 911, 512)  # the same at 150%
    assert cut_off(page) == []
    for index, parts in [(0, "img, .ml-panels"), (1, "img, .ml-panels"), (4, "img")]:
        for part in widget(page, index).locator(parts).all():
            expect(part).to_be_in_viewport(ratio=0.95)
    page.set_viewport_size({"width": 1280, "height": 720})
    assert accessibility_faults(page, ".ml-live") == []
    lab.command("apputils:change-theme", theme="JupyterLab Dark")
    expect(page.locator("body")).to_have_attribute("data-jp-theme-light", "false")
    expect(page.locator("#jupyterlab-splash")).to_have_count(0)
    assert accessibility_faults(page, ".ml-live") == []
    lab.command("apputils:change-theme", theme="JupyterLab Light")
    sizes = """() => [".ml-reason", ".ml-lit", ".ml-entry", ".ml-controls button"].map(
        (part) => parseFloat(getComputedStyle(document.querySelector(part)).fontSize))"""
    usual = page.evaluate(sizes)
    lab.command("application:toggle-presentation-mode")
    assert all(large > 1.15 * small for large, small in zip(page.evaluate(sizes), usual))
    lab.command("application:toggle-presentation-mode")


def test_without_its_kernel_a_widget_is_a_picture_that_says_to_run_the_cell(notebook):
    def expect_only_stills(page):
        expect(page.get_by_text("run every cell").locator("visible=true")).to_have_count(3)
        expect(page.locator(".ml-still img:visible")).to_have_count(3)
        expect(page.locator(".ml-live:visible")).to_have_count(0)

    page = notebook.run(PLAYER, QUIZ, EDITOR.format("still.txt"))
    editor, still = widget(page, 2), page.locator(".ml-still img").last
    expect(page.locator(".ml-still:visible")).to_have_count(0)
    blank = still.get_attribute("src")
    page.mouse.click(*point(editor, 0, 2))
    expect(still).not_to_have_attribute("src", blank)
    notebook.restart_kernel()
    expect_only_stills(page)
    notebook.save_and_shut_down()
    page = notebook.open(notebook.name)
    expect(page.get_by_text(re.compile("model not found|could not be found"))).to_have_count(3)
    expect_only_stills(page)
    shown = page.inner_text("body")
    assert not any(error in shown for error in ["not found", "Loading widget", "could not be"])
    assert accessibility_faults(page, ".ml-still") == []


def test_running_a_cell_again_leaves_no_more_widgets(lab):
    count = "len(__import__('ipywidgets').widgets.widget._instances)"
    page = lab.run(PLAYER)
    widget(page)
    first = lab.evaluate(count)
    lab.run_all()
    expect(page.locator(".jp-InputPrompt").last).to_have_text("[4]:")
    assert lab.evaluate(count) == first


def test_a_wrong_solver_typed_into_a_cell_leads_to_its_first_wrong_step(lab):
    page = lab.run("")
    page.locator(".jp-Cell .cm-content").last.fill(
        SAMPLES["grid_wraps"].source + "ml.check(answer)"
    )
    page.keyboard.press("Shift+Enter")
    expect(page.locator(".jp-OutputArea").get_by_text("walks off one edge")).to_be_visible()
    expect(page.locator(".ml-reason")).to_contain_text("which is outside the grid")
    expect(page.locator(".ml-lit")).to_contain_text("path.append((nr, nc))")


def test_a_drawing_changes_the_route_and_outlives_its_cell(notebook):
    page = notebook.run(EDITOR.format("drawing.txt"))
    editor, status = widget(page), page.locator(".ml-heading")
    expect(status).to_contain_text("path of 5 cells")
    page.mouse.move(*point(editor, 1, 2))
    page.mouse.down()
    page.mouse.move(*point(editor, -2, 2), steps=4)  # and let go outside the picture
    page.mouse.up()
    page.mouse.move(*point(editor, 2, 2))
    expect(status).to_contain_text("path of 9 cells")
    for key in ["ArrowDown", "ArrowDown", "Space"]:
        page.keyboard.press(key)
    expect(status).to_contain_text("no path")
    page.keyboard.press("Control+z")
    expect(status).to_contain_text("path of 9 cells")
    press(page, "Clear")
    press(page, "Clear")
    expect(status).to_contain_text("path of 5 cells")
    press(page, "Undo")
    expect(status).to_contain_text("path of 9 cells")
    assert (notebook.folder / "drawing.txt").read_text() == "S.#.G\n..#..\n.....\n"
    notebook.run_all()
    expect(page.get_by_text("Opened drawing.txt")).to_be_visible()
    expect(status).to_contain_text("path of 9 cells")


def test_the_notebook_s_shortcuts_work_from_the_editor(lab):
    page = lab.run(EDITOR.format("keys.txt"), "'the next cell'")
    editor, maze = widget(page), page.locator(".ml-maze-input")
    page.mouse.click(*point(editor, 0, 2))
    expect(page.get_by_text("Saved in keys.txt")).to_be_visible()
    page.keyboard.type("xdd")  # which would cut and delete cells
    page.keyboard.press("Control+s")
    expect(page.get_by_text("Saving completed")).to_be_visible()
    cells = json.loads((lab.folder / lab.name).read_text())["cells"]
    assert len(cells) == 3 and cells[1]["outputs"]
    expect(maze).to_be_focused()
    page.keyboard.press("Escape")
    expect(page.locator(".jp-Cell").nth(1)).to_be_focused()
    maze.focus()
    page.keyboard.press("Shift+Enter")
    expect(page.get_by_text("Opened keys.txt")).to_be_visible()


def test_after_any_click_in_a_widget_no_key_edits_the_notebook(notebook):
    page = notebook.run(PLAYER, QUIZ, EDITOR.format("stray.txt"), "'the last cell'")
    widget(page, 2)
    sources = notebook.sources()
    parts = [
        ["img", ".slider-container", ".ml-reason", ".ml-lit", ".ml-row:last-child", "button"],
        [".ml-maze-input", ".ml-heading", ".ml-help", "button"],
        [".ml-maze-input", ".ml-heading", "button"],
    ]
    for index, selectors in enumerate(parts):
        box = widget(page, index)
        for selector in selectors:
            box.locator(selector).first.click(force=True)
            for key in [
                *"abxddmvz1p",
                "Shift+M",
                "ArrowRight",
                "Control+Shift+ArrowUp",
                "Control+Backspace",
            ]:
                page.keyboard.press(key)
            assert box.evaluate("box => box.contains(document.activeElement)"), selector
            assert notebook.sources() == sources, selector
    for menu in page.locator(".ml-live select").all():
        menu.focus()
        page.keyboard.type("bxdd")
        assert notebook.sources() == sources


def test_b_is_next_backtrack_and_an_element_may_keep_its_own_keys(lab):
    source = (DATA / "programs/queens.py").read_text()
    backtracks = ml.watch_code(source).jumps["backtrack"]
    page = lab.run(f"%%watch\n{source}")
    player, sources = widget(page), lab.sources()
    player.locator(".ml-heading").click()
    for key, step in [("b", backtracks[0]), ("b", backtracks[1]), ("Shift+B", backtracks[0])]:
        page.keyboard.press(key)
        expect_step(player, step)

    player.locator(".ml-source").evaluate("""source => {
        source.dataset.ownKeys = "";
        source.onkeydown = (event) => {
            if (!["ArrowRight", "Enter"].includes(event.key)) return;
            event.preventDefault();
            source.dataset.ownKeys += event.key;
        };
    }""")
    player.locator(".ml-source").focus()
    for key in ["ArrowRight", "Enter", "x", "ArrowLeft"]:
        page.keyboard.press(key)
    expect_step(player, backtracks[0] - 1)
    expect(player.locator(".ml-source")).to_have_attribute("data-own-keys", "ArrowRightEnter")
    assert lab.sources() == sources


def test_the_slider_s_number_keeps_up_with_play(lab):
    page = lab.run(PLAYER)
    player = widget(page)
    page.evaluate("window.seen = []")
    player.evaluate("""box => new MutationObserver(() => seen.push(
        [".ml-lanes", ".widget-readout"].map((part) => box.querySelector(part)).map(
            (part) => part.dataset.step ?? part.textContent)
    )).observe(box, {attributeFilter: ["data-step"], childList: true, subtree: true})""")
    player.get_by_label("Speed").select_option("30")
    press(page, "Play")
    expect_step(player, 28)
    assert [pair for pair in page.evaluate("seen") if pair[0] != pair[1]] == []


def test_the_editor_s_still_follows_a_drawing_made_after_a_reload(lab):
    page = lab.run(EDITOR.format("reload.txt"))
    widget(page)
    page.evaluate("jupyterapp.shell.currentWidget.context.save()")
    page = lab.open(lab.name)
    editor = widget(page)
    page.mouse.click(*point(editor, 0, 2))
    expect(editor).to_contain_text("path of 7 cells")
    drawn = editor.locator("img").get_attribute("src")
    expect(page.locator(".ml-still img")).to_have_attribute("src", drawn)
    lab.save_and_shut_down()
    assert drawn in (lab.folder / lab.name).read_text()


def test_only_a_deliberate_answer_counts_in_the_quiz(notebook):
    page = notebook.run(QUIZ, "print('\\n' * 80)")
    quiz, score = widget(page), page.locator(".ml-heading")
    page.mouse.click(*point(quiz, 1, 1))  # to get the keyboard
    page.keyboard.press("ArrowRight")
    expect(score).to_contain_text("1 of 1 right")
    page.mouse.dblclick(*point(quiz, 1, 3))
    expect(score).to_contain_text("2 of 2 right")
    page.mouse.move(*point(quiz, 5, 9))
    page.mouse.down()
    page.mouse.move(*point(quiz, 1, 9), steps=3)
    page.mouse.up()
    press(page, "Down")
    expect(score).to_contain_text("3 of 3 right")
    top = quiz.bounding_box()["y"]
    for _ in range(5):
        page.keyboard.down("ArrowDown")  # held, so it repeats
    page.keyboard.up("ArrowDown")
    expect(score).to_contain_text("4 of 4 right")
    page.keyboard.press("p")
    expect(quiz.locator(".ml-reason")).to_contain_text(f"Not that. {CLASSIC[5].explanation}")
    page.keyboard.press("ArrowDown")
    expect(score).to_contain_text("4 of 5 right")
    assert quiz.bounding_box()["y"] == top
    notebook.expect_value("Out[2].score, Out[2].step", (4, 5))

    for guess in ["Down", "Down", "Left", "Left"]:
        press(page, guess)
    quiz.get_by_role("button", name="Pop").dblclick()
    expect(score).to_contain_text("10 of 11 right")
    notebook.expect_value("Out[2].score, Out[2].step", (10, 11))


def test_the_magic_runs_a_cell_once_among_the_notebooks_own_names(lab):
    earlier, _, cell = (DATA / "programs/queens.py").read_text().partition("board = [[")
    page = lab.run(
        f"{earlier}\nruns = 0", f"%%watch\nruns += 1\nboard = [[{cell}\n6 * 7", width=700
    )
    expect(page.locator(".ml-lit")).to_have_text("runs += 1")
    expect(page.locator(".jp-OutputArea-executeResult")).to_contain_text("42")
    assert lab.evaluate("runs, board[0]") == "(1, ['.', 'Q', '.', '.'])"
    press(page, "Next backtrack")
    expect(page.locator(".ml-reason")).to_contain_text("seat returns False.")
    expect(page.locator(".ml-lit")).to_have_text("return False")
    expect(page.locator(".ml-scene svg, .ml-tree svg")).to_have_count(2)
    assert cut_off(page) == [] and accessibility_faults(page, ".ml-live") == []


def test_fingers(lab):
    page = lab.run(PLAYER, QUIZ, EDITOR.format("fingers.txt"), has_touch=True, width=1024)
    screen = page.context.new_cdp_session(page)

    def touch(kind, *places):
        points = [{"x": x, "y": y, "id": finger} for finger, (x, y) in enumerate(places)]
        screen.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})

    editor = widget(page, 2)
    for control in page.locator(".ml-controls :is(button, select), .noUi-handle").all():
        box = control.bounding_box()
        assert min(box["width"], box["height"]) >= 44
    touch("Start", point(editor, 1, 0))
    touch("Start", point(editor, 1, 0), point(editor, 2, 4))
    touch("Move", point(editor, 1, 1), point(editor, 2, 3))
    touch("End")
    lab.expect_value("str(Out[4].maze)", "S...G\n##...\n.....")

    quiz = widget(page, 1)
    page.touchscreen.tap(*point(quiz, 1, 2))
    expect(quiz.locator(".ml-heading")).to_contain_text("1 of 1 right")
    touch("Start", point(quiz, 6, 9))
    touch("Move", point(quiz, 3, 9))
    touch("End")
    press(page, "Right")
    expect(quiz.locator(".ml-heading")).to_contain_text("2 of 2 right")


def test_behind_a_slow_link_each_control_is_exact_and_each_frame_is_whole(lab):
    trace = ml.solve(ml.generate(41, 41, seed=3))
    backtracks = trace.jumps["backtrack"].tolist()
    with slow_link(lab, 0.150):
        page = lab.run("player = ml.Player(ml.solve(ml.generate(41, 41, seed=3))); player")
    player = widget(page)
    player.evaluate("""box => new MutationObserver(() => (window.seen ??= []).push([
        +box.querySelector(".ml-lanes").dataset.step, box.querySelector("img").alt,
        box.querySelector(".ml-reason").textContent, box.querySelector(".ml-lit").textContent,
    ])).observe(box.querySelector(".ml-lanes"), {attributeFilter: ["data-step"]})""")
    click = "button => { const step = seen.at(-1)[0]; button.click(); return step }"
    player.get_by_label("Speed").select_option("30")
    for name in ["‹ Back", "Next backtrack"]:
        page.evaluate("window.began = window.seen?.length ?? 0")
        press(page, "Play")
        page.wait_for_function("window.seen?.length > began + 20")
        step = player.get_by_role("button", name=name).evaluate(click)
        target = (
            step - 1 if name == "‹ Back" else next(later for later in backtracks if later > step)
        )
        expect_step(player, target)
        lab.expect_value("player.slider.value", target)  # so no message that could undo it is left
        assert page.evaluate("seen.at(-1)[0]") == target
        expect_step(player, target)
    thrice = "button => [1, 2, 3].forEach(() => button.click())"
    player.get_by_role("button", name="Next backtrack").evaluate(thrice)
    expect_step(player, backtracks[backtracks.index(target) + 3])

    player.get_by_label("Speed").select_option("100")
    press(page, "Play")
    page.wait_for_function("new Set(seen.map(([step]) => step)).size > 160")
    assert int(player.locator(".ml-lanes").get_attribute("data-kept")) <= 150
    for step, alt, reason, line in page.evaluate("seen"):
        assert f"step {step:,} of" in alt and reason.startswith(trace[step].explanation)
        assert line == trace.source[trace[step].line]
