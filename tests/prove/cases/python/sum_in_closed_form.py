# expect: same --min 0
def before(n: int) -> int:
    total = 0
    for i in range(n + 1):
        total += i
    return total


def after(n: int) -> int:
    return n * (n + 1) // 2
