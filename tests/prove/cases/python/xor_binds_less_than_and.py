# expect: same --min 0 --max 255
def before(a: int, b: int, c: int) -> int:
    return a ^ b & c


def after(a: int, b: int, c: int) -> int:
    return a ^ (b & c)
