"""Small helpers for the sentences that the library writes."""


def pluralize(number: int, noun: str) -> str:
    """Return a number followed by its noun, in the singular or the plural.

    >>> pluralize(1, "cell"), pluralize(1200, "cell")
    ('1 cell', '1,200 cells')
    """
    if number == 1:
        return f"1 {noun}"
    return f"{number:,} {noun}s"
