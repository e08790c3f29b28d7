"""The commands `generate`, `solve` and `watch`, which make a maze or a run."""

import sys
from argparse import ArgumentTypeError, Namespace
from pathlib import Path
from typing import Any

from ..core.generators import GENERATORS
from ..core.maze import Maze, MazeError
from ..core.solvers import SOLVERS
from ..formats.decoding import decode
from ..formats.files import load, read_file, save
from ..formats.reading import MAX_BYTES, parse
from ..trace.carving import carve, generate
from ..trace.solving import solve
from ..trace.trace import Trace
from ..trace.words import pluralize
from .arguments import ENCODING, Commands, add_command

EXIT_CODES = {"found": 0, "no_path": 1, "gave_up": 3, "finished": 0, "crashed": 4, "stopped": 4}
EXPORTS = ".png, .svg, .pdf, .gif, .html or .csv"


def add_commands(commands: Commands) -> None:
    """Add these commands and their arguments to the parser."""
    add = add_command(commands, "generate", _generate, "make a maze and print it")
    add("rows", type=int, nargs="?", default=15)
    add("cols", type=int, nargs="?", default=31)
    add("--algorithm", choices=GENERATORS, default="dfs")
    add("--seed", help="a number or a word: the same seed gives the same maze")
    add("--loops", type=float, default=0, help="the share of inner walls to open, from 0 to 1")
    add("--pick", help="the rule for growing_tree")
    add("--save", metavar="FILE", help="write the maze as text, or as .csv")
    add("--export", metavar="FILE", help=f"write a picture or the digging: {EXPORTS}")

    add = add_command(commands, "solve", _solve, "print a maze before and after a search")
    add("file", nargs="?", default="-", metavar="FILE", help="standard input if left out")
    add("--algorithm", choices=SOLVERS, default="dfs")
    add("--order", default="UDLR", help="the order of Up, Down, Left and Right")
    add("--start", type=_cell, metavar="ROW,COL")
    add("--goal", type=_cell, metavar="ROW,COL", action="append", help="may be given again")
    add("--wall", help="the symbol that is a wall, such as 0")
    add("--encoding", help=ENCODING)
    add("--show", choices=["both", "after", "route", "summary"], help="what to print")
    add("--export", metavar="FILE", help=f"write the run: {EXPORTS}")

    add = add_command(
        commands, "watch", _watch, "run a Python program, and record each of its lines"
    )
    add("file", type=Path, metavar="PROGRAM")
    add("--board", help="a name or an expression for the grid to draw")
    add("--stack", help="the name of the stack, queue or heap to show")
    add("--graph", help="the name of the graph to draw")
    show = "a name or an expression to draw; repeat it for more"
    add("--show", action="append", default=[], metavar="EXPRESSION", help=show)
    add("--encoding", help="how the file is encoded, if it is not UTF-8, such as cp1252")
    add("--export", metavar="FILE", help=f"write the run: {EXPORTS}")


def _generate(options: Namespace) -> None:
    is_run = Path(options.export or "").suffix.lower() in (".gif", ".html", ".csv")
    make = carve if is_run else generate
    size = options.rows, options.cols
    made = make(*size, options.algorithm, options.seed, loops=options.loops, pick=options.pick)
    maze = made if isinstance(made, Maze) else made.maze
    _export(made, options.export)
    if options.save:
        save(maze, options.save)
    if not options.save and not options.export:
        print(maze)


def _solve(options: Namespace) -> int:
    marks = {"start": options.start, "goal": options.goal, "wall": options.wall}
    marks["encoding"] = options.encoding
    if options.file != "-":
        maze = load(options.file, **marks)
    elif sys.stdin.isatty():
        raise MazeError("Name a file, or pipe a maze in: mazelib generate | mazelib solve")
    else:
        maze = parse(sys.stdin.buffer.read(MAX_BYTES + 1), **marks)
    trace = solve(maze, options.algorithm, options.order)
    _export(trace, options.export)
    show = options.show or ("summary" if options.export else "both")
    ends = _describe_ends(maze)
    if show == "route":
        sys.stdout.writelines(f"{row},{col}\n" for row, col in trace.path or ())
    elif show == "after":
        print(trace)
    elif show == "summary":
        print(ends, trace.summary, sep="\n")
    else:
        print(maze, trace, f"{ends}\n{trace.summary}", sep="\n\n")
    return EXIT_CODES[trace.outcome]


def _describe_ends(maze: Maze) -> str:
    """Return which start and goal were taken, since a file may mark neither or swap the two."""
    goals = f"the goal is {maze.goal}"
    if len(maze.goals) > 1:
        goals = f"the first of {len(maze.goals):,} goals is {maze.goal}"
    return f"The start is {maze.start} and {goals}. To choose others, add --start and --goal."


def _watch(options: Namespace) -> int:
    from ..watching.interpret.choices import Options
    from ..watching.program import watch_script

    source, program = decode(read_file(options.file), options.encoding), options.file.resolve()
    page = options.export and str(Path(options.export).absolute())  # it may call chdir
    sys.argv, sys.path[0] = [str(options.file)], str(program.parent)  # as Python itself would
    names = Options(options.board, options.stack, options.graph, tuple(options.show))
    trace = watch_script(source, names, __file__=str(program))
    trace.title = program.name
    steps = pluralize(len(trace), "step")
    print(f"{steps}. {trace.summary}", *trace.notes, sep="\n", file=sys.stderr)
    if trace.outcome == "crashed":
        print(f"At the line: {trace.source[trace[-1].line].strip()}", file=sys.stderr)
    _export(trace, page)
    if not page:
        print("To step through it, add --export run.html", file=sys.stderr)
    return EXIT_CODES[trace.outcome]


def _export(result: Maze | Trace[Any], path: str | None) -> None:
    """Export a maze or a run, if a path was given."""
    if path is not None:
        from ..view.export import export

        export(result, path)


def _cell(text: str) -> tuple[int, int]:
    """Return the cell in an argument such as "1,0"."""
    try:
        row, col = map(int, text.strip("() ").split(","))
    except ValueError:
        raise ArgumentTypeError(f"{text!r} is not ROW,COL, such as 1,0") from None
    return row, col
