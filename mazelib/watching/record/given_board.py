"""A run with the student's own expression for its board: `--board [row[:3] for row in land]`."""

import ast
from typing import Any

from ...core.maze import MazeError
from .calls import NEVER
from .execution import Execution
from .objects import HeapObject, parts_of


class ExecutionWithBoard(Execution):
    """Works the expression out whenever it may have changed."""

    def __init__(self, expression: str) -> None:
        try:
            tree = ast.parse(expression.strip(), mode="eval")
        except SyntaxError as error:
            raise MazeError(
                f"The board {expression!r} is not a Python expression: {error.msg}."
            ) from None
        super().__init__()
        self.error = "no line ran"
        self.grids: list[tuple[int, Any]] = []  # its recorded value, from each step on
        self._names = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
        self._code = compile(tree, "<board>", "eval")
        self._seen: tuple[int, int] | None = None

    def on_change(self) -> None:
        """The expression may call the program's functions, so the probes rest meanwhile."""
        seen = len(self.heap.edited), len(self.variables.log.values)
        if seen == self._seen:
            return
        self._seen = seen
        thread, self.probes.thread = self.probes.thread, None
        try:
            value = eval(self._code, self.visible(self._names))
        except Exception as error:  # its variables may not exist yet
            self.error = f"{type(error).__name__}: {error}"
            return
        finally:
            self.probes.thread = thread
        self.error = f"it is a {type(value).__name__}, and not rows of values"
        grid = self.heap.record(value)
        if not self.grids or _rows(grid) != _rows(self.grids[-1][1]):
            self.grids.append((len(self.actions), grid))


def _rows(grid: Any) -> list[Any]:
    return [row.items if type(row) is HeapObject else row for row in parts_of(grid, NEVER)]
