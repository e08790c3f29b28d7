"""A fixture for modules with hundreds of checks, most of whose time would go on starting Python."""

import importlib

import pytest

from mazelib.checking import trials
from mazelib.running.runner import Runner


@pytest.fixture(scope="module")
def shared_child():
    """Let each `check` take over the child process of the one before it, and give up sooner."""
    idle = []

    class SharingRunner(Runner):
        def __enter__(self):
            if idle:
                self._child = idle.pop()
                self._child.load(self._packed_function)
            return self

        def __exit__(self, *_):
            if self._child:
                idle.append(self._child)

    with pytest.MonkeyPatch.context() as patch:
        check = importlib.import_module("mazelib.checking.check")
        patch.setattr(check, "Runner", SharingRunner)
        patch.setattr(trials, "BASE_LINES", 100_000)
        yield
    for child in idle:
        child.kill()
