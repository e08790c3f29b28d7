"""The exported page, in headless Chromium."""

import base64
import io
from pathlib import Path

import numpy as np
import pytest
from lab import accessibility_faults, cut_off, press
from PIL import Image
from playwright.sync_api import expect
from samples import SAMPLES, define

import mazelib as ml
from mazelib.view import playback
from mazelib.view.lane import Frame, Jump, Picture
from mazelib.view.panels import Panel, Piece, Row
from mazelib.view.playback import lane_for

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("browser")]


@pytest.fixture
def open_page(browser):
    context, trouble = browser.new_context(offline=True), []
    context.on("weberror", lambda error: trouble.append(error.error))
    context.on("request", lambda request: request.url.endswith(".html") or trouble.append(request))

    def export_and_open(thing):
        ml.export(thing, "run.html")
        page = context.new_page()
        page.goto(Path("run.html").absolute().as_uri())
        expect(page.locator(".ml-lit").first).to_be_visible()
        return page

    yield export_and_open
    context.close()
    assert trouble == []


def pixels(canvas):
    data = canvas.evaluate("canvas => canvas.toDataURL()").partition(",")[2]
    return np.asarray(Image.open(io.BytesIO(base64.b64decode(data))).convert("RGBA"))


def test_the_page_plays_offline_and_keeps_text_as_text(open_page):
    markup = "</script><img src=x onerror=alert(1)>"
    function = define(SAMPLES["route"].source.replace("stack.pop()", f"stack.pop()  # {markup}"))
    function.__name__ = markup
    trace = ml.watch(function, ml.example())
    page = open_page(trace)
    reason = page.locator(".ml-reason")
    expect(reason).to_have_text(trace[0].explanation)
    page.keyboard.press("b")
    expect(page.locator(".ml-lit")).to_have_text(f"stack.pop()  # {markup}")
    page.select_option("select", "100")
    press(page, "Step ›")
    expect(reason).to_have_text(trace[11].explanation)
    expect(page.locator(".ml-out")).to_contain_text("(6, 2)")
    page.keyboard.press("Space")  # plays, and does not press Step again
    expect(reason).to_contain_text(trace.summary)
    assert (page.title(), page.locator("img").count()) == (markup, 0)
    assert accessibility_faults(page, "html") == []


def test_the_page_has_the_very_pictures_of_the_notebook(open_page):
    traces = ml.carve(13, 21, "kruskal", 1), ml.solve(ml.generate(21, 21, seed=3), "bfs")
    page = open_page(ml.Player(*traces))
    assert page.input_value("select") == "10"  # the slowest speed that ends within a minute
    lanes = list(map(lane_for, traces))
    for step in [40, 39, len(traces[1]) - 1, 0]:
        page.get_by_role("slider").fill(str(step))
        for lane, canvas in zip(lanes, page.locator("canvas").all(), strict=True):
            picture = lane.frame(min(step, len(lane) - 1)).pictures[0]
            assert np.array_equal(pixels(canvas), picture.pixels)
            assert canvas.get_attribute("aria-label") == picture.alt


class OtherLane:
    """A run that has no maze, long code, two jumps, and none, one or two pictures."""

    title, index, numbers = "Another kind of run", None, []
    source = [f"{' ' * (line % 40)}line_{line} = {'x' * line}" for line in range(300)]
    jumps = {
        "change": Jump.between("change", np.array([7, 200])),
        "over": Jump(
            "Step over", lambda step: step + 10 if step < 290 else None, "Back over", lambda _: None
        ),
    }

    def __init__(self, _trace):
        noise = np.random.default_rng(1).integers(0, 256, (2, 100, 100, 4), np.uint8)
        noise[..., 3] = 255
        self.pictures = [Picture(pixels, "Noise") for pixels in noise]

    def __len__(self):
        return 300

    def frame(self, step):
        panel = Panel("A panel", "", [Row([Piece(f"To step {step // 2}")], step=step // 2)])
        return Frame(self.pictures[: step % 3], f"step {step}", "A reason.", step, [panel])


def test_the_page_holds_another_kind_of_lane(open_page, monkeypatch):
    monkeypatch.setattr(playback, "lane_for", OtherLane)
    page = open_page(ml.solve(ml.example()))
    assert Path("run.html").stat().st_size < 200_000  # 300 pictures would be 12 MB
    page.set_viewport_size({"width": 390, "height": 844})
    for name, step in [
        ("Next change", 7),
        ("Step over", 17),
        ("Next change", 200),
        ("Step over", 210),
    ]:
        press(page, name)
        expect(page.locator(".ml-lit")).to_contain_text(f"line_{step} =")
        expect(page.locator(".ml-lit")).to_be_in_viewport(ratio=0.95)
        assert page.locator("canvas").count() == step % 3 and cut_off(page) == []
    press(page, "Previous change")
    assert np.array_equal(pixels(page.locator("canvas").last), OtherLane(None).pictures[1].pixels)
    page.get_by_text("To step 100").click()
    page.get_by_role("link", name="To step 50").press("Enter")
    page.keyboard.press("b")  # this lane has no backtracks, so B does nothing
    page.keyboard.press("ArrowRight")
    expect(page.locator(".ml-lit")).to_contain_text("line_51 =")
    page.set_viewport_size({"width": 390, "height": 300})
    page.evaluate("scrollTo(0, 60)")
    assert page.evaluate("scrollY") == 60
    expect(page.get_by_role("button", name="Play")).to_be_in_viewport(ratio=1)
