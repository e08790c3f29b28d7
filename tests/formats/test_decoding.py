"""Bytes become text as UTF-8, as their byte order mark says, or as the user says."""

from pathlib import Path

import pytest

import mazelib as ml
from mazelib.formats.decoding import decode

NAMES = "Łukasz\nДарья\n李\nZoë"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
@pytest.mark.parametrize("named", [None, "cp1252"])
def test_a_byte_order_mark_settles_the_encoding(encoding, named):
    assert decode(f"\ufeff{NAMES}".encode(encoding), named) == NAMES


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("Łukasz", "cp1250"), ("Дарья", "cp1251"), ("Zoë", "cp1252"), ("Bo", "utf-16-le")],
)
def test_any_other_encoding_is_asked_for(name, encoding):
    data = f"name\n{name}".encode(encoding)
    with pytest.raises(ml.MazeError, match=r"CSV UTF-8.*encoding=.*--encoding"):
        decode(data)
    assert decode(data, encoding) == f"name\n{name}"


def test_load_and_parse_take_an_encoding():
    data = "S █\n█ G".encode("cp437")
    Path("dos.txt").write_bytes(data)
    with pytest.raises(ml.MazeError, match=r"dos\.txt: Line 1 is not UTF-8"):
        ml.load("dos.txt")
    maze = ml.parse("S.#\n#.G")
    assert ml.load("dos.txt", encoding="cp437") == ml.parse(data, encoding="cp437") == maze


@pytest.mark.parametrize("encoding", ["western", "base64", 1252])
def test_an_unknown_encoding_is_named(encoding):
    with pytest.raises(ml.MazeError, match="no text encoding called"):
        ml.parse(b"S.G", encoding=encoding)
