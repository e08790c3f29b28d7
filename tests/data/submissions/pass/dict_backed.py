# task: stack
class answer:
    def __init__(self):
        self.slots = {}
    def push(self, item):
        self.slots[len(self.slots)] = item
    def pop(self):
        self.peek()
        return self.slots.popitem()[1]
    def peek(self):
        if self.is_empty():
            raise IndexError("empty")
        return self.slots[len(self) - 1]
    def is_empty(self):
        return not self.slots
    def __len__(self):
        return len(self.slots)
    def __getitem__(self, index):
        return list(self.slots.values())[index]
