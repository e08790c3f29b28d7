"""Write text into a CSV file that a spreadsheet will open."""


def as_text(value: str) -> str:
    """Return the text, after an apostrophe if a spreadsheet would run it as a formula.

    >>> as_text("=1+1"), as_text("Ada")
    ("'=1+1", 'Ada')
    """
    return f"'{value}" if value.lstrip().startswith(("=", "+", "-", "@")) else value
