"""Union-find: which rooms are joined to which."""

from ..maze import Cell


class Regions:
    """Each room points to a parent in its region, except for one room, the region's root.

    >>> regions = Regions()
    >>> regions.union((1, 1), (1, 3))
    >>> regions.find((1, 1)) == regions.find((1, 3)), regions.find((1, 1)) == regions.find((3, 1))
    (True, False)
    """

    def __init__(self) -> None:
        self._parent: dict[Cell, Cell] = {}

    def find(self, room: Cell) -> Cell:
        """The root of the room's region. Two rooms are joined if they have the same root."""
        on_the_way = []
        while room in self._parent:
            on_the_way.append(room)
            room = self._parent[room]
        for passed in on_the_way:  # so that the next search is short
            self._parent[passed] = room
        return room

    def union(self, one: Cell, other: Cell) -> None:
        """Make one region of two different ones."""
        self._parent[self.find(other)] = self.find(one)
