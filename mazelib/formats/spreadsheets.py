"""Write CSV files that a spreadsheet will open."""

import csv
from collections.abc import Iterable

from .files import PathLike, replacing


def write_csv(path: PathLike, rows: Iterable[Iterable[object]], delimiter: str = ",") -> None:
    """Write the rows as UTF-8, with the byte order mark that Excel needs."""
    with replacing(path) as draft, draft.open("w", encoding="utf-8-sig", newline="") as stream:
        csv.writer(stream, delimiter=delimiter).writerows(rows)


def as_text(value: str) -> str:
    """Return the text, after an apostrophe if a spreadsheet would run it as a formula.

    >>> as_text("=1+1"), as_text("Ada")
    ("'=1+1", 'Ada')
    """
    return f"'{value}" if value.lstrip().startswith(("=", "+", "-", "@")) else value
