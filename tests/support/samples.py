"""Read the sample answers in submissions/."""

import linecache
from typing import NamedTuple

from places import DATA


class Sample(NamedTuple):
    task: str
    expected: str
    source: str


def _read(file):
    heading, _, source = file.read_text(encoding="utf-8").partition("\n")
    return Sample(heading.removeprefix("# task: "), file.parent.name, source)


FILES = sorted((DATA / "submissions").glob("*/*.py"))
SAMPLES = {file.stem: _read(file) for file in FILES}


def define(source):
    """Define `answer` as a notebook's cell does."""
    file, names = f"<cell {hash(source)}>", {"__name__": "__main__"}
    linecache.cache[file] = len(source), None, source.splitlines(keepends=True), file
    exec(compile(source, file, "exec"), names)
    return names["answer"]


def sample(name):
    return define(SAMPLES[name].source)
