# task: stack
import mazelib as ml
class answer(ml.Stack):
    pass
