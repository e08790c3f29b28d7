"""The one place where the bytes of a user's file become text."""

import codecs

from ..core.maze import MazeError

BYTE_ORDER_MARKS = {  # UTF-32 comes first, because its mark begins with that of UTF-16
    (codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE): "utf-32",
    (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE): "utf-16",
    (codecs.BOM_UTF8,): "utf-8-sig",
}
REMEDIES = (
    'Save it again as UTF-8, which Excel calls "CSV UTF-8". Or name its encoding, '
    'as in encoding="cp1252", or --encoding cp1252 in a command.'
)


def decode(data: bytes, encoding: str | None = None) -> str:
    """Return a file's text: as its byte order mark says, or in `encoding`, or in UTF-8.

    >>> decode("Łukasz".encode()), decode("Łukasz".encode("cp1250"), "cp1250")
    ('Łukasz', 'Łukasz')
    """
    marked = [name for marks, name in BYTE_ORDER_MARKS.items() if data.startswith(marks)]
    encoding = marked[0] if marked else encoding or "UTF-8"
    try:
        text = data.decode(encoding)
    except (LookupError, TypeError):
        raise MazeError(f"There is no text encoding called {encoding!r}. Try cp1252.") from None
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise MazeError(f"Line {line} is not {encoding} text. {REMEDIES}") from None
    if "\0" in text:
        raise MazeError(f"This is not text in {encoding}: it has zero bytes. {REMEDIES}")
    return text
