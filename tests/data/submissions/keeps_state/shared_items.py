# task: stack
class answer:
    items = []
    def push(self, item):
        self.items.append(item)
    def pop(self):
        return self.items.pop()
    def peek(self):
        return self.items[-1]
    def is_empty(self):
        return len(self.items) == 0
    def __len__(self):
        return len(self.items)
    def __iter__(self):
        return iter(self.items)
