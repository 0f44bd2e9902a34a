# expect: differ --min 0 --max 9
def before(text: str, count: int) -> str:
    return text[-count:]


def after(text: str, count: int) -> str:
    return text[max(len(text) - count, 0):]
