"""What the text of a program says about each of its statements."""

import ast
from dataclasses import dataclass, field
from functools import lru_cache

COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp, ast.Lambda)
LOOPS = (ast.For, ast.AsyncFor, ast.While)
BLOCKS = (ast.stmt, ast.ExceptHandler, ast.match_case)
REMOVALS = {"pop", "popleft", "heappop"}
MUTATORS = {"append", "appendleft", "extend", "add", "update", "remove", "discard", "push", "put"}
UNSEEN_CHANGES = {"exec", "eval", "globals", "vars", "get_ipython"}


@dataclass(eq=False)
class Statement:
    """A statement without its block. Those that share a line count as one."""

    node: ast.AST | None = None
    lines: range = range(0)
    body: range = range(0)  # the lines of a loop's block
    names: set[str] = field(default_factory=set)  # of the variables and fields that it mentions
    stored: set[str] = field(default_factory=set)  # the variables that it assigns to
    is_one_step: bool = False  # whether Python reports its lines more than once in one run
    has_hidden_effects: bool = False  # whether it may change what no probe sees
    unsure_names: set[str] = field(default_factory=set)  # those that it may leave unset
    rebuilds: set[str] = field(default_factory=set)  # {"todo"} for `self.todo = self.todo[:-1]`
    exit: ast.Break | ast.Return | None = None  # also in `if found: break`
    drops: str = ""  # the function that it calls, if it does nothing with the result


@dataclass
class Source:
    """The facts about one file or notebook cell."""

    statements: dict[int, Statement] = field(default_factory=dict)  # by line
    counters: set[str] = field(default_factory=set)  # counted down, as the top of a stack is
    removals: dict[str, str] = field(default_factory=dict)  # {"todo": "pop"} for `todo.pop()`


@lru_cache(maxsize=64)
def read_source(text: str) -> Source:
    """Parse a file. One that Python cannot parse has no statements."""
    source = Source()
    try:
        tree = ast.parse(text)
    except (SyntaxError, ValueError):
        return source
    for node in ast.walk(tree):  # outer statements come first
        if isinstance(node, ast.stmt | ast.ExceptHandler):
            _add_statement(node, source)
        elif isinstance(node, ast.match_case):
            lines = range(node.pattern.lineno, ((node.guard or node.pattern).end_lineno or 0) + 1)
            source.statements |= dict.fromkeys(lines, Statement(node, lines))
    return source


def last_name(node: ast.expr) -> str:
    """`todo` for both `todo` and `self.todo`."""
    return node.attr if isinstance(node, ast.Attribute) else getattr(node, "id", "")


def _add_statement(node: ast.stmt | ast.ExceptHandler, source: Source) -> None:
    parts = [part for part in ast.iter_child_nodes(node) if not isinstance(part, BLOCKS)]
    nodes = [inner for part in parts for inner in ast.walk(part)]
    last_line = max([node.lineno, *(getattr(inner, "end_lineno", 0) for inner in nodes)])
    lines = range(node.lineno, last_line + 1)
    stored = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    has_comprehension = any(isinstance(inner, COMPREHENSIONS) for inner in nodes)

    if statement := source.statements.get(node.lineno):
        statement.drops = ""
        if not isinstance(statement.node, ast.Assign | ast.Expr):  # as in `if found: best = 1`
            statement.unsure_names |= stored
    else:
        statement = _new_statement(node, lines, stored)
    if statement.body.start not in statement.lines:  # each turn of a one-line loop is a step
        statement.is_one_step |= has_comprehension or len(lines) > 1 or any(map(_is_denial, nodes))
    statement.stored |= stored
    if isinstance(node, ast.Break | ast.Return):
        statement.exit = node
    for number in lines:
        source.statements.setdefault(number, statement)
    for inner in [node, *nodes]:
        _note(inner, statement, source)


def _new_statement(node: ast.AST, lines: range, stored: set[str]) -> Statement:
    """Return the Statement for the first node on a line, which assigns to the names `stored`."""
    statement = Statement(node, lines)
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
        statement.drops = last_name(node.value.func)
    if isinstance(node, LOOPS):
        statement.body = range(node.body[0].lineno, (node.body[-1].end_lineno or 0) + 1)
        statement.unsure_names |= stored
    return statement


def _note(node: ast.AST, statement: Statement, source: Source) -> None:
    match node:
        case ast.Name(name) | ast.Attribute(_, name):
            statement.names.add(name)
        case ast.keyword("out"):  # NumPy writes its result into this array
            statement.has_hidden_effects = True
        case ast.AugAssign(target, ast.Sub()):
            source.counters.add(last_name(target))
        case ast.Assign(targets, value):
            used = {last_name(n) for n in ast.walk(value) if isinstance(n, ast.expr)}
            stored = [n for target in targets for n in ast.walk(target) if _is_stored(n)]
            again = used.intersection(last_name(n) for n in stored if isinstance(n, ast.expr))
            statement.rebuilds |= again
            if isinstance(value, ast.BinOp) and isinstance(value.op, ast.Sub):
                source.counters |= again
        case ast.Call(function, arguments):
            _note_call(function, arguments, statement, source)


def _note_call(
    function: ast.expr, arguments: list[ast.expr], statement: Statement, source: Source
) -> None:
    """Note what a call removes items from, and whether it may change what no probe sees."""
    name = last_name(function)
    if name == "heappop" and arguments:
        source.removals[last_name(arguments[0])] = name
    elif name in REMOVALS and isinstance(function, ast.Attribute):
        source.removals[last_name(function.value)] = name
    # As in `map(seen.add, cells)`.
    hands_on = any(isinstance(a, ast.Attribute) and a.attr in MUTATORS for a in arguments)
    statement.has_hidden_effects |= hands_on or name in UNSEEN_CHANGES


def _is_denial(node: ast.AST) -> bool:
    """With a probe round `not (a and b)`, newer Pythons report its line twice."""
    return isinstance(node, ast.UnaryOp) and isinstance(node.operand, ast.BoolOp)


def _is_stored(node: ast.AST) -> bool:
    return isinstance(node, ast.Name | ast.Attribute) and isinstance(node.ctx, ast.Store)
