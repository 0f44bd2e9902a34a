# expect: inconclusive --budget 2
def before(n: int) -> int:
    count = 0
    for i in range(n):
        count += 1
    return count


def after(n: int) -> int:
    count = 0
    for i in range(n):
        count += 0 if i * 7 == 70000007 else 1
    return count
