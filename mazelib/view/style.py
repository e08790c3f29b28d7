"""The colors, sizes and fonts of every picture. Each mark also has its own shape or lightness."""

from functools import lru_cache
from importlib.resources import files

from matplotlib.font_manager import findfont, fontManager, get_font

COLORS = {
    "open": "#ffffff",
    "wall": "#2b3440",
    "visited": "#dcebfa",
    "dead": "#c4c4c4",
    "waiting": "#8fc1f7",
    "stack": "#1673d6",
    "route": "#d9480f",
    "top": "#ffb000",
    "group": "#c9a0f5",
    "start": "#00795c",
    "goal": "#ffe94d",
    "fault": "#e0197d",
    "ink": "#1a1a1a",
    "cross": "#555555",
    "rule": "#aab2bd",
}

# Sizes, as shares of a cell's width.
SIZES = {"line": 0.2, "dot": 0.36, "cross": 0.36, "top": 0.86, "end": 0.6}


def asset(*names: str) -> str:
    """Return the text of stylesheets, scripts or templates that ship in `view/static`."""
    folder = files("mazelib.view") / "static"
    return "\n".join((folder / name).read_text(encoding="utf-8") for name in names)


def stylesheet() -> str:
    """Return the widgets' CSS, with the picture's colors as variables."""
    colors = "".join(f"--ml-{name}:{color};" for name, color in COLORS.items())
    return f".ml-live{{{colors}}}\n{asset('widgets.css', 'program_lane.css', 'present.css')}"


@lru_cache(maxsize=2000)
def usual_font_has(text: str) -> bool:
    """Return whether the default font can draw every letter of this text."""
    return drawable_title(text) == (text, findfont("DejaVu Sans"))


@lru_cache(maxsize=32)
def drawable_title(title: str) -> tuple[str, str]:
    """Return the title and the file of a font that can draw it. If none can, use "Your code"."""
    usual = findfont("DejaVu Sans")
    upright = [font for font in fontManager.ttflist if font.style == "normal"]
    # "Last Resort" has every letter, but each one is a box.
    for file in [usual, *(font.fname for font in upright if "Last Resort" not in font.name)]:
        if all(get_font(file).get_char_index(ord(letter)) for letter in title):
            return title, file
    return "Your code", usual
