"""Turn the pictures of a step into sketches, and its search tree too."""

from collections.abc import Sequence
from functools import cache, lru_cache, partial
from typing import Any

from ...view.sketch import Sketch, joined
from ...view.tree_sketch import WIDTH, TreeSketcher
from ..interpret.cache import VersionedCache
from ..interpret.pictures import DataPicture
from ..interpret.text import to_text
from ..interpret.trace import ProgramState, ProgramTrace
from ..record.lines import Line
from ..record.objects import HeapObject, shape_of
from .arrays import (
    ArrayView,
    column_sketch,
    needs_column,
    pegs_sketch,
    row_sketch,
    size_of,
    value_sketch,
    view_of,
)
from .board import BoardStyle
from .graph import GraphSketcher
from .nodes import NodesSketcher
from .tables import TableSketcher

MAX_PEGS, TREE_BESIDE_A_BOARD = 6, 445


class Sketcher:
    """Draws any step of one run."""

    def __init__(self, trace: ProgramTrace) -> None:
        self._trace = trace
        board, meaning = trace.selector.board, trace.selector.meaning
        self._board = (
            TableSketcher(BoardStyle(trace, board, meaning)) if board and meaning else None
        )
        self._tables = lru_cache(maxsize=16)(lambda value: TableSketcher(None))
        self._graphs = cache(GraphSketcher)
        self._sizes = lru_cache(maxsize=256)(size_of)
        self._pushing_lines = lru_cache(maxsize=256)(_pushing_lines)
        self._is_stack = lru_cache(maxsize=256)(_is_stack)
        self._joined = lru_cache(maxsize=64)(joined)
        self._array_views = VersionedCache[ArrayView]()
        self._nodes = VersionedCache[NodesSketcher]()
        self._trees: dict[int, TreeSketcher] = {}
        self._tree_sketches = VersionedCache[Sketch]()

    def sketches(self, state: ProgramState) -> list[Sketch]:
        """Return a sketch for each picture, the main one first. Flat values share a sketch."""
        groups: dict[str | int, list[Sketch]] = {}
        origins, pictures = self._trace.origins, state.pictures
        pegs = self._pegs_among(pictures)
        for index, picture in enumerate(pictures):
            if any(picture is peg for peg in pegs):
                if "pegs" not in groups:
                    groups["pegs"] = [pegs_sketch([self._array_view(peg) for peg in pegs])]
            elif picture.kind == "value":
                groups.setdefault("rows", []).append(value_sketch(picture, origins))
            elif sketch := self._own_sketch(picture, state):
                groups[index] = [sketch]
            elif needs_column(view := self._array_view(picture)):
                groups.setdefault("columns", []).append(column_sketch(view))
            else:
                if shape_of(picture.value) == "list" and self._is_stack(picture.value):
                    view = view._replace(title=f"{view.title} (top on the right)")
                groups.setdefault("rows", []).append(row_sketch(view))
        return [
            self._joined(tuple(group), name == "columns", 2) if len(group) > 1 else group[0]
            for name, group in groups.items()
        ]

    def tree(self, state: ProgramState) -> Sketch | None:
        """Return the search tree, if the run has one."""
        trace = self._trace
        tree = trace.tree_at(state.step) or trace.tree
        if tree is None or not tree.parents:
            return None
        version = id(tree), tree.moves_by(state.step), state.action == "return"
        if id(tree) not in self._trees:
            width = TREE_BESIDE_A_BOARD if trace.board or trace.graph else WIDTH
            self._trees[id(tree)] = TreeSketcher(tree, width)
        return self._tree_sketches.get(version, partial(self._trees[id(tree)].sketch, state.step))

    def _array_view(self, picture: DataPicture) -> ArrayView:
        """Return a picture's boxes, which are those of the last time if nothing has changed."""
        value, step, recording = picture.value, picture.step, self._trace.recording
        edits = recording.stores_by(step), recording.has_edits(step - 1, step)
        version = value, edits, picture.markers, picture.keys_read(value)
        make_view = partial(view_of, picture, self._trace.origins, self._sizes)
        if type(value) is not HeapObject:
            return make_view()
        return self._array_views.get(version, make_view, key=picture.name)

    def _own_sketch(self, picture: DataPicture, state: ProgramState) -> Sketch | None:
        """Return the sketch of a picture that needs one of its own."""
        trace = self._trace
        if picture.shown_as == "graph" and (graph := state.graph):
            return self._graphs(graph.run, graph.graph).sketch(picture.title, state, graph)
        if picture.kind == "nodes":
            version = list(picture.nodes), trace.recording.stores_by(state.step)
            make = partial(NodesSketcher, picture, trace.origins, trace.selector.node_types)
            return self._nodes.get(version, make).sketch(picture, state)
        if picture.kind != "array" and len(picture.items) <= MAX_PEGS:
            rows = dict(picture.items if picture.kind == "dict" else enumerate(picture.items))
            if self._are_pegs(list(rows.values())):
                titles = [f"{picture.title}[{to_text(key, state.step, 10)}]" for key in rows]
                pegs = zip(rows.values(), titles)
                return pegs_sketch(
                    [view_of(picture, trace.origins, self._sizes, *peg) for peg in pegs]
                )
        if picture.kind != "table":
            return None
        is_board = trace.board and picture.value is trace.board.grid_at(state.step)
        sketcher = self._board if self._board and is_board else self._tables(picture.value)
        return sketcher.sketch(picture, state)

    def _pegs_among(self, pictures: Sequence[DataPicture]) -> list[DataPicture]:
        """Return the pictures of the stacks that are drawn side by side."""
        arrays = [picture for picture in pictures if picture.kind == "array"]
        return [
            peg
            for peg in arrays
            if any(self._are_pegs([peg.value, other.value]) for other in arrays if other is not peg)
        ]

    def _are_pegs(self, values: list[Any]) -> bool:
        """Return whether these are stacks that the same lines push to or pop from."""
        if len(values) < 2 or any(
            shape_of(value) != "list" or value.is_truncated for value in values
        ):
            return False
        found = [self._pushing_lines(value) for value in values]
        if None in found:
            return False
        lines = [line for own in found for line in own or ()]
        return len(set(lines)) < len(lines) and any(is_pop for _, is_pop in lines)


def _is_stack(obj: HeapObject) -> bool:
    """Return whether a list changes only at its end. A pop of its only item proves nothing."""
    pops_its_top = any(edit.removed and edit.at > 0 for edit in obj.edits)
    return pops_its_top and _pushing_lines(obj) is not None


def _pushing_lines(obj: HeapObject) -> set[tuple[Line, bool]] | None:
    """Return each line that pushes or pops, or None if the list also changes in other ways."""
    lines, length = set(), len(obj.first)
    for edit in obj.edits:
        if edit.moves or (edit.added and edit.removed) or edit.at + len(edit.removed) != length:
            return None
        length += len(edit.added) - len(edit.removed)
        lines.add((edit.timestamp.line, bool(edit.removed)))
    return lines
