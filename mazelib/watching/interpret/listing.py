"""The source text that a player shows, and where each line that ran is in it."""

import inspect
import linecache
from collections.abc import Iterable
from contextlib import suppress
from textwrap import dedent
from tokenize import TokenError


class Listing:
    """Blocks of source, one after another."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self.numbers: list[int] = []  # of each line in its own file or cell, or 0 for a gap
        self.own_lines = 0  # how many the first block has
        self._shifts: dict[tuple[str, int], int] = {}
        self._index: dict[tuple[str, int], int] = {}

    def add(self, file: str, first_line: int, block: list[str]) -> None:
        """Add some lines of a file, as they are."""
        self.own_lines = self.own_lines or len(block)
        if self.lines and block:
            self.lines.append("")
            self.numbers.append(0)
        for number, text in enumerate(block, first_line):
            self._index[file, number] = len(self.lines)
            self.numbers.append(number)
            self.lines.append(text.rstrip("\r\n"))

    def add_blocks(self, starts: Iterable[tuple[str, int]]) -> None:
        """Add the function or statement that begins at each (file, line), unless it is listed."""
        for file, first_line in sorted(set(starts)):
            if (file, first_line) not in self._index:
                rest = linecache.getlines(file)[first_line - 1 :]
                block = rest[:1]
                if block and block[0].lstrip().startswith(("def ", "async def ", "@")):
                    with suppress(SyntaxError, TokenError):
                        block = inspect.getblock(rest)
                moved = dedent("".join(block)).split("\n")[: len(block)]
                self.add(file, first_line, moved)
                for number, (old, new) in enumerate(zip(block, moved), first_line):
                    self._shifts[file, number] = len(old.rstrip()) - len(new.rstrip())

    def index(self, file: str, line: int, missing: int = 0) -> int:
        """Return where a line of a file is in the listing."""
        return self._index.get((file, line), missing)

    def shift(self, file: str, line: int) -> int:
        """Return how much of its indentation a line has lost, as that of a method does."""
        return self._shifts.get((file, line), 0)
