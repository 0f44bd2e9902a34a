# expect: differ
from typing import TypedDict


class Order(TypedDict, total=False):
    discount: int


def before(order: Order) -> int:
    return order.get("discount", 0)


def after(order: Order) -> int:
    return order["discount"]
