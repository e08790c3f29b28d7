import shutil

import pytest
from classroom import KEY, mazelib
from nbgrader.converters import GenerateAssignment

from mazelib.course.commands.grading import convert
from mazelib.course.storage.folder import open_course


@pytest.fixture(scope="session")
def empty_course(tmp_path_factory):
    """A course that has released `hw`, the assignment that `new` makes. Do not change it."""
    home = tmp_path_factory.mktemp("course")
    mazelib("init", home, "--key", KEY)
    mazelib("new", "hw", "--course", home)
    assert convert(open_course(home), GenerateAssignment, "hw")
    return home


@pytest.fixture
def course(empty_course, tmp_path):
    return open_course(shutil.copytree(empty_course, tmp_path / "cs_101_fall"))
