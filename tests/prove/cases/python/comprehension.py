# expect: same
def before(amounts: list[int]) -> list[int]:
    kept = []
    for at in range(len(amounts)):
        if amounts[at] % 2 == 0:
            kept.append(amounts[at] + at)
    return kept


def after(amounts: list[int]) -> list[int]:
    return [each + at for at, each in enumerate(amounts) if not each % 2]
