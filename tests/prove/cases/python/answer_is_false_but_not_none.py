# expect: differ
import store


def before(key: int) -> bool:
    return store.get(key) is None


def after(key: int) -> bool:
    return not store.get(key)
