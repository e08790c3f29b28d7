class Fork:
    def __init__(self, number, low=None, high=None):
        self.number, self.low, self.high = number, low, high


def holds(fork, wanted):
    if fork is None:
        return False
    if wanted == fork.number:
        return True
    if wanted < fork.number:
        return holds(fork.low, wanted)
    holds(fork.high, wanted)


top = Fork(50, Fork(20, Fork(10), Fork(40, Fork(30), Fork(45))), Fork(70))
print(holds(top, 30))
