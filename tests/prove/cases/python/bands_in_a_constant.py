# expect: same
BANDS = [(100, "low"), (1000, "middle")]


def before(amount: int) -> str:
    return "low" if amount < 100 else "middle" if amount < 1000 else "high"


def after(amount: int) -> str:
    for limit, name in BANDS:
        if amount < limit:
            break
    else:
        return "high"
    return name
