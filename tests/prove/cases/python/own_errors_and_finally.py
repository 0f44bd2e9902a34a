# expect: same
class Refused(ValueError):
    pass


def check(n: int) -> None:
    if n < 0:
        raise Refused(f"{n} is negative")


def before(n: int) -> int:
    fee = 1
    try:
        check(n)
        fee = 2
    except ValueError as error:
        if n < -5:
            raise
        return len(str(error)) * 0
    finally:
        fee += 10
    return fee


def after(n: int) -> int:
    if n < -5:
        raise Refused("%d is negative" % n)
    return 0 if n < 0 else 12
