# expect: inconclusive
def before(n: int) -> int:
    return 1


def after(n: int) -> int:
    first = [1]
    second = first
    second.append(n)
    return first[0]
