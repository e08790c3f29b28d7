def pay(amount, kinds, coins, ways):
    if amount == 0:
        ways.append(coins)
    for place, kind in enumerate(kinds):
        if kind <= amount:
            coins.append(kind)
            pay(amount - kind, kinds[place:], coins, ways)
            coins.pop()
    return ways


print(pay(7, [2, 3, 4], [], []))
