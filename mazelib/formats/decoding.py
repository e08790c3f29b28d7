"""The one place where the bytes of a user's file become text."""

import math

import charset_normalizer

from ..core.maze import MazeError

# Unicode, and what Excel saves as plain "CSV" in Western Europe, the Americas and China.
ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "gb18030"]
WIDE_ENCODINGS = ["utf_16", "utf_32", "utf_16_le", "utf_16_be"]  # only these have zero bytes


def decode(data: bytes) -> str:
    """The text in a file's bytes. Valid UTF-8 is always read as UTF-8.

    >>> decode("Nië Vüvö-Buçnönü".encode())
    'Nië Vüvö-Buçnönü'
    """
    encodings = WIDE_ENCODINGS if b"\0" in data else ENCODINGS
    # Without a threshold no reading is dropped for looking odd, as a maze or a list of names does.
    readings = charset_normalizer.from_bytes(data, cp_isolation=encodings, threshold=math.inf)
    if not readings:
        raise MazeError("This is not text. Save it as plain text or CSV, in UTF-8.")
    # The library's own first choice can garble UTF-8, or swap the bytes of UTF-16 and its lines.
    return str(max(readings, key=lambda r: ("utf_8" in r.could_be_from_charset, "\n" in str(r))))
