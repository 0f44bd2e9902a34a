# expect: differ --min 0
def before(n: int) -> int:
    return n // 2


def after(n: int) -> int:
    return int(n / 2)
