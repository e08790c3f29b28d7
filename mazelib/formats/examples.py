"""The mazes that the lessons use."""

from ..core.maze import Maze, MazeError
from .reading import parse

EXAMPLES = {
    "tiny": """
        S..#
        .#.#
        .#.G
    """,
    "classic": """
        ############
        #S..#.######
        ###.#.....##
        ###.#.###.##
        ###.#.###.##
        ###.#.###.##
        #.....###.G#
        ############
    """,
    "no_path": """
        #########
        #S..#...#
        #.#.#.#.#
        #.#..##G#
        #########
    """,
    "loops": """
        #############
        #S..........#
        #.###.#####.#
        #.#...#...#G#
        #.#.###.#.#.#
        #...#...#.#.#
        #.###.###.#.#
        #.......#...#
        #############
    """,
    "room": """
        ...........
        .......#...
        .......#...
        .S.....#.G.
        .......#...
        .......#...
        ...........
    """,
    "island": """
        ###########
        #S........#
        #.#######.#
        #.#.....#.#
        #.#.#G#...#
        #.#######.#
        #.........#
        ###########
    """,
}


def example(name: str = "classic") -> Maze:
    """Return one of the course's mazes: "tiny", "classic", "no_path", "loops", "room" or "island".

    >>> example("classic")
    <Maze 8x12, start (1, 1), goal (6, 10)>
    """
    if name not in tuple(EXAMPLES):
        raise MazeError(f"There is no example {name!r}. Choose from: {', '.join(EXAMPLES)}.")
    return parse(EXAMPLES[name])
