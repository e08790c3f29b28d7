# task: stack
class answer(list):
    def push(self, item):
        if item not in self[:-1]:
            self.append(item)
    def peek(self):
        return self[-1]
    def is_empty(self):
        return not self
