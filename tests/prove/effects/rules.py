"""Each function's name starts with its verdict."""
import os
import sys
from dataclasses import dataclass
from time import time as now


class Tally:
    def __init__(self):
        self.seen = []

    def note(self, item):
        self.seen.append(item)


def refuse():
    raise KeyError("no")


# uneffect:effect none
def holds_local(words):
    tally = Tally()
    for word in sorted(words, key=lambda one: one.lower()):
        tally.note(word.strip())
    return [len(word) for word in tally.seen]


# uneffect:effect none
def holds_caught():
    try:
        refuse()
    except LookupError:
        return 1


# uneffect:effect none
def violated_uncaught():
    try:
        refuse()
    except ValueError:
        return 1


# uneffect:effect Env<"HOME">
def violated_env():
    return os.environ["HOME"] + os.environ.get("USER")


# uneffect:effect none
def violated_clock():
    return f"{now()}"


# uneffect:effect none
def violated_argument(items):
    items.append(1)


# uneffect:effect FsRead<"a.txt">
def holds_read():
    with open("a.txt") as file:
        return file.read()


# uneffect:effect FsRead
def violated_leak():
    return open("a.txt").read()


# uneffect:effect none
def unproved_client(client):
    return client.get("a")


@dataclass
class Box:
    items: list


class Registry:
    seen = []

    def __init__(self):
        self.seen.append(1)


# uneffect:effect none
def violated_field(items):
    Box(items).items.append(1)


# uneffect:effect none
def violated_class_attribute():
    Registry()


# uneffect:effect none
def violated_exit():
    try:
        sys.exit(1)
    except Exception:
        pass


# uneffect:effect Console
def unproved_print_to(stream):
    print(1, file=stream)
