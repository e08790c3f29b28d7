"""The one place where the bytes of a user's file become text."""

import math

import charset_normalizer

from ..maze import MazeError

# Unicode, and what Excel saves as plain "CSV" in Western Europe, the Americas and China.
ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "gb18030"]


def decode(data: bytes) -> str:
    """The text in a file's bytes. Valid UTF-8 is always read as UTF-8.

    >>> decode("Nië Vüvö-Buçnönü".encode())
    'Nië Vüvö-Buçnönü'
    """
    # Without a threshold no reading is dropped for looking odd, as a maze or a list of names does.
    readings = charset_normalizer.from_bytes(data, cp_isolation=ENCODINGS, threshold=math.inf)
    if not readings:
        raise MazeError("This is not text. Save it as plain text or CSV, in UTF-8.")
    return str(min(readings, key=lambda reading: "utf_8" not in reading.could_be_from_charset))
