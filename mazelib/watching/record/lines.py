"""One line of the program, and the variables that it reads and sets."""

import dis
import linecache
from collections import defaultdict
from types import CodeType

from .source import Statement, read_source

LOCAL_STORES = ("STORE_FAST", "STORE_DEREF", "DELETE_FAST", "DELETE_DEREF")


class Line:
    """A line of the program that has run. All lines of a statement share its variables."""

    def __init__(self, number: int, code: "Code", line_number: int) -> None:
        self.number = number  # among all the lines that have run
        self.file, self.line_number, self.source = code.file, line_number, code.source
        self.statement = code.source.statements.get(line_number) or Statement()
        self.is_probed = code.is_probed and not self.statement.has_hidden_effects
        local_stores: dict[str, None] = {}
        global_stores: dict[str, None] = {}
        loads: dict[str, bool] = {}
        for own_line in self.statement.lines or [line_number]:
            for operation, name in code.names[own_line]:
                if operation.startswith(LOCAL_STORES):
                    local_stores[name] = None
                elif operation.startswith("LOAD"):
                    loads[name] = name not in global_stores
                else:
                    global_stores[name] = None
        # The variables of a comprehension or a class are not those of the call around it.
        self.local_stores = tuple(local_stores) if code.is_function else ()
        self.global_stores = tuple(global_stores)
        self.outer_stores = tuple(name for name in local_stores if name in code.free_variables)
        self.local_targets = self.statement.targets.intersection(self.local_stores)
        self.global_targets = self.statement.targets.intersection(self.global_stores)
        self.stores = {*local_stores, *global_stores}
        self.sets_nothing = self.is_probed and not self.stores  # of the recorded variables
        self.is_anonymous = code.is_anonymous
        # The global variables that it reads. They are looked up the first time that it runs.
        self.unread = [name for name, is_first in loads.items() if is_first]

    def may_rebuild(self, name: object) -> bool:
        """Return whether it may make a name's new value from the old, as in `todo = todo[:-1]`."""
        return name in self.statement.rebuilds or not self.source.statements


class Code:
    """A function, a module, a class body or a comprehension."""

    def __init__(self, code: CodeType, is_function: bool, is_probed: bool) -> None:
        self.file, self.free_variables = code.co_filename, code.co_freevars
        self.is_function, self.is_probed = is_function, is_probed
        self.is_anonymous = code.co_name in ("<lambda>", "<genexpr>")
        self.instructions = code.co_code
        # The variables that an inner function may set, or that this one shares with an outer one.
        self.shared = [n for n in code.co_cellvars + code.co_freevars if not n.startswith("__")]
        if not is_probed:
            linecache.checkcache(self.file)  # the file may have changed since Python last read it
        self.source = read_source("".join(linecache.getlines(self.file)))
        self.lines: dict[int, Line] = {}
        self.names: dict[int, list[tuple[str, str]]] = defaultdict(list)  # (operation, name)
        wanted = ["LOAD_GLOBAL", "LOAD_NAME", "STORE_GLOBAL", "DELETE_GLOBAL", *LOCAL_STORES]
        if code.co_name == "<module>":
            wanted += ["STORE_NAME", "DELETE_NAME"]
        for instruction in dis.get_instructions(code):
            operation, argument = instruction.opname, instruction.argval
            line_number = instruction.positions and instruction.positions.lineno
            if line_number and operation.startswith(tuple(wanted)):
                # From Python 3.13, one instruction may name two variables.
                names = argument if isinstance(argument, tuple) else [argument]
                shown = [name for name in names if not name.startswith(("__", ".", "get_ipython"))]
                self.names[line_number] += [(operation, name) for name in shown]
