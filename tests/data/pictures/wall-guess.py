yard = [[5, 1, 0, 1],
        [1, 1, 0, 1],
        [0, 1, 1, 0],
        [1, 0, 1, 6]]
waiting, done = [(0, 0)], set()
while waiting:
    r, c = waiting.pop()
    done.add((r, c))
    if yard[r][c] == 6:
        print("out")
    for a, b in (r + 1, c), (r, c + 1):
        if a > 3 or b > 3 or yard[a][b] == 1 or (a, b) in done:
            continue
        waiting.append((a, b))
print(len(done), "reached")
