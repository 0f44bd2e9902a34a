"""Answers any request: the long way, which observes all that the protocol can report."""

import sys

from . import SETUP, identities, program, subjects
from .observation import Arguments, error_member, event_members, flow_of, places_passed, state_member, text_of
from .scope import GIVEN_CALLBACK, served
from .wire import ATOMS, dump, plain_text

MYPY = False
if MYPY:
    from typing import Any, Dict, List, Tuple

MOST_ITEMS = 10000
events = served.events  # type: Any
decoders = []  # type: List[Any]
places = {}  # type: Dict[Tuple[str, str], Any]

REFUSED = ',"refused":true'


class ProtocolError(Exception):
    """The request names something that does not exist."""


class Script(object):
    """What a request holds for the call to use up as it runs."""

    def __init__(self, request, objects):
        # type: (Dict[str, Any], Dict[int, Any]) -> None
        self.request, self.objects = request, objects
        self.used = {}  # type: Dict[Any, int]
        self.made = None  # type: Any

    def next(self, key, items):
        # type: (Any, List[Any]) -> Any
        position = self.used.get(key, 0)
        self.used[key] = position + 1
        return items[position] if position < len(items) else None

    def read(self, kind):
        # type: (str) -> Any
        items = self.request.get("reads", {}).get(kind, [])
        item = self.next(("reads", kind), items)
        return items[-1] if item is None and items and kind == "clock" else item

    def answer(self, to):
        # type: (Any) -> Dict[str, Any]
        if not hasattr(self, "answers"):
            self.answers = {}  # type: Dict[Any, List[Any]]
            for answer in self.request.get("answers", ()):
                self.answers.setdefault(answer["to"], []).append(answer)
        return self.next(to, self.answers.get(to, [])) or {}

    def decode(self, tree):
        # type: (Any) -> Any
        if type(tree) in ATOMS or plain_text(tree):
            return tree
        if not decoders:
            from .decoding import Decoder
            decoders.append(Decoder(self.objects, answering_callback))
        return decoders[0].decode(tree)

    def bind(self, thing):
        # type: (Any) -> int
        request = self.request
        if request["op"] == "$new" and self.made is None and thing.__class__ is program.owners[request["subject"]][0]:
            self.made, number = thing, request["on"]  # The constructor shows the object before it returns.
        else:
            number = self.next(("binds",), request.get("binds", []))
        if number:
            self.objects[number] = thing
            identities.objects.add(thing, number)
        return number or 0


def answering_callback(number):
    # type: (int) -> Any
    from .answering import callback
    return callback(number)


def find_operation(request, objects):
    # type: (Dict[str, Any], Dict[int, Any]) -> Any
    """The function to call. Reading a property is one too."""
    subject, name = request.get("subject", ""), request["op"]
    owners = program.owners.get(subject)
    if not owners:
        raise ProtocolError("there is no subject %s" % subject)
    if name == "$new":
        return owners[0]
    if "on" in request:
        if request["on"] not in objects:
            raise ProtocolError("there is no object %d" % request["on"])
        target = objects[request["on"]]
        place = subjects.locate([target], name) if "." in name or ":" in name else (target, name)
    else:
        place = places.get((subject, name)) or subjects.locate(owners + subjects.modules, name)
        places[subject, name] = place
    if place is None:
        raise ProtocolError("%s has no operation %s" % (subject, name))
    owner, name = place

    def operation(*args, **kwargs):
        # type: (*Any, **Any) -> Any
        member = getattr(owner, name)
        if args or kwargs or callable(member) and not subjects.is_property(subjects.definition(owner, name)[1]):
            return member(*args, **kwargs)
        return member
    return operation


def raised(error, request):
    # type: (BaseException, Dict[str, Any]) -> str
    place = request.get("cover") and next((place for place in places_passed() if subjects.is_own(place[0])), None)
    return error_member(error) + (',"raised_at":' + dump(place) if place else "")


def returned(result, request):
    # type: (Any, Dict[str, Any]) -> str
    flow = flow_of(result)
    if flow is None or identities.subject_of(type(result)):
        return '"return":' + text_of(result, events)
    if flow == "iterator":
        return drain(result, request)
    from . import awaiting
    events.append(("async", None))
    if flow == "async iterator":
        return drain(awaiting.blocking(result), request)
    try:
        result = awaiting.wait_for(result)
    except BaseException as error:
        return raised(error, request)
    return returned(result, request)


def drain(iterator, request):
    # type: (Any, Dict[str, Any]) -> str
    items, failure = [], ""  # type: List[str], str
    wanted = request.get("take", MOST_ITEMS + 1)
    try:
        while len(items) < wanted:
            items.append(text_of(next(iterator), events))
    except StopIteration:
        pass
    except BaseException as error:
        failure = "," + raised(error, request)
    if len(items) > MOST_ITEMS and "take" not in request:
        return '"return":{"$opaque":"endless iterator"}'
    return '"return":{"$iterator":[%s]}%s' % (",".join(items), failure)


def effect_members():
    # type: () -> str
    if events and (SETUP["externals"] or events[0] == GIVEN_CALLBACK):
        from .background import wait_for_all
        wait_for_all(events)
    return event_members(events, with_reads=False)


def effects_since(before, args):
    # type: (List[Any], List[Any]) -> str
    """The rest of the reply to a call that set out on the short way."""
    changes = "" if plain_text(before) == plain_text(args) != "" else Arguments(before, {}).changes(args, {}, events)
    return changes + effect_members()


def selves_member(numbers, objects):
    # type: (List[int], Dict[int, Any]) -> str
    texts = []
    for number in numbers:
        subject = identities.subject_of(objects[number].__class__) if number in objects else None
        if subject:
            state = state_member([objects[number]], SETUP["subjects"][subject]["state"], events)
            texts.append('{"id":%d,"subject":%s%s}' % (number, dump(subject), state))
    return ',"selves":[%s]' % ",".join(texts) if texts else ""


def perform(request, script):
    # type: (Dict[str, Any], Script) -> str
    objects = script.objects
    try:
        function = find_operation(request, objects)
        args, kwargs = script.decode(request.get("args", [])), script.decode(request.get("kwargs", {}))
    except ProtocolError as error:
        return error_member(error) + REFUSED
    except Exception as error:
        return error_member(ProtocolError("cannot rebuild the arguments: %r" % error)) + REFUSED
    before = Arguments(args, kwargs)
    del events[:]
    if before.hold_callback():
        from .background import watch
        watch()
        events.append(GIVEN_CALLBACK)
    tracer = program.probes  # type: Any
    if not tracer and (SETUP["coverage"] or request.get("cover")):
        from .coverage import tracer as own_tracer
        tracer = own_tracer
    if tracer:
        tracer.start()
    try:
        result = function(*args, **kwargs)
    except BaseException as error:
        members = raised(error, request)
    else:
        if request["op"] == "$new":
            objects[request["on"]] = result
            identities.objects.add(result, request["on"])
        members = '"return":null' if request["op"] == "$new" else returned(result, request)
    pieces = tracer and tracer.stop()
    for stream in sys.stdout, sys.stderr:
        if not getattr(stream, "closed", True):
            stream.flush()  # The program may have put a buffer of its own in between.
    members += before.changes(args, kwargs, events)
    state = SETUP["subjects"][request["subject"]]["state"]
    if state and ("on" not in request or request["on"] in objects):
        owners = [objects[request["on"]]] if "on" in request else program.owners[request["subject"]]
        members += state_member(owners, state, events)
    members += selves_member(request.get("probe", []), objects) + effect_members()
    return members + ',"coverage":' + dump(pieces) if pieces and request.get("cover") else members


def answer(request, objects):
    # type: (Dict[str, Any], Dict[int, Any]) -> str
    if request["op"] == "$drop":
        identities.objects.forget(objects.pop(request["on"], None), request["on"])
        return '"return":null'
    if request["op"] == "$coverage":
        from .unreached import report
        return '"return":' + dump(report())
    served.script = Script(request, objects)
    try:
        return perform(request, served.script)
    finally:
        served.script = None
