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


def pytest_collectstart(collector):
    """nbval compares no PNG, but would compare the copy of it that carries its alt text."""
    if hasattr(collector, "skip_compare"):
        collector.skip_compare += ("text/html",)
