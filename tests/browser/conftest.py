import pytest
from lab import Lab


@pytest.fixture(scope="package")
def browser(open_browser):
    with open_browser() as running:
        yield running


@pytest.fixture(scope="package")
def lab(browser, tmp_path_factory):
    with Lab(browser, tmp_path_factory.mktemp("lab")) as running:
        yield running
