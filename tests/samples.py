"""Read the sample answers in submissions/."""

import linecache
import re
from pathlib import Path
from typing import NamedTuple


class Sample(NamedTuple):
    task: str
    expected: str
    source: str


def _read():
    samples = {}
    for file in ["right.txt", "wrong.txt"]:
        text = (Path(__file__).parent / "submissions" / file).read_text(encoding="utf-8")
        for block in text.split("=== ")[1:]:
            heading, _, source = block.partition("\n")
            name, task, expected, *base = heading.split()
            if base:
                edits, source = source.splitlines(), samples[base[1]].source
                for edit in edits:
                    old, new = re.split(" ==> ?", edit.replace("\\n", "\n"))
                    assert old in source, f"{name}: {old!r} is not in {base[1]}"
                    source = source.replace(old, new)
            samples[name] = Sample(task, expected, source)
    return samples


SAMPLES = _read()


def define(source):
    """Define `answer` as a notebook's cell does."""
    file, names = f"<cell {hash(source)}>", {"__name__": "__main__"}
    linecache.cache[file] = len(source), None, source.splitlines(keepends=True), file
    exec(compile(source, file, "exec"), names)
    return names["answer"]


def sample(name):
    return define(SAMPLES[name].source)
