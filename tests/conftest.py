import gc
import os

import pytest
from hypothesis import settings
from lab import CHROMIUM, chromium

settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def needs():
    """Skip a test that lacks something. CI must lack nothing, so there it fails."""
    return pytest.fail if "MAZELIB_NEEDS_BROWSER" in os.environ else pytest.skip


@pytest.fixture(scope="session")
def open_browser(needs):
    """Return a context manager for Chromium. While it is open, its event loop is running."""
    if CHROMIUM is None:
        needs("needs Chromium")
    return chromium


def pytest_collection_finish():
    # `watch_code` and the garbage collector go through all objects, and most belong to pytest.
    gc.freeze()
