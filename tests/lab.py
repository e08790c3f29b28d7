"""Real JupyterLab, on 127.0.0.1, driven through Chromium."""

import json
import os
import secrets
import subprocess
import sys
import time
from itertools import count

import nbformat
import psutil
from playwright.sync_api import expect

expect.set_options(timeout=60_000)


class Lab:
    def __init__(self, browser, folder):
        self.browser, self.folder, self.numbers = browser, folder / "work", count()
        self.home, self.token = folder / "jupyter", secrets.token_hex(8)
        self.page = None

    def __enter__(self):
        places = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"]
        options = [
            *["--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0"],
            f"--IdentityProvider.token={self.token}",
            "--LabApp.expose_app_in_browser=True",
            "--LabApp.news_url=",
            "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
            "--LabApp.extension_manager=readonly",
        ]
        self.setting("apputils-extension/notification", fetchNews="false")
        self.setting("notebook-extension/tracker", windowingMode="none")
        self.process = subprocess.Popen(
            [sys.executable, "-m", "mazelib", "lab", self.folder, *options],
            env=os.environ | dict.fromkeys(places, str(self.home)),
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        for _ in range(600):
            time.sleep(0.1)
            for file in self.home.glob("jpserver-*.json"):
                if text := file.read_text():
                    self.server = json.loads(text)
                    return self
        self.process.kill()
        raise TimeoutError("JupyterLab did not start")

    def __exit__(self, *_):
        psutil.Process(self.server["pid"]).terminate()
        self.process.wait(60)

    def setting(self, plugin, **values):
        file = self.home / "lab/user-settings/@jupyterlab" / f"{plugin}.jupyterlab-settings"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps(values))

    def open(self, name, height=800):
        if self.page:
            self.page.close()
        self.page = self.browser.new_page(viewport={"width": 1280, "height": height})
        self.page.set_default_timeout(60_000)
        workspace = f"lab/workspaces/w{next(self.numbers)}"
        self.page.goto(f"{self.server['url']}{workspace}/tree/{name}?token={self.token}")
        expect(
            self.page.locator(".jp-Notebook-ExecutionIndicator[data-status=idle]")
        ).to_be_visible()
        self.page.wait_for_function(
            "jupyterapp.shell.currentWidget?.sessionContext?.session?.kernel?.status == 'idle'"
        )
        return self.page

    def run(self, *sources, height=800):
        name = f"test{next(self.numbers)}.ipynb"
        cells = [nbformat.v4.new_code_cell(source) for source in ["import mazelib as ml", *sources]]
        kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
        nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), self.folder / name)
        self.open(name, height)
        self.command("notebook:run-all-cells")
        return self.page

    def command(self, name, **arguments):
        script = "async ([name, args]) => { await jupyterapp.commands.execute(name, args) }"
        self.page.evaluate(script, [name, arguments])


def point(pad, row, col):
    """Where a cell of a quiz or an editor is on the screen."""
    frame, box = json.loads(pad.get_attribute("data-frame")), pad.locator("img").bounding_box()
    zoom = box["width"] / frame["width"]
    return (
        box["x"] + zoom * (frame["left"] + (col + 0.5) * frame["cell"]),
        box["y"] + zoom * (frame["top"] + (row + 0.5) * frame["cell"]),
    )
