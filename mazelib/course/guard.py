"""Run a student's notebook so that neither a runaway cell nor a name of theirs spoils the rest.

`check` runs a function in a process of its own. But the student's cells, and an instructor's plain
`assert`, call it in the kernel, which an endless loop or runaway memory takes along.
"""

import subprocess
import threading
import time
from contextlib import suppress
from copy import deepcopy
from pathlib import Path
from typing import Any

import nbformat
import psutil
from nbclient.exceptions import DeadKernelError
from nbgrader.preprocessors import Execute
from nbgrader.utils import is_grade, is_locked
from traitlets import Float, Integer

from .marks import note
from .namespaces import BUILTINS
from .notebooks import first_line, grade_id, is_locked_code
from .syntax import definitions, symbols

MAX_OUTPUT = 5_000_000  # characters from one cell
OUTPUT_OVERHEAD = 100  # what each output counts for, beyond its text
CLOCK_FACTOR = 4  # a cell that waits may take this many times `cell_seconds` on the clock
SECONDS_BETWEEN_CHECKS = 0.05
_FAILED_TEST = "raise RuntimeError('This test was stopped: it never ended, or ended the kernel.')"
_FATES = {_FAILED_TEST: "stopped.", "": "left out."}  # by what ran in a cell's place


class GuardedExecute(Execute):  # type: ignore[misc]
    """On a runaway cell: ends the kernel, and starts again without what that cell ran."""

    cell_seconds = Float(15, help="The processor time that a cell may take.").tag(config=True)
    megabytes = Integer(2000, help="The memory that the kernel may take.").tag(config=True)

    def preprocess(self, nb: Any, resources: Any = None, km: Any = None) -> Any:
        self._reserved = self._reserved_names(nb, resources["nbgrader"])
        replacements: dict[int, str] = {}  # what runs in place of each runaway cell
        while True:
            self._running: int | None = None
            attempt = deepcopy(nb)
            for index, source in replacements.items():
                attempt.cells[index].source = source
            try:
                graded, resources = super().preprocess(attempt, resources, km)
                break
            except DeadKernelError:
                if self._running is None or replacements.get(self._running) in ("", _FAILED_TEST):
                    raise
                if is_locked(nb.cells[self._running]):
                    replacements[self._running] = _FAILED_TEST
                elif self._running in replacements:  # even its definitions ran away
                    replacements[self._running] = ""
                else:
                    replacements[self._running] = definitions(nb.cells[self._running].source)
        for index, cell in enumerate(graded.cells):
            cell.source = nb.cells[index].source
            if index in replacements:
                words = f"The cell {grade_id(cell) or index + 1} ran away, and was "
                words += _FATES.get(replacements[index], "graded on its definitions alone.")
                data = note(look=words) | {"text/plain": words}
                cell.outputs.append(nbformat.v4.new_output("display_data", data))
            if is_locked(cell) and cell.metadata.get("jupyter", {}).get("source_hidden"):
                cell.source = first_line(cell)  # feedback pages cannot fold a cell
        return graded, resources

    def preprocess_cell(self, cell: Any, resources: Any, index: int) -> Any:
        if index == 0:
            self._run_silently(
                "from mazelib.course.namespaces import Namespaces as _Namespaces\n"
                f"_namespaces = _Namespaces(get_ipython(), {self._reserved!r})"
            )
        if cell.cell_type != "code":
            return cell, resources
        self._running, done = index, threading.Event()
        threading.Thread(target=self._watch, args=(cell, done), daemon=True).start()
        if is_locked(cell):
            self._run_silently("_namespaces.begin()")
        try:
            super().preprocess_cell(cell, resources, index)
        finally:
            done.set()
        if is_locked(cell):
            self._run_silently(f"_namespaces.end(is_test={is_grade(cell)})")
        return cell, resources

    def start_new_kernel(self, **options: Any) -> None:
        self.shutdown_kernel = "immediate"
        # The kernel's own log would break into the progress bar. Cells' output is not affected.
        super().start_new_kernel(stderr=subprocess.DEVNULL, **options)

    def _run_silently(self, code: str) -> None:
        self.kc.execute(code, silent=True, stop_on_error=False)

    def _reserved_names(self, nb: Any, place: dict[str, str]) -> set[str]:
        """Built-ins and the names of locked cells, except those that the model answers define."""
        names = set(BUILTINS)
        for cell in nb.cells:
            if is_locked_code(cell):
                names |= {symbol.get_name() for symbol in symbols(cell.source)}
        model = Path("source", place["assignment"], f"{place['notebook']}.ipynb")
        if model.is_file():
            for cell in nbformat.read(model, 4).cells:
                if cell.cell_type == "code" and not is_locked(cell):
                    names -= {one.get_name() for one in symbols(cell.source) if one.is_assigned()}
        return names

    def _watch(self, cell: Any, done: threading.Event) -> None:
        """End the kernel if it passes a limit before `done` is set."""
        with suppress(psutil.Error):
            kernel = psutil.Process(self.km.provisioner.pid)
            family = [kernel, *kernel.children()]  # on Windows the first is only a launcher
            seconds_before, began = _processor_seconds(family), time.monotonic()
            while not done.wait(SECONDS_BETWEEN_CHECKS):
                if is_locked(cell) and len(kernel.children(recursive=True)) >= len(family):
                    began = time.monotonic()  # a guarded call is running, within its own limits
                output = sum(len(one.get("text", "")) + OUTPUT_OVERHEAD for one in cell.outputs[:])
                if (
                    _processor_seconds(family) - seconds_before > self.cell_seconds
                    or time.monotonic() - began > CLOCK_FACTOR * self.cell_seconds
                    or output > MAX_OUTPUT
                    or max(one.memory_info().rss for one in family) > self.megabytes * 2**20
                ):
                    for process in reversed(family):
                        process.kill()
                    return


def _processor_seconds(processes: list[psutil.Process]) -> float:
    return sum(process.cpu_times().user + process.cpu_times().system for process in processes)
