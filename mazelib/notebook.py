"""The IPython extension: pictures of mazelib's objects, and the magic `%%watch`.

Each part is loaded when it is first needed, so this costs `import mazelib` nothing.
"""

from functools import partial
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from IPython.core.interactiveshell import InteractiveShell

    from .checking.report import Report

PICTURED = [
    ("mazelib.core.maze", "Maze"),
    ("mazelib.core.measures", "Measures"),
    ("mazelib.trace.trace", "Trace"),
    ("mazelib.trace.trace", "State"),
]


def load_ipython_extension(shell: Any) -> None:
    """Register the magic and the pictures. `import mazelib` calls this in a notebook."""
    from IPython.core.magic import no_var_expand

    @no_var_expand
    def watch(line: str, cell: str) -> object:
        """Run this cell, and step through it. --show draws any name or expression."""
        from .watching.magic import watch_cell

        return watch_cell(shell, line, cell)

    shell.register_magic_function(watch, "cell", "watch")
    if _magic_first not in shell.input_transformers_cleanup:
        shell.input_transformers_cleanup.append(_magic_first)
        shell.input_transformers_post.append(partial(_awaiting, shell))
    formatter = shell.display_formatter
    for module, name in PICTURED:
        formatter.mimebundle_formatter.for_type_by_name(module, name, _picture)
    formatter.ipython_display_formatter.for_type_by_name(
        "mazelib.checking.report", "Report", _display_report
    )


def _magic_first(lines: list[str]) -> list[str]:
    """Return a cell without the comments above `%%watch`, which must be on the first line."""
    for number, line in enumerate(lines):
        if line.strip() and not line.lstrip().startswith("#"):
            return lines[number:] if line.split()[0] == "%%watch" else lines
    return lines


def _awaiting(shell: "InteractiveShell", lines: list[str]) -> list[str]:
    """Return a transformed cell, with `await` before a `%%watch` cell that needs it."""
    if len(lines) != 1 or not lines[0].startswith("get_ipython().run_cell_magic('watch', "):
        return lines
    from .watching.magic import await_the_magic

    return [await_the_magic(shell, lines[0])]


def _picture(value: Any) -> dict[str, str]:
    from .view.plot import to_output

    return to_output(value)


def _display_report(report: "Report") -> None:
    from .checking.display import display_report

    display_report(report)
