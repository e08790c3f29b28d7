"""The commands `lab` and `progress`, which work with the lessons."""

import os
import shutil
import subprocess
import sys
from argparse import Namespace
from pathlib import Path

from ..checking.lesson_files import folder_for_lessons, lesson_files
from ..core.maze import MazeError
from .arguments import Commands, add_command


def add_commands(commands: Commands) -> None:
    """Add these commands and their arguments to the parser."""
    add = add_command(commands, "lab", _lab, "copy the lessons to a folder and open JupyterLab")
    add("folder", type=Path, metavar="DIR", help="files that are there already are kept")
    add("--copy-only", action="store_true", help="do not open JupyterLab")
    commands.choices["lab"].set_defaults(for_jupyter=[])

    add = add_command(commands, "progress", _progress, "show which exercises a class has answered")
    add("folder", type=Path, metavar="FOLDER", help="with a subfolder of lessons for each student")
    add("--save", type=Path, metavar="FILE.csv", help="also write a column for each exercise")


def _lab(options: Namespace) -> int:
    """Copy the lessons and run JupyterLab. Return its exit code."""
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
            except KeyboardInterrupt:  # JupyterLab gets it too, and asks whether to stop
                continue
    return lab.returncode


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


def _progress(options: Namespace) -> None:
    from ..checking.progress.classroom import ClassProgress, class_progress
    from ..checking.progress.student import progress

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
