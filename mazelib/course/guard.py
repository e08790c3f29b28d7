"""Keep one runaway cell from costing a whole notebook.

`check` runs a student's function in a process of its own. But students also call their functions
in their own cells, where a loop around a bare `except:` or runaway memory takes the kernel along.
"""

import ast
import threading
import time
from contextlib import suppress
from copy import deepcopy
from typing import Any

import psutil
from nbclient.exceptions import DeadKernelError
from nbgrader.preprocessors import Execute
from nbgrader.utils import is_locked
from traitlets import Float, Integer

REMARK = "# Grading left out what this cell ran, because it never ended or ended the kernel."


class GuardedExecute(Execute):  # type: ignore[misc]
    """On a runaway cell: ends the kernel, cuts the cell to its definitions, and starts again."""

    cell_seconds = Float(15, help="The processor time that a student's cell may take.").tag(
        config=True
    )
    megabytes = Integer(2000, help="The memory that a student's kernel may take.").tag(config=True)

    def preprocess(self, nb: Any, resources: Any = None, km: Any = None) -> Any:
        while True:
            self._suspect: int | None = None
            try:
                return super().preprocess(deepcopy(nb), resources, km)
            except DeadKernelError:
                if self._suspect is None or nb.cells[self._suspect].source == REMARK:
                    raise
                cell = nb.cells[self._suspect]
                is_cut = cell.source.startswith(REMARK)
                cell.source = REMARK if is_cut else f"{REMARK}\n{definitions(cell.source)}"
                self.log.warning("Cell %s ran away: grading again without it", self._suspect + 1)

    def preprocess_cell(self, cell: Any, resources: Any, index: int) -> Any:
        if cell.cell_type != "code" or is_locked(cell):
            return super().preprocess_cell(cell, resources, index)
        self._suspect, done = index, threading.Event()
        threading.Thread(target=self._watch, args=(cell, done), daemon=True).start()
        try:
            return super().preprocess_cell(cell, resources, index)
        finally:
            done.set()

    def _watch(self, cell: Any, done: threading.Event) -> None:
        with suppress(psutil.Error):
            kernel = psutil.Process(self.km.provisioner.pid)
            family = [kernel, *kernel.children()]  # on Windows the first is only a launcher

            def used() -> float:
                return sum(sum(process.cpu_times()[:2]) for process in family)

            before, began = used(), time.monotonic()
            while not done.wait(0.05):
                if (
                    used() - before > self.cell_seconds
                    or time.monotonic() - began > 4 * self.cell_seconds
                    or sum(len(out.get("text", "")) + 100 for out in cell.outputs[:]) > 5_000_000
                    or max(one.memory_info().rss for one in family) > self.megabytes * 2**20
                ):
                    for process in reversed(family):
                        process.kill()
                    return


def definitions(source: str) -> str:
    """The imports, functions and classes, and the assignments that run none of them."""
    with suppress(SyntaxError, ValueError):
        lines = source.split("\n")
        tree = ast.parse("\n".join("" if line.startswith(("%", "!")) else line for line in lines))
        kept = (ast.Import, ast.ImportFrom, ast.FunctionDef, ast.ClassDef)
        harmless = {"set", "list", "dict", "tuple", "range", "len", "deque", "namedtuple"}

        def is_plain(node: ast.stmt) -> bool:
            calls = (part.func for part in ast.walk(node) if isinstance(part, ast.Call))
            is_assignment = isinstance(node, ast.Assign | ast.AnnAssign)
            return is_assignment and all(
                ast.unparse(call).split(".")[-1] in harmless for call in calls
            )

        tree.body = [node for node in tree.body if isinstance(node, kept) or is_plain(node)]
        return ast.unparse(tree)
    return ""
