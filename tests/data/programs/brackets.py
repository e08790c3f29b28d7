# A stack of letters.
def is_balanced(text):
    waiting = []
    for letter in text:
        if letter in "([":
            waiting.append(letter)
        elif not waiting or waiting.pop() + letter not in ("()", "[]"):
            return False
    return not waiting


for text in ["([()[]])", "(]"]:
    print(text, is_balanced(text))
