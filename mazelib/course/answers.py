"""What runs in the student's shell: their cells, and the handing over of their answers.

This process is the student's, so it may lie. It can lie only about what its answers are.
"""

import inspect
import sys
from contextlib import suppress
from typing import Any

from ..running.messages import encode
from ..running.packing import dumps, pack
from ..running.values import describe
from .shell import the_shell

Outputs = list[dict[str, Any]]


def run_answer(index: int, source: str) -> Outputs:
    """Run one of the student's cells."""
    the_shell().run(index, source)
    return the_shell().outputs


def run_given(index: int, source: str) -> Outputs:
    """Run a cell of the instructor's, for the names that it gives the student."""
    the_shell().run(index, source, silent=True)
    return []


def run_definitions(index: int, statements: list[str]) -> Outputs:
    """Give the student what a visible test imports and defines, but replace no name of theirs."""
    names = the_shell().user_ns
    before = dict(names)
    for statement in statements:
        with suppress(Exception):
            exec(compile(statement, f"<test {index + 1}>", "exec"), names)
        names.update(before)
    return []


def hand_over(names: set[str]) -> dict[str, Any]:
    """Describe each of these names that has a value, for `stand_ins.py`."""
    values = {name: value for name, value in the_shell().user_ns.items() if name in names}
    answers = {name: _describe(value) for name, value in values.items()}
    objects = {name: values[name] for name, facts in answers.items() if "packed" in facts}
    # Packed together, functions share their global variables, and objects their classes.
    together = dumps(objects)
    return {"answers": answers, "together": together, "recursion_limit": sys.getrecursionlimit()}


def _describe(value: Any) -> dict[str, Any]:
    with suppress(Exception):
        return {"data": encode(value)}
    try:
        facts: dict[str, Any] = {"packed": pack(value), "is_callable": callable(value)}
    except Exception as error:
        return {"problem": describe(error)}
    if isinstance(value, type):
        facts["classes"] = [(one.__module__, one.__name__) for one in value.__mro__]
    with suppress(Exception):  # not everything has a name, a signature or code
        facts["name"], facts["doc"] = str(value.__name__), value.__doc__ and str(value.__doc__)
    with suppress(Exception):
        parameters = inspect.signature(value).parameters.values()
        facts["parameters"] = [(p.name, int(p.kind), p.default is not p.empty) for p in parameters]
    with suppress(Exception):
        code = inspect.unwrap(value).__code__
        facts["place"] = code.co_filename, code.co_firstlineno
    return facts
