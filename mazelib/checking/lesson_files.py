"""Find the lessons that come with mazelib, and choose where a student's copies go."""

from pathlib import Path

NEW_LESSONS = "new_lessons"  # a subfolder, for a student who has lessons with other numbers


def lesson_files() -> list[Path]:
    """Return the lessons in the order of the course, from the installed package or the checkout."""
    package = Path(__file__).parents[1]
    folder = package / "lessons" if (package / "lessons").is_dir() else package.parent / "notebooks"
    return sorted(folder.glob("[0-9][0-9]_*.ipynb"))


def folder_for_lessons(folder: Path) -> Path:
    """Return the folder itself, or a subfolder if it holds the lessons under other numbers.

    Two sets of lessons in one folder would give two lessons the same number. Renaming the
    student's copies would break the links between them.
    """
    current = {lesson.name for lesson in lesson_files()}
    topics = {name[3:] for name in current}
    present = {path.name for path in folder.glob("[0-9][0-9]_*.ipynb")}
    renumbered = {name[3:] for name in present - current} & topics
    if renumbered - {name[3:] for name in present & current}:
        return folder / NEW_LESSONS
    return folder
