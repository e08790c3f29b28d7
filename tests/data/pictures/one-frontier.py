from collections import deque

plot = [["#"] * 7 for _ in range(7)]
plot[1][1] = " "
spade = [(1, 1)]
while spade:
    r, c = spade[-1]
    for a, b in (r, c + 2), (r + 2, c), (r, c - 2), (r - 2, c):
        if 0 < a < 7 and 0 < b < 7 and plot[a][b] == "#":
            plot[a][b] = plot[(a + r) // 2][(b + c) // 2] = " "
            spade.append((a, b))
            break
    else:
        spade.pop()

wave = deque([(1, 1)])
while wave:
    r, c = wave.popleft()
    plot[r][c] = "o"
    for a, b in (r, c + 1), (r + 1, c), (r, c - 1), (r - 1, c):
        if plot[a][b] == " ":
            wave.append((a, b))
print(*map("".join, plot), sep="\n")
