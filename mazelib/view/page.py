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
    panels, maze = Panels(trace), trace.maze
    pieces: dict[str, int] = {}  # each piece of HTML is stored once, however many steps use it

    def pack(html: str) -> list[int]:
        return [pieces.setdefault(piece, len(pieces)) for piece in re.split("(?=<div |<i )", html)]

    steps, edits = [], []
    until, grid = np.zeros(len(trace), int), trace[0].grid
    for state in states:
        above = panels.chart(state) + panels.heading(state) + panels.reason(state)
        beside = panels.container(state) + panels.source(state)
        steps.append([focus(state), pack(above), pack(beside)])
        until[state.pushed_at] = state.step + 1
        if trace.digs:
            before, grid = grid, state.grid
            for place in np.flatnonzero(before != grid).tolist():
                edits.append([state.step, place, int(grid.flat[place])])
    run = {
        "steps": steps,
        "pieces": list(pieces),
        "grid": trace[0].grid.tolist(),
        "edits": edits if trace.digs else None,
        "start": maze.start,
        "goals": maze.goals,
        "route": None if trace.route is None else trace.route.tolist(),
        "cells": trace.cells.tolist(),
        "until": until.tolist(),
        "dead": trace.dead_end_flags.tolist(),
        "strays": strays(trace, trace.cells).tolist(),
        "backtracks": panels.backtracks.tolist(),
        "isRoute": trace.stack_is_route,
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
            title=trace.title,
            last=len(trace) - 1,
            speeds=SPEEDS,
            is_wide=panels.is_wide,
            style=stylesheet(),
            script=asset("page.js"),
            run=base64.b64encode(packed).decode(),
        )
    )
