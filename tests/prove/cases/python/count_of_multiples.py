# expect: same --min 0
def before(days: int) -> int:
    return sum(1 for day in range(1, days + 1) if day % 7 == 0)


def after(days: int) -> int:
    return days // 7
