"""Text as people bring it: it gives the maze that was meant, or an error that names the cause."""

import random
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from forms import MARKED, STYLES, joined, rows
from places import DATA

import mazelib as ml

FIXTURES = DATA / "fixtures"
MAZES = [ml.generate(5, 7, seed=2), ml.generate(9, 9, seed=1), ml.generate(11, 31, "prim", 3)]


CHANGES = {
    "none": str,
    "Windows": lambda text: (text + "\n").replace("\n", "\r\n").encode("utf-8-sig"),
    "title": lambda text: f"Box\n{text}",
    "two titles": lambda text: f"Lab 3\nThe garden maze\n\n{text}\n\n",
    "indented": lambda text: "\n    " + text.replace("\n", "\n    ") + "\n",
}


@pytest.mark.parametrize("change", CHANGES)
@pytest.mark.parametrize("style", STYLES)
def test_every_style_gives_the_maze_that_was_meant(style, change):
    for maze in MAZES:
        assert ml.parse(CHANGES[change](STYLES[style](maze))) == maze


def can_be_written(maze):
    """A list of one-cell strings looks like one row, and spaces on the left like indentation."""
    has_left_wall = maze.grid[:, 0].any() and "." in str(maze)
    return maze.cols > 1 and has_left_wall and maze.start not in maze.goals


def any_maze(chance):
    while True:
        rows, cols = chance.randint(1, 8), chance.randint(2, 8)
        grid = [[chance.choice([0, 0, 1]) for _ in range(cols)] for _ in range(rows)]
        ends = [
            (chance.randrange(rows), chance.randrange(cols)) for _ in range(chance.randint(2, 4))
        ]
        for row, col in ends:
            grid[row][col] = 0
        if can_be_written(maze := ml.Maze(grid, ends[0], ends[1:])):
            return maze


@pytest.mark.parametrize("style", STYLES)
def test_any_maze_in_any_style_reads_the_same_or_is_refused(style):
    chance = random.Random(style)
    for change in [*CHANGES.values()] * 8:
        rows, cols = chance.randrange(5, 15, 2), chance.randrange(5, 15, 2)
        maze = any_maze(chance) if style in MARKED else ml.generate(rows, cols, seed=rows * cols)
        text = change(STYLES[style](maze))
        with suppress(ml.MazeError):
            assert ml.parse(text) == maze, text


@pytest.mark.parametrize("wall", [*"~,;[('\"w7+-|S0é🧱"])
def test_any_symbol_can_be_the_wall(wall):
    for open_cell in ".=":
        assert ml.parse(joined(rows(MAZES[1], wall + open_cell)), wall=wall) == MAZES[1]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("#####\n     \n#####", "#####\nS...G\n#####"),
        ("X,X,X\n,,\nX,X,X", "###\nS.G\n###"),
        (",,,,\n,X,X,X,\n,S,,G,\n,X,X,X,", "###\nS.G\n###"),
        ("0,1,2\nS,0,1\n1,0,G", "S.#\n#.G"),
        ("0,1,2\n0,0,0\n3,1,1", ".#S\n...\nG##"),
        ("A,B,C\n0,0,1\n1,0,0", "S.#\n#.G"),
        ("Ex A\n####\n#SG#", "####\n#SG#"),
        ("EX B\n####\n#SG#", "####\n#SG#"),
        ("Go\n#####\n#S G#", "#####\n#S.G#"),
        ("########\n........\n##....##\n########", "########\nS......G\n##....##\n########"),
        ("    ###G\n    #  #\n    S###", "###G\n#..#\nS###"),
        ("0,0,0,0\n0,S,1,0\n0,1,G,0\n0,0,0,0\n", "....\n.S#.\n.#G.\n...."),  # as `save` writes
        ("Map 1\n#####\n#S.G#", "#####\n#S.G#"),
        ("#####\n#SXG#\n#####", "#####\n#S#G#\n#####"),
        ("##..\nS.##\n##G.", "##..\nS.##\n##G."),
        ("#####,,\n#S G#,,\n#####,,", "#####\n#S.G#\n#####"),
        (",S.#\n,#.G", "S.#\n#.G"),
        ("0,0,1,\n1,0,0,", "S.#\n#.G"),
        ("A,B,C\nS,X,\nG,X,", "S#.\nG#."),
        ("[['S', '#', ' '], ['G', '#', ' ']]", "S#.\nG#."),
        ("['S', '#', '.', 'G']", "S#.G"),
        (" #####\n #S G#\n #####", "#####\n#S.G#\n#####"),
        ("2 3 1 3 2 1\n.#.\n...", ".#S\nG.."),
        ("┌──┬─┐\n│S │G│\n│    │\n└────┘", "######\n#S.#G#\n#....#\n######"),
    ],
)
def test_small_cases(text, expected):
    assert str(ml.parse(text)) == expected


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("0,1,2,3\n0,0,1,0\n0,0,0,0", "may be a heading"),
        ("TT.TT\nS.#..\n..#.G", "Line 1, column 1: 'T'"),
        ("##WW###\n#S  G#\n######", "Line 1 has 7 cells"),
        ("# ###\n#   #\n###X#", "Line 3, column 4: 'X' may be a wall or the exit"),
        ("3 3\n1 1\n2 2\n...\n...\n...", r"start=\(1, 1\), goal=\(2, 2\).*start=\(0, 0\)"),
        ("3\nS.#\n..G", "size line says 3"),
        ("0 0 1\n1 0 0\n1 1 2", r"goal=\(2, 2\)"),
        ("wwq\nqwq\nqww", "wall='q' or wall='w'"),
        (",,\nS,X,G\n,X,", "margin"),
        ("X,X,X\nS,,G\n  \nX,X,X", "Line 3 is empty"),
        ("X,S,\nG,X,", "margin"),
        ("A,B,C\n0,1,\n0,0,", "last column has a heading but no cells"),
        (" # G\n #S \n #  ", "an open cell, or only indentation"),
        ("   #G\n   # \n   S ", "an open cell, or only indentation"),
        ("    S  #\n      #G", "an open cell, or only indentation"),
        ("*******\n*#S.*G*\n*.*...*\n*******", r"wall='\*'"),
        ("S.*.*\n#.*..\n...*G", r"wall='\*'"),
        ("+++++\n+S# +\n+  G+\n+++++", r"wall='\+'"),
        ("0 0 0 0 0\n0 S 1 1 0\n0 0 0 G 0\n0 0 0 0 0", "wall=0"),
        ("0,0,0,0\r\n0,S,1,0\r\n0,0,G,0\r\n0,0,0,0\r\n", "wall=0"),  # as Excel writes
        ("####\nS # #\n# # \n#   G\n#####", "Line 1 has 4 cells"),
        ("B\n#####\nS   G\n#####", "Line 1 has 1"),
        ("S #\n #G\n   \n", "line of spaces at the edge"),
        ("   \nS #\n #G", "line of spaces at the edge"),
        ("0 2 0 0\n0 1 1 0\n0 0 1 0\n0 0 3 0", "wall=0"),
        ("┌┬┬┐\n├┘┌┤\n└─┴┘", "no room between the walls"),
        (",0,1,2,3,4\n0", "Line 2 is shorter than the heading"),
        ("some words here\n" * 12_000, "too many rows"),
    ],
    ids=lambda value: value[:20],
)
def test_what_is_ambiguous_is_refused_with_its_cause(text, words):
    with pytest.raises(ml.MazeError, match=words):
        ml.parse(text)


@pytest.mark.parametrize("symbols", ["*.SG", "* SG", "+.SG", "+ SG", "*.", "+ "])
def test_one_hash_among_other_walls_never_makes_them_vanish(symbols):
    for maze in [ml.generate(5, 5, seed=4), MAZES[0], ml.example("loops")]:
        for row, col in np.argwhere(maze.grid):
            grid = rows(maze, symbols)
            grid[row][col] = "#"
            with pytest.raises(ml.MazeError, match="wall="):
                ml.parse(joined(grid))


@pytest.mark.parametrize("algorithm", ml.SOLVERS)
def test_a_printed_run_reads_as_its_maze(algorithm):
    for maze in [*MAZES, *map(ml.example, ["tiny", "no_path", "loops", "room", "island"])]:
        assert ml.parse(str(ml.solve(maze, algorithm))) == maze


def test_wide_corridors_are_halved_only_where_every_post_and_every_room_fits():
    text = "##########\n####..####\n##..##..##\n##..##..##\n##########"
    assert ml.parse(text).cols == 10


def test_a_size_line_says_whether_cells_are_doubled():
    doubled = joined(rows(MAZES[0], ["##", ".."]))
    assert ml.parse(f"5 7\n{doubled}") == MAZES[0]
    assert ml.parse(f"5 14\n{doubled}") == ml.Maze(MAZES[0].grid.repeat(2, axis=1))


def test_the_arguments_that_an_error_asks_for_settle_it():
    assert str(ml.parse("0 0 1\n1 0 2", start=(0, 0), goal=(1, 2))) == "S.#\n#.G"
    assert str(ml.parse("2 3\n1 1\n1 2\n...\n...", start=(0, 0), goal=(0, 1))) == "SG.\n..."


def test_a_grid_of_starts_is_refused_with_their_number():
    with pytest.raises(ml.MazeError, match="1,000,000 starts"):
        ml.parse(("S" * 1000 + "\n") * 1000)


@pytest.mark.parametrize("suffix", ["txt", "csv"])
def test_files_saved_in_version_1_read_as_the_same_maze(suffix):
    maze = ml.Maze([[0, 1, 0, 0], [0, 0, 0, 1], [1, 1, 0, 0]], (1, 0), [(1, 0), (0, 3), (2, 3)])
    assert ml.load(FIXTURES / f"maze_version1.{suffix}") == maze


def test_save_leaves_a_read_only_file_alone():
    path = Path("kept.txt")
    path.write_text("S.G")
    path.chmod(0o444)
    with pytest.raises(ml.MazeError, match="read-only"):
        ml.save(ml.example(), path)
    assert path.read_text() == "S.G"


@pytest.mark.parametrize("delimiter", "\t,;")
def test_pacman_in_a_table_has_its_empty_cells_open(delimiter):
    rows = ["%%%%%%", "%P o%%", "% %  %", "%   .%", "%%%%%%"]
    assert ml.parse("\n".join(map(delimiter.join, rows))) == ml.parse("\n".join(rows))


def test_a_maze_pasted_over_an_indented_sample_is_read():
    assert ml.parse("\n    " + joined(rows(MAZES[1], "# ")) + "\n") == MAZES[1]


def test_a_short_row_never_opens_a_new_gap_in_the_wall():
    with pytest.raises(ml.MazeError, match="Line 3 has 5 cells"):
        ml.parse("#######\n#S  # #\n# # #\n# #  G#\n#######")


@pytest.mark.parametrize("symbols", ["B SG", "E.SG", "BESG", "#ESG"])
def test_a_goal_letter_may_be_the_wall_or_the_floor(symbols):
    assert ml.parse(joined(rows(MAZES[1], symbols))) == MAZES[1]


def test_doubled_hashes_are_asked_about_unless_save_wrote_them():
    wide = ml.Maze(MAZES[0].grid.repeat(2, axis=1))
    assert ml.parse(str(wide)) == wide
    with pytest.raises(ml.MazeError, match="'5 14' for one, or '5 7' for two"):
        ml.parse(joined(rows(wide, "#.")))


def test_a_size_line_may_be_followed_by_the_start_alone():
    assert ml.parse("9 9\n1 0\n" + joined(rows(MAZES[1], "10"), " ")) == MAZES[1]
