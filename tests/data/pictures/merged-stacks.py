class Pile:
    def __init__(self):
        self.things = []

    def put(self, thing):
        self.things.append(thing)

    def take(self):
        return self.things.pop()


def backwards(word):
    pile = Pile()
    for letter in word:
        pile.put(letter)
    result = ""
    while pile.things:
        result += pile.take()
    return result


plates = Pile()
plates.put("red")
plates.put("blue")
print(plates.take(), plates.take())
print(backwards("drawer"))
