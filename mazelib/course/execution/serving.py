"""The child's half of `proxy.py`: hold the student's objects, and use them as the parent asks."""

import io
import operator
import pickle
import sys
from collections.abc import Callable, Sized
from contextlib import redirect_stdout
from functools import partial
from types import MethodType
from typing import Any

from ...running.crashes import crash_of
from ...running.messages import Tagged, encode, is_known
from ...running.tracer import is_student_code
from ...running.values import brief, to_plain
from .copy_back import contents

MAX_PRINTED = 1_000_000  # characters from one call


class Server:
    """Answers requests. Objects are known by number: the student's are held, the parent's lent."""

    def __init__(
        self, function: Any, receive: Callable[[], bytes], send: Callable[[bytes], None]
    ) -> None:
        self.receive, self.send = receive, send
        self.held, self.held_numbers = [function], {id(function): 0}
        self.lent: dict[int, tuple[int, Any, list[Any]]] = {}  # by id: number, value and contents

    def serve(self) -> Any:
        """Answer requests until the parent sends a result: that of a callback, or of the job."""
        while True:
            unpickler = _Unpickler(io.BytesIO(self.receive()), self)
            try:
                operation, arguments, options, lent = unpickler.load()
            except Exception as error:
                self.send(encode(("raised", _facts(error), [], "")))
                continue
            for number, value in lent:
                self.lent[id(value)] = number, value, contents(value)
            if operation is None:
                return arguments[0]
            self._answer(partial(operation, *arguments, **options), [value for _, value in lent])

    def call_back(self, number: int, *arguments: Any, **options: Any) -> Any:
        """Call one of the parent's functions, which stays in the parent."""
        self._reply("called", (number, arguments, options), [], "")
        return self.serve()

    def _answer(self, call: Callable[[], Any], lent: list[Any]) -> None:
        printed = io.StringIO()
        try:
            with redirect_stdout(printed):
                verb, value = "returned", call()
        except (Exception, SystemExit) as error:
            verb, value = "raised", _facts(error)
        self._reply(verb, value, lent, printed.getvalue()[:MAX_PRINTED])

    def _reply(self, verb: str, value: Any, lent: list[Any], printed: str) -> None:
        mentioned: list[Any] = []
        try:
            line = encode((verb, value, [], printed), partial(self._refer, mentioned))
        except RecursionError:  # a list that holds itself
            value = _Held(value)
            line = encode((verb, value, [], printed), partial(self._refer, mentioned))
        if changes := self._changes(lent + mentioned):
            line = encode((verb, value, changes, printed), partial(self._refer, []))
        self.send(line)

    def _changes(self, waiting: list[Any]) -> list[tuple[int, list[Any]]]:
        """Return the new contents of each lent value that has changed, in or below these."""
        changes, seen = [], set()
        while waiting:
            value = waiting.pop()
            if id(value) in seen or id(value) not in self.lent:
                continue
            seen.add(id(value))
            number, _, before = self.lent[id(value)]
            now = contents(value)
            if len(now) != len(before) or not all(map(operator.is_, now, before)):
                changes.append((number, now))
                self.lent[id(value)] = number, value, now
            waiting += now
        return changes

    def _refer(self, mentioned: list[Any], value: Any) -> Tagged | None:
        if id(value) in self.lent:
            mentioned.append(value)
            return "lent", [self.lent[id(value)][0]]
        if isinstance(value, tuple) and hasattr(value, "_fields") and not _has_methods(value):
            return "namedtuple", [type(value).__name__, list(value._fields), list(value)]
        if is_known(value):
            return None
        value = value.value if isinstance(value, _Held) else value
        if id(value) not in self.held_numbers:
            self.held_numbers[id(value)] = len(self.held)
            self.held.append(value)
        return "held", [self.held_numbers[id(value)], type(value) is MethodType]


class _Held:
    def __init__(self, value: Any) -> None:
        self.value = value


class _Unpickler(pickle.Unpickler):
    def __init__(self, file: io.BytesIO, server: Server) -> None:
        super().__init__(file)
        self.server = server

    def persistent_load(self, key: tuple[str, int]) -> Any:
        kind, number = key
        return (
            self.server.held[number] if kind == "held" else partial(self.server.call_back, number)
        )


def serve(function: Any, receive: Callable[[], bytes], send: Callable[[bytes], None]) -> Any:
    """Answer the parent's requests until it ends the job. This is a Job's `server`."""
    return Server(function, receive, send).serve()


def _facts(error: BaseException) -> tuple[Any, ...]:
    """Return what the parent needs to raise an error like this one."""
    classes = [(kind.__module__, kind.__name__) for kind in type(error).__mro__]
    run = crash_of(error)
    return classes, to_plain(error.args), run.why, run.error, run.place and tuple(run.place)


def _has_methods(value: Any) -> bool:
    names = vars(type(value)).items()
    codes = [getattr(getattr(part, "fget", part), "__code__", None) for _, part in names]
    own = [code for code in codes if code and code.co_name != "<lambda>"]  # namedtuple's __new__
    return any(is_student_code(code.co_filename) for code in own)


# These are operations that the parent may ask for.


def items_of(value: Any) -> Any:
    """Return a collection's items at once, which saves a request for each, or else an iterator."""
    items = iter(value)
    return list(items) if isinstance(value, Sized) else items


def comparable_value(value: Any) -> Any:
    """Return what the parent compares with a value of its own.

    The student's `__eq__` has no say.
    """
    kinds: list[Any] = [list, tuple, dict, set, str, int, float]
    for kind in kinds:
        if isinstance(value, kind):
            return kind(value)
    return [type(value).__name__, dict(getattr(value, "__dict__", {"text": brief(value)}))]


def call_with_globals(
    function: Any, names: dict[str, Any], /, *arguments: Any, **options: Any
) -> Any:
    """Call a function with these global variables, and leave their new values in `names`."""
    own = getattr(getattr(function, "__wrapped__", function), "__globals__", {})
    own.update(names)
    try:
        return function(*arguments, **options)
    finally:
        names.update({name: own[name] for name in names if name in own})


def load(packed: bytes, recursion_limit: int) -> Any:
    """Open what a student's notebook has packed, with the recursion limit that it had."""
    sys.setrecursionlimit(max(recursion_limit, sys.getrecursionlimit()))
    return pickle.loads(packed)
