# expect: same
def before(amounts: list[int]) -> list[int]:
    kept = list(amounts)
    for at in range(len(kept)):
        if kept[at] < 0:
            kept[at] = 0
    return kept


def after(amounts: list[int]) -> list[int]:
    return [max(amount, 0) for amount in amounts]
