# expect: inconclusive
import gateway


def before(cents: int) -> bool:
    try:
        gateway.charge(cents)
    except Exception:
        return False
    return True


def after(cents: int) -> bool:
    gateway.charge(cents)
    return True
