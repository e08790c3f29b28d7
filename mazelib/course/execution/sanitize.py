"""Remove active content from what a student writes or displays, before a page shows it."""

import base64
import html
import re
from contextlib import suppress
from typing import Any

import nbformat
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath
from nbformat import NotebookNode
from nbformat.v4 import new_output

from ..marks import NOTE

PICTURES = ["image/png", "image/jpeg"]
SOURCES = ["text/html", "application/javascript", "text/markdown", "text/latex", "image/svg+xml"]
MAX_MARKDOWN = 50_000  # characters; a longer text is shown as it was typed
_NO_TEXT = re.compile(r"<[\w.]+ (object|at 0x\w+)>")  # as in <IPython.core.display.HTML object>
# The commands of TeX with which MathJax makes links, loads code or changes the page.
_ACTIVE_TEX = re.compile(r"\\(href|require|style|class|cssId|unicode|csname)")
# Code and mathematics, in which Markdown takes `<` as it stands, or else one `<`.
_BRACKET = re.compile(
    r"(?P<kept>^ {0,3}(?P<fence>```|~~~).*?^ {0,3}(?P=fence)|(?P<ticks>`+)[^`]+(?P=ticks)"
    r"|\$\$.+?\$\$|\$[^$\n]+\$|<https?://[^\s<>]+>)|<",
    re.DOTALL | re.MULTILINE,
)


def sanitize_cell(cell: NotebookNode) -> None:
    """Change a student's cell, so that it shows as they typed it."""
    cell.metadata = nbformat.from_dict(
        {key: value for key, value in cell.metadata.items() if key == "nbgrader"}
    )
    if cell.cell_type == "raw":  # which a page would take as its own HTML
        cell.cell_type = "markdown"
    if cell.cell_type == "markdown":
        cell.source = sanitized_text(cell)
    else:
        cell.outputs = sanitized_outputs(cell.outputs, keeps_notes=True)


def sanitized_text(cell: NotebookNode) -> str:
    """Return a cell's source. In Markdown, a tag is escaped. Doing it again changes nothing.

    >>> print(sanitized_text(nbformat.v4.new_markdown_cell("A <Stack> prints as `<Stack>`.")))
    A &lt;Stack> prints as `<Stack>`.
    """
    if cell.cell_type == "code":
        return cell.source
    if len(cell.source) <= MAX_MARKDOWN:
        escaped = _BRACKET.sub(lambda match: match["kept"] or "&lt;", cell.source)
        for text in (cell.source, escaped):
            if _is_harmless(text, cell.get("attachments", {})):
                return text
    lines = re.split(r"\r\n?|\n", cell.source)
    is_code_block = all(line.startswith("    ") for line in lines)
    return "\n".join(line if is_code_block else f"    {line}" for line in lines)


def sanitized_outputs(outputs: object, keeps_notes: bool = False) -> list[NotebookNode]:
    """Return only the text and pictures among outputs, which may come from a student's process."""
    kept: list[NotebookNode] = []
    for output in outputs if isinstance(outputs, list) else []:
        with suppress(TypeError, ValueError, LookupError, AttributeError, nbformat.ValidationError):
            if output["output_type"] == "stream":
                _add_text(kept, str(output["name"]), _text(output["text"]))
            elif output["output_type"] == "error":
                name, message = _text(output["ename"]), _text(output["evalue"])
                lines = list(map(_text, output["traceback"]))
                kept.append(new_output("error", ename=name, evalue=message, traceback=lines))
            else:
                kept.append(_display(output, keeps_notes))
    return kept


class _WithoutTags(IPythonRenderer):
    def inline_html(self, html: str) -> str:
        return ""

    block_html = inline_html


def _is_harmless(text: str, attachments: dict[str, dict[str, str]]) -> bool:
    """Return whether nbconvert makes the same page when it allows no HTML and no script link."""
    renderers = [
        IPythonRenderer(escape=False, attachments=attachments),
        _WithoutTags(escape=False, allow_harmful_protocols=False, attachments=attachments),
    ]
    try:
        as_shown, as_safe = (MarkdownWithMath(renderer).render(text) for renderer in renderers)
    except Exception:  # such as a missing attachment, which would stop the whole page
        return False
    return as_shown == as_safe and not _ACTIVE_TEX.search(text)


def _add_text(outputs: list[NotebookNode], name: str, text: str) -> None:
    if outputs and outputs[-1].get("name") == name:
        outputs[-1]["text"] += text
    else:
        outputs.append(new_output("stream", name=name, text=text))


def _display(output: dict[str, Any], keeps_notes: bool) -> NotebookNode:
    """Return a rich output with only its plain text and its pictures."""
    data = output["data"]
    kept: dict[str, Any] = {"text/plain": _text(data.get("text/plain", ""))}
    sources = [data[kind] for kind in SOURCES if kind in data]
    has_picture = any(kind in data for kind in PICTURES)
    has_text = kept["text/plain"] and not _NO_TEXT.fullmatch(kept["text/plain"])
    if sources and not has_picture and not has_text:
        kept["text/plain"] = _text(sources[0])
    metadata = {}
    for kind in filter(data.__contains__, PICTURES):
        kept[kind] = base64.b64encode(base64.b64decode(data[kind])).decode()
        metadata[kind] = {"alt": _alt_text(output, kind) or "A picture that this cell drew"}
    if keeps_notes and NOTE in data:
        kept[NOTE] = data[NOTE]
    return new_output("display_data", kept, metadata=metadata)


def _alt_text(output: dict[str, Any], kind: str) -> str:
    """Return the text that describes an output's picture, or "" if it has none."""
    in_html = re.match(r'<img alt="([^"]*)"', str(output["data"].get("text/html")))
    if in_html:  # mazelib's own pictures have it there
        return _text(html.unescape(in_html[1]))
    return _text(output.get("metadata", {}).get(kind, {}).get("alt") or "")


def _text(value: object) -> str:
    """Return the value as a string that can be saved, with no half of a surrogate pair."""
    return str(value).encode(errors="replace").decode()
