"""What the text of a program says about each of its statements."""

import ast
from dataclasses import dataclass, field
from functools import lru_cache

COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp, ast.Lambda)
LOOPS = (ast.For, ast.AsyncFor, ast.While)
PAUSES = (ast.Yield, ast.YieldFrom, ast.Await)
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
    targets: set[str] = field(default_factory=set)  # those that it always assigns to, if it ends
    is_one_step: bool = False  # whether Python reports its lines more than once in one run
    has_hidden_effects: bool = False  # whether it may change what no probe sees
    maybe_unset: set[str] = field(default_factory=set)  # those that it may leave unset
    rebuilds: set[str] = field(default_factory=set)  # {"todo"} for `self.todo = self.todo[:-1]`
    exit: ast.Break | ast.Return | None = None  # also in `if found: break`
    drops: str = ""  # the function that it calls, if it ignores the result


@dataclass
class Source:
    """The facts about one file or notebook cell."""

    statements: dict[int, Statement] = field(default_factory=dict)  # by line
    counters: set[str] = field(default_factory=set)  # counted down, as the top of a stack is
    removals: dict[str, str] = field(default_factory=dict)  # {"todo": "pop"} for `todo.pop()`


@lru_cache(maxsize=64)
def read_source(text: str) -> Source:
    """Return the facts about a file's text. If it cannot be parsed, it has no statements."""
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
    """Return the last part of a dotted name: `todo` for both `todo` and `self.todo`."""
    return node.attr if isinstance(node, ast.Attribute) else getattr(node, "id", "")


def _add_statement(node: ast.stmt | ast.ExceptHandler, source: Source) -> None:
    """Add a statement to the Source, or merge it with an earlier one on the same line."""
    parts = [part for part in ast.iter_child_nodes(node) if not isinstance(part, BLOCKS)]
    nodes = [inner for part in parts for inner in ast.walk(part)]
    last_line = max([node.lineno, *(getattr(inner, "end_lineno", 0) for inner in nodes)])
    lines = range(node.lineno, last_line + 1)
    stored = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    has_comprehension = any(isinstance(inner, COMPREHENSIONS) for inner in nodes)

    if statement := source.statements.get(node.lineno):
        statement.drops = ""
        if not isinstance(statement.node, ast.Assign | ast.Expr):  # as in `if found: best = 1`
            statement.maybe_unset |= stored
    else:
        statement = _new_statement(node, lines, stored)
    if statement.body.start not in statement.lines:  # a one-line loop has a step per iteration
        # With probes in it, the line of an `and` or an `or` may be reported twice.
        has_and_or = any(isinstance(inner, ast.BoolOp) for inner in nodes)
        statement.is_one_step |= has_comprehension or len(lines) > 1 or has_and_or
    statement.stored |= stored
    _add_targets(node, nodes, statement)
    if isinstance(node, ast.Break | ast.Return):
        statement.exit = node
    for number in lines:
        source.statements.setdefault(number, statement)
    for inner in [node, *nodes]:
        _analyze(inner, statement, source)


def _add_targets(node: ast.AST, parts: list[ast.AST], statement: Statement) -> None:
    """Add the variables that an assignment or a `for` sets, unless it may be skipped or paused."""
    is_skippable = node is not statement.node and hasattr(statement.node, "body")  # `if a: b = 1`
    if is_skippable or any(isinstance(part, PAUSES) for part in parts):
        return
    match node:
        case ast.Assign(targets):
            waiting = targets[:]
        case ast.AugAssign(target) | ast.For(target) | ast.AnnAssign(target, _, ast.expr()):
            waiting = [target]
        case _:
            return
    for target in waiting:  # the list grows as the loop goes through it
        if isinstance(target, ast.Name):
            statement.targets.add(target.id)
        elif isinstance(target, ast.Tuple | ast.List):
            waiting += target.elts


def _new_statement(node: ast.AST, lines: range, stored: set[str]) -> Statement:
    """Return the Statement for the first node on a line, which assigns to the names `stored`."""
    statement = Statement(node, lines)
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
        statement.drops = last_name(node.value.func)
    if isinstance(node, LOOPS):
        statement.body = range(node.body[0].lineno, (node.body[-1].end_lineno or 0) + 1)
        statement.maybe_unset |= stored
    return statement


def _analyze(node: ast.AST, statement: Statement, source: Source) -> None:
    """Add what one node of a statement tells to the Statement and the Source."""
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
            _analyze_call(function, arguments, statement, source)


def _analyze_call(
    function: ast.expr, arguments: list[ast.expr], statement: Statement, source: Source
) -> None:
    """Record what a call removes items from, and whether it may change what no probe sees."""
    name = last_name(function)
    if name == "heappop" and arguments:
        source.removals[last_name(arguments[0])] = name
    elif name in REMOVALS and isinstance(function, ast.Attribute):
        source.removals[last_name(function.value)] = name
    # As in `map(seen.add, cells)`.
    passes_mutator = any(isinstance(a, ast.Attribute) and a.attr in MUTATORS for a in arguments)
    statement.has_hidden_effects |= passes_mutator or name in UNSEEN_CHANGES


def _is_stored(node: ast.AST) -> bool:
    return isinstance(node, ast.Name | ast.Attribute) and isinstance(node.ctx, ast.Store)
