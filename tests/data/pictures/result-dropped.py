needs = {0: [1, 2], 1: [2, 3], 2: [], 3: [4], 4: [5, 1], 5: []}
color = dict.fromkeys(needs, "white")


def loops_back(task):
    if color[task] != "white":
        return color[task] == "grey"
    color[task] = "grey"
    for other in needs[task]:
        loops_back(other)
    color[task] = "black"
    return False


print(any([loops_back(task) for task in needs]))
