"""`check_cases`, at the path from which assignments import it."""

from ..checking.against import check_cases

__all__ = ["check_cases"]
