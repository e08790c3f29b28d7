"""A player on one screen: on a laptop, on a projector, and as the page that it exports."""

import pytest
from lab import accessibility_faults, cut_off, press, resize
from places import DATA
from playwright.sync_api import expect
from samples import define

import mazelib as ml
from mazelib.view.playback import lane_for

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("browser")]
QUEENS = (DATA / "programs/queens.py").read_text(encoding="utf-8")
SMALLEST_TYPE = """box => Math.min(...[...box.querySelectorAll("*")]
    .filter((part) => part.checkVisibility())
    .filter((part) => [...part.childNodes].some((node) => node.data?.trim()))
    .map((part) => parseFloat(getComputedStyle(part).fontSize) * (part.getScreenCTM?.().a ?? 1)))"""


@pytest.fixture(scope="module")
def page(lab):
    page = lab.run(f"%%watch\n{QUEENS}", "ml.Player(ml.solve(ml.example()))")
    expect(page.locator(".ml-lit")).to_have_count(2)
    return page


def expect_a_presentation(page, player, picture):
    player.get_by_role("button", name="Present").click()
    page.keyboard.press("b")
    expect(player.locator(".ml-lanes")).not_to_have_attribute("data-step", "0")
    page.wait_for_function(
        "box => box.getBoundingClientRect().height >= 360",
        arg=player.locator(picture).first.element_handle(),
    )
    for part in (".ml-reason", ".ml-lit", picture):
        expect(player.locator(part).first).to_be_in_viewport(ratio=0.95)
    assert player.bounding_box() == {"x": 0, "y": 0, "width": 1280, "height": 720}
    assert player.evaluate(SMALLEST_TYPE) > 17.95
    assert " of " not in player.locator(".ml-heading").inner_text()
    assert "peak" not in player.inner_text() and "Printed" not in player.inner_text()
    page.keyboard.press("Escape")
    expect(page.locator(".ml-present")).to_have_count(0)


def test_a_laptop_shows_the_sentence_the_line_the_picture_and_the_variables(page):
    resize(page, 1366, 768)
    player = page.locator(".ml-live").first
    player.evaluate("box => box.scrollIntoView()")
    for part in (".ml-play", ".ml-reason", ".ml-lit", ".ml-scene", ".ml-side"):
        expect(player.locator(part)).to_be_in_viewport(ratio=0.99)
    assert player.locator(".slider-container").bounding_box()["width"] > 300
    assert cut_off(page) == [] and accessibility_faults(page, ".ml-live") == []


@pytest.mark.parametrize(("index", "picture"), [(0, ".ml-scene svg"), (1, ".ml-pictures img")])
def test_present_fills_a_projector_and_hides_the_future(page, index, picture):
    resize(page, 1280, 720)
    expect_a_presentation(page, page.locator(".ml-live").nth(index), picture)


def test_a_watched_cell_exports_a_page_that_can_be_presented(page, browser, tmp_path):
    page.locator(".ml-export").evaluate("""(button) => {
        window.labels = [];
        const note = (change) => labels.push(change.addedNodes[0].data);
        new MutationObserver((changes) => changes.forEach(note)).observe(button, {childList: true});
    }""")
    with page.expect_download() as download:
        press(page, "Export")
    labels = page.evaluate("labels")
    assert "Exporting… 0%" in labels and labels[-1] == "Export"
    download.value.save_as(tmp_path / "run.html")
    exported = browser.new_page(viewport={"width": 1280, "height": 720})
    exported.goto((tmp_path / "run.html").as_uri())
    expect_a_presentation(exported, exported.locator(".ml-live"), ".ml-scene svg")
    exported.close()


def test_a_functions_code_has_the_numbers_of_its_cell_and_its_error_is_told_once():
    function = define("import math\n\ndef answer(maze):\n    stack = [maze.start]\n    stack[1]\n")
    lane = lane_for(ml.watch(function, ml.example()))
    frame = lane.frame(len(lane) - 1)
    assert lane.numbers == [3, 4, 5] and lane.numbers[frame.line] == 5
    assert (frame.reason + frame.result).count("IndexError") == 1
    report = ml.check(function)
    frame = lane_for(report.trace).frame(report.step)
    assert (str(report) + frame.reason + frame.result).count("IndexError") == 1
