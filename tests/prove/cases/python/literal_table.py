# expect: same
from typing import Literal

Zone = Literal["local", "world"]
FEES = {"local": 300, "world": 1800}


def before(zone: Zone, other: str) -> int:
    return (300 if zone == "local" else 1800) + (300 if other == "local" else 1800 if other == "world" else 0)


def after(zone: Zone, other: str) -> int:
    return FEES[zone] + FEES.get(other, 0)
