# expect: differ
def before(a: int, b: int):
    return a > 0 and b


def after(a: int, b: int):
    return b if a > 0 else 0
