"""The stack: last in, first out."""

from collections.abc import Iterable, Iterator
from typing import Generic, TypeVar

T = TypeVar("T")


class Stack(Generic[T]):
    """A pile of items, of which only the top can be reached. It iterates from the bottom.

    >>> stack = Stack(["a", "b"])
    >>> len(stack), list(stack)
    (2, ['a', 'b'])
    """

    def __init__(self, items: Iterable[T] = ()) -> None:
        self._items = list(items)

    def push(self, item: T) -> None:
        """Put an item on top.

        >>> stack = Stack()
        >>> stack.push("a")
        >>> stack
        Stack(['a'])
        """
        self._items.append(item)

    def pop(self) -> T:
        """Take the top item off and return it.

        >>> Stack(["a", "b"]).pop()
        'b'
        """
        if not self._items:
            raise IndexError("pop from an empty stack")
        return self._items.pop()

    def peek(self) -> T:
        """Return the top item and leave it there.

        >>> Stack(["a", "b"]).peek()
        'b'
        """
        if not self._items:
            raise IndexError("peek at an empty stack")
        return self._items[-1]

    def is_empty(self) -> bool:
        """Is there nothing on the stack?

        >>> Stack().is_empty()
        True
        """
        return not self._items

    def __len__(self) -> int:
        return len(self._items)

    def __iter__(self) -> Iterator[T]:
        return iter(self._items)

    def __repr__(self) -> str:
        return f"Stack({self._items!r})"
