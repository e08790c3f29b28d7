"""What mazelib adds to IPython: pictures of its objects, and the magic `%%watch`.

Each part is loaded when it is first needed, so this costs `import mazelib` nothing.
"""

from typing import Any

PICTURED = [
    ("mazelib.core.maze", "Maze"),
    ("mazelib.core.measures", "Measures"),
    ("mazelib.trace.trace", "Trace"),
    ("mazelib.trace.trace", "State"),
]


def load_ipython_extension(shell: Any) -> None:
    """`%load_ext mazelib` calls this, and so does `import mazelib` in a notebook."""
    from IPython.core.magic import no_var_expand

    @no_var_expand
    def watch(line: str, cell: str) -> Any:
        """Run this cell, and step through it. Options: --board NAME_OR_EXPRESSION, --stack NAME."""
        from .watching.magic import watch_cell

        return watch_cell(shell, line, cell)

    shell.register_magic_function(watch, "cell", "watch")
    formatter = shell.display_formatter
    for module, name in PICTURED:
        formatter.mimebundle_formatter.for_type_by_name(module, name, _picture)
    formatter.ipython_display_formatter.for_type_by_name(
        "mazelib.checking.report", "Report", _display_report
    )


def _picture(thing: Any) -> dict[str, str]:
    from .view.plot import to_output

    return to_output(thing)


def _display_report(report: Any) -> None:
    from .checking.display import display_report

    display_report(report)
