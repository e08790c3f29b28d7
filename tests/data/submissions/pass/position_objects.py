# task: dfs
import copy
class Pos:
    def __init__(self, x, y, d=0):
        self.x, self.y, self.d = x, y, d
class SqStack:
    def __init__(self): self.data = []
    def empty(self): return len(self.data) == 0
    def push(self, e): self.data.append(e)
    def pop(self):
        assert not self.empty()
        return self.data.pop()
    def gettop(self): return self.data[-1]
dx = [-1, 0, 1, 0]; dy = [0, 1, 0, -1]
def answer(mg, s, e):
    mg = copy.deepcopy(mg)
    st = SqStack(); st.push(Pos(s[0], s[1], -1)); mg[s[0]][s[1]] = -1
    while not st.empty():
        b = st.gettop()
        if (b.x, b.y) == e:
            return [(p.x, p.y) for p in st.data]
        find = False; di = b.d
        while di < 3 and not find:
            di += 1
            i, j = b.x + dx[di], b.y + dy[di]
            if 0 <= i < len(mg) and 0 <= j < len(mg[0]) and mg[i][j] == 0: find = True
        if find:
            b.d = di; st.push(Pos(i, j, -1)); mg[i][j] = -1
        else:
            st.pop()
    return None
