# expect: holds
def wrapped(n: int) -> int:
    #@ ensures 0 <= \result && \result < 7
    return n % 7


# expect: holds
def count(xs: list[int]) -> int:
    #@ ensures \result === len(xs)
    seen = 0
    for x in xs:
        #@ invariant seen === _x_idx
        seen += 1
    return seen


# expect: violated IndexError
def first(xs: list[int]) -> int:
    #@ ensures true
    return xs[0]
