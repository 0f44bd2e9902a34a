# expect: same
def before(name: str) -> bool:
    return name[-3:] == ".py"


def after(name: str) -> bool:
    return name.endswith(".py")
