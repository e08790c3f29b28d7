"""A pytest plugin for the doctests as well as the tests."""

import matplotlib
import matplotlib.pyplot as plt
import pytest

matplotlib.use("agg")


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    yield
    plt.close("all")


@pytest.hookimpl(tryfirst=True)  # before xdist reads the marks
def pytest_collection_modifyitems(items):
    """Keep the cells of each notebook on one worker, where they run in order."""
    for item in items:
        if item.path.suffix == ".ipynb":
            item.add_marker(pytest.mark.xdist_group(item.path.stem))


def pytest_collectstart(collector):
    """nbval compares no PNG, but would compare the copy of it that carries its alt text."""
    if hasattr(collector, "skip_compare"):
        collector.skip_compare += ("text/html",)
