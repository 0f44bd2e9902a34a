# expect: differ
def before(items: list[int]) -> list[int]:
    items = items + [1]
    return items


def after(items: list[int]) -> list[int]:
    items += [1]
    return items
