"""Exercises whose answer is a number, a pair, a name or a list of letters."""

import ast
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from ...running.values import brief, to_plain
from .verdict import Verdict, wrong


@dataclass(frozen=True)
class ValueExercise:
    """One of the `values` in exercises.toml, which describes the fields."""

    right: list[Any]
    why: str
    hint: str
    slips: list[dict[str, Any]] = field(default_factory=list)
    in_any_order: bool = False

    def judge(self, answer: Any) -> Verdict:
        value, wanted = _tidy(to_plain(answer)), _kind_of(self.right[0])
        if _kind_of(value) != wanted:
            return wrong(f"You gave {brief(answer)}, but the answer is {wanted}.")
        if self.in_any_order:
            value = sorted(value)
        if value in _tidy(self.right):
            return Verdict(True, self.why)
        for slip in self.slips:
            if value == _tidy(slip["answer"]):
                return wrong(slip["message"])
        return wrong(self.hint)


def _tidy(value: Any) -> Any:
    """Drop what makes no difference: quotes around a number or a pair, capitals and punctuation."""
    if isinstance(value, list | tuple):
        return [_tidy(item) for item in value]
    if not isinstance(value, str):
        return value
    with suppress(ValueError, SyntaxError, TypeError):
        return _tidy(ast.literal_eval(value.strip()))
    return "".join(filter(str.isalnum, value.lower().replace("&", "and")))


def _kind_of(value: Any) -> str | None:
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
