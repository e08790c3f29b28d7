"""The child's half of `proxy.py`: hold the student's objects, and use them as the parent asks."""

import io
import operator
import pickle
import sys
from collections.abc import Callable, Iterable, Sized
from contextlib import redirect_stdout
from functools import partial
from types import MethodType
from typing import Any

from ...running.crashes import crashed_run
from ...running.messages import Tagged, encode, is_known
from ...running.tracer import is_student_code
from ...running.values import short_repr, to_plain
from .copy_back import contents

MAX_PRINTED = 1_000_000  # characters from one call


class Server:
    """Answers the parent's requests.

    Both processes know objects by number. `remote` has the student's objects, for which the parent
    has proxies. `copies` has the copies of the parent's values.
    """

    def __init__(
        self, function: object, receive: Callable[[], bytes], send: Callable[[bytes], None]
    ) -> None:
        self.receive, self.send = receive, send
        self.remote, self.remote_numbers = [function], {id(function): 0}
        # By the id of each copy: its number, the copy, and its contents when it was last compared.
        self.copies: dict[int, tuple[int, object, list[object]]] = {}

    def serve(self) -> object:
        """Answer requests until the parent sends a result: that of a callback, or of the job."""
        while True:
            unpickler = _Unpickler(io.BytesIO(self.receive()), self)
            try:
                operation, arguments, options, copies = unpickler.load()
            except Exception as error:
                self.send(encode(("raised", _error_details(error), [], "")))
                continue
            for number, value in copies:
                self.copies[id(value)] = number, value, contents(value)
            if operation is None:
                return arguments[0]
            self._answer(partial(operation, *arguments, **options), [value for _, value in copies])

    def call_back(self, number: int, *arguments: object, **options: object) -> object:
        """Call one of the parent's functions, which stays in the parent."""
        self._reply("called", (number, arguments, options), [], "")
        return self.serve()

    def _answer(self, call: Callable[[], object], copies: list[object]) -> None:
        """Make a call, and send the parent its result or its error, with what it printed."""
        printed = io.StringIO()
        try:
            with redirect_stdout(printed):
                verb, value = "returned", call()
        except (Exception, SystemExit) as error:
            verb, value = "raised", _error_details(error)
        self._reply(verb, value, copies, printed.getvalue()[:MAX_PRINTED])

    def _reply(self, verb: str, value: object, copies: list[object], printed: str) -> None:
        """Send a reply, with the changes that the call has made to the parent's values."""
        mentioned: list[object] = []
        try:
            line = encode((verb, value, [], printed), partial(self._refer, mentioned))
        except RecursionError:  # a list that holds itself
            value = _KeptRemote(value)
            line = encode((verb, value, [], printed), partial(self._refer, mentioned))
        if changes := self._changes(copies + mentioned):
            line = encode((verb, value, changes, printed), partial(self._refer, []))
        self.send(line)

    def _changes(self, waiting: list[object]) -> list[tuple[int, list[object]]]:
        """Return the new contents of each copy that has changed, in or below these values."""
        changes, seen = [], set()
        while waiting:
            value = waiting.pop()
            if id(value) in seen or id(value) not in self.copies:
                continue
            seen.add(id(value))
            number, _, before = self.copies[id(value)]
            now = contents(value)
            if len(now) != len(before) or not all(map(operator.is_, now, before)):
                changes.append((number, now))
                self.copies[id(value)] = number, value, now
            waiting += now
        return changes

    def _refer(self, mentioned: list[object], value: object) -> Tagged | None:
        """Return what to send in place of a value, or None to send the value itself."""
        if id(value) in self.copies:
            mentioned.append(value)
            return "copy", [self.copies[id(value)][0]]
        if isinstance(value, tuple) and hasattr(value, "_fields") and not _has_methods(value):
            return "namedtuple", [type(value).__name__, list(value._fields), list(value)]
        if is_known(value):
            return None
        value = value.value if isinstance(value, _KeptRemote) else value
        if id(value) not in self.remote_numbers:
            self.remote_numbers[id(value)] = len(self.remote)
            self.remote.append(value)
        return "remote", [self.remote_numbers[id(value)], type(value) is MethodType]


class _KeptRemote:
    """A wrapper for a value that must be sent as a proxy, although its type is plain."""

    def __init__(self, value: object) -> None:
        self.value = value


class _Unpickler(pickle.Unpickler):
    def __init__(self, file: io.BytesIO, server: Server) -> None:
        super().__init__(file)
        self.server = server

    def persistent_load(self, key: tuple[str, int]) -> object:
        kind, number = key
        if kind == "remote":
            return self.server.remote[number]
        return partial(self.server.call_back, number)


def serve(function: object, receive: Callable[[], bytes], send: Callable[[bytes], None]) -> object:
    """Answer the parent's requests until it ends the job. This is a Job's `server`."""
    return Server(function, receive, send).serve()


def _error_details(error: BaseException) -> tuple[object, ...]:
    """Return what the parent needs to raise an error like this one."""
    classes = [(kind.__module__, kind.__name__) for kind in type(error).__mro__]
    run = crashed_run(error)
    return classes, to_plain(error.args), run.why, run.error, run.place and tuple(run.place)


def _has_methods(value: object) -> bool:
    """Return whether the student has written methods for this named tuple's class."""
    names = vars(type(value)).items()
    codes = [getattr(getattr(part, "fget", part), "__code__", None) for _, part in names]
    own = [code for code in codes if code and code.co_name != "<lambda>"]  # namedtuple's __new__
    return any(is_student_code(code.co_filename) for code in own)


# These are operations that the parent may ask for.


def items_of(value: Iterable[object]) -> Iterable[object]:
    """Return a collection's items at once, which saves a request for each, or else an iterator."""
    items = iter(value)
    return list(items) if isinstance(value, Sized) else items


def comparable_value(value: object) -> object:
    """Return a value in a form that the parent can compare, without the student's `__eq__`."""
    kinds: list[Any] = [list, tuple, dict, set, str, int, float]
    for kind in kinds:
        if isinstance(value, kind):
            return kind(value)
    return [type(value).__name__, dict(getattr(value, "__dict__", {"text": short_repr(value)}))]


def call_with_globals(
    function: Callable[..., object],
    names: dict[str, object],
    /,
    *arguments: object,
    **options: object,
) -> object:
    """Call a function with these global variables, and leave their new values in `names`."""
    own = getattr(getattr(function, "__wrapped__", function), "__globals__", {})
    own.update(names)
    try:
        return function(*arguments, **options)
    finally:
        names.update({name: own[name] for name in names if name in own})


def load(pickled: bytes, recursion_limit: int) -> object:
    """Load a pickle from the student's notebook, with the recursion limit that it had."""
    sys.setrecursionlimit(max(recursion_limit, sys.getrecursionlimit()))
    return pickle.loads(pickled)
