"""Real JupyterLab, or the classic notebook, on 127.0.0.1 and driven through Chromium."""

import json
import os
import secrets
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from html import escape
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

import matplotlib
import nbformat
import psutil
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

expect.set_options(timeout=30_000)
CHROMIUM = next(
    filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
)


# On Linux the browser gets only Matplotlib's fonts, so that text takes the same room everywhere.
FONTS = """<fontconfig>
    <dir>{matplotlib}/fonts/ttf</dir>
    <cachedir>{cache}</cachedir>
    <alias binding="same"><family>monospace</family>
        <prefer><family>DejaVu Sans Mono</family></prefer></alias>
    <match><edit name="family" mode="append_last"><string>DejaVu Sans</string></edit></match>
</fontconfig>"""


@contextmanager
def chromium():
    quiet = ["--disable-gpu", "--disable-background-networking", "--disable-component-update"]
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        fonts = Path(folder, "fonts.conf")
        places = {"matplotlib": escape(matplotlib.get_data_path()), "cache": escape(folder)}
        fonts.write_text(FONTS.format(**places), encoding="utf-8")
        env = os.environ | {"FONTCONFIG_FILE": str(fonts)}
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=quiet, env=env)


def wait_until(condition, seconds=120):
    """Ask again and again, and give the first answer that is true."""
    deadline = time.monotonic() + seconds
    while not (answer := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Still false after {seconds} seconds")
        time.sleep(0.1)
    return answer


class Server:
    """What the two kinds of notebook share. Options of `open` and `run` go to Playwright's page."""

    def __init__(self, browser, folder):
        self.browser, self.folder, self.numbers = browser, folder / "work", count()
        self.home, self.token = folder / "jupyter", secrets.token_hex(8)
        self.context = self.page = self.page_setup = None

    def __enter__(self):
        places = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"]
        self.folder.mkdir(parents=True, exist_ok=True)
        self.process = subprocess.Popen(
            [*self.program(), "--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0"],
            cwd=self.folder,
            env=os.environ | dict.fromkeys(places, str(self.home)) | {"JUPYTER_TOKEN": self.token},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        try:
            self.server = json.loads(wait_until(self.read_server_file))
        except TimeoutError:
            self.process.kill()
            raise
        return self

    def read_server_file(self):
        assert self.process.poll() is None, "Jupyter ended before it served anything"
        return "".join(file.read_text() for file in self.home.glob("jpserver-*.json"))

    def __exit__(self, *_):
        psutil.Process(self.server["pid"]).terminate()
        self.process.wait(60)

    def open(self, name, height=800, width=1280, **options):
        if self.page:
            self.page.close()
        self.name = name
        if self.page_setup != (self.server["url"], options):  # otherwise, keep the browser's cache
            self.page_setup = self.server["url"], options
            self.context = self.browser.new_context(**options)
        self.page = self.context.new_page()
        self.page.set_viewport_size({"width": width, "height": height})
        self.page.set_default_timeout(60_000)
        self.load(name)
        return self.page

    def write(self, *sources):
        """Make a notebook with these cells, and give its name."""
        name = f"test{next(self.numbers)}.ipynb"
        cells = [nbformat.v4.new_code_cell(source) for source in ["import mazelib as ml", *sources]]
        kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
        nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), self.folder / name)
        return name

    def run(self, *sources, **options):
        self.open(self.write(*sources), **options)
        self.run_all()
        return self.page

    def expect_value(self, expression, value):
        """Wait until an expression in the kernel has this value. Widgets' messages may be late."""
        deadline = time.monotonic() + 30
        while (seen := self.evaluate(expression)) != repr(value):
            assert time.monotonic() < deadline, f"{expression} is {seen}, not {value!r}"


class Lab(Server):
    def program(self):
        self.setting("apputils-extension/notification", fetchNews="false")
        self.setting("notebook-extension/tracker", windowingMode="none")
        return [
            *[sys.executable, "-m", "mazelib", "lab", self.folder],
            "--LabApp.expose_app_in_browser=True",
            "--LabApp.news_url=",
            "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
            "--LabApp.extension_manager=readonly",
        ]

    def setting(self, plugin, **values):
        file = self.home / "lab/user-settings/@jupyterlab" / f"{plugin}.jupyterlab-settings"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps(values))

    def load(self, name):
        workspace = f"lab/workspaces/w{next(self.numbers)}"
        self.page.goto(f"{self.server['url']}{workspace}/tree/{name}?token={self.token}")
        self.wait_for_kernel()

    def run(self, *sources, height=800, width=1280, **options):
        """Run a new notebook with a new kernel. JupyterLab is slow to load, so its page is kept."""
        if self.page_setup != (self.server["url"], options):
            return super().run(*sources, height=height, width=width, **options)
        self.name = self.write(*sources)
        self.page.set_viewport_size({"width": width, "height": height})
        self.page.evaluate("""async () => {
            for (const widget of [...jupyterapp.shell.widgets("main")]) widget.dispose();
            await jupyterapp.serviceManager.sessions.shutdownAll();
        }""")
        self.command("docmanager:open", path=self.name)
        self.wait_for_kernel()
        self.run_all()
        return self.page

    def wait_for_kernel(self):
        self.page.wait_for_function(
            "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status"
            " == 'idle'"
        )
        expect(self.page.locator("#jupyterlab-splash")).to_have_count(0)

    def command(self, name, **arguments):
        script = "async ([name, args]) => { await jupyterapp.commands.execute(name, args) }"
        self.page.evaluate(script, [name, arguments])

    def run_all(self):
        self.command("notebook:run-all-cells")

    def restart_kernel(self):
        self.page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")

    def evaluate(self, expression):
        """The repr of an expression in the kernel."""
        script = """async (value) => {
            const { kernel } = jupyterapp.shell.currentWidget.sessionContext.session;
            const request = { code: "", silent: true, user_expressions: { value } };
            return (await kernel.requestExecute(request).done).content.user_expressions.value;
        }"""
        return self.page.wait_for_function(script, arg=expression).json_value()["data"][
            "text/plain"
        ]

    def sources(self):
        return self.page.evaluate(
            "[...jupyterapp.shell.currentWidget.model.cells].map((cell) => cell.toJSON().source)"
        )

    def save_and_shut_down(self):
        self.page.evaluate("jupyterapp.shell.currentWidget.context.save()")
        self.page.evaluate("jupyterapp.shell.currentWidget.sessionContext.shutdown()")


class ClassicNotebook(Server):
    """The classic notebook, served by the Python of another environment."""

    def __init__(self, browser, folder, python):
        super().__init__(browser, folder)
        self.python = python

    def program(self):
        return [self.python, "-m", "nbclassic"]

    def load(self, name):
        self.page.goto(f"{self.server['url']}notebooks/{name}?token={self.token}")
        self.page.wait_for_function(
            "window.Jupyter?.notebook?.kernel?.info_reply.status && Jupyter.notebook.kernel"
            ".widget_manager && true"
        )
        # The manager asks the kernel twice for its old widgets, and would take new ones for those.
        for _ in range(3):
            self.evaluate("0")

    def run_all(self):
        self.page.evaluate("void Jupyter.notebook.execute_all_cells()")

    def restart_kernel(self):
        self.page.evaluate("void Jupyter.notebook.kernel.restart()")

    def evaluate(self, expression):
        script = """(value) => new Promise((done) => Jupyter.notebook.kernel.execute(
            "",
            { shell: { reply: (reply) => done(reply.content.user_expressions.value) } },
            { user_expressions: { value } },
        ))"""
        return self.page.wait_for_function(script, arg=expression).json_value()["data"][
            "text/plain"
        ]

    def sources(self):
        return self.page.evaluate("Jupyter.notebook.get_cells().map((cell) => cell.get_text())")

    def save_and_shut_down(self):
        self.page.evaluate("void Jupyter.notebook.save_notebook()")
        self.page.wait_for_function("!Jupyter.notebook.dirty")
        self.page.evaluate("void Jupyter.notebook.session.delete()")


def press(page, name):
    page.get_by_role("button", name=name).first.click()


def resize(page, width, height):
    """Give JupyterLab's window a size, and wait until all is laid out for it."""
    page.set_viewport_size({"width": width, "height": height})
    page.wait_for_function(f"document.querySelector('#main').offsetWidth == {width}")
    page.evaluate("""async () => {
        const layout = () => JSON.stringify([...document.querySelectorAll(".ml-lane > *")].map(
            (part) => part.getBoundingClientRect()));
        for (let before, unchanged = 0; unchanged < 3; before = layout()) {
            await new Promise(requestAnimationFrame);
            unchanged = layout() === before ? unchanged + 1 : 0;
        }
    }""")


def cut_off(page):
    """The parts of our widgets whose content does not fit. Only code may scroll, and only down."""
    return page.evaluate("""() => [...document.querySelectorAll(
        ".ml-live, .ml-heading, .ml-reason, .ml-source, .ml-source > *, .ml-box, .ml-row"
    )].filter((part) => part.scrollWidth > part.clientWidth + 1
        || (part.scrollHeight > part.clientHeight + 1 && !part.matches(".ml-source"))
    ).map((part) => `${part.className}: ${part.innerText.slice(0, 40)}`)""")


def accessibility_faults(page, selector):
    faults = Axe().run(page, {"include": [selector]}).response["violations"]
    return [(fault["id"], node["html"]) for fault in faults for node in fault["nodes"]]


def point(widget, row, col):
    """Where a cell of a quiz or an editor is on the screen."""
    script = """(input, [row, col]) => {
        const { left, top, cell } = JSON.parse(input.dataset.geometry);
        const box = input.getBoundingClientRect();
        const zoom = box.width / input.querySelector("img").naturalWidth;
        const [x, y] = [left + (col + 0.5) * cell, top + (row + 0.5) * cell];
        return [box.x + zoom * x, box.y + zoom * y];
    }"""
    return widget.locator(".ml-maze-input").evaluate(script, [row, col])
