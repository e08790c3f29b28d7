# task: stack
class answer(list):
    push = list.append
    def peek(self):
        return self[-1]
    def is_empty(self):
        return not self
