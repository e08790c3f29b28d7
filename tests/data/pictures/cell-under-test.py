squares = [["."] * 4 for _ in range(4)]


def attacked(rank, file):
    for above in range(rank):
        for other in range(4):
            if squares[above][other] == "Q" and abs(other - file) in (0, rank - above):
                return True
    return False


def fill(rank):
    for file in range(4):
        if not attacked(rank, file):
            squares[rank][file] = "Q"
            if rank == 3 or fill(rank + 1):
                return True
            squares[rank][file] = "."
    return False


print(fill(0))
