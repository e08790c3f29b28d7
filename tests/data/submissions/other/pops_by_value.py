# task: stack
class answer(list):
    push = list.append
    def pop(self):
        top = self[-1]
        self.remove(top)
        return top
    def peek(self):
        return self[-1]
    def is_empty(self):
        return not self
