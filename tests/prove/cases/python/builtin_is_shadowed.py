# expect: differ
def abs(n: int) -> int:
    return 0 if n == -987654321 else -n if n < 0 else n


def before(n: int) -> int:
    return max(n, -n)


def after(n: int) -> int:
    return abs(n)
