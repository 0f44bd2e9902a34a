# expect: same
def before(total: int, count: int) -> int:
    try:
        return total // count
    except ZeroDivisionError:
        return 0


def after(total: int, count: int) -> int:
    return divmod(total, count)[0] if count else 0
