"""A run with the student's own expressions to draw, such as `--show [len(peg) for peg in pegs]`."""

import ast

from ...core.maze import MazeError
from .calls import RETURN
from .execution import Execution
from .objects import UNSET, HeapObject, Recorded


class Expression:
    """An expression of `--show`. `values` has each step that changes it, with the new value."""

    def __init__(self, text: str) -> None:
        try:
            tree = ast.parse(text, mode="eval")
        except SyntaxError as error:
            raise MazeError(f"{text!r} is not a Python expression: {error.msg}.") from None
        self.names = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
        self.code = compile(tree, "<shown>", "eval")
        self.values: list[tuple[int, Recorded]] = [(0, UNSET)]
        self.error = "no line ran"


class ExpressionExecution(Execution):
    """A run that evaluates each expression whenever its value may have changed."""

    def __init__(self, expressions: list[Expression]) -> None:
        super().__init__()
        self._expressions = expressions
        self._seen: tuple[int, int] | None = None

    def on_change(self) -> None:
        """Evaluate the expressions, and record each value that is new."""
        seen = len(self.heap.edited), len(self.variables.log.values)
        if seen == self._seen and self.actions[-1] != RETURN:
            return
        self._seen = seen
        for expression in self._expressions:
            value, last = self._evaluate(expression), expression.values[-1][1]
            is_part_of_the_program = type(value) is HeapObject and value.refcount > 0
            if value is not last and (is_part_of_the_program or _copy(value) != _copy(last)):
                expression.values.append((len(self.actions), value))

    def _evaluate(self, expression: Expression) -> Recorded:
        """Return an expression's recorded value, or UNSET if it raises an exception."""
        # The expression may call the program's functions, so turn the probes off.
        thread, self.probes.thread = self.probes.thread, None
        try:
            value = eval(expression.code, self.visible(expression.names))
        except Exception as error:  # its variables may not exist yet
            expression.error = f"{type(error).__name__}: {error}"
            return UNSET
        finally:
            self.probes.thread = thread
        return self.heap.record(value)


def _copy(value: Recorded, levels: int = 2) -> Recorded:
    """Return a recorded value in a form that can be compared with another."""
    if type(value) is not HeapObject or not levels:
        return value
    if type(value.items) is dict:
        return list(value.items.items())
    return [_copy(item, levels - 1) for item in value.items]
