"""One file that a student has uploaded, and what is in it."""

import json
import re
import zipfile
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from ..storage.notebooks import MAX_BYTES, MAX_CELLS

_TYPED_ID = re.compile(r"""^STUDENT_ID *= *(["']?)(?P<id>.{0,200}?)\1 *(#.*)?$""", re.MULTILINE)
_NOTEBOOK_ENDINGS = (".ipynb", ".ipynb.json", ".ipynb.txt")


class Contents(NamedTuple):
    """The few facts about a notebook that collection needs. A damaged one has none of them."""

    problem: str = ""  # why it cannot be graded; it follows the file's name in a sentence
    titles: frozenset[str] = frozenset()  # the first line of each cell of text
    checksums: frozenset[str] = frozenset()  # which nbgrader gave its cells at the release
    typed_id: str = ""


@dataclass(eq=False)
class Upload:
    """One file. It is read when it is needed and is not kept, so a large class fits in memory."""

    name: str
    size: int
    order: float  # Canvas's file id or Moodle's time: later uploads have larger numbers
    read: Callable[[], bytes] | None  # None for a link
    is_late: bool = False
    is_order_known: bool = True

    @cached_property
    def contents(self) -> Contents:
        """The facts about the notebook in this file, or the reason why it has none."""
        if self.read is None:
            return Contents("is a link, which is not followed")
        if not self.name.lower().endswith(_NOTEBOOK_ENDINGS):
            return Contents("is not a notebook")
        if self.size > MAX_BYTES:
            return Contents(f"is over the limit of {MAX_BYTES // 10**6} MB")
        try:
            return contents_of(self.read())
        except (OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error):
            return Contents("could not be unpacked, so download it again")


def contents_of(data: bytes) -> Contents:
    """Return the facts about a notebook, from the bytes of its file.

    >>> contents_of(b'{"cells": [{"cell_type": "code", "source": ["STUDENT_ID = 7"]}]}').typed_id
    '7'
    """
    if not data.strip():
        return Contents("is empty")
    try:
        cells = json.loads(data)["cells"]
        if len(cells) > MAX_CELLS:
            return Contents(f"is over the limit of {MAX_CELLS:,} cells")
        sources = ["".join(cell["source"]).strip() for cell in cells]
        texts = [text for cell, text in zip(cells, sources) if cell["cell_type"] != "code"]
        found = [cell.get("metadata", {}).get("nbgrader", {}).get("checksum") for cell in cells]
        checksums = frozenset(filter(None, found))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return Contents()
    if not any(sources):
        return Contents("is empty")
    typed = _TYPED_ID.search("\n".join(sources))
    titles = frozenset(text.split("\n")[0].strip()[:200] for text in texts)
    return Contents("", titles, checksums, typed["id"] if typed else "")
