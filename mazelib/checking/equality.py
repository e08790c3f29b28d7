"""Compare an answer with the expected value."""

import math
from collections.abc import Iterable, Mapping, Set
from numbers import Real
from typing import Any, TypeGuard


def agree(answer: object, expected: object) -> bool:
    """Return whether two values are equal. A list equals a tuple, and rounding errors are allowed.

    >>> agree([(1, 2), 0.1 + 0.2], ([1, 2], 0.3)), agree({1, 2}, [1, 2])
    (True, False)
    """
    if _is_sequence(answer) and _is_sequence(expected):
        answer, expected = list(answer), list(expected)
        return len(answer) == len(expected) and all(map(agree, answer, expected))
    if isinstance(answer, Mapping) and isinstance(expected, Mapping):
        keys = expected.keys()
        return answer.keys() == keys and all(agree(answer[key], expected[key]) for key in keys)
    if isinstance(answer, Real) and isinstance(expected, Real):
        return _is_same_number(answer, expected)
    return _is_sequence(answer) == _is_sequence(expected) and bool(answer == expected)


def _is_same_number(answer: Any, expected: Any) -> bool:
    if not isinstance(answer, float) and not isinstance(expected, float):
        return bool(answer == expected)
    try:
        if math.isnan(answer) or math.isnan(expected):
            return math.isnan(answer) and math.isnan(expected)
        is_close = math.isclose(answer, expected, abs_tol=1e-12)
    except OverflowError:  # a whole number that is too large for a float
        return False
    return is_close and (not isinstance(expected, int) or round(answer) == expected)


def _is_sequence(value: object) -> TypeGuard[Iterable[object]]:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes | Set | Mapping)
