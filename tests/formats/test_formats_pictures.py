import io
from contextlib import suppress

import numpy as np
import pytest
from forms import BLUE, GREEN, RED, drawn, lined, png
from matplotlib.figure import Figure
from PIL import Image, ImageDraw, PngImagePlugin

import mazelib as ml
from mazelib.view.plot import to_png

MAZES = [ml.generate(5, 7, seed=2), ml.generate(21, 21, seed=1), ml.generate(15, 41, "prim", 3)]


def resized(maze, scale, method, wall=1, room=1):
    image = drawn(maze, wall, room)
    return image.resize((int(image.width * scale), int(image.height * scale)), method)


def figure(draw, axes, title="", **options):
    ax = Figure().subplots()
    draw(ax)
    ax.axis(axes)
    ax.set_title(title)
    buffer = io.BytesIO()
    ax.figure.savefig(buffer, format="png", **options)
    return Image.open(buffer)


def imshow(maze, axes="on", cmap="binary", aspect=None, **options):
    return figure(lambda ax: ax.imshow(maze.grid, cmap=cmap, aspect=aspect), axes, **options)


def plotted(maze, axes="off", **style):
    def draw(ax):
        for row, col in np.argwhere(maze.grid):
            if row % 2 != col % 2:
                xs, ys = [col - col % 2, col + col % 2], [row % 2 - row, -row - row % 2]
                ax.plot(xs, ys, color="black", **style)
        ax.set_aspect("equal")

    return figure(draw, axes)


def dotted(maze):
    image = drawn(maze, 20, 20, 7)
    for (row, col), color in [(maze.start, GREEN), (maze.goal, RED)]:
        x, y = 20 * col + 7, 20 * row + 7
        ImageDraw.Draw(image).ellipse([x + 4, y + 4, x + 15, y + 15], color)
    return image


def ruled(maze, color):
    pixels = np.array(drawn(maze, 12, 12))
    pixels[::12] = pixels[:, ::12] = color
    return Image.fromarray(pixels)


READ = {
    "a margin of one cell": lambda maze: drawn(maze, 1, 1, 1),
    "an odd margin": lambda maze: drawn(maze, 10, 10, 13),
    "thin walls": lambda maze: drawn(maze, 2, 14),
    "hairlines and a margin": lambda maze: drawn(maze, 1, 9, 5),
    "walls half a room thick": lambda maze: drawn(maze, 4, 8),
    "resized": lambda maze: resized(maze, 14.3, Image.NEAREST),
    "resized a little": lambda maze: resized(maze, 3.4, Image.NEAREST),
    "resized smoothly": lambda maze: resized(maze, 1.37, Image.LANCZOS, 10, 10),
    "shrunk": lambda maze: resized(maze, 0.43, Image.BICUBIC, 20, 20),
    "thin walls, resized": lambda maze: resized(maze, 1.7, Image.BILINEAR, 2, 14),
    "imshow": imshow,
    "imshow with a title": lambda maze: imshow(maze, title="My maze", dpi=150),
    "imshow without axes": lambda maze: imshow(maze, "off"),
    "imshow, cropped": lambda maze: imshow(maze, "off", bbox_inches="tight", transparent=True),
    "imshow, stretched": lambda maze: imshow(maze, "off", aspect="auto"),
    "lines that the edge cuts in half": lambda maze: lined(maze, 40, 7),
    "hairlines from post to post": lambda maze: lined(maze, 10, 1),
    "plotted lines": plotted,
    "plotted wide lines": lambda maze: plotted(maze, linewidth=3, solid_capstyle="butt"),
    "colored ends": lambda maze: drawn(maze, 8, 8, 3, {maze.start: GREEN, maze.goal: RED}),
    "dots on the ends": dotted,
}
READ_OR_REFUSED = {
    "gray grid lines": lambda maze: ruled(maze, 190),
    "white grid lines": lambda maze: ruled(maze, 255),
    "black grid lines": lambda maze: ruled(maze, 0),
    "lines inside axes": lambda maze: plotted(maze, "on"),
    "white walls": lambda maze: imshow(maze, cmap="gray"),
    "white walls in a white margin": lambda maze: imshow(maze, "off", cmap="gray"),
    "yellow walls": lambda maze: imshow(maze, cmap="viridis"),
    "yellow walls in a white margin": lambda maze: imshow(maze, "off", cmap="viridis"),
    "blurred": lambda maze: resized(maze, 12.5, Image.BICUBIC),
    "barely enlarged": lambda maze: resized(maze, 2.4, Image.NEAREST),
    "tilted": lambda maze: drawn(maze, 10, 10, 30).rotate(2, fillcolor="white"),
}


@pytest.mark.parametrize("maze", MAZES, ids=repr)
@pytest.mark.parametrize("kind", READ)
def test_a_picture_gives_the_maze_that_was_drawn(kind, maze):
    assert ml.parse(png(READ[kind](maze))) == maze


@pytest.mark.parametrize("maze", MAZES, ids=repr)
@pytest.mark.parametrize("kind", READ_OR_REFUSED)
def test_a_hard_picture_never_gives_another_maze(kind, maze):
    try:
        assert ml.parse(png(READ_OR_REFUSED[kind](maze))) == maze
    except ml.MazeError as error:
        assert "Crop it" in str(error) or "wall=0" in str(error)


def test_light_walls_are_asked_about():
    picture = png(imshow(MAZES[1], cmap="viridis"))
    with pytest.raises(ml.MazeError, match="wall=0"):
        ml.parse(picture)
    assert ml.parse(picture, wall=0) == MAZES[1]


@pytest.mark.parametrize(("scale", "margin"), [(1, 1), (6, 6), (1, 3), (5, 10), (10, 25)])
def test_a_margin_round_a_maze_with_no_outer_wall_is_asked_about(scale, margin):
    picture = png(drawn(ml.Maze(MAZES[1].grid[1:-1, 1:-1]), scale, scale, margin))
    with pytest.raises(ml.MazeError, match="Crop it"):
        ml.parse(picture)


@pytest.mark.parametrize(("start", "goal"), [(GREEN, RED), (BLUE, RED), (GREEN, BLUE)])
def test_colors_mark_the_ends(start, goal):
    maze = ml.Maze(MAZES[1].grid, (9, 9), (1, 3))
    assert ml.parse(png(drawn(maze, 2, 10, 4, {maze.start: start, maze.goal: goal}))) == maze


def test_a_drawn_route_is_not_taken_for_goals():
    maze = MAZES[1]
    picture = png(drawn(maze, colors=dict.fromkeys(ml.solve(maze).path, RED)))
    with pytest.raises(ml.MazeError, match="start= and goal="):
        ml.parse(picture)
    assert ml.parse(picture, start=maze.start, goal=maze.goal) == maze


@pytest.mark.parametrize("scale", [1, 5])
@pytest.mark.parametrize("name", ["tiny", "classic", "island"])
def test_open_edges_and_wide_rooms_stay(name, scale):
    maze = ml.example(name)
    assert ml.parse(png(drawn(maze, scale, scale))) == ml.Maze(maze.grid)


@pytest.mark.parametrize(
    ("text", "scale"),
    [
        (".#.#", 6),
        ("######## ....####", 6),
        (".... .... ..#. .##. ..#.", 6),
        ("... ... ... ... ... ... ... ... .#.", 1),
    ],
)
def test_a_few_walls_are_not_taken_for_a_resized_maze(text, scale):
    maze = ml.Maze([[symbol == "#" for symbol in row] for row in text.split()])
    assert ml.parse(png(drawn(maze, scale, scale))) == maze


def test_an_open_edge_is_kept_when_asked_for():
    maze = ml.Maze(np.pad(MAZES[1].grid[1:-1, 1:-1], 2))
    assert ml.parse(png(drawn(maze, 5, 5)), wall=1) == maze


@pytest.mark.parametrize("maze", [*MAZES, ml.example()], ids=repr)
def test_cells_of_one_pixel_that_were_enlarged_never_give_another_maze(maze):
    for scale in np.arange(1.27, 3, 0.07):
        with suppress(ml.MazeError):
            assert np.array_equal(
                ml.parse(png(resized(maze, scale, Image.NEAREST))).grid, maze.grid
            )


@pytest.mark.parametrize("maze", [*MAZES, ml.generate(11, 15, seed=1)], ids=repr)
def test_a_slight_enlargement_that_shows_on_one_side_only_is_refused(maze):
    for scale in np.arange(1.03, 1.27, 0.03):
        with suppress(ml.MazeError):
            assert ml.parse(png(resized(maze, scale, Image.NEAREST))) == maze
    assert ml.parse(png(drawn(maze))) == maze


@pytest.mark.parametrize("size", [(5, 5), (5, 21), (9, 13), (13, 11)])
def test_two_equal_columns_in_a_maze_of_rooms_are_not_taken_for_an_enlargement(size):
    for seed in range(30):
        maze = ml.generate(*size, "prim", seed, loops=0.3)
        assert ml.parse(png(drawn(maze))) == maze


@pytest.mark.parametrize("kind", ["an odd margin", "resized", "resized smoothly", "imshow"])
def test_square_cells_get_no_posts_that_the_picture_lacks(kind):
    grid = MAZES[1].grid.copy()
    grid[5:10, 7:12] = 0  # an open area, from which four posts are gone
    assert ml.parse(png(READ[kind](ml.Maze(grid)))) == ml.Maze(grid)


def test_an_exported_png_reads_as_its_maze_until_it_is_changed():
    maze = ml.Maze(ml.example("room").grid, (3, 1), [(0, 0), (3, 9)])
    trace = ml.solve(maze)
    for thing in [
        maze,
        trace,
        trace[3],
        ml.measure(maze),
        ml.Editor(maze),
        ml.Player(trace, trace),
    ]:
        ml.export(thing, "maze.png")
        assert ml.load("maze.png") == maze

    with Image.open("maze.png") as image:
        notes = PngImagePlugin.PngInfo()
        for key, text in image.text.items():
            notes.add_text(key, text)
        image.putpixel((50, 50), RED)
        image.save("changed.png", pnginfo=notes)
    with pytest.raises(ml.MazeError, match="changed after its export"):
        ml.load("changed.png")


def test_a_walled_box_in_a_plot_is_not_taken_for_the_whole_maze():
    with pytest.raises(ml.MazeError, match="grid lines"):
        ml.parse(to_png(ml.Maze(np.pad(MAZES[0].grid, 2))))


@pytest.mark.parametrize("shape", ["dot", "ring", "letter"])
def test_a_mark_may_have_any_shape_and_lie_off_the_center(shape):
    maze = ml.Maze(MAZES[0].grid, (3, 1), (1, 5))
    pen = ImageDraw.Draw(image := drawn(maze, 30, 30))
    for (row, col), color in [(maze.start, GREEN), (maze.goal, RED)]:
        x, y = 30 * col + 2, 30 * row + 2
        if shape == "letter":
            pen.text((x, y), "S", color, font_size=20)
        elif shape == "ring":
            pen.ellipse([x, y, x + 25, y + 25], outline=color, width=3)
        else:
            pen.ellipse([x, y, x + 8, y + 8], color)
    assert ml.parse(png(image)) == maze


def test_the_dark_surround_of_a_screenshot_is_cropped():
    image = Image.new("RGB", (300, 260), (30, 30, 30))
    image.paste(drawn(MAZES[0], 20, 20, 40), (40, 40))
    assert ml.parse(png(image)) == MAZES[0]


@pytest.mark.parametrize("side", [9, 30, 101])
def test_a_large_room_with_a_pixel_for_each_cell_is_read(side):
    grid = np.pad(np.zeros((side, side), int), 1, constant_values=1)
    grid[0, 1] = grid[-1, -2] = 0
    assert ml.parse(png(drawn(ml.Maze(grid)))) == ml.Maze(grid)
