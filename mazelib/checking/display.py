"""Display a report in a notebook."""

import re
from html import escape

from IPython.display import display

from ..view.player import Player
from ..view.plot import to_png
from .report import Report


def display_report(report: Report) -> None:
    """Show the verdict, and under it the run or the maze on which the answer went wrong."""
    kinds = []
    if report.shows_results and any(report.results.values()):
        kinds.append("Kinds of test:")
        for kind, is_right in report.results.items():
            kinds.append(f"{'✓' if is_right else '✗'}&nbsp;{escape(kind)}")
    description = "<br>".join(map(_to_html, [report.message, *report.remarks]))
    html = (
        f'<div style="border-left:4px solid {"#2a9d6f" if report else "#e0197d"};'
        f'padding:2px 10px" class="tex2jax_ignore mathjax_ignore"><b>{report.verdict}</b> '
        f'<span style="white-space:pre-wrap">{description}</span>'
        f"<br><small>{' &nbsp; '.join(kinds)}</small></div>"
    )
    display({"text/html": html, "text/plain": repr(report)}, raw=True)
    if report.trace is not None:
        display(Player(report.trace, step=report.step or 0))
    elif report.maze is not None:
        display({"image/png": to_png(report.maze, report.marked)}, raw=True)


def _to_html(text: str) -> str:
    """Return the text as HTML, with text in backticks and indented lines shown as code."""
    html = re.sub("`([^`]+)`", r"<code>\1</code>", escape(text))
    return re.sub("(?m)^    .*", r'<span style="font-family:monospace">\g<0></span>', html)
