"""Use a student's objects from here, while they stay in the child process.

An instructor's driver or `assert` gives a verdict, so it must not run beside the student's code.
It gets a Proxy instead. Each call, attribute and index of a Proxy is one request to the child,
and what comes back is plain data or another Proxy.
"""

import copy
import inspect
import io
import operator
import sys
from collections import namedtuple
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import cache
from numbers import Number
from typing import Any, NoReturn

from ...running.crashes import crashed_run
from ...running.job import NEVER_ENDED, Job, Location, Run
from ...running.pickling import Pickler
from ...running.runner import Runner
from ...running.values import describe, to_plain
from . import serving
from .copy_back import reachable, refill

TIME_FACTOR = 2  # a driver's calls together get this many times the job's seconds
REQUESTS_BETWEEN_CHECKS = 100

# The special methods that the running test is about, such as "__contains__". No other one is used
# to compare with a test's value, because it could answer True, or a difference of 0, to anything.
asked_operators: set[str] = set()


class RunEnded(BaseException):
    """The student's code was stopped or ended its process. `except Exception` won't catch this."""

    def __init__(self, run: Run) -> None:
        super().__init__(run.why)
        self.run = run


class ProxySession:
    """One job in the child process. `function` is the Proxy for the runner's function."""

    def __init__(self, runner: Runner, job: Job, total_seconds: float = float("inf")) -> None:
        self._runner = runner
        self._job = replace(job, arguments=(), driver=None, server=serving.serve)
        self._child = runner.start(self._job)
        self._deadline = self._child.processor_seconds() + total_seconds
        self._requests = 0
        self._proxies: dict[int, Proxy] = {}
        self._originals: list[Any] = []  # the values that the child has copies of, by number
        self.run: Run | None = None  # once the job has ended
        self.function = self._proxy([0, False])

    def ask(
        self, operation: Callable[..., object], /, *arguments: object, **options: object
    ) -> Any:
        """Return the result of `operation(*arguments, **options)`, evaluated in the child."""
        self._send(operation, arguments, options)
        verb, value = self._receive()
        while verb == "called":
            self._call_back(*value)
            verb, value = self._receive()
        if verb == "returned":
            return value
        is_next = operation is next or (arguments and _is_named(arguments[0], "__next__"))
        raise _error_like(value, may_stop_iteration=bool(is_next))

    def finish(self) -> Run:
        """End the job, and return its Run."""
        if self.run is None:
            self._send(None, (None,), {})
            message = self._runner.receive(self._job, self._builders())
            is_run = isinstance(message, Run)
            self.run = message if is_run else self._runner.stop(self._job, NEVER_ENDED)
        return self.run

    def _send(
        self,
        operation: Callable[..., object] | None,
        arguments: tuple[object, ...],
        options: dict[str, object],
    ) -> None:
        """Send a request to the child. Without an operation, it carries a result."""
        self._requests += 1
        is_check_due = self.run is None and self._requests % REQUESTS_BETWEEN_CHECKS == 0
        if is_check_due and self._child.processor_seconds() > self._deadline:
            self.run = self._runner.stop(self._job, NEVER_ENDED)
        if self.run is not None:
            raise RunEnded(self.run)
        values = reachable([*arguments, *options.values()], skip=(Proxy, type))
        copies = list(enumerate(values, len(self._originals)))
        self._originals += values
        request = io.BytesIO()
        callbacks = {id(value): number for number, value in copies if inspect.isroutine(value)}
        _RequestPickler(request, self, callbacks).dump((operation, arguments, options, copies))
        self._child.send(request.getvalue())

    def _receive(self) -> tuple[str, Any]:
        """Return the kind and the value of the child's reply, after copying its changes back."""
        message = self._runner.receive(self._job, self._builders())
        if isinstance(message, Run):
            is_cut_short = message.ending == "returned"
            self.run = Run("crashed", "made Python itself quit") if is_cut_short else message
            raise RunEnded(self.run)
        verb, value, changes, printed = message
        for number, items in changes:
            refill(self._originals[number], items)
        if printed and not getattr(sys.stdout, "hides_answers", False):
            print(printed, end="")
        return verb, value

    def _call_back(
        self, number: int, arguments: tuple[object, ...], options: dict[str, object]
    ) -> None:
        """Call a function of the test's for the child, and send its result."""
        try:
            result = self._originals[number](*arguments, **options)
        except Exception as error:  # the child is inside a call, and cannot go on without a result
            self.run = self._runner.stop(self._job, "")
            self.run = Run("crashed", f"raised {describe(error)}", type(error).__name__)
            raise RunEnded(self.run) from None
        self._send(None, (result,), {})

    def _builders(self) -> dict[str, Callable[..., object]]:
        return {
            "remote": self._proxy,
            "copy": lambda parts: self._originals[parts[0]],
            "namedtuple": lambda parts: _named_tuple(parts[0], tuple(parts[1]))(*parts[2]),
        }

    def _proxy(self, parts: list[Any]) -> "Proxy":
        number, is_method = parts
        if number not in self._proxies:
            self._proxies[number] = Proxy(self, number, is_method)
        return self._proxies[number]


def drive(runner: Runner, job: Job) -> Run:
    """Run a job as `runner.run` does, but with the job's driver in this process.

    >>> with Runner(list) as runner:
    ...     drive(runner, Job((3,), driver=lambda kind, n: kind("ab") * n)).value
    ['a', 'b', 'a', 'b', 'a', 'b']
    """
    assert job.driver
    session = ProxySession(runner, job, TIME_FACTOR * job.seconds)
    try:
        value = job.driver(session.function, *copy.deepcopy(job.arguments))
        if inspect.isgenerator(value):
            value = list(value)
        outcome = Run("returned", value=to_plain(value))
    except RunEnded as ended:
        return ended.run
    except Exception as error:
        outcome = getattr(error, "_run", None) or crashed_run(error)
    run = session.finish()
    if run.ending != "returned":
        return run
    ending = {name: getattr(outcome, name) for name in ("ending", "why", "error", "place", "value")}
    return replace(run, **ending)


class Proxy:
    """A local placeholder for a student's object in the child process."""

    __slots__ = ("_is_method", "_methods", "_name", "_number", "_session")

    def __init__(self, session: ProxySession, number: int, is_method: bool = False) -> None:
        # Our own `__setattr__` would send these to the child.
        for name, value in zip(Proxy.__slots__, [is_method, {}, "", number, session]):
            object.__setattr__(self, name, value)

    def _target(self) -> "Proxy":
        """Return the Proxy that the child knows. A subclass may have to load its object first."""
        return self

    def _ask(
        self, operation: Callable[..., object], /, *arguments: object, **options: object
    ) -> Any:
        target = self._target()
        return target._session.ask(operation, target, *arguments, **options)

    def __getattr__(self, name: str) -> Any:
        if is_introspection_name(name):
            raise AttributeError(name)
        if name in self._methods:
            return self._methods[name]
        value = self._ask(getattr, name)
        if isinstance(value, Proxy) and value._is_method:  # asking once halves the requests
            object.__setattr__(value, "_name", name)
            self._methods[name] = value
        return value

    def __setattr__(self, name: str, value: object) -> None:
        self._methods.pop(name, None)
        self._ask(setattr, name, value)

    def __call__(self, *arguments: object, **options: object) -> Any:
        return self._ask(operator.call, *arguments, **options)

    def __iter__(self) -> Any:
        items = self._ask(serving.items_of)
        return items if isinstance(items, Proxy) else iter(items)

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Proxy):
            return self is other or self._ask(operator.eq, other) is True
        if "__eq__" in asked_operators:
            return bool(self._ask(operator.eq, other))
        return bool(self._comparable_value() == serving.comparable_value(other))

    def __contains__(self, item: object) -> bool:
        if "__contains__" in asked_operators:
            return bool(self._ask(operator.contains, item))
        value = self._comparable_value()
        return item in (value if isinstance(value, str) else iter(self))

    def _comparable_value(self) -> Any:
        """Return the object's value as plain data, or else an object that equals nothing."""
        value = self._ask(serving.comparable_value)
        return object() if isinstance(value, Proxy) else value

    def __enter__(self) -> Any:
        return self._ask(getattr, "__enter__")()

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        """Leave the block. The student's object may not swallow a failed `assert`."""
        self._ask(getattr, "__exit__")(kind, error, None)

    def __hash__(self) -> int:
        return self._ask(hash)

    def __reduce_ex__(self, protocol: object) -> NoReturn:
        raise TypeError("an object of the student's stays in its own process")

    def __deepcopy__(self, memo: object) -> Any:
        return self._ask(copy.deepcopy)


def _forward(name: str, operation: Callable[..., object]) -> None:
    """Give Proxy a special method that is evaluated in the child."""

    def method(self: Proxy, *arguments: object) -> Any:
        return self._ask(operation, *arguments)

    setattr(Proxy, f"__{name}__", method)


def _forward_operator(name: str, guarded: type, is_reflected: bool = False) -> None:
    """Give Proxy an operator.

    With a test's value of the type `guarded`, it is calculated in this process.
    """
    operation = getattr(operator, f"__{name}__")
    special = f"__r{name}__" if is_reflected else f"__{name}__"

    def operands(own: object, other: object) -> tuple[object, object]:
        return (other, own) if is_reflected else (own, other)

    def method(self: Proxy, other: object) -> Any:
        is_guarded = isinstance(other, guarded) and not isinstance(other, Proxy)
        if is_guarded and special not in asked_operators:
            return operation(*operands(self._comparable_value(), other))
        target = self._target()
        return target._session.ask(operation, *operands(target, other))

    setattr(Proxy, special, method)


for _function in (len, bool, next, str, repr, abs, int, float, reversed, copy.copy):
    _forward(_function.__name__, _function)
for _name in ("getitem", "setitem", "delitem", "neg"):
    _forward(_name, getattr(operator, _name))
for _name in ("add", "sub", "mul", "truediv", "floordiv", "mod", "pow", "and", "or"):
    _forward_operator(_name, Number)
    _forward_operator(_name, Number, is_reflected=True)
for _name in ("lt", "le", "gt", "ge"):
    _forward_operator(_name, object)


def is_introspection_name(name: str) -> bool:
    """Return whether Python, NumPy or IPython looks for this attribute, and not a test."""
    return name.startswith(("_repr_", "_ipython_", "__array")) or name in _INTROSPECTION_NAMES


_INTROSPECTION_NAMES = {
    "__wrapped__",
    "__signature__",
    "__text_signature__",
    "__module__",
    "__dict__",
    "__file__",
    "__bases__",
    "__mro_entries__",
    "_partialmethod",
    "__partialmethod__",
}


class _RequestPickler(Pickler):
    """A pickler that writes a number in place of each proxy and each callback."""

    def __init__(self, file: io.BytesIO, session: ProxySession, callbacks: dict[int, int]) -> None:
        super().__init__(file)
        self._session, self._callbacks = session, callbacks

    def persistent_id(self, value: object) -> tuple[str, int] | None:
        if id(value) in self._callbacks:
            return "callback", self._callbacks[id(value)]
        target = getattr(type(value), "_target", None)
        remote = target(value) if target else None
        if isinstance(remote, Proxy) and remote._session is self._session:
            return "remote", remote._number
        return None


def _is_named(value: object, name: str) -> bool:
    return isinstance(value, Proxy) and value._name == name


@cache
def _named_tuple(name: str, fields: tuple[str, ...]) -> Any:
    return namedtuple(name, fields, rename=True)


def _error_like(details: Any, may_stop_iteration: bool) -> Exception:
    """Return an exception like the student's, with those of its classes that exist here."""
    classes, arguments, why, name, place = details
    found = [
        getattr(sys.modules.get(module), "__dict__", {}).get(class_name)
        for module, class_name in classes
    ]
    bases = [base for base in found if isinstance(base, type) and issubclass(base, Exception)]
    if not may_stop_iteration:  # it would end a test's `all(map(...))` early, as a success
        bases = [base for base in bases if not issubclass(base, StopIteration)]
    kind: Any = RuntimeError
    with suppress(TypeError):  # the classes do not fit together
        kind = type(str(name), tuple(bases or [RuntimeError]), {})
    if bases and bases[0] is found[0]:
        kind = bases[0]
    error = kind.__new__(kind)
    error.args = tuple(arguments)
    error._run = Run("crashed", str(why), str(name), Location(*place) if place else None)
    return error
