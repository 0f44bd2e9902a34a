# expect: differ
def before(limits: dict[str, int], user: str) -> int:
    return limits.get(user, 5)


def after(limits: dict[str, int], user: str) -> int:
    return limits.get(user) or 5
