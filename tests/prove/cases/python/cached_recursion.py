# expect: same --min 0 --max 20
from functools import lru_cache


def before(n: int) -> int:
    return 1 if n < 1 else 2 * before(n - 1)


@lru_cache(maxsize=None)
def after(n: int) -> int:
    if n <= 0:
        return 1
    return after(n - 1) * 2
