"""Compile probes into a program. It still does every operation itself.

`if grid[r + 1][c] == 0` becomes, with the sites' numbers left out:

    if test(not not operand(owner(grid)[index(r + 1)][second_index(c)]) == 0)

Each probe notes its value and gives it back. They are the methods of `Probes`.
"""

import ast
from contextlib import suppress
from copy import copy
from typing import Any

from .sites import MAX_OPERANDS, Site, Span
from .source import last_name

PLACEHOLDER = "\0the probes"  # a constant, which is swapped for the Probes after compiling
# These change none of their arguments, so a call of one needs no probe.
READING_FUNCTIONS = {
    *("len", "range", "print", "abs", "min", "max", "sum", "any", "all", "sorted", "reversed"),
    *("enumerate", "zip", "divmod", "int", "str", "list", "set", "tuple", "dict", "isinstance"),
    *("super", "locals"),
}
NOT_RUN = {"annotation", "returns", "type_params"}


class Instrumenter(ast.NodeTransformer):
    """After `visit`, `sites` has each site that the tree now reports on."""

    def __init__(self, text: str, file: str, tree: ast.AST) -> None:
        self.sites: list[Site] = []
        self._file, self._lines = file, [line.encode() for line in text.split("\n")]
        functions = (node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef))
        methods = {n for c in ast.walk(tree) if isinstance(c, ast.ClassDef) for n in c.body}
        self._own_functions = {node.name for node in functions if node not in methods}

    def generic_visit(self, node: ast.AST) -> ast.AST:
        """Leave annotations as they are, since a program can read their text."""
        if type(node).__name__ == "TypeAlias":
            return node
        kept = {name: getattr(node, name) for name in NOT_RUN if hasattr(node, name)}
        for name in kept:
            setattr(node, name, None)
        super().generic_visit(node)
        for name, value in kept.items():
            setattr(node, name, value)
        return node

    def visit_If(self, node: Any) -> ast.AST:
        test, node.test = self._test(node.test, []), None
        self.generic_visit(node)
        node.test = test
        return node

    visit_IfExp = visit_Assert = visit_If

    def visit_While(self, node: ast.While) -> ast.AST:
        self.visit_If(node)
        return self._counting_turns(node)

    def visit_For(self, node: ast.For | ast.AsyncFor) -> ast.AST:
        self.generic_visit(node)
        return self._counting_turns(node)

    visit_AsyncFor = visit_For

    def visit_comprehension(self, node: ast.comprehension) -> ast.AST:
        tests, node.ifs = [self._test(test, []) for test in node.ifs], []
        self.generic_visit(node)
        node.ifs = tests
        return node

    def visit_Compare(self, node: ast.expr) -> ast.AST:
        """A test outside an `if`, as in `return 0 <= r < rows and is_free`."""
        return self._test(node, [], is_branch=False)

    visit_BoolOp = visit_Compare

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        is_read = isinstance(node.ctx, ast.Load)
        method = "delete" if isinstance(node.ctx, ast.Del) else "store"
        if not _is_one_index(node.slice):
            self.generic_visit(node)
            if not is_read:
                node.value = _probe("changing", node.value, Site("store", "").number, method)
            return node
        lookups = [node]
        if _chain_length(node) % 2 == 0 and isinstance(node.value, ast.Subscript):
            lookups.insert(0, node.value)
        owner = lookups[0].value
        site = self._site("read" if is_read else "store", node)
        site.text = ast.unparse(owner) if _is_dotted_name(owner) else ""
        parts = [lookup.slice for lookup in lookups]
        if len(parts) == 1 and isinstance(parts[0], ast.Tuple):
            parts = parts[0].elts
        site.indexes = tuple(map(ast.unparse, parts))
        site.has_fixed_index = any(map(_is_literal, parts))
        if is_read and len(lookups) == 2 and all(isinstance(one, ast.Name) for one in parts):
            names = [copy(one) for one in parts]  # the commonest read takes a single probe
            lookups[0].value = _probe("cell", self.visit(owner), site.number, *names)
            return node
        lookups[0].value = _probe("owner", self.visit(owner), site.number)
        for lookup, probe in zip(lookups, ["index", "second_index"]):
            lookup.slice = _probe(probe, self.visit(lookup.slice), site.number)
        if not is_read:
            node.value = _probe("changing", node.value, site.number, method)
            node.slice = _probe("changing_at", node.slice, site.number)
        return node

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        self.generic_visit(node)
        if not isinstance(node.ctx, ast.Load):
            node.value = _probe("changing", node.value, Site("store", "").number, "store")
        return node

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.AST:
        """`todo += more` changes the list that the target holds."""
        self.generic_visit(node)
        target = node.target
        if isinstance(target, ast.Name):
            is_growing = isinstance(node.op, ast.Add | ast.BitOr)
            name = ast.copy_location(ast.Name(target.id, ast.Load()), node.value)
            number = Site("store", "").number
            node.value = _probe("in_place", node.value, number, "extend" * is_growing, name)
        elif isinstance(target.value, ast.Call):
            target.value.args[-1] = ast.Constant("update in place")
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        name = getattr(node.func, "id", "")
        if name in READING_FUNCTIONS or name in self._own_functions:
            return node
        site = self._site("read", node)
        if last_name(node.func) == "get" and isinstance(node.func, ast.Attribute):
            site.text = ast.unparse(node.func.value) if _is_dotted_name(node.func.value) else ""
        node.func = _probe("calling", node.func, site.number)
        if node.args and not isinstance(node.args[0], ast.Starred):
            node.args[0] = _probe("argument", node.args[0], site.number)
        return _probe("called", node, site.number)

    def _counting_turns(self, loop: ast.While | ast.For | ast.AsyncFor) -> ast.AST:
        first = loop.body[0]
        turn = ast.Expr(_probe("turn", ast.Constant(None)))
        for node in ast.walk(turn):
            if isinstance(node, ast.expr | ast.stmt):
                node.lineno = node.end_lineno = first.lineno
                node.col_offset = node.end_col_offset = first.col_offset
        loop.body.insert(0, turn)
        return loop

    def _test(
        self, node: ast.expr, siblings: list[Site], is_branch: bool = True, is_part: bool = True
    ) -> ast.expr:
        """A branch needs only the truth of a part. Anywhere else, its value must stay."""
        if isinstance(node, ast.BoolOp):
            node.values = [self._test(one, siblings, is_branch, is_part) for one in node.values]
            return node
        if isinstance(node, ast.Constant):
            return node
        site = self._site("test", node)
        site.siblings, site.is_part = siblings, is_part
        is_negated = isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not)
        if is_negated and isinstance(node, ast.UnaryOp):
            if isinstance(node.operand, ast.BoolOp):
                node.operand = self._test(node.operand, siblings, is_part=False)
                return _probe("test", node, site.number)
            node.operand = self._with_operands(node.operand, site)
        else:
            node = self._with_operands(node, site)
        siblings.append(site)
        if is_branch and not is_negated:  # so that an object's `__bool__` is still called once
            node = ast.copy_location(ast.UnaryOp(ast.Not(), ast.UnaryOp(ast.Not(), node)), node)
        return _probe("test", node, site.number)

    def _with_operands(self, node: ast.expr, site: Site) -> ast.expr:
        def operand(value: ast.expr) -> ast.expr:
            is_telling = not _is_literal(value) and not isinstance(value, ast.Starred)
            if not is_telling or len(site.operands) == MAX_OPERANDS:
                return self.visit(value)
            site.operands.append(self._text(value))
            number = site.number + 1 + len(site.operands)
            return _probe("operand", self.visit(value), number)

        if isinstance(node, ast.Compare):
            node.left, *node.comparators = map(operand, [node.left, *node.comparators])
            return node
        if not isinstance(node, ast.Call):
            return operand(node)
        method = node.func if isinstance(node.func, ast.Attribute) else None
        if method and not node.args and isinstance(method.value, ast.Name):  # `letter.isdigit()`
            site.operands.append(method.value.id)
            receiver = method.value
            call = self.visit(node)
            method.value = _probe("operand", receiver, site.number + 2)
            return call
        return self.visit(node)

    def _site(self, kind: Any, node: ast.expr) -> Site:
        last = node.end_lineno or node.lineno
        column = len(self._lines[node.lineno - 1][: node.col_offset].decode())
        end_column = len(self._lines[last - 1][: node.end_col_offset].decode())
        span = Span(self._file, node.lineno, column, last, end_column)
        self.sites.append(Site(kind, self._text(node) if kind == "test" else "", span))
        return self.sites[-1]

    def _text(self, node: ast.expr) -> str:
        lines = self._lines[node.lineno - 1 : node.end_lineno]
        lines[-1] = lines[-1][: node.end_col_offset]
        return b"\n".join(lines)[node.col_offset :].decode()


def keep_result(tree: ast.Module) -> None:
    """Hand the value of a last expression to the probes, since a notebook shows it."""
    if tree.body and isinstance(last := tree.body[-1], ast.Expr):
        last.value = _probe("keep", last.value)


def _probe(name: str, value: ast.expr, *others: Any) -> ast.expr:
    """A call that stands where `value` stood. Its own parts keep to the first of those lines."""
    extra = [one if isinstance(one, ast.expr) else ast.Constant(one) for one in others]
    method = ast.Attribute(ast.Constant(PLACEHOLDER), name, ast.Load())
    call = ast.Call(method, [value, *extra], [])
    for node in [call, method, method.value, *extra]:
        node.lineno = node.end_lineno = getattr(value, "lineno", 1)
        node.col_offset = node.end_col_offset = getattr(value, "col_offset", 0)
    return ast.copy_location(call, value)


def _is_one_index(node: ast.expr) -> bool:
    parts = node.elts if isinstance(node, ast.Tuple) else [node]
    return not any(isinstance(part, ast.Slice | ast.Starred) for part in parts)


def _chain_length(node: ast.expr) -> int:
    """2 for `grid[r][c]`. A longer chain is noted in pairs, from the left."""
    if isinstance(node, ast.Subscript) and _is_one_index(node.slice):
        return 1 + _chain_length(node.value)
    return 0


def _is_dotted_name(node: ast.expr) -> bool:
    return (
        _is_dotted_name(node.value) if isinstance(node, ast.Attribute) else type(node) is ast.Name
    )


def _is_literal(node: ast.expr) -> bool:
    with suppress(ValueError, TypeError):
        ast.literal_eval(node)
        return True
    return False
