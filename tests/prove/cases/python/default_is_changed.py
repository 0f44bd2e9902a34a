# expect: differ
def before(cents: int, percent: int = 19) -> int:
    return cents * percent // 100


def after(cents: int, percent: int = 20) -> int:
    return cents * percent // 100
