"""Turns any value into tagged JSON. It imports none of the modules whose types it knows: a value of such a type
exists only if the program has imported it."""

import sys
from binascii import b2a_base64

from . import identities
from .subjects import CLASSES, HEAP_TYPE, Function, definition, is_routine, lineage
from .wire import DIGITS, PY2, Text, dump

MYPY = False
if MYPY:
    from typing import Any, Callable, Dict, Iterable, Optional, Set
    from .scope import Events

Long = type(2 ** 64)
SAFE = 2 ** 53 - 1
DEPTH = 200
LONGEST_RANGE = 10000
BASE_VALUE = "__value__"  # The field that holds the list, say, of a list's subclass that has attributes too.


def digits(number):
    # type: (int) -> str
    if number < 0:
        return "-" + digits(-number)
    if number.bit_length() < 3 * DIGITS:
        return str(number)
    half = number.bit_length() * 3 // 20
    high, low = divmod(number, 10 ** half)
    return digits(high) + digits(low).zfill(half)


def encode_integer(number):
    # type: (int) -> Any
    return number if -SAFE <= number <= SAFE else {"$int": digits(number)}


def encode_float(number):
    # type: (float) -> Any
    name = {"nan": "NaN", "inf": "Infinity", "-inf": "-Infinity"}.get(repr(number))
    return number if name is None else {"$float": name}


def encode_bytes(data):
    # type: (bytes) -> Any
    if PY2 and is_utf8(data):
        return data
    return {"$bytes": b2a_base64(data).decode("ascii").strip()}


def is_utf8(data):
    # type: (bytes) -> bool
    try:
        text = data.decode("utf-8")
        # Python 2 decodes surrogates, alone and in pairs; neither survives a trip through UTF-16.
        return text.encode("utf-16-le").decode("utf-16-le").encode("utf-8") == data
    except UnicodeError:
        return False


def encode_text(text):
    # type: (Any) -> Any
    try:
        text.encode("utf-16-le").decode("utf-16-le")
    except UnicodeError:
        data = bytearray(text.encode("utf-16-le", "strict" if PY2 else "surrogatepass"))
        return {"$utf16": [low + 256 * high for low, high in zip(data[::2], data[1::2])]}
    return {"$unicode": text} if PY2 else text


def typed(name, tree):
    # type: (str, Any) -> Any
    return {"$typed": [name, tree]}


def qualified(cls):
    # type: (Any) -> str
    home = str(cls.__module__).lstrip("_").partition(".")[0]
    return str(cls.__name__) if home in ("builtins", "builtin__") else "%s.%s" % (home, cls.__name__)


def fields_of(value):
    # type: (Any) -> Dict[str, Any]
    fields = {}
    for base in lineage(value.__class__):
        for name, member in vars(base).items() if "__slots__" in vars(base) else ():
            if type(member).__name__ == "member_descriptor":
                try:
                    fields[name] = member.__get__(value)
                except AttributeError:
                    continue
    attributes = getattr(value, "__dict__", {})
    if attributes is not value and not isinstance(definition(value.__class__, "__dict__")[1], property):
        fields.update(attributes)
    fields.pop("__orig_class__", None)
    return fields


def is_transparent(cls):
    # type: (Any) -> bool
    """Whether an instance's attributes are all its state: no part of it is written in C."""
    bases = [base for base in lineage(cls) if base is not object and isinstance(base, type)]
    if any(not base.__flags__ & HEAP_TYPE or type(vars(base).get("__new__")) is type(len) for base in bases):
        return False
    return not isinstance(cls, type) or any("__dict__" in vars(base) or "__slots__" in vars(base) for base in bases)


def is_mock(value):
    # type: (Any) -> bool
    return any(base.__name__ == "NonCallableMock" for base in type(value).__mro__)


class Encoder(object):
    def __init__(self, events):
        # type: (Optional[Events]) -> None
        self.events = events
        self.path = set()  # type: Set[int]

    def encode(self, value):
        # type: (Any) -> Any
        kind = type(value)
        if value is None or kind is bool:
            return value
        if id(kind) in SCALARS:
            return SCALARS[id(kind)](value)
        if identities.objects.get(value) and issubclass(value.__class__, tuple(identities.classes)):
            return {"$ref": {"id": identities.objects.get(value), "subject": identities.subject_of(value.__class__)}}
        if id(value) in self.path or len(self.path) >= DEPTH:
            return {"$opaque": "cycle" if id(value) in self.path else "nesting"}
        self.path.add(id(value))
        try:
            if kind is list:
                return list(map(self.encode, value))
            if kind is tuple:
                return {"$tuple": list(map(self.encode, value))}
            return self.table(value.items()) if kind is dict else self.instance(value)
        except Exception:
            return {"$opaque": kind.__name__}
        finally:
            self.path.discard(id(value))

    def items(self, values):
        # type: (Iterable[Any]) -> Any
        return list(map(self.encode, values))

    def members(self, values):
        # type: (Iterable[Any]) -> Any
        return {"$set": sorted(self.items(values), key=dump)}

    def table(self, items):
        # type: (Iterable[Any]) -> Any
        pairs = []
        for key, item in list(items):
            pairs.append([self.encode(key), self.encode(item)])
        if any(type(key) is not str for key, _ in pairs):
            return {"$map": pairs}
        if len(pairs) == 1 and pairs[0][0].startswith("$"):
            return {"$record": pairs}
        return {key: item for key, item in pairs}

    def instance(self, value):
        # type: (Any) -> Any
        if issubclass(type(value), identities.Callback):
            return {"$callback": value.understudy_number}
        if identities.callbacks.get(value):
            return {"$callback": identities.callbacks.get(value)}
        if is_mock(value):
            return {"$opaque": "Mock"}
        if isinstance(value, CLASSES):
            return typed("type", value.__name__)
        cls = value.__class__
        subject = identities.subject_of(cls)
        bases = {qualified(base): base for base in reversed(lineage(cls))}
        if "enum.Enum" in bases:
            return typed(cls.__name__, self.encode(value._value_))
        if subject is not None:
            return self.reference(value, subject)
        for base in lineage(cls):
            if qualified(base) in LIBRARY:
                return self.variant(value, base)
        if isinstance(value, BaseException):
            return self.object(cls, dict(fields_of(value), args=value.args))
        if isinstance(value, Function) or not is_transparent(cls) or is_routine(value):
            return {"$opaque": cls.__name__}
        return self.object(cls, fields_of(value))

    def object(self, cls, fields):
        # type: (Any, Dict[str, Any]) -> Any
        return {"$object": {"class": cls.__name__, "fields": self.table(in_order(fields))}}

    def reference(self, value, subject):
        # type: (Any, str) -> Any
        if self.events is None:
            number = 0 if identities.served.events is not None else identities.objects.add(value)
            return {"$ref": {"id": number, "subject": subject}}
        reference = {"id": identities.hand_out(value, self.events), "subject": subject}
        if not is_being_made(value):
            fields = dict(zip(getattr(value, "_fields", ()), value)) if isinstance(value, tuple) else fields_of(value)
            reference["fields"] = self.table(pair for pair in in_order(fields) if not pair[0].startswith("_"))
        return {"$ref": reference}

    def variant(self, value, base):
        # type: (Any, Any) -> Any
        """A value of a class in LIBRARY, or of a subclass, which is encoded as its base under its own name."""
        tree = LIBRARY[qualified(base)](self, value, base)
        cls = value.__class__
        if cls is base:
            return tree
        inherited = fields_of(value) if qualified(base) not in KEEP_FIELDS else {}
        if not any(not name.startswith("_") for name in inherited):
            return typed(cls.__name__, tree)
        encoded = self.object(cls, inherited)
        encoded["$object"]["fields"][BASE_VALUE] = tree
        return encoded


def is_being_made(value):
    # type: (Any) -> bool
    script = identities.served.script
    return script is not None and script.made is value


def in_order(fields):
    # type: (Dict[str, Any]) -> Any
    return sorted(fields.items()) if PY2 else fields.items()


def encode_long(number):
    # type: (int) -> Any
    return typed("long", encode_integer(number)) if abs(number) <= sys.maxsize else encode_integer(number)


def encode_datetime(value, base):
    # type: (Any, Any) -> Any
    tree = {"$time": base.isoformat(value)}
    zone = getattr(value.tzinfo, "key", None)
    return typed("datetime[%s]" % zone, tree) if zone else tree


def encode_timedelta(value):
    # type: (Any) -> Any
    microseconds = (value.days * 86400 + value.seconds) * 10 ** 6 + value.microseconds
    return typed("timedelta", {"$decimal": "-" * (microseconds < 0) + "%d.%06d" % divmod(abs(microseconds), 10 ** 6)})


def encode_range(encoder, value, base):
    # type: (Encoder, Any, Any) -> Any
    return typed("range", encoder.items(value)) if len(value) <= LONGEST_RANGE else {"$opaque": "range"}


def with_parameter(name, parameter):
    # type: (str, Any) -> str
    return name if parameter is None else "%s[%s]" % (name, getattr(parameter, "__name__", parameter))


SCALARS = {id(int): encode_integer, id(float): encode_float, id(bytes): encode_bytes, id(Text): encode_text
           }  # type: Dict[int, Callable[[Any], Any]]
if PY2:
    SCALARS[id(Long)] = encode_long

# How to encode each class of the standard library, given the encoder, the value and the class. A subclass may override
# anything, so the value is read through the class where it can be.
LIBRARY = {
    "int": lambda e, v, c: encode_integer(c.__add__(v, 0)),
    "long": lambda e, v, c: encode_long(c.__add__(v, 0)),
    "float": lambda e, v, c: encode_float(c.__mul__(v, 1.0)),
    "str": lambda e, v, c: e.encode(c().join([v, c()])),
    "unicode": lambda e, v, c: e.encode(c().join([v, c()])),
    "bytes": lambda e, v, c: e.encode(c().join([v, c()])),
    "list": lambda e, v, c: e.items(c.__iter__(v)),
    "tuple": lambda e, v, c: {"$tuple": e.items(c.__iter__(v))},
    "dict": lambda e, v, c: e.table(c.items(v)),
    "set": lambda e, v, c: e.members(c.__iter__(v)),
    "frozenset": lambda e, v, c: typed("frozenset", e.members(c.__iter__(v))),
    "bytearray": lambda e, v, c: typed("bytearray", encode_bytes(memoryview(v).tobytes())),
    "memoryview": lambda e, v, c: (typed("memoryview", encode_bytes(v.tobytes())) if (v.format, v.ndim) == ("B", 1)
                                   else {"$opaque": "memoryview"}),
    "complex": lambda e, v, c: typed("complex", e.items([v.real, v.imag])),
    "range": encode_range,
    "xrange": encode_range,
    "slice": lambda e, v, c: typed("slice", e.items([v.start, v.stop, v.step])),
    "dict_keys": lambda e, v, c: typed("dict_keys", e.items(v)),
    "dict_values": lambda e, v, c: typed("dict_values", e.items(v)),
    "dict_items": lambda e, v, c: typed("dict_items", e.items(v)),
    "mappingproxy": lambda e, v, c: typed("mappingproxy", e.table(v.items())),
    "NotImplementedType": lambda e, v, c: typed("NotImplemented", None),
    "ellipsis": lambda e, v, c: typed("Ellipsis", None),
    "array.array": lambda e, v, c: typed(with_parameter("array", v.typecode), e.items(v)),
    "collections.OrderedDict": lambda e, v, c: typed("OrderedDict", ordered(e, c.items(v))),
    "collections.Counter": lambda e, v, c: typed("Counter", e.table(dict.items(v))),
    "collections.defaultdict": lambda e, v, c: typed(with_parameter("defaultdict", v.default_factory),
                                                     e.table(dict.items(v))),
    "collections.deque": lambda e, v, c: typed(with_parameter("deque", v.maxlen), e.items(c.__iter__(v))),
    "datetime.date": lambda e, v, c: {"$time": c.isoformat(v)},
    "datetime.datetime": lambda e, v, c: encode_datetime(v, c),
    "datetime.time": lambda e, v, c: typed("time", c.isoformat(v)),
    "datetime.timedelta": lambda e, v, c: encode_timedelta(v),
    "datetime.timezone": lambda e, v, c: typed("timezone", encode_timedelta(v.utcoffset(None))),
    "zoneinfo.ZoneInfo": lambda e, v, c: typed("ZoneInfo", v.key),
    "decimal.Decimal": lambda e, v, c: {"$decimal": c.__str__(v)},
    "fractions.Fraction": lambda e, v, c: {"$rational": "%s/%s" % (digits(v.numerator), digits(v.denominator))},
    "uuid.UUID": lambda e, v, c: typed("UUID", c.__str__(v)),
    "pathlib.PosixPath": lambda e, v, c: typed("PosixPath", e.encode(str(v))),
    "pathlib.PurePosixPath": lambda e, v, c: typed("PurePosixPath", e.encode(str(v))),
    "pathlib.PureWindowsPath": lambda e, v, c: typed("PureWindowsPath", e.encode(str(v))),
    "re.Pattern": lambda e, v, c: typed(with_parameter("Pattern", int(v.flags)), e.encode(v.pattern)),
    "io.StringIO": lambda e, v, c: typed(with_parameter("StringIO", v.tell()), e.encode(v.getvalue())),
    "io.BytesIO": lambda e, v, c: typed(with_parameter("BytesIO", v.tell()), e.encode(v.getvalue())),
}  # type: Dict[str, Callable[[Encoder, Any, Any], Any]]
LIBRARY["sre.SRE_Pattern"] = LIBRARY["re.Pattern"]
KEEP_FIELDS = ("uuid.UUID",)  # Their public attributes are the value itself.


def ordered(encoder, items):
    # type: (Encoder, Any) -> Any
    """Python 2 would lose the order of a record's keys."""
    return {"$map": [encoder.items(pair) for pair in items]} if PY2 else encoder.table(items)


def text_of(value, events):
    # type: (Any, Optional[Events]) -> str
    try:
        return dump(Encoder(events).encode(value))
    except Exception:
        return dump({"$opaque": type(value).__name__})
