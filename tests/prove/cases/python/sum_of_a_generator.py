# expect: same
def before(amounts: list[int]) -> int:
    total = 0
    for amount in amounts:
        if amount > 0:
            total += amount * 2
    return total


def after(amounts: list[int]) -> int:
    return sum(2 * each for each in amounts if each > 0)
