# expect: differ
from typing import Optional


def before(limit: Optional[int] = None) -> int:
    return 10 if limit is None else limit


def after(limit: Optional[int] = None) -> int:
    return limit or 10
