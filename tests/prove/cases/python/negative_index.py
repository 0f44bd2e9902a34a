# expect: differ
def before(items: list[int], at: int) -> int:
    return items[at] if at < len(items) else 0


def after(items: list[int], at: int) -> int:
    return items[at] if 0 <= at < len(items) else 0
