"""Observes and answers draws from the random module's shared generator and from SystemRandom. Every function of theirs
rests on the three methods replaced here. When recording, the real generator still makes each draw."""

from .reads import Lookalike, entropy, read
from .scope import MUTED, current, within
from .wire import PY2

MYPY = False
if MYPY:
    from typing import Any, Callable, Dict, Optional
    from .scope import Events

FINEST = 2 ** 50  # Past this, (k + 0.5) / n no longer gives k back, and the integer is stored as entropy.
seeded = {}  # type: Dict[int, int]  # where in its events a call last noted that it seeded each generator


def counted(generator):
    # type: (Any) -> Optional[Events]
    """Once a call has seeded the generator, its draws follow from its input and are no reads."""
    events, position = current(), seeded.get(id(generator), 0)
    return None if events is None or events[position:position + 1] == [("seeded", id(generator))] else events


def below(events, limit, draw):
    # type: (Events, int, Callable[[], int]) -> int
    if limit > FINEST:
        width = ((limit - 1).bit_length() + 7) // 8 * 2
        return int(read(events, "entropy", lambda: "%0*x" % (width, draw())), 16) % limit
    return min(int(read(events, "random", lambda: (draw() + 0.5) / limit) * limit), limit - 1)


def observing(real, limit_of):
    # type: (Any, Any) -> Any
    """Wraps a method that draws a float, or an integer below limit_of(its argument)."""
    def method(generator, *args):
        # type: (Any, *Any) -> Any
        events = counted(generator)
        if events is None or args and not (isinstance(args[0], (int, type(2 ** 64))) and args[0] > 0):
            return real(generator, *args)

        def draw():
            # type: () -> Any
            return within(MUTED, real, (generator,) + args)

        if limit_of is None:
            return float(read(events, "random", draw))
        number = below(events, limit_of(*args), draw)
        return type(2 ** 64)(number) if PY2 else number
    method.__name__ = real.__name__
    return method


def inherited(name):
    # type: (str) -> Any
    """The generator's own method, looked up at each call: a test may have patched the class."""
    def method(generator, *args):
        # type: (Any, *Any) -> Any
        member = getattr(type(generator), name)
        return (member.__get__(generator) if hasattr(type(member), "__get__") else member)(*args)
    method.__name__ = name
    return method


def intercept(module):
    # type: (Any) -> None
    shared, system = module._inst, module.SystemRandom
    if "random" in vars(shared):
        return
    limits = {"random": None, "getrandbits": lambda bits: 1 << bits}  # type: Any
    if not PY2:
        limits["_randbelow"] = int
    for name, limit_of in limits.items():
        setattr(system, name, observing(getattr(system, name), limit_of))
        # It must be a bound method: Random._randbelow picks its algorithm by the type of getrandbits.
        method = observing(inherited(name), limit_of).__get__(shared)
        setattr(shared, name, method)
        if hasattr(module, name):
            setattr(module, name, Lookalike(getattr(module, name), method))

    def randbytes(generator, size):
        # type: (Any, int) -> Any
        real, events = module._urandom(size), current()
        return entropy(events, size) if real and events is not None else real
    if hasattr(system, "randbytes"):
        # It reads os.urandom from the random module, which is a bystander.
        real_urandom = getattr(module._urandom, "__wrapped__", module._urandom)
        module._urandom, system.randbytes = real_urandom, randbytes

    def seed(generator, a=None, *args, **kwargs):
        # type: (Any, Any, *Any, **Any) -> None
        within(MUTED, generator.seed, (a,) + args, kwargs)
        events = current()
        seeded.pop(id(generator), None)
        if events is not None and a is not None:
            seeded[id(generator)] = len(events)
            events.append(("seeded", id(generator)))
    module.seed = getattr(seed, "__get__")(shared)
