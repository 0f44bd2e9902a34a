# expect: same
def before(cents: int, *, fee: int = 30, refund: int) -> int:
    return cents + fee - refund


def after(cents: int, *, refund: int, fee: int = 30) -> int:
    return cents - refund + fee
