"""What a student's code can reach while it is graded."""

import os
import socket
import sqlite3
from contextlib import closing

import pytest
from samples import define

from mazelib.course.execution import landlock, sandbox
from mazelib.course.execution.confined_child import confine_children
from mazelib.running.process import python_environment
from mazelib.running.runner import Runner

pytestmark = pytest.mark.xdist_group("sandbox")
RUN = """
def answer(code, course):
    import ctypes, io, os, pathlib, shutil, socket, sqlite3, subprocess, sys, numpy
    return eval(code)
"""


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    folder = tmp_path_factory.mktemp("course")
    (folder / "secret.txt").write_text("7")
    with closing(sqlite3.connect(folder / "marks.db")) as database:
        database.execute("create table marks (points)")
    return folder


@pytest.fixture(scope="module")
def confined(course, tmp_path_factory):
    """Work out an expression in a confined child. `course` in it is a private folder."""
    own, home = tmp_path_factory.mktemp("own"), tmp_path_factory.mktemp("home")
    variables = python_environment() | {"SITE_TOKEN": "secret"}
    with pytest.MonkeyPatch.context() as patch, Runner(define(RUN)) as runner:
        patch.setattr(Runner.settings, "start_child", None)  # so that it is put back afterwards
        confine_children(sandbox.make_sandbox(own, home, variables, [course]))
        yield lambda code: runner.call(code, str(course))


@pytest.mark.parametrize(
    "code",
    [
        "open(course + '/secret.txt').read()",
        "open(course + '/new.txt', 'w')",
        "open(os.path.relpath(course) + '/secret.txt').read()",
        "io.FileIO(course + '/secret.txt').read()",
        "numpy.fromfile(course + '/secret.txt', 'u1')",
        "os.listdir(course)",
        "os.remove(course + '/secret.txt')",
        "shutil.copy(course + '/secret.txt', 'mine.txt')",
        "os.link(course + '/secret.txt', 'mine.txt')",
        "open(sys.modules['mazelib'].__file__, 'a')",
        "open(pathlib.Path(sys.modules['mazelib'].__file__).parents[1] / 'README.md').read()",
        "os.chmod(os.open(sys.modules['mazelib'].__file__, os.O_RDONLY), 0o644)",
        "os.system('echo')",
        "subprocess.run([sys.executable, '-V'])",
        "ctypes.CDLL('any')",
        "sys.settrace(None)",
    ],
)
def test_the_audit_hook_refuses(confined, course, code):
    assert "While it is graded" in confined(code).why
    assert sorted(path.name for path in course.iterdir()) == ["marks.db", "secret.txt"]


@pytest.mark.skipif(os.chmod not in os.supports_dir_fd, reason="this system has no dir_fd")
def test_a_path_from_an_open_folder_is_followed_to_its_end(confined, course):
    folder = "os.open('/usr', os.O_RDONLY)"
    assert "While it is graded" in confined(f"os.chmod('..' + course, 0o777, dir_fd={folder})").why
    assert confined("os.makedirs('a/b') or shutil.rmtree('a')").ending == "returned"


def test_a_connection_is_refused(confined):
    with socket.create_server(("127.0.0.1", 0)) as server:
        run = confined(f"socket.create_connection({server.getsockname()})")
    assert "may not open a connection" in run.why


def test_a_library_that_opens_files_from_c_is_refused_too(confined):
    run = confined(
        "sqlite3.connect(course + '/marks.db').execute('select * from marks').fetchall()"
    )
    assert run.error == ("OperationalError" if landlock.version() else "PermissionError")


def test_its_own_folder_and_the_libraries_work_and_no_token_is_passed_on(confined):
    assert confined("pathlib.Path('mine.txt').write_text('abc')").value == 3
    assert confined("__import__('statistics').median([1, 2, 9])").value == 2
    assert confined("__import__('asyncio').run(__import__('asyncio').sleep(0, 5))").value == 5
    assert confined("'SITE_TOKEN' in os.environ").value is False
