"""Compile probes into a program. It still does every operation itself.

`if grid[r + 1][c] == 0` becomes, with the sites' numbers left out:

    if comparison(not not operand(grid[index_in(r + 1, grid)][second_index(c)]) == 0)

Each probe records its value and returns it. Probes are the methods of `Probes`. A call is slow
while Python traces, so a variable gets no probe of its own. It is passed to another probe instead.
"""

import ast
from contextlib import suppress
from copy import copy
from types import EllipsisType
from typing import Any, TypeVar

from .sites import MAX_OPERANDS, Site, SiteKind, Span, new_site_number
from .source import last_name

PLACEHOLDER = "\0the probes"  # a constant, which is swapped for the Probes after compiling
# These change none of their arguments, so a call of one needs no probe. The student's own functions
# and methods need none either, since their lines are traced.
READING_FUNCTIONS = {
    *("len", "range", "print", "abs", "min", "max", "sum", "any", "all", "sorted", "reversed"),
    *("enumerate", "zip", "divmod", "int", "str", "list", "set", "tuple", "dict", "isinstance"),
    *("super", "locals"),
}
SAME_LENGTH = ("enumerate", "reversed")
EQUALITIES = {ast.Eq: True, ast.Is: True, ast.NotEq: False, ast.IsNot: False}
TARGET_PARTS = (ast.Name, ast.Tuple, ast.List, ast.Starred, ast.Store)
ARITHMETIC = (ast.Name, ast.Constant, ast.BinOp, ast.UnaryOp, ast.operator, ast.unaryop, ast.Load)
Located = ast.expr | ast.stmt | ast.pattern
Argument = ast.expr | int | str | EllipsisType  # of a probe
SyntaxNode = TypeVar("SyntaxNode", bound=ast.AST)
READING_METHODS = {
    *("index", "count", "keys", "values", "items", "copy", "peek", "is_empty", "empty"),
    *("neighbors", "is_open", "in_bounds"),
}
NOT_RUN = {"annotation", "returns", "type_params"}


class Instrumenter(ast.NodeTransformer):
    """Adds probes to a syntax tree. After `visit`, `sites` has the place of each probe."""

    def __init__(self, text: str, file: str, tree: ast.AST) -> None:
        self.sites: list[Site] = []
        self._file, self._lines = file, [line.encode() for line in text.split("\n")]
        self._own_functions = _undecorated_functions(tree)
        self._is_repeated = False

    def generic_visit(self, node: ast.AST) -> ast.AST:
        """Visit a node's children, but not its annotations, whose text a program can read."""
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
        node.body.insert(0, _statement(node.body[0], "iteration", None))
        return node

    def visit_For(self, node: ast.For | ast.AsyncFor) -> ast.AST:
        site = self._site("loop", node)
        site.text = self._text(node.iter)
        self.generic_visit(node)
        # `enumerate(items)` has no length, but `items` has.
        wrapper = node.iter if isinstance(node.iter, ast.Call) else None
        if wrapper and getattr(wrapper.func, "id", "") in SAME_LENGTH and _has_argument(wrapper):
            wrapper.args[0] = _probe("looping", wrapper.args[0], site.number)
        else:
            node.iter = _probe("looping", node.iter, site.number)
        node.body.insert(0, _statement(node.body[0], "iteration", None))
        return node

    visit_AsyncFor = visit_For

    def visit_Match(self, node: ast.Match) -> ast.AST:
        site = self._site("subject", node)
        node.subject = _probe("log_value", self.visit(node.subject), site.number)
        for case in node.cases:
            site = self._site("match", case.pattern)
            case.guard = case.guard and self._test(case.guard, [])
            case.body = self._block(case.body)
            case.body.insert(
                0, _statement(case.guard or case.pattern, "log_value", True, site.number)
            )
        return node

    def visit_Lambda(self, node: ast.expr) -> ast.AST:
        was_repeated, self._is_repeated = self._is_repeated, True
        self.generic_visit(node)
        self._is_repeated = was_repeated
        return node

    visit_ListComp = visit_SetComp = visit_DictComp = visit_GeneratorExp = visit_Lambda

    def visit_comprehension(self, node: ast.comprehension) -> ast.AST:
        """Turn each `if test` into `if test or left_out(item)`, which has the same truth value."""
        tests, node.ifs = node.ifs, []
        is_named = all(isinstance(part, TARGET_PARTS) for part in ast.walk(node.target))
        self.generic_visit(node)
        for test in tests:
            number, probed = self._site("left out", test).number, self._test(test, [])
            if is_named and not isinstance(test, ast.Constant):
                item = ast.parse(ast.unparse(node.target), mode="eval").body
                left_out = _moved_to(test, _probe("left_out", item, number))
                probed = ast.copy_location(ast.BoolOp(ast.Or(), [probed, left_out]), test)
            node.ifs.append(probed)
        return node

    def visit_Compare(self, node: ast.expr) -> ast.AST:
        """Add probes to a test outside an `if`, as in `return 0 <= r < rows and is_free`."""
        return self._test(node, [], is_branch=False)

    visit_BoolOp = visit_Compare

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        is_read = isinstance(node.ctx, ast.Load)
        method = "delete" if isinstance(node.ctx, ast.Del) else "store"
        if not _is_one_index(node.slice):
            self.generic_visit(node)
            if not is_read:
                node.value = _probe("changing", node.value, new_site_number(), method)
            return node
        lookups = [node]
        # A longer chain is recorded in pairs, from the left.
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
        self._probe_lookups(lookups, site)
        if not is_read:
            node.value = _probe("changing", node.value, site.number, method)
            node.slice = _probe("changing_at", node.slice, site.number)
        return node

    def _probe_lookups(self, lookups: list[ast.Subscript], site: Site) -> None:
        """Add the fewest probes that record the container and the indexes of a lookup."""
        first, indexes = lookups[0], [lookup.slice for lookup in lookups]
        if len(indexes) == 2 and all(isinstance(index, ast.Name) for index in indexes):
            first.value = _probe("cell", self.visit(first.value), site.number, *map(copy, indexes))
            return
        is_arithmetic = all(isinstance(part, ARITHMETIC) for part in ast.walk(first.slice))
        if isinstance(first.value, ast.Name) and is_arithmetic:
            first.slice = _probe("index_in", first.slice, site.number, copy(first.value))
        else:
            first.value = _probe("owner", self.visit(first.value), site.number)
            first.slice = _probe("index", self.visit(first.slice), site.number)
        for second in lookups[1:]:
            second.slice = _probe("second_index", self.visit(second.slice), site.number)

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        self.generic_visit(node)
        if not isinstance(node.ctx, ast.Load):
            node.value = _probe("changing", node.value, new_site_number(), "store", node.attr)
        return node

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.AST:
        """Add a probe to `todo += more`, which changes the list that `todo` holds."""
        self.generic_visit(node)
        target = node.target
        if isinstance(target, ast.Name):
            is_growing = isinstance(node.op, ast.Add | ast.BitOr)
            name = ast.copy_location(ast.Name(target.id, ast.Load()), node.value)
            method = "extend" if is_growing else ""
            node.value = _probe("in_place", node.value, new_site_number(), method, name)
        elif isinstance(target.value, ast.Call):
            target.value.args[2] = ast.Constant("update in place")
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        name = getattr(node.func, "id", "")
        if name in READING_FUNCTIONS or name in self._own_functions:
            return node
        if getattr(node.func, "attr", "") in READING_METHODS:
            return node
        site = self._site("cached" if name else "read", node)
        site.text = name
        if last_name(node.func) == "get" and isinstance(node.func, ast.Attribute):
            site.text = ast.unparse(node.func.value) if _is_dotted_name(node.func.value) else ""
        node.func = _probe("calling", node.func, site.number, len(node.args))
        if _has_argument(node):
            node.args[0] = _probe("argument", node.args[0], site.number)
        return _probe("called", node, site.number)

    def _block(self, statements: list[ast.stmt]) -> list[ast.stmt]:
        block = ast.Module(statements, [])
        self.generic_visit(block)
        return block.body

    def _test(
        self, node: ast.expr, siblings: list[Site], is_branch: bool = True, is_part: bool = True
    ) -> ast.expr:
        """Return a test with a probe around each part of it.

        With `is_branch`, only the truth of a part matters. Otherwise its value must be kept.
        """
        if isinstance(node, ast.BoolOp):
            node.values = [self._test(part, siblings, is_branch, is_part) for part in node.values]
            return node
        # A constant gets a probe only after another part, as in the mistake `if x == 1 or 2`.
        if isinstance(node, ast.Constant) and not (is_branch and siblings):
            return node
        site = self._site("test", node)
        site.siblings, site.is_part, site.is_repeated = siblings, is_part, self._is_repeated
        is_negated = isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not)
        if is_negated and isinstance(node, ast.UnaryOp):
            if isinstance(node.operand, ast.BoolOp):
                node.operand = self._test(node.operand, siblings, is_part=False)
                return _probe("test", node, site.number)
            node.operand = self._with_operands(node.operand, site)
        elif isinstance(node, ast.Compare) and len(node.ops) == 1:
            siblings.append(site)
            return self._comparison(node, site, is_branch)
        else:
            node = self._with_operands(node, site)
        siblings.append(site)
        if is_branch and not is_negated:
            node = _as_bool(node)
        return _probe("test", node, site.number)

    def _comparison(self, node: ast.Compare, site: Site, is_branch: bool) -> ast.expr:
        """Return a comparison inside a probe, which also gets the values of both sides.

        A side that is more than a variable gets a probe of its own, and is passed as `...`.
        """
        sides, shown = [node.left, *node.comparators], list[Argument]()
        may_assign = any(isinstance(part, ast.Call | ast.NamedExpr) for part in ast.walk(sides[1]))
        for index, side in enumerate(sides):
            if _is_literal(side):
                site.fixes_operand = EQUALITIES.get(type(node.ops[0]))
                continue
            site.operands.append(self._text(side))
            if isinstance(side, ast.Name) and not may_assign:
                shown.append(copy(side))
            else:
                shown.append(...)
                sides[index] = _probe("operand", self.visit(side), site.number + 1 + len(shown))
        node.left, *node.comparators = sides
        return _probe("comparison", _as_bool(node) if is_branch else node, site.number, *shown)

    def _with_operands(self, node: ast.expr, site: Site) -> ast.expr:
        """Return a part of a test with a probe around each value that explains its result."""

        def operand(value: ast.expr) -> ast.expr:
            is_informative = not _is_literal(value) and not isinstance(value, ast.Starred)
            if not is_informative or len(site.operands) == MAX_OPERANDS:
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

    def _site(self, kind: SiteKind, node: Located) -> Site:
        last = node.end_lineno or node.lineno
        column = len(self._lines[node.lineno - 1][: node.col_offset].decode())
        end_column = len(self._lines[last - 1][: node.end_col_offset].decode())
        span = Span(self._file, node.lineno, column, last, end_column)
        self.sites.append(Site(kind, self._text(node) if kind in ("test", "match") else "", span))
        return self.sites[-1]

    def _text(self, node: Located) -> str:
        lines = self._lines[node.lineno - 1 : node.end_lineno]
        lines[-1] = lines[-1][: node.end_col_offset]
        return b"\n".join(lines)[node.col_offset :].decode()


def keep_result(tree: ast.Module) -> None:
    """Pass the value of a last expression to the probes, since a notebook shows it."""
    if tree.body and isinstance(last := tree.body[-1], ast.Expr):
        last.value = _probe("keep", last.value)


def _undecorated_functions(tree: ast.AST) -> set[str]:
    """Return the names of the functions that are not methods and have no decorator."""
    names, methods = set(), set()
    for node in ast.walk(tree):  # a class comes before its methods
        if isinstance(node, ast.ClassDef):
            methods.update(node.body)
        elif isinstance(node, ast.FunctionDef) and node not in methods and not node.decorator_list:
            names.add(node.name)
    return names


def _probe(name: str, value: ast.expr, *others: Argument) -> ast.expr:
    """Return a call of a probe, to replace `value` at the same position in the source."""
    extra = [arg if isinstance(arg, ast.expr) else ast.Constant(arg) for arg in others]
    method = ast.Attribute(ast.Constant(PLACEHOLDER), name, ast.Load())
    call = ast.Call(method, [value, *extra], [])
    for node in [call, method, method.value, *extra]:
        node.lineno = node.end_lineno = getattr(value, "lineno", 1)
        node.col_offset = node.end_col_offset = getattr(value, "col_offset", 0)
    return ast.copy_location(call, value)


def _statement(place: Located, name: str, first: bool | None, *others: Argument) -> ast.stmt:
    """Return a statement that calls a probe, on the first line of another node."""
    return _moved_to(place, ast.Expr(_probe(name, ast.Constant(first), *others)))


def _moved_to(place: Located, tree: SyntaxNode) -> SyntaxNode:
    """Give every node of a tree the position of `place`, and return the tree."""
    for node in ast.walk(tree):
        if isinstance(node, ast.expr | ast.stmt):
            node.lineno = node.end_lineno = place.lineno
            node.col_offset = node.end_col_offset = place.col_offset
    return tree


def _as_bool(node: ast.expr) -> ast.expr:
    """Return `not not node`, so that an object's `__bool__` is still called only once."""
    return ast.copy_location(ast.UnaryOp(ast.Not(), ast.UnaryOp(ast.Not(), node)), node)


def _has_argument(call: ast.Call) -> bool:
    return bool(call.args) and not isinstance(call.args[0], ast.Starred)


def _is_one_index(node: ast.expr) -> bool:
    parts = node.elts if isinstance(node, ast.Tuple) else [node]
    return not any(isinstance(part, ast.Slice | ast.Starred) for part in parts)


def _chain_length(node: ast.expr) -> int:
    """Return how many lookups are chained, such as 2 for `grid[r][c]`."""
    if isinstance(node, ast.Subscript) and _is_one_index(node.slice):
        return 1 + _chain_length(node.value)
    return 0


def _is_dotted_name(node: ast.expr) -> bool:
    while isinstance(node, ast.Attribute):
        node = node.value
    return isinstance(node, ast.Name)


def _is_literal(node: ast.expr) -> bool:
    with suppress(ValueError, TypeError):
        ast.literal_eval(node)
        return True
    return False
