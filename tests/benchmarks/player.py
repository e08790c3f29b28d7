"""The player in real JupyterLab, with and without a slow link. It prints a Markdown table."""

import sys
import tempfile
import time
from pathlib import Path
from statistics import median

sys.path.insert(0, str(Path(__file__).parents[1] / "support"))
from lab import Lab, chromium  # noqa: E402
from slow_link import slow_link  # noqa: E402
from watching import EASIER  # noqa: E402

HELD_STEPS, KEYS_A_SECOND = 120, 30
TRACE = "trace = ml.solve(ml.generate(41, 41, seed=3))"
CELLS = {
    "Player": "ml.Player(trace)",
    "`%%watch` of a Sudoku": f"%%watch\n{EASIER}",
    "`interact` and a new figure": """
import ipywidgets, matplotlib.pyplot as plt
@ipywidgets.interact(step=ipywidgets.IntSlider(max=len(trace) - 1))
def show(step):
    ml.plot(trace[step])
    plt.show()
""",
}

# Looks at each frame that the browser paints, and notes when it has another picture in it.
WATCH = """() => {
    window.keys = [], window.pictures = [];
    for (const kind of ["keydown", "mousedown"]) {
        addEventListener(kind, (event) => keys.push(event.timeStamp), true);
    }
    let previous;
    (function look() {
        const image = [...document.querySelectorAll(".jp-OutputArea img")].find((i) => i.width);
        const step = document.querySelector(".ml-lanes:has(.ml-program)")?.dataset.step;
        if ((step ?? (image?.complete && image.src)) && (step ?? image.src) !== previous) {
            previous = step ?? image.src;
            pictures.push(performance.now());
        }
        requestAnimationFrame(look);
    })();
}"""


def delay(page, act, *arguments):
    """Milliseconds from a key or a click to the next picture."""
    page.wait_for_timeout(700)
    page.evaluate("pictures.length = 0")
    act(*arguments)
    page.wait_for_function("pictures.length")
    return page.evaluate("pictures[0] - keys.at(-1)")


def pictures_while_held(page, key):
    page.wait_for_timeout(1500)
    page.evaluate("pictures.length = 0")
    began = time.perf_counter()
    for press in range(HELD_STEPS):
        time.sleep(max(0, began + press / KEYS_A_SECOND - time.perf_counter()))
        page.keyboard.down(key)
    page.keyboard.up(key)
    page.wait_for_timeout(1500)
    return page.evaluate("pictures.length")


def play_rate(page):
    page.get_by_label("Speed").select_option("30")
    page.get_by_role("button", name="Play").click()
    page.evaluate("pictures.length = 0")
    page.wait_for_timeout(5000)
    rate = page.evaluate("1000 * (pictures.length - 1) / (pictures.at(-1) - pictures[0])")
    page.get_by_role("button", name="Pause").click()
    return f"{rate:.0f} a second"


def measure(lab, name):
    page = lab.run(TRACE, CELLS[name])
    page.locator(".jp-OutputArea :is(img, .ml-scene):visible").first.wait_for()
    page.evaluate(WATCH)
    page.locator(".noUi-handle").focus()
    ahead = median(delay(page, page.keyboard.press, "ArrowRight") for _ in range(9))
    held = [pictures_while_held(page, key) for key in ["ArrowRight", "ArrowLeft"]]
    track = page.locator(".noUi-base").bounding_box()
    places = [track["x"] + share * track["width"] for share in (0.2, 0.35, 0.5, 0.65, 0.8)]
    far = median(delay(page, page.mouse.click, x, track["y"] + 1) for x in places)
    page.locator(".noUi-handle").focus()
    back = median(delay(page, page.keyboard.press, "ArrowLeft") for _ in range(9))
    play = play_rate(page) if "interact" not in name else ""
    return f"{ahead:.0f}, {back:.0f} ms", f"{held[0]}, {held[1]}", f"{far:.0f} ms", play


if __name__ == "__main__":
    print("\n| | Round trip | Key to picture | Shown of 120 | Far jump | Play |")
    print("| --- " * 6 + "|")
    with (
        tempfile.TemporaryDirectory() as folder,
        chromium() as browser,
        Lab(browser, Path(folder)) as lab,
    ):
        for name in CELLS:
            print("|", " | ".join([name, "none", *measure(lab, name)]), "|", flush=True)
            with slow_link(lab, 0.150):
                print("|", " | ".join([name, "150 ms", *measure(lab, name)]), "|", flush=True)
