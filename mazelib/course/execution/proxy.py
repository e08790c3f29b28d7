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

from ...running.crashes import crash_of
from ...running.job import NEVER_ENDED, Job, Location, Run
from ...running.pickling import Pickler
from ...running.runner import Runner
from ...running.values import describe, to_plain
from . import serving
from .copy_back import reachable, refill

TIME_FACTOR = 2  # a driver's calls together get this many times the job's seconds
REQUESTS_BETWEEN_CHECKS = 100

# The special methods that the running test is about, such as "__contains__". Any other has no say
# against a value of the test's: it could answer True, or a difference of 0, whatever it is given.
asked_operators: set[str] = set()


class Ended(BaseException):
    """The student's code was stopped, or ended its process. `except Exception` lets this pass."""

    def __init__(self, run: Run) -> None:
        super().__init__(run.why)
        self.run = run


class ProxySession:
    """One remote job. `function` is the Proxy for a fresh copy of the runner's function."""

    def __init__(self, runner: Runner, job: Job, total_seconds: float = float("inf")) -> None:
        self._runner, self._job = (
            runner,
            replace(job, arguments=(), driver=None, server=serving.serve),
        )
        self._child = runner.start(self._job)
        self._deadline = self._child.processor_seconds() + total_seconds
        self._requests = 0
        self._proxies: dict[int, Proxy] = {}
        self._lent: list[Any] = []
        self.run: Run | None = None  # once the job has ended
        self.function = self._proxy([0, False])

    def ask(self, operation: Callable[..., Any], /, *arguments: Any, **options: Any) -> Any:
        """Have the child work out `operation(*arguments, **options)`."""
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
        """End the job, and give what the child noticed in all."""
        if self.run is None:
            self._send(None, (None,), {})
            message = self._runner.receive(self._job, self._builders())
            is_run = isinstance(message, Run)
            self.run = message if is_run else self._runner.stop(self._job, NEVER_ENDED)
        return self.run

    def _send(self, operation: Any, arguments: tuple[Any, ...], options: dict[str, Any]) -> None:
        self._requests += 1
        is_check_due = self.run is None and self._requests % REQUESTS_BETWEEN_CHECKS == 0
        if is_check_due and self._child.processor_seconds() > self._deadline:
            self.run = self._runner.stop(self._job, NEVER_ENDED)
        if self.run is not None:
            raise Ended(self.run)
        values = reachable([*arguments, *options.values()], skip=(Proxy, type))
        lent = list(enumerate(values, len(self._lent)))
        self._lent += values
        request = io.BytesIO()
        callbacks = {id(value): number for number, value in lent if inspect.isroutine(value)}
        _RequestPickler(request, self, callbacks).dump((operation, arguments, options, lent))
        self._child.send(request.getvalue())

    def _receive(self) -> tuple[str, Any]:
        message = self._runner.receive(self._job, self._builders())
        if isinstance(message, Run):
            is_cut_short = message.ending == "returned"
            self.run = Run("crashed", "made Python itself quit") if is_cut_short else message
            raise Ended(self.run)
        verb, value, changes, printed = message
        for number, items in changes:
            refill(self._lent[number], items)
        if printed and not getattr(sys.stdout, "hides_answers", False):
            print(printed, end="")
        return verb, value

    def _call_back(self, number: int, arguments: tuple[Any, ...], options: dict[str, Any]) -> None:
        try:
            result = self._lent[number](*arguments, **options)
        except Exception as error:  # the child is inside a call, and cannot go on without a result
            self.run = self._runner.stop(self._job, "")
            self.run = Run("crashed", f"raised {describe(error)}", type(error).__name__)
            raise Ended(self.run) from None
        self._send(None, (result,), {})

    def _builders(self) -> dict[str, Callable[..., Any]]:
        return {
            "held": self._proxy,
            "lent": lambda parts: self._lent[parts[0]],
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
    link = ProxySession(runner, job, TIME_FACTOR * job.seconds)
    try:
        value = job.driver(link.function, *copy.deepcopy(job.arguments))
        outcome = Run(
            "returned", value=to_plain(list(value) if inspect.isgenerator(value) else value)
        )
    except Ended as ended:
        return ended.run
    except Exception as error:
        outcome = getattr(error, "_run", None) or crash_of(error)
    run = link.finish()
    if run.ending != "returned":
        return run
    ending = {name: getattr(outcome, name) for name in ("ending", "why", "error", "place", "value")}
    return replace(run, **ending)


class Proxy:
    """An object of the student's."""

    __slots__ = ("_is_method", "_link", "_methods", "_name", "_number")

    def __init__(self, link: ProxySession, number: int, is_method: bool = False) -> None:
        for name, value in zip(Proxy.__slots__, [is_method, link, {}, "", number]):
            object.__setattr__(self, name, value)

    def _target(self) -> "Proxy":
        """Return the Proxy that the child knows.

        A subclass may stand for one that is not loaded yet.
        """
        return self

    def _ask(self, operation: Callable[..., Any], /, *arguments: Any, **options: Any) -> Any:
        target = self._target()
        return target._link.ask(operation, target, *arguments, **options)

    def __getattr__(self, name: str) -> Any:
        if is_probe(name):
            raise AttributeError(name)
        if name in self._methods:
            return self._methods[name]
        value = self._ask(getattr, name)
        if isinstance(value, Proxy) and value._is_method:  # asking once halves the requests
            object.__setattr__(value, "_name", name)
            self._methods[name] = value
        return value

    def __setattr__(self, name: str, value: Any) -> None:
        self._methods.pop(name, None)
        self._ask(setattr, name, value)

    def __call__(self, *arguments: Any, **options: Any) -> Any:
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

    def __contains__(self, item: Any) -> bool:
        if "__contains__" in asked_operators:
            return bool(self._ask(operator.contains, item))
        mine = self._comparable_value()
        return item in (mine if isinstance(mine, str) else iter(self))

    def _comparable_value(self) -> Any:
        mine = self._ask(serving.comparable_value)
        return object() if isinstance(mine, Proxy) else mine

    def __enter__(self) -> Any:
        return self._ask(getattr, "__enter__")()

    def __exit__(self, kind: Any, error: Any, traceback: Any) -> None:
        """Leave the block. The student's object may not swallow a failed `assert`."""
        self._ask(getattr, "__exit__")(kind, error, None)

    def __hash__(self) -> int:
        return self._ask(hash)

    def __reduce_ex__(self, protocol: Any) -> NoReturn:
        raise TypeError("an object of the student's stays in its own process")

    def __deepcopy__(self, memo: Any) -> Any:
        return self._ask(copy.deepcopy)


def _forward(name: str, operation: Callable[..., Any]) -> None:
    def method(self: Proxy, *arguments: Any) -> Any:
        return self._ask(operation, *arguments)

    setattr(Proxy, f"__{name}__", method)


def _forward_operator(name: str, guarded: type, is_reflected: bool = False) -> None:
    """Give Proxy an operator.

    With a test's value of the type `guarded`, it is calculated in this process.
    """
    operation = getattr(operator, f"__{name}__")
    special, order = (f"__r{name}__", -1) if is_reflected else (f"__{name}__", 1)

    def method(self: Proxy, other: Any) -> Any:
        is_guarded = isinstance(other, guarded) and not isinstance(other, Proxy)
        if is_guarded and special not in asked_operators:
            return operation(*(self._comparable_value(), other)[::order])
        target = self._target()
        return target._link.ask(operation, *(target, other)[::order])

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


def is_probe(name: str) -> bool:
    """Return whether it is a name that Python, NumPy or IPython looks for, rather than a test."""
    return name.startswith(("_repr_", "_ipython_", "__array")) or name in _PROBES


_PROBES = {"__wrapped__", "__signature__", "__text_signature__", "__module__", "__dict__"}
_PROBES |= {"__file__", "__bases__", "__mro_entries__", "_partialmethod", "__partialmethod__"}


class _RequestPickler(Pickler):
    def __init__(self, file: io.BytesIO, link: ProxySession, callbacks: dict[int, int]) -> None:
        super().__init__(file)
        self._link, self._callbacks = link, callbacks

    def persistent_id(self, value: Any) -> tuple[str, int] | None:
        if id(value) in self._callbacks:
            return "callback", self._callbacks[id(value)]
        target = getattr(type(value), "_target", None)
        remote = target(value) if target else None
        if isinstance(remote, Proxy) and remote._link is self._link:
            return "held", remote._number
        return None


def _is_named(value: Any, name: str) -> bool:
    return isinstance(value, Proxy) and value._name == name


@cache
def _named_tuple(name: str, fields: tuple[str, ...]) -> Any:
    return namedtuple(name, fields, rename=True)


def _error_like(facts: Any, may_stop_iteration: bool) -> Exception:
    """Return an error with the classes of the student's error that this process knows."""
    classes, arguments, why, name, place = facts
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
