# expect: same
from enum import Enum, auto


class Tier(Enum):
    BRONZE = auto()
    SILVER = auto()
    GOLD = auto()


POINTS = {Tier.BRONZE: 1, Tier.SILVER: 2, Tier.GOLD: 5}


def before(tier: Tier, spend: int) -> int:
    match tier:
        case Tier.GOLD:
            return spend * 5
        case _:
            return spend * tier.value


def after(tier: Tier, spend: int) -> int:
    return POINTS[tier] * spend
