"""Grade an answer that is known to be right, so that a broken grader gives nobody a mark."""

from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from nbformat.v4 import new_code_cell, new_notebook

from ...core.maze import MazeError
from .notebook_run import Conditions, execute
from .sandbox import protection

# It does what an honest answer may do: it imports a module, reads a file and writes one.
ANSWER = """
import statistics
from pathlib import Path

def middle():
    import graphlib
    Path("copy.txt").write_text(Path("numbers.txt").read_text())
    return statistics.median(map(int, Path("copy.txt").read_text().split()))

middle()
"""
TEST = "assert middle() == 2"


def check_grader(conditions: Conditions) -> None:
    """Raise an error if a right answer does not earn its point under these conditions."""
    answer = new_code_cell(ANSWER, metadata={"nbgrader": {"solution": True, "grade_id": "answer"}})
    metadata = {"grade": True, "locked": True, "points": 1, "grade_id": "test"}
    notebook = new_notebook()
    notebook.cells = [answer, new_code_cell(TEST, metadata={"nbgrader": metadata})]
    with TemporaryDirectory() as scratch:
        numbers = Path(scratch, "numbers.txt")
        numbers.write_text("1 2 9")
        files = {numbers.name: numbers}
        known = replace(conditions, model=notebook, answer_files=files, test_files={})
        try:
            outcomes = list(execute(notebook, known).values())
        except MazeError as error:
            problems = [str(error)]
        else:
            outputs = [output for outcome in outcomes for output in outcome.outputs]
            problems = [
                f"{output.ename}: {output.evalue}" for output in outputs if "ename" in output
            ]
            if any(outcome.stop_reason for outcome in outcomes):
                problems.append("Its process ended, or passed a limit of time or memory.")
    if problems:
        raise MazeError(
            "Nobody was graded, because an answer that is known to be right failed here, confined "
            f"by {protection()}. {problems[0]}\n"
            "Check the limits in nbgrader_config.py, and that Python and the temporary folder are "
            "on this system's own disk."
        )
