# task: stack
class answer:
    class _N:
        __slots__ = ("v", "n")
        def __init__(s, v, n): s.v, s.n = v, n
    def __init__(self, capacity=4): self.t = None; self.k = 0
    def push(self, x): self.t = self._N(x, self.t); self.k += 1; return self
    def pop(self):
        v = self.peek(); self.t = self.t.n; self.k -= 1; return v
    def peek(self):
        if self.t is None: raise IndexError
        return self.t.v
    def is_empty(self): return self.k == 0
    def __len__(self): return self.k
    def __iter__(self):
        o = []; n = self.t
        while n: o.append(n.v); n = n.n
        yield from reversed(o)
