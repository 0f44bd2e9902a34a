# expect: same
def before(code: str) -> int:
    code = code.strip().upper()
    if code == "A" or code == "B":
        return 1
    return 0


def after(code: str) -> int:
    return int(code.strip().upper() in {"A", "B"})
