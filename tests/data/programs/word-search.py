# Letters that are covered on the way in and put back on the way out.
def contains(letters, word):
    def spell(k, i, j):
        if not (0 <= i < len(letters) and 0 <= j < len(letters[0])) or letters[i][j] != word[k]:
            return False
        if k == len(word) - 1:
            return True
        kept, letters[i][j] = letters[i][j], "#"
        found = any(spell(k + 1, i + a, j + b) for a, b in [(0, 1), (1, 0), (0, -1), (-1, 0)])
        letters[i][j] = kept
        return found

    return any(spell(0, i, j) for i in range(len(letters)) for j in range(len(letters[0])))


print(contains([list("ABCE"), list("SFCS"), list("ADEE")], "SEED"))
