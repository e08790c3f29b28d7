"""The panels beside a run's code, as plain data. The player gets them as HTML, made here."""

from collections.abc import Sequence
from html import escape
from typing import Literal, NamedTuple

# Each style has a class ml-STYLE in static/widgets.css, and a look in sheet.py.
PieceStyle = Literal["text", "index", "name", "code", "chip", "changed", "tag"]
RowStyle = Literal["plain", "entry", "in", "out", "call", "leaving", "more", "printed", "note"]


class Piece(NamedTuple):
    """Some text in one style. `whole` is what a shortened text stands for, shown on hovering."""

    text: str
    style: PieceStyle = "text"
    whole: str = ""
    step: int | None = None  # that a click on it goes to

    def html(self) -> str:
        title = f' title="{escape(self.whole)}"' if self.whole else ""
        link = "" if self.step is None else f' data-goes-to="{self.step}"'
        return f'<span class="ml-{self.style}"{title}{link}>{escape(self.text)}</span>'


class Row(NamedTuple):
    """One line of a panel, which wraps if it is long. A click on it may go to a `step`."""

    pieces: Sequence[Piece] = ()
    style: RowStyle = "plain"
    step: int | None = None

    @property
    def gap(self) -> str:
        """The separator between the pieces. A note has none, since it is one sentence."""
        return "" if self.style == "note" else " "

    @property
    def text(self) -> str:
        return self.gap.join(piece.text for piece in self.pieces)

    def html(self) -> str:
        link = ""
        if self.step is not None:
            link = f' data-goes-to="{self.step}" role="link" tabindex="0"'
        pieces = self.gap.join(piece.html() for piece in self.pieces)
        return f'<div class="ml-row ml-{self.style}"{link}>{pieces}</div>'


class Panel(NamedTuple):
    """Rows under a heading, if it has a title. It keeps room for `min_lines`, so as not to jump."""

    title: str
    about: str
    rows: Sequence[Row]
    min_lines: int = 0

    @property
    def text(self) -> str:
        return "\n".join([f"{self.title} {self.about}", *(row.text for row in self.rows)]).strip()

    def html(self) -> str:
        heading = f"<div><b>{escape(self.title)}</b> <small>{escape(self.about)}</small></div>"
        inside = (heading if self.title else "") + "".join(row.html() for row in self.rows)
        return f'<div class="ml-box" style="--lines:{self.min_lines}">{inside}</div>'


def entry(*pieces: Piece, enters: str = "", leaves: str = "") -> Row:
    """Return the row of an entry of a stack or a queue.

    If the entry enters or leaves at this step, `enters` or `leaves` names the operation.

    >>> entry(Piece("(1, 2)", "name"), enters="push").text
    '(1, 2) ← push'
    """
    if enters:
        return Row([*pieces, Piece(f"← {enters}", "tag")], "in")
    if leaves:
        return Row([*pieces, Piece(f"→ {leaves}", "tag")], "out")
    return Row(pieces, "entry")


def more(count: int) -> Row:
    """Return the row that counts the rows which a panel leaves out."""
    return Row([Piece(f"⋮ {count:,} more")], "more")


def note(text: str) -> Row:
    """Return a row in small print. Text in backticks is shown as code."""
    parts = enumerate(text.split("`"))
    return Row([Piece(part, "code" if index % 2 else "text") for index, part in parts], "note")
