# expect: same
def before(amount: float, count: int) -> str:
    return "%.2f x %03d" % (round(amount, 2), count)


def after(amount: float, count: int) -> str:
    rounded = round(amount, 2)
    return f"{rounded:.2f} x {count:03d}"
