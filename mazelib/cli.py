"""The `mazelib` command."""

import argparse
import io
import os
import shutil
import signal
import subprocess
import sys
import sysconfig
import traceback
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from .checking.lesson_files import folder_for_lessons, lesson_files
from .core.generators import GENERATORS
from .core.maze import Maze, MazeError
from .core.solvers import SOLVERS
from .formats.decoding import decode
from .formats.files import load, read_file, save
from .formats.reading import MAX_BYTES, parse
from .trace.carving import carve, generate
from .trace.solving import solve
from .trace.words import pluralize

BAD_INPUT = 2
INTERNAL_ERROR = 5
INTERRUPTED = 130  # as shells report Ctrl-C
EXIT_CODES = {"found": 0, "no_path": 1, "gave_up": 3, "finished": 0, "crashed": 4, "stopped": 4}
NBGRADER = ("nbgrader", "alembic")  # what only instructors install
ENCODING = "the file's encoding if it is not UTF-8, such as cp1252"
EXPORTS = ".png, .svg, .pdf, .gif, .html or .csv"


def main(arguments: list[str] | None = None) -> int:
    """Run a command and give its exit code. `--help` lists the codes."""
    if isinstance(sys.stdout, io.TextIOWrapper):  # a pipe's code page may lack a letter of a name
        sys.stdout.reconfigure(errors="backslashreplace")
    parser = _parser()
    options, unknown = parser.parse_known_args(arguments)
    if unknown and options.run is not _lab:
        parser.error(f"unrecognized arguments: {' '.join(unknown)}")
    options.for_jupyter = unknown
    _find_our_commands()
    try:
        code = options.run(options) or 0
        sys.stdout.flush()
    except BrokenPipeError:  # as in `mazelib generate | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except KeyboardInterrupt:
        return INTERRUPTED
    except (MazeError, OSError, ModuleNotFoundError) as error:
        message = f"mazelib: {error}"
        if isinstance(error, ModuleNotFoundError) and str(error.name).startswith(NBGRADER):
            message += '. In a checkout, run: pip install -e ".[instructor]"'
        print(message, file=sys.stderr)
        return BAD_INPUT
    except Exception:  # left to Python, it would exit with 1, which means "no path"
        traceback.print_exc()
        print("mazelib: this is an unexpected error. Please report it.", file=sys.stderr)
        return INTERNAL_ERROR
    return code


def _generate(options: argparse.Namespace) -> None:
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


def _solve(options: argparse.Namespace) -> int:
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


def _watch(options: argparse.Namespace) -> int:
    from .watching.interpret.choices import Options
    from .watching.program import watch_script

    source, program = decode(read_file(options.file), options.encoding), options.file.resolve()
    page = options.export and str(Path(options.export).absolute())  # the program may move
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


def _course(options: argparse.Namespace) -> None:
    from .course.commands import actions  # nbgrader is slow to load, and only instructors have it

    with ExitStack() as cleanup:  # `kill` and a closed terminal must clean up as Ctrl-C does
        for stop in [kind for kind in signal.Signals if kind.name in ("SIGTERM", "SIGHUP")]:
            if signal.getsignal(stop) is signal.SIG_DFL:  # nohup has SIGHUP ignored
                signal.signal(stop, signal.default_int_handler)
                cleanup.callback(signal.signal, stop, signal.SIG_DFL)
        getattr(actions, options.action)(options)


def _worksheets(options: argparse.Namespace) -> None:
    from .course.commands.exams import secret_for, write_worksheets
    from .course.storage.folder import open_course
    from .course.storage.roster import read_roster

    students, secret = read_roster(options.roster, options.encoding), options.key
    if not secret:
        course = open_course(options.course)
        secret = secret_for(course, options.exam, options.out)
        if course.exam_secret == course.key:
            print("Students have seen this course's secret. For a new one: mazelib course upgrade")
    for path in write_worksheets(students, secret, options.exam, options.out):
        print("Wrote", path)


def _export(thing: Any, path: str | None) -> None:
    if path is not None:
        from .view.export import export

        export(thing, path)


def _find_our_commands() -> None:
    """Put this environment's commands on the path, as activating it would.

    JupyterLab's cells and terminals need `mazelib` and `pip`, and nbgrader runs `alembic`.
    """
    os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])


def _progress(options: argparse.Namespace) -> None:
    from .checking.progress.classroom import ClassProgress, class_progress
    from .checking.progress.student import progress

    table = class_progress(options.folder)
    if table is None:
        own = progress(options.folder)
        table = ClassProgress(options.folder, {options.folder.resolve().name: own.work}, [])
        print(own)
    else:
        print(table)
    if options.save:
        table.save(options.save)
        print("Wrote", options.save)


def _copy_lessons(folder: Path) -> None:
    """Copy each lesson that the folder lacks. No file of the student's is changed or moved."""
    target = folder_for_lessons(folder)
    target.mkdir(parents=True, exist_ok=True)
    for lesson in lesson_files():
        copy = target / lesson.name
        if not os.path.lexists(copy):
            shutil.copyfile(lesson, copy)
            print("copied", copy.relative_to(folder), flush=True)
        elif not target.samefile(lesson.parent):
            print("kept your", copy.relative_to(folder), flush=True)
    if target != folder:
        print(
            f"The lessons have new numbers, so the current lessons are in {target}.",
            "Your own copies are unchanged and still work. ml.progress() counts your work in both.",
            sep="\n",
            flush=True,
        )


def _lab(options: argparse.Namespace) -> int:
    from importlib.metadata import version  # it is slow to load, and only this command needs it

    _copy_lessons(options.folder)
    if options.copy_only:
        return 0
    if version("ipywidgets").startswith("7."):  # Colab needs this version, so it may be installed
        raise MazeError(
            "JupyterLab cannot show the player with ipywidgets 7. Upgrade it, and try again: "
            f'"{sys.executable}" -m pip install --upgrade "ipywidgets>=8,<9" jupyterlab_widgets'
        )
    first_page = "--LabApp.default_url=/lab/tree/00_start_here.ipynb"
    command = [sys.executable, "-P", "-m", "jupyterlab", first_page, *options.for_jupyter]
    command.append("--allow-root")  # containers run as root, which JupyterLab refuses by default
    with subprocess.Popen(command, cwd=options.folder) as lab:
        while lab.poll() is None:
            try:
                lab.wait()
            except KeyboardInterrupt:  # JupyterLab hears it too, and asks whether to stop
                continue
    return lab.returncode


def _cell(text: str) -> tuple[int, int]:
    try:
        row, col = map(int, text.strip("() ").split(","))
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text!r} is not ROW,COL, such as 1,0") from None
    return row, col


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def _command(group: Any, name: str, run: Callable[..., Any], about: str) -> Any:
    """Add a command to a group, and give the function that adds its arguments."""
    parser = group.add_parser(name, help=about, description=about, allow_abbrev=False)
    parser.set_defaults(run=run)
    return parser.add_argument


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="mazelib",
        epilog="Exit codes: 0 done, 1 no path, 2 bad input, 3 the search gave up, "
        "4 a watched program crashed or was stopped, 5 an unexpected error.",
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    add = _command(commands, "lab", _lab, "copy the lessons to a folder and open JupyterLab")
    add("folder", type=Path, metavar="DIR", help="files that are there already are kept")
    add("--copy-only", action="store_true", help="do not open JupyterLab")

    add = _command(commands, "progress", _progress, "show which exercises a class has answered")
    add("folder", type=Path, metavar="FOLDER", help="with a subfolder of lessons for each student")
    add("--save", type=Path, metavar="FILE.csv", help="also write a column for each exercise")

    add = _command(commands, "generate", _generate, "make a maze and print it")
    add("rows", type=int, nargs="?", default=15)
    add("cols", type=int, nargs="?", default=31)
    add("--algorithm", choices=GENERATORS, default="dfs")
    add("--seed", help="a number or a word: the same seed gives the same maze")
    add("--loops", type=float, default=0, help="the share of inner walls to open, from 0 to 1")
    add("--pick", help="the rule for growing_tree")
    add("--save", metavar="FILE", help="write the maze as text, or as .csv")
    add("--export", metavar="FILE", help=f"write a picture or the digging: {EXPORTS}")

    add = _command(commands, "solve", _solve, "print a maze before and after a search")
    add("file", nargs="?", default="-", metavar="FILE", help="standard input if left out")
    add("--algorithm", choices=SOLVERS, default="dfs")
    add("--order", default="UDLR", help="the order of Up, Down, Left and Right")
    add("--start", type=_cell, metavar="ROW,COL")
    add("--goal", type=_cell, metavar="ROW,COL", action="append", help="may be given again")
    add("--wall", help="the symbol that is a wall, such as 0")
    add("--encoding", help=ENCODING)
    add("--show", choices=["both", "after", "route", "summary"], help="what to print")
    add("--export", metavar="FILE", help=f"write the run: {EXPORTS}")

    add = _command(commands, "watch", _watch, "run a Python program, and record each of its lines")
    add("file", type=Path, metavar="PROGRAM")
    add("--board", help="a name or an expression for the grid to draw")
    add("--stack", help="the name of the stack, queue or heap to show")
    add("--graph", help="the name of the graph to draw")
    show = "a name or an expression to draw; repeat it for more"
    add("--show", action="append", default=[], metavar="EXPRESSION", help=show)
    add("--encoding", help="how the file is encoded, if it is not UTF-8, such as cp1252")
    add("--export", metavar="FILE", help=f"write the run: {EXPORTS}")

    course = commands.add_parser("course", help="for instructors: assignments, marks and exams")
    _add_course_actions(course.add_subparsers(required=True, metavar="ACTION", dest="action"))
    return parser


def _add_course_actions(actions: Any) -> None:
    roster = "the class: ids and names, or an export of Canvas or Moodle"
    show_tests = "show the hidden tests' code in the students' feedback"
    folder = {"type": Path, "metavar": "DIR", "default": Path(), "help": "the course (default: .)"}

    add = _command(actions, "init", _course, "make an nbgrader course")
    add("folder", type=Path, metavar="DIR")
    add("--roster", metavar="CSV", help=roster)
    add("--encoding", help=ENCODING)
    add("--key", help="what the students' mazes follow from (default: random)")

    add = _command(actions, "new", _course, "start an assignment of your own")
    add("name", metavar="NAME")
    add("--course", **folder)

    add = _command(actions, "grade", _course, "collect, grade, and write feedback and summaries")
    add("assignment", metavar="ASSIGNMENT")
    add("download", type=Path, metavar="DOWNLOAD.zip", nargs="?", help="from Canvas or Moodle")
    add("--roster", metavar="CSV", help=f"first add to {roster}")
    add("--encoding", help=ENCODING)
    add("--force", action="store_true", help="grade everything, and take an older download too")
    add("--jobs", type=_count, metavar="N", help="students at a time (default: one for each core)")
    add("--show-tests", action="store_true", help=show_tests)
    add("--course", **folder)

    add = _command(actions, "gradebook", _course, "fill in Canvas's export or Moodle's worksheet")
    add("assignment", metavar="ASSIGNMENT")
    add("export", type=Path, metavar="EXPORT.csv")
    add("--save", type=Path, metavar="FILLED.csv", required=True, help="the file to upload")
    add("--column", metavar="TITLE", help="the assignment's title on Canvas")
    add("--partial", action="store_true", help="count an answer that is not marked yet as 0")
    add("--encoding", help=ENCODING)
    add("--show-tests", action="store_true", help=show_tests)
    add("--course", **folder)

    add = _command(actions, "report", _course, "write DIR/report.html and DIR/grades.csv")
    add("folder", nargs="?", **folder)

    add = _command(actions, "worksheets", _worksheets, "write pages for a paper exam")
    add("roster", metavar="CSV", help=roster)
    add("--encoding", help=ENCODING)
    add("--key", help="a secret to use without a course")
    add("--exam", default="exam", help="its name: another name gives other mazes")
    add("--out", type=Path, metavar="DIR", default=Path("worksheets"))
    add("--course", **folder)

    add = _command(actions, "upgrade", _course, "repair a course that an earlier release made")
    add("--tests", nargs="+", default=[], metavar="ASSIGNMENT", help="take today's tests for these")
    add("folder", nargs="?", **folder)
