"""Exercises whose answer is a number, a pair, a name or a list of letters."""

import ast
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from ...running.values import short_repr, to_plain
from .verdict import Verdict, wrong


@dataclass(frozen=True)
class ValueExercise:
    """One of the `values` in exercises.toml, which describes the fields."""

    right: list[object]
    why: str
    hint: str
    mistakes: list[dict[str, Any]] = field(default_factory=list)
    in_any_order: bool = False

    def judge(self, answer: object) -> Verdict:
        """Return the verdict on an answer."""
        value, wanted = _normalized(to_plain(answer)), _kind_of(self.right[0])
        if _kind_of(value) != wanted:
            return wrong(f"You gave {short_repr(answer)}, but the answer is {wanted}.")
        if self.in_any_order:
            value = sorted(value)
        if value in _normalized(self.right):
            return Verdict(True, self.why)
        for mistake in self.mistakes:
            if value == _normalized(mistake["answer"]):
                return wrong(mistake["message"])
        return wrong(self.hint)


def _normalized(value: object) -> Any:
    """Return the value without capitals, punctuation, or quotes around a number or a pair."""
    if isinstance(value, list | tuple):
        return [_normalized(item) for item in value]
    if not isinstance(value, str):
        return value
    with suppress(ValueError, SyntaxError, TypeError):
        return _normalized(ast.literal_eval(value.strip()))
    return "".join(filter(str.isalnum, value.lower().replace("&", "and")))


def _kind_of(value: object) -> str | None:
    """Return a phrase for the type of a value, or None if no exercise asks for that type."""
    match value:
        case int() | float() if not isinstance(value, bool):
            return "one number"
        case str():
            return "one string, in quotes"
        case [int() | float(), int() | float()]:
            return "a pair of numbers, with the row first"
        case list() if all(isinstance(item, str) for item in value):
            return 'a list of letters, such as ["x", "y"]'
    return None
