# expect: inconclusive
RATE = 2


def configure(rate: int) -> None:
    global RATE
    RATE = rate


def before(n: int) -> int:
    return n * 2


def after(n: int) -> int:
    return n * RATE
