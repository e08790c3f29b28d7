"""Keep what a student writes or displays from acting on a page: Formgrader's, or the feedback."""

import base64
import html
import re
from contextlib import suppress
from typing import Any

import nbformat
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath
from nbformat.v4 import new_output

from ..marks import NOTE

PICTURES = ["image/png", "image/jpeg"]
SOURCES = ["text/html", "application/javascript", "text/markdown", "text/latex", "image/svg+xml"]
MAX_MARKDOWN = 50_000  # characters; a longer text is shown as it was typed
_NO_TEXT = re.compile(r"<[\w.]+ (object|at 0x\w+)>")  # as in <IPython.core.display.HTML object>
_ACTIVE_TEX = re.compile(
    r"\\(href|require|style|class|cssId|unicode|csname)"
)  # MathJax obeys these
# Code and mathematics, in which Markdown takes `<` as it stands, or else one `<`.
_BRACKET = re.compile(
    r"(?P<kept>^ {0,3}(?P<fence>```|~~~).*?^ {0,3}(?P=fence)|(?P<ticks>`+)[^`]+(?P=ticks)"
    r"|\$\$.+?\$\$|\$[^$\n]+\$|<https?://[^\s<>]+>)|<",
    re.DOTALL | re.MULTILINE,
)


def sanitize_cell(cell: Any) -> None:
    """Change a student's cell, so that it shows as they typed it."""
    cell.metadata = nbformat.from_dict({k: v for k, v in cell.metadata.items() if k == "nbgrader"})
    if cell.cell_type == "raw":  # which a page would take as its own HTML
        cell.cell_type = "markdown"
    if cell.cell_type == "markdown":
        cell.source = sanitized_text(cell)
    else:
        cell.outputs = sanitized_outputs(cell.outputs, keeps_notes=True)


def sanitized_text(cell: Any) -> str:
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


def sanitized_outputs(outputs: Any, keeps_notes: bool = False) -> list[Any]:
    """Return only text and pictures.

    The list may come from a student's process, and be anything.
    """
    kept: list[Any] = []
    for output in outputs if isinstance(outputs, list) else []:
        with suppress(TypeError, ValueError, LookupError, AttributeError, nbformat.ValidationError):
            if output["output_type"] == "stream":
                _add_text(kept, str(output["name"]), _text(output["text"]))
            elif output["output_type"] == "error":
                facts = {name: _text(output[name]) for name in ("ename", "evalue")}
                kept.append(
                    new_output("error", **facts, traceback=[*map(_text, output["traceback"])])
                )
            else:
                kept.append(_display(output, keeps_notes))
    return kept


class _WithoutTags(IPythonRenderer):
    def inline_html(self, html: str) -> str:
        return ""

    block_html = inline_html


def _is_harmless(text: str, attachments: Any) -> bool:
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


def _add_text(outputs: list[Any], name: str, text: str) -> None:
    if outputs and outputs[-1].get("name") == name:
        outputs[-1]["text"] += text
    else:
        outputs.append(new_output("stream", name=name, text=text))


def _display(output: Any, keeps_notes: bool) -> Any:
    data = output["data"]
    kept: dict[str, Any] = {"text/plain": _text(data.get("text/plain", ""))}
    sources = [data[kind] for kind in SOURCES if kind in data]
    has_picture = any(kind in data for kind in PICTURES)
    if (
        sources
        and not has_picture
        and (not kept["text/plain"] or _NO_TEXT.fullmatch(kept["text/plain"]))
    ):
        kept["text/plain"] = _text(sources[0])
    metadata = {}
    for kind in filter(data.__contains__, PICTURES):
        kept[kind] = base64.b64encode(base64.b64decode(data[kind])).decode()
        alt = re.match(r'<img alt="([^"]*)"', str(data.get("text/html")))  # as our pictures have
        words = (
            html.unescape(alt[1]) if alt else output.get("metadata", {}).get(kind, {}).get("alt")
        )
        metadata[kind] = {"alt": _text(words or "") or "A picture that this cell drew"}
    if keeps_notes and NOTE in data:
        kept[NOTE] = data[NOTE]
    return new_output("display_data", kept, metadata=metadata)


def _text(value: Any) -> str:
    """Return the value as a string that can be saved, with no half of a surrogate pair."""
    return str(value).encode(errors="replace").decode()
