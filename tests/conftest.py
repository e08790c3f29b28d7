import os

import pytest
from hypothesis import settings
from lab import CHROMIUM, Lab, chromium

settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def needs():
    """Skip a test that lacks something. CI must lack nothing, so there it fails."""
    return pytest.fail if "MAZELIB_NEEDS_BROWSER" in os.environ else pytest.skip


@pytest.fixture(scope="module")
def browser(needs):
    if CHROMIUM is None:
        needs("needs Chromium")
    with chromium() as running:
        yield running


@pytest.fixture(scope="module")
def lab(browser, tmp_path_factory):
    with Lab(browser, tmp_path_factory.mktemp("lab")) as running:
        yield running
