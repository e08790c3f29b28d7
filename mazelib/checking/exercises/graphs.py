"""Judge a topological order. A graph can have many, so there is no single result to expect."""


def order_fault(order: list[str], graph: dict[str, list[str]]) -> str | None:
    """Return why a list is not a topological order of the graph, or None if it is one.

    >>> order_fault(["B", "A"], {"A": ["B"], "B": []})
    'the edge A → B points backward: A must come before B'
    """
    for vertex in order:
        if vertex not in graph:
            return f"{vertex!r} is not a vertex of this graph"
        if order.count(vertex) > 1:
            return f"{vertex} is in it more than once"
    for vertex in graph:
        if vertex not in order:
            return f"{vertex} is missing. Every vertex must be in the order"
    for vertex, neighbors in graph.items():
        for neighbor in neighbors:
            if order.index(neighbor) < order.index(vertex):
                edge = f"{vertex} → {neighbor}"
                return f"the edge {edge} points backward: {vertex} must come before {neighbor}"
    return None
