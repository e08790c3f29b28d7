import shutil
from functools import cache
from unittest import mock

import pytest
from classroom import KEY, mazelib
from nbgrader import api
from nbgrader.converters import GenerateAssignment

from mazelib.course.folder import open_course
from mazelib.course.grading import convert


@pytest.fixture(scope="session")
def alembic_once():
    """It takes seconds to give each new gradebook the same version."""
    with mock.patch.object(api, "get_alembic_version", cache(api.get_alembic_version)):
        yield


@pytest.fixture(scope="session")
def empty_course(tmp_path_factory, alembic_once):
    """A course that has released `hw`, the assignment that `new` makes. Do not change it."""
    home = tmp_path_factory.mktemp("course")
    mazelib("init", home, "--key", KEY)
    mazelib("new", "hw", "--course", home)
    assert convert(open_course(home), GenerateAssignment, "hw")
    return home


@pytest.fixture
def course(empty_course, tmp_path):
    return open_course(shutil.copytree(empty_course, tmp_path / "cs_101_fall"))
