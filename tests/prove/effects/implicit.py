"""Calls that the code does not spell out. Each function's name starts with its verdict."""
import functools
import time


class Money:
    def __add__(self, other):
        print(other)

    def __str__(self):
        return str(time.time())

    def __getitem__(self, key):
        raise KeyError(key)

    def __enter__(self):
        return self

    def __exit__(self, *error):
        print(error)

    @property
    def rate(self):
        return time.time()


def logged(function):
    @functools.wraps(function)
    def wrapper(*given):
        print(given)
        return function(*given)
    return wrapper


def plus_one(value):
    return value + 1


def rate_of(priced):
    return priced.rate


# uneffect:effect none
def violated_operator():
    return plus_one(Money())


# uneffect:effect none
def holds_operator():
    return plus_one(1)


# uneffect:effect none
def unproved_operator(value):
    return value + 1


# uneffect:effect none
def violated_text():
    return f"{Money()}"


# uneffect:effect none
def violated_index():
    return Money()[0]


# uneffect:effect none
def violated_property():
    return rate_of(Money())


# uneffect:effect none
def violated_manager():
    with Money():
        pass


# uneffect:effect none
@functools.lru_cache(maxsize=2)
@logged
def violated_decorator():
    pass


# uneffect:effect none
def violated_in_place(items: list, more):
    items += more
