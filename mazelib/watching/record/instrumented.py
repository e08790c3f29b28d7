"""Give each function instrumented code for the run, and its original code back afterwards."""

import __future__

import ast
import gc
import linecache
import warnings
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from types import CodeType, FunctionType
from typing import Any, NamedTuple

from ...running.tracer import ORIGINAL_CODE, is_student_code
from .instrument import PLACEHOLDER, Instrumenter, keep_result
from .probes import Probes
from .sites import Site

FUTURE = __future__.annotations.compiler_flag
CodeKey = tuple[str, int, tuple[str, ...], int]  # equal for a function's two versions


class _Compiled(NamedTuple):
    original: CodeType
    probed: CodeType  # with the placeholder
    sites: list[Site]


class InstrumentedCode:
    """The code with probes for one run, and the original of each piece of it."""

    def __init__(self, probes: Probes) -> None:
        self._probes = probes
        # Each (probed, original) pair, by the id of the probed code.
        self._pairs: dict[int, tuple[CodeType, CodeType]] = {}

    def is_probed(self, code: CodeType) -> bool:
        """Return whether this code has the probes of this run."""
        return id(code) in self._pairs

    def compile(self, text: str, file: str, flags: int, keeps_result: bool) -> CodeType:
        """Return the program's instrumented code. A mistake in the text raises SyntaxError."""
        original = compile(text, file, "exec", flags, dont_inherit=True)  # so warnings come once
        instrumented = self._instrumented_of(_compiled(text, file, flags, keeps_result))
        return instrumented[_key(original, 0)]

    def probe_earlier_functions(self) -> None:
        """Instrument each of the student's functions whose text has not changed."""
        by_file: dict[tuple[str, int], list[FunctionType]] = {}
        for function in _all_functions():
            code = function.__code__
            if is_student_code(code.co_filename):
                by_file.setdefault((code.co_filename, code.co_flags & FUTURE), []).append(function)
        for (file, flags), functions in by_file.items():
            flags |= ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
            if changed := self._probe_functions(functions, file, flags):
                linecache.checkcache(file)  # `%autoreload` leaves the old text in the cache
                self._probe_functions(changed, file, flags)

    def _probe_functions(
        self, functions: list[FunctionType], file: str, flags: int
    ) -> list[FunctionType]:
        """Instrument functions of one file, and return those that differ from its text."""
        text = "".join(linecache.getlines(file))
        with suppress(SyntaxError, ValueError, RecursionError):
            instrumented = self._instrumented_of(_compiled(text, file, flags, keeps_result=False))
            keys = _keys_of_original_code(text, file, flags)
            for function in functions:
                original = ORIGINAL_CODE.get(function.__code__, function.__code__)
                if original in keys and (probed := instrumented.get(keys[original])):
                    self._pairs[id(probed)] = probed, original
                    function.__code__ = probed
        return [function for function in functions if not self.is_probed(function.__code__)]

    def restore(self) -> None:
        """Give each function its original code, also those that the run has made."""
        if all(probed.co_name == "<module>" for probed, _ in self._pairs.values()):
            return
        for function in _all_functions():
            if self.is_probed(function.__code__):
                function.__code__ = self._pairs[id(function.__code__)][1]

    def _instrumented_of(self, compiled: _Compiled) -> dict[CodeKey, CodeType]:
        """Return each piece of instrumented code by its key, and remember its original."""
        self._probes.probe_log.sites |= {site.number: site for site in compiled.sites}
        instrumented = dict(_keyed(self._with_probes(compiled.probed)))
        for key, original in _keyed(compiled.original):
            if key in instrumented:
                self._pairs[id(instrumented[key])] = instrumented[key], original
                ORIGINAL_CODE[instrumented[key]] = original
        return instrumented

    def _with_probes(self, constant: Any) -> Any:
        """Return a code object or a constant, with this run's Probes for each placeholder."""
        if isinstance(constant, CodeType):
            return constant.replace(co_consts=tuple(map(self._with_probes, constant.co_consts)))
        return self._probes if type(constant) is str and constant == PLACEHOLDER else constant


def _all_functions() -> list[FunctionType]:
    """Return every function that exists in this process."""
    return [value for value in gc.get_objects() if type(value) is FunctionType]


@lru_cache(maxsize=256)
def _compiled(text: str, file: str, flags: int, keeps_result: bool) -> _Compiled:
    """Return a file's code without and with probes."""
    with warnings.catch_warnings(action="ignore"):
        original = compile(text, file, "exec", flags, dont_inherit=True)
        tree, sites = ast.parse(text), []
        with suppress(RecursionError):  # an expression of hundreds of terms stays without probes
            instrumenter = Instrumenter(text, file, tree)
            tree, sites = instrumenter.visit(ast.parse(text)), instrumenter.sites
        if keeps_result:
            keep_result(tree)
        ast.fix_missing_locations(tree)
        return _Compiled(original, compile(tree, file, "exec", flags, dont_inherit=True), sites)


@lru_cache(maxsize=256)
def _keys_of_original_code(text: str, file: str, flags: int) -> dict[CodeType, CodeKey]:
    """Return the key of each code object that compiling a file can give.

    Python compiles a file whole, and IPython compiles each statement alone. The code can differ.
    """
    with warnings.catch_warnings(action="ignore"):
        tree = ast.parse(text)
        modules = [tree, *(ast.Module([statement], []) for statement in tree.body)]
        whole, *alone = [compile(part, file, "exec", flags, dont_inherit=True) for part in modules]
    return {code: key for codes in ([whole], alone) for key, code in _keyed(*codes)}


def _keyed(*codes: CodeType) -> Iterator[tuple[CodeKey, CodeType]]:
    """Yield each code object inside these, with a key that its instrumented copy also has."""
    seen: Counter[CodeKey] = Counter()
    waiting = list(codes)[::-1]
    while waiting:
        code = waiting.pop()
        yield _key(code, seen[_key(code, 0)]), code
        seen[_key(code, 0)] += 1
        waiting += [inner for inner in code.co_consts[::-1] if isinstance(inner, CodeType)]


def _key(code: CodeType, repeats: int) -> CodeKey:
    return code.co_qualname, code.co_firstlineno, code.co_freevars, repeats
