"""Ask a run by its lines, cells, nodes and output: in JupyterLab, and in the exported page."""

import pytest
from lab import accessibility_faults, cut_off, press
from places import DATA
from playwright.sync_api import expect

import mazelib as ml
from mazelib.watching.show.why import why_row

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("browser")]
QUEENS = (DATA / "programs/queens.py").read_text(encoding="utf-8")
PLACING = 'board[row][col] = "Q"'


@pytest.fixture(scope="module")
def trace():
    return ml.watch_code(QUEENS)


@pytest.fixture(scope="module", params=["notebook", "exported page"])
def shown(request, browser, trace, tmp_path_factory):
    if request.param == "notebook":
        page = request.getfixturevalue("lab").run(f"%%watch\n{QUEENS}", width=1366, height=768)
    else:
        file = tmp_path_factory.mktemp("page") / "run.html"
        ml.export(trace, file)
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        page.goto(file.as_uri())
    expect(page.locator(".ml-lit")).to_have_count(1)
    return page


@pytest.fixture
def page(shown):
    shown.locator(".ml-heading").click()
    go(shown, 0, "Home")
    return shown


def go(page, step, *keys):
    for key in keys:
        page.keyboard.press(key)
    expect(page.locator(".ml-lanes")).to_have_attribute("data-step", str(step))


def runs_of(trace, text):
    lines = (state for state in trace if state.action == "line")
    return [state.step for state in lines if trace.source[state.line].strip() == text]


def test_a_line_leads_to_its_next_run_and_to_its_previous_one(page, trace):
    steps, line = runs_of(trace, PLACING), page.locator(".ml-source > div", has_text=PLACING)
    expect(line).to_have_attribute("data-runs", f"{len(steps)}×")
    for step in steps[:2]:
        line.click()
        go(page, step)
    line.click(position={"x": 12, "y": 6})
    go(page, steps[0])
    page.locator(".ml-source").focus()
    go(page, steps[1], "ArrowDown", "Enter")
    go(page, steps[0], "Backspace")


def test_a_cell_leads_to_the_write_that_gave_it_its_value(page, trace):
    first_lifted = next(write.step for write in trace.board.writes[1:] if write.cell == (0, 0))
    go(page, len(trace) - 1, "End")
    page.locator("[data-cells]").first.click(position={"x": 8, "y": 8}, force=True)
    go(page, first_lifted - 1)
    page.locator(".ml-scene").focus()
    go(page, runs_of(trace, PLACING)[0], "Enter")
    go(page, first_lifted - 1, "Backspace")
    press(page, "Back to step")
    go(page, len(trace) - 1)


def test_the_values_that_a_line_reads_can_be_followed_with_the_keyboard(page, trace):
    placing = runs_of(trace, PLACING)[0]
    page.locator(".ml-source > div", has_text=PLACING).click()
    go(page, placing)
    page.locator(".ml-reads").focus()
    go(page, trace.tree.created_at[0] - 1, "ArrowDown", "Enter")
    go(page, placing, "Backspace")


def test_a_node_leads_to_its_call_and_then_to_its_return(page, trace):
    go(page, len(trace) - 1, "End")
    node = trace.tree.parents.index(0)
    shape = page.locator(f'.ml-tree [data-goes-to="{trace.tree.created_at[node]}"] > rect')
    shape.scroll_into_view_if_needed()
    box = shape.bounding_box()
    for step in (trace.tree.created_at[node], trace.tree.ended[node]):
        page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        go(page, step)
    page.locator(".ml-tree").focus()
    go(page, trace.tree.created_at[0], "ArrowDown", "Enter")


@pytest.mark.parametrize("part", [".ml-scene", ".ml-tree", ".ml-side", ".ml-why"])
def test_the_arrows_still_step_after_a_click_on_empty_space(page, part):
    page.locator(part).click(position={"x": 1, "y": 1})
    go(page, 1, "Home", "ArrowRight")


def test_a_printed_line_leads_to_its_step(page, trace):
    printing = [
        step for step in range(len(trace) - 1) if trace[step + 1].output > trace[step].output
    ]
    page.locator(".ml-printed").nth(1).click()
    go(page, printing[1])
    page.locator(".ml-output").focus()
    go(page, printing[0], "ArrowDown", "Enter")


def test_the_keys_pass_over_a_helper_unless_asked_to_go_inside(page, trace):
    asking = "if not attacked(board, row, col):"
    step = runs_of(trace, asking)[0]
    page.locator(".ml-source > div", has_text=asking).click()
    go(page, step)
    go(page, trace.step_over(step) - 1, "ArrowRight")
    go(page, step, "ArrowLeft")
    press(page, "Go inside")
    go(page, step + 1, "ArrowRight")
    press(page, "Go inside")
    go(page, trace.jumps["backtrack"][0], "b")


def test_all_of_it_is_in_view_on_a_laptop(page, trace):
    go(page, trace.jumps["backtrack"][0], "b")
    assert page.locator(".ml-live").bounding_box()["height"] < 720
    if page.locator(".jp-Notebook").count():
        room = page.locator(".jp-Notebook").bounding_box()["height"]
        assert page.locator(".ml-live").bounding_box()["height"] < room
    assert cut_off(page) == [] and accessibility_faults(page, ".ml-live") == []


def test_a_page_of_a_long_run_goes_to_the_same_step_or_says_that_it_lacks_it(browser, tmp_path):
    trace = ml.watch_code((DATA / "pictures/too-long.py").read_text(encoding="utf-8"))
    assert len(trace) > 100_000
    ml.export(trace, tmp_path / "long.html")
    page = browser.new_page(viewport={"width": 1366, "height": 768})
    page.goto((tmp_path / "long.html").as_uri())
    last = len(trace) - 1
    go(page, 0)
    go(page, last, "End")
    write = [write for write in trace.board.writes if write.cell == (4, 0)][-1]
    page.locator("[data-cells]").nth(4).click(position={"x": 8, "y": 8}, force=True)
    go(page, write.step - 1)
    page.locator(".ml-source > div", has_text="for j in range(N):").click()
    expect(page.locator(".ml-why")).to_contain_text("This page does not hold step")
    go(page, write.step - 1)
    page.close()


def test_what_a_line_removes_is_not_called_its_result():
    trace = ml.watch_code("items = [4, 6, 8]\nitems.remove(6)\nlast = items.pop()")
    rows = [[piece.text for piece in why_row(trace[step]).pieces] for step in (1, 2)]
    assert "items.remove(6) removes 6" in rows[0] and "items.pop() → 8" in rows[1]
