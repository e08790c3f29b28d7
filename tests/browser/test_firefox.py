"""One short test of each widget in headless Firefox, which Playwright cannot drive unpatched."""

import os
import shutil

import pytest
from lab import Lab, wait_until
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("firefox")]
FIREFOX = shutil.which("firefox") or shutil.which("firefox-esr")
GECKODRIVER = shutil.which("geckodriver")
CELLS = [
    "ml.Player(ml.solve(ml.example()))",
    "ml.Quiz(ml.solve(ml.example()))",
    "ml.Editor(ml.Maze([[0] * 5] * 3, (1, 0), (1, 4)), 'bfs')",
]
NOTEBOOK = "window.jupyterapp?.shell.currentWidget"


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    if not (FIREFOX and GECKODRIVER):
        give_up = pytest.fail if "MAZELIB_NEEDS_FIREFOX" in os.environ else pytest.skip
        give_up("needs Firefox and geckodriver")
    options = webdriver.FirefoxOptions()
    options.add_argument("-headless")
    options.binary_location = FIREFOX
    with (
        Lab(None, tmp_path_factory.mktemp("firefox")) as lab,
        webdriver.Firefox(options, webdriver.FirefoxService(GECKODRIVER)) as driver,
    ):
        driver.set_window_size(1366, 900)
        driver.get(f"{lab.server['url']}lab/tree/{lab.write(*CELLS)}?token={lab.token}")
        status = f"return {NOTEBOOK}?.sessionContext?.session?.kernel?.status"
        wait_until(lambda: driver.execute_script(status) == "idle")
        wait_until(lambda: not find(driver, "#jupyterlab-splash"))
        driver.execute_script("jupyterapp.commands.execute('notebook:run-all-cells')")
        wait_until(lambda: len(find(driver, ".ml-live img")) == len(CELLS))
        yield driver


def find(parent, selector):
    return parent.find_elements(By.CSS_SELECTOR, selector)


def widget(firefox, index):
    box = find(firefox, ".ml-live")[index]
    firefox.execute_script("arguments[0].scrollIntoView()", box)
    return box


def test_the_player_takes_the_keys_after_a_click_on_its_picture(firefox):
    player = widget(firefox, 0)
    ActionChains(firefox).click(find(player, "img")[0]).send_keys("bxdd", Keys.RIGHT).perform()
    wait_until(lambda: "step 11 of 28" in player.text)
    assert firefox.execute_script(f"return {NOTEBOOK}.model.cells.length") == 1 + len(CELLS)


def test_the_quiz_counts_two_quick_presses_and_a_key(firefox):
    quiz = widget(firefox, 1)
    right = next(button for button in find(quiz, "button") if "Right" in button.text)
    ActionChains(firefox).double_click(right).send_keys(Keys.DOWN).perform()
    wait_until(lambda: "3 of 3 right" in quiz.text)


def test_the_editor_shows_its_cursor_when_a_key_follows_a_click(firefox):
    editor = widget(firefox, 2)
    ActionChains(firefox).click(find(editor, ".ml-maze-input")[0]).perform()  # the middle cell
    wait_until(lambda: "path of 7 cells" in editor.text)
    ActionChains(firefox).send_keys(Keys.UP, Keys.SPACE, Keys.DOWN, Keys.DOWN, Keys.SPACE).perform()
    wait_until(lambda: "no path" in editor.text)
    assert find(editor, ".ml-cursor")[0].is_displayed()
