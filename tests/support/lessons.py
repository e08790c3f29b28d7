"""Read the lessons, and run a solution as a student who pasted it into its cell would."""

import ast
import linecache
from typing import NamedTuple

import nbformat
from places import ROOT

LESSONS = {path.name[:2]: nbformat.read(path, 4) for path in sorted(ROOT.glob("notebooks/*.ipynb"))}
DEFINITIONS = ast.Import | ast.ImportFrom | ast.FunctionDef | ast.ClassDef


class Exercise(NamedTuple):
    lesson: str
    index: int  # of the cell that the student fills in
    question: str  # that cell as it is handed out
    solution: str  # the code that is folded under it, which takes the place of the whole cell

    def run(self, code):
        """Run code after the lesson's first cell and the definitions above the exercise."""
        names = {"__name__": "__main__"}
        first, *others = code_cells(self.lesson, before=self.index)
        exec(first.source, names)
        for cell in others:
            statements = ast.parse(without_magic(cell.source)).body
            kept = [statement for statement in statements if is_definition(statement)]
            exec(compile(ast.Module(kept, []), "<lesson>", "exec"), names)
        file = f"<answer {hash(code)}>"  # a notebook keeps each cell's source in the same way
        linecache.cache[file] = (len(code), None, code.splitlines(keepends=True), file)
        exec(compile(code, file, "exec"), names)


def without_magic(source):
    return source.partition("\n")[2] if source.startswith("%%watch") else source


def is_definition(statement):
    if isinstance(statement, ast.Assign):
        return ast.unparse(statement.targets[0]) in ("DIRECTIONS", "mine", "roads")
    return isinstance(statement, DEFINITIONS)


def code_cells(lesson, before=None):
    return [cell for cell in LESSONS[lesson].cells[:before] if cell.cell_type == "code"]


def cell_with(lesson, text):
    (source,) = [cell.source for cell in code_cells(lesson) if text in cell.source]
    return source


def exercises():
    for number, lesson in LESSONS.items():
        for index, (cell, below) in enumerate(zip(lesson.cells, lesson.cells[1:])):
            if "Show a solution" in below.source and "```python" in below.source:
                solution = below.source.split("```python\n")[1].split("```")[0]
                yield Exercise(number, index, cell.source, solution)
