"""The widgets in real JupyterLab, and the exported page, in headless Chromium."""

from pathlib import Path

import pytest
from lab import point
from playwright.sync_api import expect
from samples import SAMPLES, define

import mazelib as ml

pytestmark = pytest.mark.xdist_group("browser")
CLASSIC = ml.solve(ml.example("classic"))


def press(page, name):
    page.get_by_role("button", name=name).first.click()


def test_the_first_lesson_opens_cleanly_and_its_player_works(lab):
    page = lab.open("00_start_here.ipynb", height=720)
    expect(page.locator(".jp-RenderedImage img").first).to_be_in_viewport()
    assert "Error displaying widget" not in page.content()
    lab.command("notebook:run-all-cells")
    player = page.locator(".ml-live").first
    reason, handle = player.locator(".ml-reason"), player.locator(".noUi-handle")
    expect(reason).to_have_text(CLASSIC[0].explanation)
    expect(page.locator(".jp-RenderedImage img").first).to_be_hidden()
    size, picture = player.bounding_box(), player.locator("img").get_attribute("src")

    press(page, "Next backtrack")
    expect(reason).to_have_text(CLASSIC[10].explanation)
    expect(player.locator(".ml-lit")).to_contain_text("pop the top")
    expect(player.locator("img")).not_to_have_attribute("src", picture)
    handle.focus()
    page.keyboard.press("ArrowLeft")
    expect(reason).to_have_text(CLASSIC[9].explanation)
    for key, step in [("Enter", 10), ("Space", 11)]:
        player.get_by_role("button", name="Step ›").focus()
        page.keyboard.press(key)
        expect(reason).to_have_text(CLASSIC[step].explanation)
    handle.drag_to(player.get_by_role("button", name="‹ Back"))
    expect(reason).to_have_text(CLASSIC[0].explanation)

    player.locator("select").select_option(label="100 steps/s")
    player.locator(".widget-play button").first.click()
    expect(reason).to_contain_text("the stack is the route: 23 cells")
    assert player.bounding_box()["height"] == size["height"]
    assert player.evaluate("box => box.scrollWidth <= box.clientWidth")


def test_a_saved_notebook_still_shows_a_picture_without_its_kernel(lab):
    page = lab.run("ml.Player(ml.solve(ml.example()))")
    expect(page.locator(".ml-reason")).to_be_visible()
    lab.command("docmanager:save")
    name = page.evaluate("jupyterapp.shell.currentWidget.context.path")
    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.shutdown()")
    expect(lab.open(name).locator(".jp-RenderedImage img")).to_be_visible()


def test_running_a_cell_again_leaves_no_more_widgets(lab):
    count = "from ipywidgets.widgets.widget import _instances; print(len(_instances), 'alive')"
    page = lab.run("ml.Player(ml.solve(ml.example()))", count)
    alive = page.locator(".jp-OutputArea-output", has_text="alive")
    first = alive.inner_text()
    lab.command("notebook:run-all-cells")
    expect(page.locator(".jp-InputPrompt").last).to_have_text("[6]:")
    assert alive.inner_text() == first


def test_a_wrong_solver_typed_into_a_cell_leads_to_its_first_wrong_step(lab):
    page = lab.run("")
    page.locator(".jp-Cell .cm-content").last.fill(
        SAMPLES["grid_wraps"].source + "ml.check(answer)"
    )
    page.keyboard.press("Shift+Enter")
    expect(page.locator(".jp-OutputArea").get_by_text("walks off one edge")).to_be_visible()
    expect(page.locator(".ml-reason")).to_contain_text("which is outside the grid")
    expect(page.locator(".ml-lit")).to_contain_text("path.append((nr, nc))")


def test_drawing_a_wall_changes_the_route(lab):
    page = lab.run("ml.Editor(ml.Maze([[0] * 5] * 3, (0, 0), (0, 4)), 'bfs')")
    pad, status = page.locator(".ml-pad"), page.locator(".ml-heading")
    expect(status).to_contain_text("route of 5 cells")
    page.mouse.move(*point(pad, 1, 2))
    page.mouse.down()
    page.mouse.move(*point(pad, -2, 2), steps=4)  # and let go outside the picture
    page.mouse.up()
    page.mouse.move(*point(pad, 2, 2))
    expect(status).to_contain_text("route of 9 cells")
    for key in ["ArrowDown", "ArrowDown", "Space"]:
        page.keyboard.press(key)
    expect(status).to_contain_text("no path")
    page.keyboard.press("Control+z")
    expect(status).to_contain_text("route of 9 cells")
    press(page, "Undo")
    expect(status).to_contain_text("route of 5 cells")


def test_a_quiz_step_is_answered_wrongly_and_then_rightly(lab):
    page = lab.run("ml.Quiz(ml.solve(ml.parse('.S.G')))")
    pad, reason = page.locator(".ml-pad"), page.locator(".ml-reason")
    expect(pad.locator("img")).to_be_visible()
    page.mouse.click(*point(pad, 0, 2))
    expect(reason).to_contain_text(
        "Not that. Up is off the grid, down is off the grid, left is open"
    )
    page.mouse.click(*point(pad, 0, 0))
    expect(reason).to_contain_text("Right.")
    for key in ["p", "ArrowRight", "ArrowRight"]:
        page.keyboard.press(key)
    expect(reason).to_contain_text("Your score: 3 of 4")


def test_the_exported_page_plays_offline_and_keeps_text_as_text(browser):
    markup = "</script><img src=x onerror=alert(1)>"
    function = define(SAMPLES["route"].source.replace("stack.pop()", f"stack.pop()  # {markup}"))
    function.__name__ = markup
    trace = ml.watch(function, ml.example())
    ml.export(trace, "run.html")
    page, trouble = browser.new_context(offline=True).new_page(), []
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("request", lambda request: request.url.endswith("run.html") or trouble.append(request))
    page.goto(Path("run.html").absolute().as_uri())
    reason = page.locator(".ml-reason")
    expect(reason).to_have_text(trace[0].explanation)
    first = page.evaluate("document.querySelector('canvas').toDataURL()")
    page.keyboard.press("b")
    expect(page.locator(".ml-lit")).to_have_text(f"stack.pop()  # {markup}")
    page.keyboard.press("ArrowRight")
    expect(reason).to_have_text(trace[11].explanation)
    expect(page.locator(".ml-out")).to_contain_text("(6, 2)")
    assert page.evaluate("document.querySelector('canvas').toDataURL()") != first
    page.select_option("#speed", "100")
    press(page, "Play")
    expect(reason).to_contain_text(trace.summary)
    assert (page.title(), page.locator("img").count(), trouble) == (markup, 0, [])
