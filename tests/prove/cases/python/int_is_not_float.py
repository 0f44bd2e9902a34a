# expect: differ
def before(n: int):
    return max(n, 0)


def after(n: int):
    return max(n, 0.0)
