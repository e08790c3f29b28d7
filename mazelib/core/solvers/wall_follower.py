"""The right-hand rule, which needs no container and does not always work."""

from collections.abc import Callable

from .search import GoalTest, Node, Search, follow_back

CLOCKWISE = ["up", "right", "down", "left"]
TURNS = {"turn right": 1, "go ahead": 0, "turn left": -1, "turn round": 2}  # in quarter turns

Look = Callable[[Node, str], Node | None]  # the next cell in a direction, or None for a wall


def wall_follower(
    start: Node, is_goal: GoalTest[Node], look: Look[Node], directions: list[str]
) -> Search[Node]:
    """Keep the right hand on the wall. `directions` only says which wall to touch first."""
    here = start
    came_from: dict[Node, Node | None] = {start: None}  # first visits only, so it has no detours
    facing = None  # until there is a wall to touch
    first_move = None
    yield "start", start
    while not is_goal(here):
        walls = [direction for direction in directions if look(here, direction) is None]
        if facing is None and walls:
            facing = _turned(walls[0], -1)  # that puts the wall on the right
        if facing is None:
            step, direction = "seek a wall", directions[0]
        elif len(walls) == 4:
            return None
        else:
            step = next(turn for turn in TURNS if _turned(facing, TURNS[turn]) not in walls)
            facing = direction = _turned(facing, TURNS[step])
            if (here, facing) == first_move:
                return None  # it has gone round in a circle
            first_move = first_move or (here, facing)
        ahead = look(here, direction)
        assert ahead is not None
        came_from.setdefault(ahead, here)
        here = ahead
        yield step, here
    return follow_back(came_from, here)


def _turned(direction: str, quarter_turns: int) -> str:
    return CLOCKWISE[(CLOCKWISE.index(direction) + quarter_turns) % 4]
