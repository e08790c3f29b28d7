"""The player as one HTML file. Python writes every word, and the page's script only shows them."""

import base64
import gzip
import json
import re
from collections.abc import Iterable

import numpy as np
from jinja2 import Environment

from ..trace import State, Trace
from .live import stylesheet
from .panels import SPEEDS, Panels
from .plot import legend
from .scene import focus, margin, strays
from .style import COLORS, SIZES, asset


def to_page(trace: Trace, states: Iterable[State]) -> str:
    """A page that plays the run, given its states in order."""
    panels, log, maze, edits = Panels(trace), trace.log, trace.maze, trace.edits
    pieces: dict[str, int] = {}  # each piece of HTML is stored once, however many steps use it

    def pack(html: str) -> list[int]:
        return [pieces.setdefault(piece, len(pieces)) for piece in re.split("(?=<div |<i )", html)]

    steps = [
        [
            focus(state),
            pack(panels.chart(state) + panels.heading(state) + panels.reason(state)),
            pack(panels.container(state) + panels.source(state)),
        ]
        for state in states
    ]
    run = {
        "steps": steps,
        "pieces": list(pieces),
        "grid": (edits.before if edits else maze.grid).tolist(),
        "edits": edits and np.transpose([edits.steps, edits.places, edits.values]).tolist(),
        "start": maze.start,
        "goals": maze.goals,
        "route": None if trace.route is None else trace.route.tolist(),
        "cells": log.cells.tolist(),
        "until": log.until.tolist(),
        "dead": log.column("dead_end").tolist(),
        "strays": strays(trace, log.cells).tolist(),
        "backtracks": panels.backtracks.tolist(),
        "isRoute": log.script.is_route,
        "margin": margin(trace),
        "legend": legend(trace),
        "colors": COLORS,
        "sizes": SIZES,
    }
    packed = gzip.compress(json.dumps(run, separators=(",", ":")).encode(), mtime=0)
    return (
        Environment(autoescape=True)
        .from_string(asset("page.html"))
        .render(
            title=log.script.title,
            last=len(trace) - 1,
            speeds=SPEEDS,
            is_wide=panels.is_wide,
            style=stylesheet(),
            script=asset("page.js"),
            run=base64.b64encode(packed).decode(),
        )
    )
