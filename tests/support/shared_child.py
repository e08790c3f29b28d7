"""A fixture for modules with hundreds of checks, most of whose time would go on starting Python."""

import pytest

from mazelib.checking import trials
from mazelib.running.runner import Runner


@pytest.fixture(scope="module")
def shared_child():
    """Let each Runner take over the child process of the one before it, and give up sooner."""
    idle = []
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Runner.settings, "idle_children", idle)
        patch.setattr(trials, "BASE_LINES", 100_000)
        yield
    for child in idle:
        child.kill()
