"""A process that runs a notebook's cells in IPython, and gives back their outputs as plain data.

Grading starts two: one for the student's cells, which is confined, and one for the instructor's.
It is no Jupyter kernel, so it listens on no port through which other code could reach it.
"""

import base64
import builtins
import io
import linecache
import os
import sys
from collections.abc import Callable
from types import CodeType
from typing import Any

from IPython.core.compilerop import CachingCompiler
from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.interactiveshell import ExecutionResult, InteractiveShell
from traitlets.config import Config

from ...running.messages import Tagged, encode, is_known
from .confined_child import connect_confined

MAX_OUTPUT = 5_000_000  # characters from one cell
OUTPUT_OVERHEAD = 100  # what each output counts for, beyond its text


class Shell(InteractiveShell):
    """An IPython shell that keeps each cell's outputs in a list, in the form of a notebook file."""

    outputs: list[dict[str, object]] = []
    space_left = MAX_OUTPUT
    file, listing = "", None  # the running cell's name, and the text that a traceback may quote
    # If this is set, it is told whether each statement failed, and the cell goes on in any case.
    after_statement: Callable[[bool], None] | None = None

    def run(
        self, index: int, source: str, listing: str | None = None, silent: bool = False
    ) -> ExecutionResult:
        """Run a cell. A traceback quotes `listing` in place of its source, if that is given."""
        self.outputs, self.space_left = [], MAX_OUTPUT
        self.file, self.listing = cell_file(index), listing
        return self.run_cell(source, store_history=True, silent=silent)  # type: ignore[no-untyped-call]

    async def run_code(
        self, code_obj: CodeType, result: ExecutionResult | None = None, *, async_: bool = False
    ) -> bool:
        """Run one top-level statement, and return whether the cell ends there."""
        has_failed = await super().run_code(code_obj, result, async_=async_)  # type: ignore[no-untyped-call]
        if self.after_statement is None:
            return has_failed
        self.after_statement(has_failed)
        return False

    def add(self, output: dict[str, object]) -> None:
        """Keep an output, unless the cell has reached its limit of output."""
        self.space_left -= len(str(output)) + OUTPUT_OVERHEAD
        if self.space_left >= 0:
            self.outputs.append(output)

    def show(self, data: dict[str, object]) -> None:
        """Keep a rich output, with each picture encoded as text."""
        data = {kind: _as_text(value) for kind, value in data.items() if "jupyter" not in kind}
        self.add({"output_type": "display_data", "data": data})

    def _showtraceback(self, etype: type, evalue: BaseException, stb: list[str]) -> None:
        name, message = etype.__name__, str(evalue)
        self.add({"output_type": "error", "ename": name, "evalue": message, "traceback": stb})

    def enable_gui(self, gui: object = None) -> None:
        """Do nothing. `%matplotlib inline` calls this."""

    def ask_exit(self) -> None:
        """End the statement that called `exit()`, but not the process."""
        raise SystemExit

    def system_raw(self, cmd: str) -> None:
        """Leave out `!pip install` and the like, so that the rest of their cell still runs."""
        print(f"Grading starts no programs, and left out: {cmd}")

    system = system_piped = system_raw


class _Stream(io.TextIOBase):
    encoding = "utf-8"
    hides_answers = False  # whether what a remote call prints is left out: see `proxy.py`

    def __init__(self, shell: Shell, name: str) -> None:
        self._shell, self._name = shell, name

    def write(self, text: str) -> int:
        if text and self._shell.space_left >= 0:
            self._shell.add({"output_type": "stream", "name": self._name, "text": str(text)})
        return len(text)


class _Publisher(DisplayPublisher):
    def publish(self, data: dict[str, object], *_: object, **__: object) -> None:
        the_shell().show(data)

    def clear_output(self, wait: bool = False) -> None:
        the_shell().outputs, the_shell().space_left = [], MAX_OUTPUT


class _LastValue(DisplayHook):
    def write_output_prompt(self) -> None:
        pass

    def write_format_data(self, format_dict: dict[str, object], md_dict: object = None) -> None:
        the_shell().show(format_dict)

    def finish_displayhook(self) -> None:
        self._is_active = False


class _Compiler(CachingCompiler):
    def cache(self, transformed_code: str, number: int = 0, raw_code: object = None) -> str:
        shell = the_shell()
        is_nested = shell.file in linecache.cache  # as a magic such as `%%time` runs its cell
        file = shell.file.replace(">", f".{len(linecache.cache)}>") if is_nested else shell.file
        register_source(file, transformed_code if shell.listing is None else shell.listing)
        return file


def the_shell() -> Any:  # IPython's methods have no annotations, so mypy would refuse them
    """Return the shell of this process."""
    return Shell.instance()


def cell_file(index: int) -> str:
    """Return the file name that a cell's code has in every process."""
    return f"<cell {index + 1}>"


def register_source(file: str, text: str) -> None:
    """Store a cell's text in `linecache`, so that tracebacks and messages can quote it."""
    linecache.cache[file] = len(text), None, text.splitlines(keepends=True), file


def _as_text(value: object) -> object:
    return base64.b64encode(value).decode() if isinstance(value, bytes) else value


def _no_input(prompt: object = "") -> str:
    raise EOFError("The cell called input(), and nobody is there to type.")


def main() -> None:
    """Call each function that the parent sends, and answer with its result."""
    parent = connect_confined()
    os.environ["MPLBACKEND"] = "module://matplotlib_inline.backend_inline"
    sys.path.insert(0, "")  # an assignment may come with modules
    shell = Shell.instance(
        config=Config({"HistoryManager": {"enabled": False}}),
        display_pub_class=_Publisher,
        displayhook_class=_LastValue,
        compiler_class=_Compiler,
    )
    shell.run_line_magic("load_ext", "mazelib")  # it was imported before there was a shell
    builtins.input = _no_input
    sys.stdout, sys.stderr = _Stream(shell, "stdout"), _Stream(shell, "stderr")
    while True:
        function, arguments = parent.receive()
        parent.send(encode(function(*arguments), _as_plain))


def _as_plain(value: object) -> Tagged | None:
    """Return a placeholder for an object in an output that is not plain data."""
    return None if is_known(value) else ("Opaque", [type(value).__name__])


if __name__ == "__main__":
    from mazelib.course.execution.shell import main as run_shell  # IPython needs `__main__`

    try:
        run_shell()
    finally:
        os._exit(0)
