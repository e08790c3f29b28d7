# task: generator
import mazelib
def answer(rows, cols, rng):
    return mazelib.generate(rows, cols, seed=rng.randrange(10**9)).grid.tolist()
