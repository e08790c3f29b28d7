"""A student's answers, as the instructor's shell sees them: plain data, or stand-ins.

Handed to `check` or `marks`, a stand-in becomes the real thing in the child process. Used by a
plain `assert`, it works as a Proxy. Nothing of the student's is ever unpickled here.
"""

import builtins
import inspect
import operator
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from ...core.maze import MazeError
from ...running.job import UNCOUNTED, Job
from ...running.messages import decode
from ...running.pickling import PackedElsewhere
from ...running.runner import Runner
from . import serving
from .names import SharedNames
from .proxy import Ended, Proxy, ProxySession, is_probe


class Answers:
    """Keeps the student's names in the tests' namespace up to date."""

    def __init__(self, names: dict[str, Any], rules: SharedNames, seconds: float, megabytes: int):
        self.names, self.rules = names, rules
        self._job = Job(max_lines=UNCOUNTED, seconds=seconds, megabytes=megabytes)
        self._handed: dict[str, Any] = {"answers": {}}
        self._link: ProxySession | None = None
        self._loaded: dict[str, Any] | None = None

    def take_over(self, handed: dict[str, Any]) -> None:
        """Take what `answers.hand_over` gave. A name that has not changed keeps its value."""
        before, self._handed = self._handed, handed
        if handed["together"] != before.get("together"):
            self._loaded = None
        for name in before["answers"].keys() - handed["answers"].keys():
            self.names.pop(name, None)
        for name, facts in handed["answers"].items():
            if facts != before["answers"].get(name):
                self.names.pop(name, None)
                with suppress(Exception, Ended):  # then the test finds that the name is missing
                    self.names[name] = self._proxy_for(name, facts)

    def load(self, name: str) -> Any:
        """Return what a name stands for in the child, which is started when it is first needed."""
        if self._link is None or self._link.run is not None:
            self._link, self._loaded = ProxySession(Runner(serving.load), self._job), None
        if self._loaded is None:
            packed, limit = self._handed["together"], self._handed["recursion_limit"]
            self._loaded = self._link.function(packed, limit)
        return self._loaded[name]

    def _proxy_for(self, name: str, facts: dict[str, Any]) -> Any:
        if "data" in facts:
            return decode(facts["data"])
        if "problem" in facts:
            return _failing(name, str(facts["problem"]))
        if not facts["is_callable"]:
            return self.load(name)
        if "classes" not in facts:
            return FunctionProxy(self, name, facts)
        known = [
            self.names.get(base, getattr(builtins, base, None)) for _, base in facts["classes"]
        ]
        errors = [kind for kind in known if isinstance(kind, type) and issubclass(kind, Exception)]
        if errors:  # a test may name it after `except`
            return type(name, (errors[0],), {})
        about = {"__doc__": facts.get("doc"), "__signature__": _signature(facts)}
        about |= {"__module__": "__main__", "_source": (self, name, facts["packed"])}
        return ClassProxy(str(facts.get("name", name)), (), about)


class FunctionProxy(Proxy, PackedElsewhere):
    """Stands in for a student's function."""

    def __init__(self, answers: Answers, name: str, facts: dict[str, Any]) -> None:
        super().__init__(None, 0)  # type: ignore[arg-type]
        about = {"__name__": str(facts.get("name", name)), "__doc__": facts.get("doc")}
        vars(self).update(about, __signature__=_signature(facts))
        vars(self).update(_answers=answers, _key=name, _data=facts["packed"])
        if "place" in facts:  # by which `inspect.getsource` finds the student's text
            vars(self)["__wrapped__"] = _empty_function(*facts["place"])

    def _packed(self) -> bytes:
        return self._data

    def _target(self) -> Proxy:
        return self._answers.load(self._key)

    def __call__(self, *arguments: Any, **options: Any) -> Any:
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


class ClassProxy(PackedElsewhere, type):
    """Stands in for a student's class. A test may subclass it."""

    def __init__(cls, name: str, bases: tuple[type, ...], names: dict[str, Any]) -> None:
        super().__init__(name, bases, names)
        if bases:
            cls.__signature__ = None  # the subclass may take other arguments

    def _packed(cls) -> bytes | None:
        return cls._source[2] if "_source" in vars(cls) else None

    def _target(cls) -> Proxy | None:
        return cls._source[0].load(cls._source[1]) if "_source" in vars(cls) else None

    def _ask(cls, operation: Callable[..., Any], /, *arguments: Any, **options: Any) -> Any:
        answers, name, _ = cls._source
        return answers.load(name)._link.ask(operation, *arguments, **options)

    def __call__(cls, *arguments: Any, **options: Any) -> Any:
        return cls._ask(operator.call, cls, *arguments, **options)

    def __getattr__(cls, name: str) -> Any:
        if is_probe(name) or name in _CLASS_PROBES:
            raise AttributeError(name)
        return cls._ask(getattr, cls, name)

    def __iter__(cls) -> Any:  # an Enum
        return iter(cls._ask(list, cls))

    def __getitem__(cls, name: Any) -> Any:
        return cls._ask(operator.getitem, cls, name)

    def __instancecheck__(cls, value: Any) -> bool:
        return isinstance(value, Proxy) and cls._ask(isinstance, value, cls) is True


# What pickling asks of a subclass.
_CLASS_PROBES = {"__orig_bases__", "__slots__", "_abc_impl", "__slotnames__", "__code__"}


def _is_code(value: Any) -> bool:
    return callable(value) or inspect.ismodule(value)


def _signature(facts: dict[str, Any]) -> inspect.Signature:
    """Return the student's parameters, without their defaults.

    If they are unknown, any call fits.
    """
    anything = [("arguments", inspect.Parameter.VAR_POSITIONAL, False)]
    parameters = [
        inspect.Parameter(name, kind, default=... if has_default else inspect.Parameter.empty)
        for name, kind, has_default in facts.get("parameters", anything)
    ]
    return inspect.Signature(parameters)


def _empty_function(file: str, line: int) -> Any:
    def function() -> None:
        pass

    is_cell = file.startswith("<cell ")  # any other name could be a file of the course's
    function.__code__ = function.__code__.replace(
        co_filename=file if is_cell else "<unknown>", co_firstlineno=line
    )
    return function


def _failing(name: str, problem: str) -> Callable[..., Any]:
    def answer(*arguments: Any, **options: Any) -> Any:
        raise MazeError(problem)

    answer.__name__ = name
    return answer
