"""A student's answers, as the instructor's shell sees them: plain data, or proxies.

A proxy that is passed to `check` or `marks` becomes the real object in the child process. In a
plain `assert`, each use of it is a request to the child. No pickle of the student's is loaded here.
"""

import builtins
import inspect
import operator
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from ...core.maze import MazeError
from ...running.job import UNCOUNTED, Job
from ...running.messages import decode
from ...running.pickling import AlreadyPickled
from ...running.runner import Runner
from . import serving
from .answers import NOTHING_EXPORTED, AnswerInfo, ExportedAnswers
from .names import SharedNames
from .proxy import Proxy, ProxySession, RunEnded, is_introspection_name


class Answers:
    """Keeps the student's names in the tests' namespace up to date."""

    def __init__(
        self, names: dict[str, object], rules: SharedNames, seconds: float, megabytes: int
    ):
        self.names, self.rules = names, rules
        self._job = Job(max_lines=UNCOUNTED, seconds=seconds, megabytes=megabytes)
        self._exported = NOTHING_EXPORTED
        self._session: ProxySession | None = None
        self._loaded: dict[str, Any] | None = None

    def update(self, exported: ExportedAnswers) -> None:
        """Take the result of `answers.export_answers`. An unchanged name keeps its value."""
        before, self._exported = self._exported, exported
        if exported["together"] != before["together"]:
            self._loaded = None
        for name in before["answers"].keys() - exported["answers"].keys():
            self.names.pop(name, None)
        for name, info in exported["answers"].items():
            if info != before["answers"].get(name):
                self.names.pop(name, None)
                with suppress(Exception, RunEnded):  # then the test finds that the name is missing
                    self.names[name] = self._proxy_for(name, info)

    def load(self, name: str) -> Any:
        """Return a name's value in the child process, which is started when first needed."""
        if self._session is None or self._session.run is not None:
            self._session, self._loaded = ProxySession(Runner(serving.load), self._job), None
        if self._loaded is None:
            pickled, limit = self._exported["together"], self._exported["recursion_limit"]
            self._loaded = self._session.function(pickled, limit)
        return self._loaded[name]

    def _proxy_for(self, name: str, info: AnswerInfo) -> object:
        """Return what the tests get for one of the student's names: data, or else a proxy."""
        if "data" in info:
            return decode(info["data"])
        if "problem" in info:
            return _failing(name, str(info["problem"]))
        if not info["is_callable"]:
            return self.load(name)
        if "classes" not in info:
            return FunctionProxy(self, name, info)
        known = [self.names.get(base, getattr(builtins, base, None)) for _, base in info["classes"]]
        errors = [kind for kind in known if isinstance(kind, type) and issubclass(kind, Exception)]
        if errors:  # a test may name it after `except`
            return type(name, (errors[0],), {})
        attributes: dict[str, object] = {
            "__doc__": info.get("doc"),
            "__signature__": _signature(info),
        }
        attributes |= {"__module__": "__main__", "_source": (self, name, info["pickled"])}
        return ClassProxy(str(info.get("name", name)), (), attributes)


class FunctionProxy(Proxy, AlreadyPickled):
    """A proxy for a student's function."""

    def __init__(self, answers: Answers, name: str, info: AnswerInfo) -> None:
        super().__init__(None, 0)  # type: ignore[arg-type]
        attributes = {"__name__": str(info.get("name", name)), "__doc__": info.get("doc")}
        vars(self).update(attributes, __signature__=_signature(info))
        vars(self).update(_answers=answers, _key=name, _data=info["pickled"])
        if "place" in info:  # by which `inspect.getsource` finds the student's text
            vars(self)["__wrapped__"] = _empty_function(*info["place"])

    def _pickled(self) -> bytes:
        return self._data

    def _target(self) -> Proxy:
        return self._answers.load(self._key)

    def __call__(self, *arguments: object, **options: object) -> Any:
        names, rules = self._answers.names, self._answers.rules
        shared = {name: names[name] for name in rules.shared if name in names}
        shared = {name: value for name, value in shared.items() if not _is_code(value)}
        try:
            return self._ask(serving.call_with_globals, shared, *arguments, **options)
        finally:
            names.update({name: shared[name] for name in rules.rebound if name in shared})

    def __repr__(self) -> str:
        return f"<function {self.__name__}>"

    def __hash__(self) -> int:
        return id(self)

    def __bool__(self) -> bool:
        return True


class ClassProxy(AlreadyPickled, type):
    """A proxy for a student's class. A test may subclass it."""

    def __init__(cls, name: str, bases: tuple[type, ...], names: dict[str, object]) -> None:
        super().__init__(name, bases, names)
        if bases:
            cls.__signature__ = None  # the subclass may take other arguments

    def _pickled(cls) -> bytes | None:
        return cls._source[2] if "_source" in vars(cls) else None

    def _target(cls) -> Proxy | None:
        return cls._source[0].load(cls._source[1]) if "_source" in vars(cls) else None

    def _ask(
        cls, operation: Callable[..., object], /, *arguments: object, **options: object
    ) -> Any:
        answers, name, _ = cls._source
        return answers.load(name)._session.ask(operation, *arguments, **options)

    def __call__(cls, *arguments: object, **options: object) -> Any:
        return cls._ask(operator.call, cls, *arguments, **options)

    def __getattr__(cls, name: str) -> Any:
        if is_introspection_name(name) or name in _PICKLING_NAMES:
            raise AttributeError(name)
        return cls._ask(getattr, cls, name)

    def __iter__(cls) -> Iterator[object]:  # an Enum
        return iter(cls._ask(list, cls))

    def __getitem__(cls, name: object) -> Any:
        return cls._ask(operator.getitem, cls, name)

    def __instancecheck__(cls, value: object) -> bool:
        return isinstance(value, Proxy) and cls._ask(isinstance, value, cls) is True


# The attributes that pickling looks for in a subclass.
_PICKLING_NAMES = {"__orig_bases__", "__slots__", "_abc_impl", "__slotnames__", "__code__"}


def _is_code(value: object) -> bool:
    return callable(value) or inspect.ismodule(value)


def _signature(info: AnswerInfo) -> inspect.Signature:
    """Return the student's parameters without their defaults. If unknown, any call fits."""
    anything = [("arguments", inspect.Parameter.VAR_POSITIONAL, False)]
    parameters = [
        inspect.Parameter(name, kind, default=... if has_default else inspect.Parameter.empty)
        for name, kind, has_default in info.get("parameters", anything)
    ]
    return inspect.Signature(parameters)


def _empty_function(file: str, line: int) -> Callable[[], None]:
    """Return a function that does nothing, and whose code claims to be at this line of a cell."""

    def function() -> None:
        pass

    is_cell = file.startswith("<cell ")  # any other name could be a file of the course's
    function.__code__ = function.__code__.replace(
        co_filename=file if is_cell else "<unknown>", co_firstlineno=line
    )
    return function


def _failing(name: str, problem: str) -> Callable[..., object]:
    """Return a function that raises MazeError with the problem whenever it is called."""

    def answer(*arguments: object, **options: object) -> Any:
        raise MazeError(problem)

    answer.__name__ = name
    return answer
