"""Turns tagged JSON back into values. A class is found by its name, and an instance is rebuilt without __init__."""

import sys
from binascii import a2b_base64

from .imports import source_of, standard
from .subjects import CLASSES, is_own, lineage, modules
from .wire import PY2, integer

MYPY = False
if MYPY:
    from typing import Any, Callable, Dict, Iterator, List

builtins = sys.modules[int.__module__]
found = {}  # type: Dict[Any, Any]


def subclasses():
    # type: () -> Iterator[Any]
    pending, seen = [object], set()  # type: Any, Any
    for cls in pending:
        yield cls
        for child in type.__subclasses__(cls):
            if id(child) not in seen:
                seen.add(id(child))
                pending.append(child)


def find_class(name, base=object, homes=(), own_only=False):
    # type: (str, Any, Any, bool) -> Any
    """Looks in the given homes, then in the program, then everywhere. None if no loaded class has the name."""
    def fits(cls):
        # type: (Any) -> bool
        return isinstance(cls, CLASSES) and cls.__name__ == name and (base is object or issubclass(cls, base))

    key = name, base, tuple(map(id, homes)), own_only
    if key not in found:
        candidates = [getattr(home, name, None) for home in homes]
        candidates += [vars(module).get(name) for module in modules + ([] if own_only else [builtins])]
        if not any(map(fits, candidates)):
            everywhere = [vars(module).get(name) for module in list(sys.modules.values()) if source_of(module)]
            candidates = [cls for cls in everywhere + list(subclasses()) if fits(cls)]
            own = [cls for cls in candidates if is_own(source_of(sys.modules.get(cls.__module__)))]
            candidates = own if own or own_only else candidates
        found[key] = next((cls for cls in candidates if fits(cls)), None)
    return found[key]


def class_named(name, base=object, homes=()):
    # type: (str, Any, Any) -> Any
    """A class that only the tests had is made up."""
    cls = find_class(name, base, homes)
    if cls is None:
        cls = found[name, base, tuple(map(id, homes)), False] = type(name, (base,), {})
    return cls


def decode_time(text):
    # type: (str) -> Any
    datetime = standard("datetime")
    day, _, clock = text.replace(" ", "T").partition("T")
    date = datetime.date(*map(int, day.split("-")))
    if not clock:
        return date
    return datetime.datetime(date.year, date.month, date.day, *clock_fields(clock))


def clock_fields(text):
    # type: (str) -> List[Any]
    text, zone = text.replace("Z", "+00:00"), None
    for sign, factor in ("+", 1), ("-", -1):
        if sign in text:
            text, offset = text.split(sign)
            seconds = sum(float(part) * unit for part, unit in zip(offset.split(":"), (3600, 60, 1)))
            zone = fixed_zone(standard("datetime").timedelta(seconds=factor * seconds))
    whole, _, fraction = text.partition(".")
    fields = [int(part) for part in (whole + ":0").split(":")[:3]]  # type: List[Any]
    return fields + [int(fraction.ljust(6, "0")[:6]), zone]


def fixed_zone(offset):
    # type: (Any) -> Any
    datetime = standard("datetime")
    if not PY2:
        return datetime.timezone(offset)
    return type("timezone", (datetime.tzinfo,), {
        "utcoffset": lambda *_: offset, "dst": lambda *_: offset * 0, "tzname": lambda *_: None})()


def decode_utf16(units):
    # type: (List[int]) -> Any
    data = bytes(bytearray(byte for unit in units for byte in (unit & 255, unit >> 8)))
    if sys.version_info[0] == 2:
        return u"".join(unichr(unit) for unit in units).encode("utf-8").decode("utf-8")  # noqa: F821
    else:
        return data.decode("utf-16-le", "surrogatepass")


def decode_range(items):
    # type: (List[int]) -> Any
    step = items[1] - items[0] if len(items) > 1 else 1
    make = getattr(builtins, "xrange", range)
    return make(items[0], items[-1] + (1 if step > 0 else -1), step) if items else make(0)


def decode_stream(name, content, position):
    # type: (str, Any, str) -> Any
    stream = getattr(standard("io"), name)(content)
    stream.seek(int(position))
    return stream


def hashable(value):
    # type: (Any) -> Any
    """Another language's key or member of a set may be a list."""
    return tuple(map(hashable, value)) if type(value) is list else value


# How to rebuild each of the standard library's variants from its value and the parameter in brackets after its name.
VARIANTS = {
    "long": lambda v, p: type(2 ** 64)(v),
    "type": lambda v, p: class_named(v),
    "frozenset": lambda v, p: frozenset(v),
    "bytearray": lambda v, p: bytearray(v),
    "memoryview": lambda v, p: memoryview(v),
    "complex": lambda v, p: complex(*v),
    "range": lambda v, p: decode_range(v),
    "slice": lambda v, p: slice(*v),
    "dict_keys": lambda v, p: view(dict.fromkeys(v), "keys"),
    "dict_values": lambda v, p: view(dict(enumerate(v)), "values"),
    "dict_items": lambda v, p: view(dict(v), "items"),
    "mappingproxy": lambda v, p: standard("types").MappingProxyType(v),
    "NotImplemented": lambda v, p: NotImplemented,
    "Ellipsis": lambda v, p: Ellipsis,
    "array": lambda v, p: standard("array").array(p, v),
    "OrderedDict": lambda v, p: standard("collections").OrderedDict(v),
    "Counter": lambda v, p: standard("collections").Counter(v),
    "defaultdict": lambda v, p: standard("collections").defaultdict(find_class(p) if p else None, v),
    "deque": lambda v, p: standard("collections").deque(v, int(p) if p else None),
    "datetime": lambda v, p: v.astimezone(standard("zoneinfo").ZoneInfo(p)),
    "time": lambda v, p: standard("datetime").time(*clock_fields(v)),
    "timedelta": lambda v, p: standard("datetime").timedelta(microseconds=int(format(v, ".6f").replace(".", ""))),
    "timezone": lambda v, p: fixed_zone(v),
    "ZoneInfo": lambda v, p: standard("zoneinfo").ZoneInfo(v),
    "UUID": lambda v, p: standard("uuid").UUID(v),
    "PosixPath": lambda v, p: standard("pathlib").PosixPath(v),
    "PurePosixPath": lambda v, p: standard("pathlib").PurePosixPath(v),
    "PureWindowsPath": lambda v, p: standard("pathlib").PureWindowsPath(v),
    "Pattern": lambda v, p: standard("re").compile(v, int(p)),
    "StringIO": lambda v, p: decode_stream("StringIO", v, p),
    "BytesIO": lambda v, p: decode_stream("BytesIO", v, p),
}  # type: Dict[str, Callable[[Any, str], Any]]


def view(table, name):
    # type: (Dict[Any, Any], str) -> Any
    return getattr(table, "view" + name if PY2 else name)()


def subclass_instance(name, value):
    # type: (str, Any) -> Any
    """An enum's member, or an instance of a subclass of the value's class."""
    cls = find_class(name)
    if cls is not None and any(base.__name__ == "Enum" for base in lineage(cls)):
        return cls(value)
    base = type(value)  # type: Any
    if value is None or base is bool:
        return value
    cls = class_named(name, base)
    if base is tuple and "n_fields" in vars(cls):
        return cls(value)  # One of C's named tuples, such as struct_time.
    if isinstance(value, (dict, list, set, bytearray)) or base.__name__ == "deque":
        instance = base.__new__(cls)
        base.__init__(instance, *[getattr(value, "default_factory")] if base.__name__ == "defaultdict" else [])
        if isinstance(value, dict):
            for key, item in value.items():
                base.__setitem__(instance, key, item)
        else:
            base.__init__(instance, value)
        return instance
    if base.__module__ == "datetime":
        return base.__new__(cls, *value.__reduce__()[1])
    return base.__new__(cls, value) if base.__module__ == builtins.__name__ else cls(str(value))


class Decoder(object):
    def __init__(self, objects, callback):
        # type: (Dict[int, Any], Callable[[int], Any]) -> None
        self.tags = {
            "$int": integer, "$bigint": integer, "$float": float, "$symbol": str, "$undefined": lambda _: None,
            "$decimal": lambda text: standard("decimal").Decimal(text),
            "$rational": lambda text: standard("fractions").Fraction(*map(integer, text.split("/"))),
            "$bytes": a2b_base64, "$utf16": decode_utf16, "$time": decode_time,
            "$unicode": lambda text: text.decode("utf-8") if PY2 else text,
            "$tuple": lambda items: tuple(self.decode(items)),
            "$set": lambda items: set(map(hashable, self.decode(items))),
            "$iterator": lambda items: iter(self.decode(items)),
            "$map": lambda pairs: dict(self.pairs(pairs)), "$record": lambda pairs: dict(self.pairs(pairs)),
            "$symbols": self.record, "$typed": self.typed, "$object": self.instance,
            "$ref": lambda reference: objects[reference["id"]], "$callback": callback, "$block": callback,
            "$opaque": lambda _: object(),
        }  # type: Dict[str, Callable[[Any], Any]]

    def decode(self, tree):
        # type: (Any) -> Any
        if type(tree) is list:
            return list(map(self.decode, tree))
        if type(tree) is not dict:
            return tree
        if len(tree) == 1:
            for tag, payload in tree.items():
                if tag in self.tags:
                    return self.tags[tag](payload)
        return self.record(tree)

    def record(self, tree):
        # type: (Dict[str, Any]) -> Dict[str, Any]
        return dict(zip(tree, map(self.decode, tree.values())))

    def pairs(self, pairs):
        # type: (List[Any]) -> List[Any]
        return [(hashable(self.decode(key)), self.decode(item)) for key, item in pairs]

    def typed(self, payload):
        # type: (List[Any]) -> Any
        name, tree = payload
        name, _, parameter = name.rstrip("]").partition("[")
        if name == "OrderedDict" and list(tree) == ["$map"]:
            return VARIANTS[name](self.pairs(tree["$map"]), parameter)
        value = self.decode(tree)
        own = name in VARIANTS and find_class(name, own_only=True)
        if name in VARIANTS and not (own and is_own(source_of(sys.modules.get(own.__module__)))):
            return VARIANTS[name](value, parameter)
        return subclass_instance(name, value)

    def instance(self, payload):
        # type: (Dict[str, Any]) -> Any
        fields = self.decode(payload["fields"])
        if "__value__" in fields:
            instance = subclass_instance(payload["class"], fields.pop("__value__"))
        else:
            cls = class_named(payload["class"])
            if not isinstance(cls, type):
                return standard("types").InstanceType(cls, fields)
            instance = blank(cls)
        for name, value in fields.items():
            slot = getattr(type(instance), name, None)
            if type(slot).__name__ in ("member_descriptor", "getset_descriptor"):
                getattr(slot, "__set__")(instance, value)
            else:
                vars(instance)[name] = value
        return instance


def blank(cls):
    # type: (Any) -> Any
    """An instance that none of the program's code has touched."""
    return next(base for base in lineage(cls) if type(vars(base).get("__new__")) is type(len)).__new__(cls)
