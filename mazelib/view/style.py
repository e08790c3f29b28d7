"""The colors and sizes of every picture. Each mark also has its own shape or lightness."""

from importlib.resources import files

COLORS = {
    "open": "#ffffff",
    "wall": "#2b3440",
    "visited": "#dcebfa",
    "dead": "#c4c4c4",
    "waiting": "#8fc1f7",
    "stack": "#1673d6",
    "route": "#d9480f",
    "top": "#ffb000",
    "start": "#00795c",
    "goal": "#ffe94d",
    "fault": "#e0197d",
    "ink": "#1a1a1a",
    "cross": "#555555",
    "rule": "#aab2bd",
}

# Sizes, as shares of a cell's width.
SIZES = {"line": 0.2, "dot": 0.36, "cross": 0.36, "top": 0.86, "end": 0.6}


def asset(name: str) -> str:
    """The text of a stylesheet, script or template that ships in `view/static`."""
    return files("mazelib.view").joinpath("static", name).read_text(encoding="utf-8")
