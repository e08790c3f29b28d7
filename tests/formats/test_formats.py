import io
import struct
import zlib
from contextlib import suppress
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from oracle import mazes
from PIL import Image

import mazelib as ml

GRID = [[1, 1, 1, 1, 1], [1, 0, 0, 0, 1], [1, 1, 1, 0, 1], [1, 0, 0, 0, 1], [1, 1, 1, 1, 1]]
MAZE = ml.Maze(GRID, (1, 1), (3, 1))
TEXT = "#####\n#S..#\n###.#\n#G..#\n#####"
NUMBERS = "1,1,1,1,1\n1,2,0,0,1\n1,1,1,0,1\n1,3,0,0,1\n1,1,1,1,1"
KINDS = {
    "ours": TEXT,
    "spaces": "#####\n#A  #\n### #\n#B  #\n#####",
    "blocks": TEXT.replace("#", "█"),
    "squares": TEXT.replace("#", "■").replace(".", "□").replace("G", "E"),
    "stars": TEXT.replace("#", "*").replace(".", " "),
    "crosses": TEXT.replace("#", "X").replace(".", "O").replace("G", "F"),
    "drawn path": "#####\n#S**#\n###+#\n#G++#\n#####",
    "spaced out": "\n".join(map(" ".join, TEXT.split())),
    "characters in CSV": "\n".join(map(",".join, TEXT.split())),
    "size line": "5 5\n" + TEXT,
    "commas": NUMBERS,
    "semicolons": NUMBERS.replace(",", ";"),
    "tabs": NUMBERS.replace(",", "\t"),
    "blanks": "5 5\n" + NUMBERS.replace(",", " "),
    "packed": NUMBERS.replace(",", ""),
    "trailing commas": NUMBERS.replace("\n", ",\n") + ",\n,,,,,",
    "quoted": '"' + NUMBERS.replace(",", '","').replace("\n", '"\n"') + '"',
    "floats": NUMBERS.replace(",", ".0 ").replace("\n", ".000e+00\n"),
    "Excel's hint": "sep=;\n" + NUMBERS.replace(",", ";"),
    "data frame": ",0,1,2,3,4\n" + "\n".join(f"{n},{r}" for n, r in enumerate(NUMBERS.split())),
    "C": "int m[5][5] = { // the maze\n{" + NUMBERS.replace("\n", "},\n{") + "},\n};",
    "Java": "int[][] maze = new int[][]{{" + NUMBERS.replace("\n", "}, {") + "}};",
    "Python": "maze = np.array([\n  ["
    + NUMBERS.replace("\n", "],  # a row\n  [")
    + "]], dtype=int)",
    "JSON": "[\n [\n" + NUMBERS.replace("\n", "],\n [").replace(",0", ",\n0") + "\n]\n]",
    "NumPy's print": "[[" + NUMBERS.replace("\n", "]\n [").replace(",", " ") + "]]",
    "printed rows": "[" + NUMBERS.replace("\n", "]\n[") + "]",
    "list of strings": 'maze = [\n"' + TEXT.replace("\n", '",\n"') + '",\n]',
    "Pacman": "%%%%%  \n%P G%\n%%%o%\n%. 1% \n%%%%%",
    "wall art": "+---+---+\n| S     |\n+---+   +\n| G     |\n+---+---+",
    "micromouse": "o--o--o\n|P    |\no--o  o\n| G   |\no--o--o",
    "narrow art": "2 2\n+-+-+\n|S  |\n+-+ +\n|G  |\n+-+-+",
}
SAVINGS = {
    "as it is": lambda text: text,
    "BOM": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r"),
    "blank lines": lambda text: f"\n \n{text}\n\n",
    "title": lambda text: f"Week 4: practice maze (10 points)\n\n{text}",
    "comment": lambda text: f"# Maze 1\n{text}",
    "indented": lambda text: "\n    " + text.replace("\n", "\n    ") + "\n    ",
    "lower case": str.lower,
    "trailing spaces": lambda text: text.replace("\n", " \n"),
}


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_reads_the_same_however_it_is_saved(kind, saving):
    assert ml.parse(SAVINGS[saving](KINDS[kind])) == MAZE


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("--@\n@--", "S.#\n#.G"),
        ("+++ +\n  S     \n++++", "###G#\nG.S.G\n####G"),
        ("type octile\nheight 2\nwidth 3\nmap\nG@T\nS.W", "S##\n.G#"),
        ('  cell  ,E,W,N,S\n"(1, 1)",1,0,0,0\n"(1, 2)",0,1,0,0', "#####\n#G.S#\n#####"),
        (" #B\n A\n  #", ".#G\n.S.\n..#"),
        ("#.##\n#..#\n##.#", "#S##\n#..#\n##G#"),
        ("0 1\n0 0", "S#\n.G"),
        ("#####\n    #S.G#\n    #####\n    ", "#####\n#S.G#\n#####"),
    ],
)
def test_ends_and_edges(text, expected):
    assert str(ml.parse(text)) == expected


def test_arguments_override_the_text():
    assert str(ml.parse("1 1 0\n0 1 1", wall=0)) == "S.#\n#.G"
    assert str(ml.parse("S.S\n.#G", start=(0, 2), goal=(1, 0))) == "..S\nG#."
    assert str(ml.parse("S~.\n..G", wall="~")) == "S#.\n..G"


def png(pixels):
    buffer = io.BytesIO()
    Image.fromarray(pixels).save(buffer, "png")
    return buffer.getvalue()


def test_a_png_of_any_scale_or_depth():
    maze = ml.generate(7, 9, seed=1)
    light = (1 - maze.grid).astype(np.uint8)
    see_through = np.stack([0 * light] * 3 + [255 * (1 - light)], axis=-1)
    scaled = np.kron(light, np.full((6, 6), 240, np.uint8))
    for pixels in [light * 255, light.astype(bool), light * np.uint16(65535), see_through, scaled]:
        assert ml.parse(png(pixels)) == maze


def png_that_claims(side):
    data = png(np.zeros((1, 1), np.uint8))
    header = b"IHDR" + struct.pack(">II", side, side) + data[24:29]
    return data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:]


REFUSED = {
    "": "no maze",
    "maze.txt": "load",
    "#####\n#S?G#": "Line 2, column 3: '\\?'",
    "##z##\n#S.G#": "Line 1, column 3: 'z'",
    "NaN,1,1\n0,0,0": "Line 1, column 1: 'NaN'",
    "0,,1\n0,0,0": "Line 1, column 2 is an empty cell",
    "0,0,1\n0,0": "Line 2 has 2 cells",
    "*****\n*S#G*\n*   *\n*****": "Line 2, column 3: '#'",
    "-@-\n--#": "Line 2, column 3: '#'",
    "S.S\n..G": r"\(0, 0\), \(0, 2\).*start=",
    "..G": "start=",
    "###\n#S#\n###": "goal=",
    "1 0 0\n1 1 0\n0 1 1": "wall=0 or wall=1",
    "00000\n11100\n00100\n00111\n00000": "wall=0 or wall=1",
    f"{TEXT}\n\n{TEXT}": "Line 6 is empty",
    "6 5\n" + TEXT: "size line says 6 by 5",
    "[[0, 1], [0, 0]": "never closed",
    "[['S', '.']], ['#', 'G']]": "beside the grid",
    "[[0, 1], 0, 0]]": "outside any row",
    '{"grid": [[0, 1], [0, 0]], "start": [1, 0]}': "start=",
    "+--+--+\n|S  | G|\n+--+--+": "Line 2",
    "+--+--+\n|S   G|": "Is a line missing",
    "type octile\nheight 3\nwidth 2\nmap\n..\n..": "says 3 by 2, but the maze under it is 2 by 2",
    'cell,E,W,N,S\n"(1, 1)",1,0,0,0\n"(1, 2)",0,0,0,0': r"Room \(1, 2\)",
    'cell,E,W,N,S\n"(2, 2)",0,0,0,0': r"Room \(1, 1\)",
    "type octile\nheight 99999\nwidth 99999\nmap\n.": "4097",
    'cell,E,W,N,S\n"(99999, 99999)",0,0,0,0': "4097",
    "99999 99999\n0 0 0": "4097",
    "." * 4098: "4097",
    "0,0\n" * 4099: "4097",
    "." * 4000 + "\n." * 99999: "4097",
    png_that_claims(90_000): "4097",
    png_that_claims(9)[:60]: "damaged",
    png(np.random.default_rng(0).integers(0, 256, (20, 20, 3), np.uint8)): "photograph",
    b"\xff\xd8\xff\xe0JFIF": "photograph",
    b"PK\x03\x04": "workbook",
    b"S\x81\n\xff\x81G": "UTF-8",
}


@pytest.mark.parametrize(("text", "words"), REFUSED.items(), ids=range(len(REFUSED)))
def test_what_cannot_be_read_with_certainty_is_refused(text, words):
    with pytest.raises(ml.MazeError, match=words):
        ml.parse(text)


def test_the_largest_size_is_read():
    assert ml.parse("S" + "." * 4095 + "G").cols == ml.parse("0\n" * 4097).rows == 4097


def test_files_that_are_not_there_or_too_large():
    with Path("huge.txt").open("wb") as file:
        file.truncate(200 * 2**20)
    for path, words in [("gone.txt", "no file"), (".", "folder"), ("huge.txt", "128 MB")]:
        with pytest.raises(ml.MazeError, match=words):
            ml.load(path)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["maze.txt", "mäze.CSV"])
@settings(max_examples=150)
@given(maze=mazes(most=5))
def test_save_then_load_gives_the_same_maze(name, maze):
    ml.save(maze, name)
    assert ml.load(name) == maze == ml.parse(str(ml.solve(maze)), wall="#")


PIECES = [
    *"#.SG01 23,;\t\n\r[]{}()+-|o%@P*\"'=&x█",
    "cell,E,W,N,S\n",
    "type octile\n",
    "+--+",
    "/*",
]


@pytest.mark.slow
@settings(max_examples=800)
@given(st.text() | st.binary() | st.lists(st.sampled_from(PIECES), max_size=40).map("".join))
def test_any_text_is_refused_or_gives_a_maze_that_it_could_hold(text):
    with suppress(ml.MazeError):
        maze = ml.parse(text)
        assert ml.parse(str(maze)) == maze
        assert np.count_nonzero(maze.grid) <= 2 * len(text)


@pytest.mark.slow
@pytest.mark.parametrize("kind", KINDS)
def test_one_slip_in_a_good_file_is_refused_or_harmless(kind):
    text = KINDS[kind]
    places = [at for at, letter in enumerate(text) if letter != "\n"]
    for at, piece in product(places, ["", *"?z,"]):
        if not piece and text[at:].startswith("|\n"):  # wall art without it has an exit there
            continue
        with suppress(ml.MazeError):
            assert ml.parse(text[:at] + piece + text[at + 1 :]) == MAZE, (at, piece)


@pytest.mark.slow
@pytest.mark.parametrize("kind", KINDS)
def test_another_cell_typed_over_a_character_changes_no_more_than_one_cell(kind):
    text = KINDS[kind]
    places = [at for at, letter in enumerate(text) if letter != "\n"]
    for at, piece in product(places, "#.01"):
        with suppress(ml.MazeError):
            grid = ml.parse(text[:at] + piece + text[at + 1 :]).grid
            assert grid.shape == MAZE.grid.shape and (grid != MAZE.grid).sum() <= 1, (at, piece)


@pytest.mark.parametrize("open_cell", ". ")
def test_a_row_with_a_character_too_few_or_too_many_is_refused_with_its_line(open_cell):
    rows = str(ml.example("loops")).replace(".", open_cell).split("\n")
    for (number, row), at, piece in product(enumerate(rows), range(13), ["", "##"]):
        slipped = [*rows[:number], row[:at] + piece + row[at + 1 :], *rows[number + 1 :]]
        with pytest.raises(ml.MazeError, match=f"[Ll]ine {number + 1} "):
            ml.parse("\n".join(slipped))


def test_a_failed_save_leaves_the_old_file_whole(monkeypatch):
    def half(path, data):
        path.write_text("#")
        raise OSError(28, "No space left on device")

    ml.save(MAZE, "maze.txt")
    monkeypatch.setattr(Path, "write_bytes", half)
    with pytest.raises(ml.MazeError, match="No space"):
        ml.save(ml.example(), "maze.txt")
    assert ml.load("maze.txt") == MAZE and list(Path().iterdir()) == [Path("maze.txt")]
