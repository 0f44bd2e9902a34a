# expect: same
def before(amounts: list[int], limit: int) -> bool:
    for amount in amounts:
        if amount > limit:
            return True
    return False


def after(amounts: list[int], limit: int) -> bool:
    def over(amount):
        return amount > limit
    return any(map(over, amounts))
