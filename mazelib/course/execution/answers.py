"""The functions that run in the student's shell: they run the cells, and export the answers.

The student's code controls this process, so it can send false replies. These can change only
what the student's answers are, and not how they are marked.
"""

import ast
import inspect
import sys
from contextlib import suppress
from typing import Any, TypedDict

from ...running.messages import encode
from ...running.pickling import dumps, pickle_function
from ...running.values import describe
from .later_cells import Definition
from .shell import cell_file, the_shell

_given_names: set[str] = set()  # those that the instructor's cells have defined


class AnswerReply(TypedDict):
    """The result of one of the student's cells."""

    outputs: list[dict[str, object]]
    went_on: bool  # whether statements were run after an error
    defined_early: list[str]  # the names whose definitions were taken from later cells
    restored: list[str]  # the functions whose names the cell gave to other values


class AnswerInfo(TypedDict, total=False):
    """The value of one of the student's names. It has one of the first three keys."""

    data: bytes  # plain data, as a message
    problem: str  # why it could not be pickled
    pickled: bytes
    is_callable: bool
    classes: list[tuple[str, str]]  # for a class: the module and the name of it and its bases
    name: str
    doc: str | None
    parameters: list[tuple[str, Any, bool]]  # each one's name, its kind, and if it has a default
    place: tuple[str, int]  # the file and the first line of its code


class ExportedAnswers(TypedDict):
    """The student's answers, as they are when a locked cell is reached."""

    answers: dict[str, AnswerInfo]
    together: bytes  # one pickle of all that are not plain data
    recursion_limit: int


NOTHING_EXPORTED = ExportedAnswers(answers={}, together=b"", recursion_limit=0)


def run_answer(index: int, source: str, answers: set[str], later: list[Definition]) -> AnswerReply:
    """Run a student's cell, and return its outputs and what was done to protect its marks.

    The statements below an error are still run. The definitions in `later` are run if their names
    are missing. A function keeps its name, even if the cell gives that name to a result.
    """
    shell, names = the_shell(), the_shell().user_ns
    before, failures = _own_functions(names), []
    answers_so_far = {name: before[name] for name in answers & before.keys()}

    def after_statement(has_failed: bool) -> None:
        failures.append(has_failed)
        answers_so_far.update({name: names[name] for name in answers if callable(names.get(name))})

    defined_early = _define_missing(later)
    shell.after_statement = after_statement
    shell.run(index, source)
    shell.after_statement = None
    defined_early += _define_missing(later)  # those that need something from this cell
    # A cell that defines an answer may well reuse the name of an earlier helper for its data.
    defines_answer = any(before.get(name) is not value for name, value in answers_so_far.items())
    kept = answers_so_far if defines_answer else before | answers_so_far
    restored = sorted(name for name in kept if not callable(names.get(name)))
    names.update({name: kept[name] for name in restored})
    return AnswerReply(
        outputs=shell.outputs,
        went_on=any(failures[:-1]),
        defined_early=defined_early,
        restored=restored,
    )


def _own_functions(names: dict[str, object]) -> dict[str, object]:
    """Return the functions and classes that the student's cells have defined so far."""
    return {
        name: value
        for name, value in names.items()
        if callable(value)
        and getattr(value, "__module__", None) == "__main__"
        and getattr(value, "__name__", None) == name
        and name not in _given_names
    }


def _define_missing(definitions: list[Definition]) -> list[str]:
    """Run each definition whose name has no value yet, and return the names that now have one."""
    names, defined = the_shell().user_ns, []
    for cell, name, statement in definitions:
        if name not in names:
            with suppress(Exception):
                exec(compile(ast.Module([statement], []), cell_file(cell), "exec"), names)
                defined.append(name)
    return defined


def run_given(index: int, source: str) -> None:
    """Run a cell of the instructor's, for the names that it gives the student."""
    before = set(the_shell().user_ns)
    the_shell().run(index, source, silent=True)
    _given_names.update(the_shell().user_ns.keys() - before)


def run_definitions(index: int, statements: list[str]) -> None:
    """Give the student what a visible test imports and defines, but replace no name of theirs."""
    names = the_shell().user_ns
    before = dict(names)
    for statement in statements:
        with suppress(Exception):
            exec(compile(statement, f"<test {index + 1}>", "exec"), names)
        names.update(before)
    _given_names.update(names.keys() - before.keys())


def export_answers(names: set[str]) -> ExportedAnswers:
    """Return a description of each of these names that has a value, for `answer_proxies.py`."""
    values = {name: value for name, value in the_shell().user_ns.items() if name in names}
    answers = {name: _describe(value) for name, value in values.items()}
    objects = {name: values[name] for name, info in answers.items() if "pickled" in info}
    # Pickled together, functions share their global variables, and objects their classes.
    together = dumps(objects)
    return {"answers": answers, "together": together, "recursion_limit": sys.getrecursionlimit()}


def _describe(value: Any) -> AnswerInfo:
    """Return a value as data if it is plain, and otherwise as a pickle with its signature."""
    with suppress(Exception):
        return {"data": encode(value)}
    try:
        info: AnswerInfo = {"pickled": pickle_function(value), "is_callable": callable(value)}
    except Exception as error:
        return {"problem": describe(error)}
    if isinstance(value, type):
        info["classes"] = [(base.__module__, base.__name__) for base in value.__mro__]
    with suppress(Exception):  # not everything has a name, a signature or code
        info["name"], info["doc"] = str(value.__name__), value.__doc__ and str(value.__doc__)
    with suppress(Exception):
        parameters = inspect.signature(value).parameters.values()
        info["parameters"] = [
            (parameter.name, int(parameter.kind), parameter.default is not parameter.empty)
            for parameter in parameters
        ]
    with suppress(Exception):
        code = inspect.unwrap(value).__code__
        info["place"] = code.co_filename, code.co_firstlineno
    return info
