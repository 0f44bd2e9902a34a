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


LIMIT = 3


# expect: holds
def tally(words: list[str]) -> dict[str, int]:
    # @ ensures forall(w: string, w in \result ==> \result[w] <= LIMIT)
    counts = {}
    for word in words:
        counts[word] = min(counts.get(word, 0) + 1, LIMIT)
    return counts


# expect: unproved while it is in use
def grow(counts: dict[int, int]) -> None:
    #@ ensures true
    for key in counts:
        if key == 4242:
            counts[0] = 1


# expect: unproved both ways
def minus(n: int) -> int:
    #@ ensures \result % 5 != 3
    return -2


# expect: violated
def ending(xs: list[int]) -> int:
    #@ ensures xs[-1] > 0 ==> \result > 0
    return 0


# expect: violated
def magnitude(x: float) -> float:
    #@ ensures \result >= 0
    return -x if x < 0 else x
