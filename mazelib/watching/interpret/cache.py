"""A cache for results that stay the same from one step to the next."""

from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

T = TypeVar("T")


class VersionedCache(Generic[T]):
    """Keeps the latest value for each key, together with the version that it was made for.

    A version is any value that stays equal for as long as the cached value is correct.

    >>> cache = VersionedCache()
    >>> cache.get(1, lambda: "a"), cache.get(1, lambda: "b"), cache.get(2, lambda: "c")
    ('a', 'a', 'c')
    """

    def __init__(self) -> None:
        self._latest: dict[Hashable, tuple[object, T]] = {}

    def get(self, version: object, make: Callable[[], T], key: Hashable = None) -> T:
        """Return the cached value, or call `make` for a new one if the version has changed."""
        latest = self._latest.get(key)
        if latest is None or latest[0] != version:
            latest = self._latest[key] = version, make()
        return latest[1]
