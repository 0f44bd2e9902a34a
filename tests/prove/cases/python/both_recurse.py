# expect: same
def before(n: int) -> int:
    return 1 if n <= 1 else n * before(n - 1)


def after(n: int) -> int:
    if n < 2:
        return 1
    return after(n - 1) * n
