# expect: differ
def before(number: int) -> bool:
    return number % 8191 == 77 and number % 12007 == 5003


def after(number: int) -> bool:
    return before(number) and number % 89 != 40
