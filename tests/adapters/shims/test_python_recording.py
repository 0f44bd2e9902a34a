"""The Python shim as a recorder. Most tests also replay what was recorded, which must give the same observations."""

import subprocess
from textwrap import dedent

import pytest

import shim_process
from runtimes import PYTHONS

SHIM = shim_process.SHIMS / "python"
REQUEST = ("subject", "op", "on", "args", "kwargs", "answers", "reads", "take", "binds")
CURRENT = PYTHONS[0]
everywhere = pytest.mark.parametrize("python", PYTHONS)


def record(python, folder, library, driver, subjects=None, arguments=("drive.py",), require=None, **settings):
    (folder / "lib.py").write_text(dedent(library))
    (folder / "drive.py").write_text(dedent(driver))
    done, calls = shim_process.record([python, *arguments], {"PYTHONPATH": str(SHIM / "startup")}, folder,
                                      require or [folder / "lib.py"], subjects or {"Lib": {}}, **settings)
    assert done.returncode == 0 and "understudy" not in done.stderr, done.stdout + done.stderr
    return calls


def replay(python, folder, calls, subjects=None, **settings):
    requests = [{key: call[key] for key in REQUEST if key in call} for call in calls]
    return shim_process.serve([python, SHIM / "serve.py"], folder, [folder / "lib.py"], subjects or {"Lib": {}},
                              requests, **settings)[1:]


def observations(calls):
    return [{key: value for key, value in call.items() if key not in REQUEST + ("n", "test")} for call in calls]


def record_and_replay(python, folder, library, driver, subjects=None, **settings):
    calls = record(python, folder, library, driver, subjects, **settings)
    assert calls and replay(python, folder, calls, subjects, **settings) == observations(calls)
    return calls


@everywhere
def test_outermost_calls_with_their_arguments_as_given(python, tmp_path):
    calls = record_and_replay(python, tmp_path, """
        def push(items, item=0): items.append(double(item)); print("pushed")
        def double(x): return x * 2
        def depth(n): return n and 1 + depth(n - 1)
        """, """
        from lib import push, double, depth
        push([1], item=2)
        push([], (1,))
        try: double(None)
        except TypeError: pass
        assert depth(800) == 800
        for n in range(1600): double([n])
        double([(1,)]), double([1.0]), push([[]])
        """)
    assert calls[0] == {"subject": "Lib", "op": "push", "args": [[1]], "kwargs": {"item": 2}, "return": None,
                        "changed": {"0": [1, 4]}, "stdout": "pushed\n", "test": "drive.py"}
    assert calls[2]["error"]["type"] == "TypeError"
    assert [call["args"] for call in calls[3:]] == [[800]] + [[[n]] for n in range(1600)] + [
        [[{"$tuple": [1]}]], [[1.0]], [[[]]]]


@everywhere
def test_endless_recursion_still_ends(python, tmp_path):
    calls = record(python, tmp_path, "def down(n): return down(n + 1)", """
        import sys, lib
        limit = sys.getrecursionlimit()
        try: lib.down(0)
        except RuntimeError: pass
        assert sys.getrecursionlimit() == limit
        """)
    assert [call["error"]["message"][:17] for call in calls] == ["maximum recursion"]


@everywhere
def test_objects(python, tmp_path):
    subjects = {"Cart": {"target": "Cart", "state": ["size"]}, "Bare": {"target": "Bare"},
                "Till": {"target": "till", "stateful": True}}
    calls = record_and_replay(python, tmp_path, """
        class Base(object):
            def add(self, item): self.items.append(item)
        class Cart(Base):
            def __init__(self, *items): self.items, self._secret = list(items), 1
            def __getitem__(self, index): return self.items[index]
            def merge(self, other): return Cart(*self.items + other.items)
            @property
            def size(self): return len(self.items)
            @classmethod
            def empty(cls): return cls()
            @staticmethod
            def tax(price): return price // 10
        class Bare:
            def one(self): return 1
        class Till(object):
            def ring(self): return "ding"
        till = Till()
        """, """
        import lib
        cart = lib.Cart(1)
        cart.add(2)
        assert cart.merge(lib.Cart.empty()).size == 2 == cart[1] and cart.tax(50) == 5
        lib.Bare().one(), lib.till.ring(), lib.Till().ring()
        try: lib.Bare(1)
        except TypeError: pass
        else: raise AssertionError
        """, subjects)
    assert [(call["op"], call.get("on")) for call in calls] == [
        ("$new", 1), ("add", 1), ("empty", None), ("merge", 1), ("size", 3), ("__getitem__", 1), ("tax", None),
        ("$new", 4), ("one", 4), ("ring", None), ("$new", 5)]
    assert calls[3]["args"] == [{"$ref": {"id": 2, "subject": "Cart"}}] and calls[3]["binds"] == [3]
    assert calls[3]["return"] == {"$ref": {"id": 3, "subject": "Cart", "fields": {"items": [1, 2]}}}
    assert calls[1]["self"] == {"size": 2} and calls[8]["n"] < calls[9]["n"] and "n" not in calls[6]


@everywhere
def test_callbacks_and_iterators(python, tmp_path):
    calls = record_and_replay(python, tmp_path, """
        hooks = []
        def on(hook): hooks.append(hook)
        def off(hook): hooks.remove(hook)
        def fire(options):
            try: return [hook(1, loud=True) for hook in hooks] + [options["then"]()]
            except KeyError as error: return "missing %s" % error
        def numbers(limit):
            for n in range(limit):
                print(n)
                yield n
        """, """
        import inspect, lib
        def hook(n, loud): print("the test's own"); return (n,)
        options = {"then": lambda: {}["k"]}
        then = options["then"]
        lib.on(hook), lib.fire(options), lib.off(hook)
        assert options["then"] is then and not lib.hooks
        assert list(lib.numbers(2)) == [0, 1]
        unfinished = lib.numbers(5)
        assert next(unfinished) == 0 and inspect.isgenerator(unfinished)
        """)
    assert calls[1]["calls"] == [{"to": 1, "args": [1], "kwargs": {"loud": True}}, {"to": 2, "args": []}]
    assert calls[1]["answers"] == [{"to": 1, "return": {"$tuple": [1]}},
                                   {"to": 2, "error": {"type": "KeyError", "message": "k"}}]
    assert [(call["take"], call["return"], call["stdout"]) for call in calls[3:]] == [
        (3, {"$iterator": [0, 1]}, "0\n1\n"), (1, {"$iterator": [0]}, "0\n")]


@everywhere
def test_clock_random_and_entropy(python, tmp_path):
    driver = """
        import datetime, random, lib
        random.seed(7)
        print(lib.draws(), random.random())
        assert type(lib.clocks()[0]) is datetime.datetime
        lib.tokens(), lib.private(), lib.seeding()
        """
    calls = record_and_replay(python, tmp_path, """
        import os, random, time, uuid
        from datetime import date, datetime
        class Holder(object):
            clock = time.time
        def clocks():
            return [datetime.now(), datetime.utcnow(), date.today(), Holder().clock(), time.strftime("%s"),
                    tuple(time.gmtime()), tuple(time.localtime())]
        def draws():
            items = list(range(9))
            random.shuffle(items)
            drawn = [items, random.random(), random.randint(1, 6), random.getrandbits(128), random.randrange(10 ** 30)]
            with open("drawn", "w") as file: file.write(repr(drawn))
            return drawn
        def tokens(): return [uuid.uuid4(), os.urandom(3), random.SystemRandom().randint(1, 1000)]
        def private(): return random.Random(1).random()
        def seeding(): random.seed(1); return random.random()
        """, driver)
    assert len(calls[1]["reads"]["clock"]) == 7
    assert [len(text) for text in calls[2]["reads"]["entropy"]] == [32, 6] and len(calls[2]["reads"]["random"]) == 1
    assert "reads" not in calls[3] and "reads" not in calls[4]
    drawn = (tmp_path / "drawn").read_text()
    subprocess.run([python, "drive.py"], cwd=tmp_path, check=True, capture_output=True)
    assert (tmp_path / "drawn").read_text() == drawn


MAILER = """
    class Error(Exception):
        def __init__(self, code, text): Exception.__init__(self, text)
    def send(to):
        open("sent", "w").close()
        if not to: raise Error(550, "nobody")
        return len(to)
    class Client(object):
        def __init__(self, host): pass
        def post(self, body): return send(body)
    """
NOTIFIER = """
    import mailer
    from mailer import send
    def notify(to):
        try: return [mailer.send(to), send(to), mailer.Client("host").post("body")]
        except mailer.Error as error: return str(error)
    """
EXTERNALS = [{"target": "mailer", "operations": ["send"]}, {"target": "mailer.Client", "operations": ["post"]}]


@everywhere
def test_externals_are_answered_whether_installed_or_not(python, tmp_path):
    (tmp_path / "mailer.py").write_text(dedent(MAILER))
    calls = record(python, tmp_path, NOTIFIER, "import lib; lib.notify('ann'); lib.notify('')", externals=EXTERNALS)
    assert [call["to"] for call in calls[0]["calls"]] == ["mailer.send", "mailer.send", "mailer.Client.post"]
    assert [call["return"] for call in calls] == [[3, 3, 4], "nobody"]
    live = replay(python, tmp_path, [{"subject": "Lib", "op": "notify", "args": ["ann"]}], externals=EXTERNALS,
                  live=True)
    assert live[0]["answers"] == calls[0]["answers"]
    (tmp_path / "sent").unlink()
    assert replay(python, tmp_path, calls, externals=EXTERNALS) == observations(calls)
    for path in tmp_path.glob("mailer.py*"):
        path.unlink()
    assert replay(python, tmp_path, calls, externals=EXTERNALS) == observations(calls)
    assert not (tmp_path / "sent").exists()


def test_mocked_externals_and_mocks_as_callbacks(tmp_path):
    (tmp_path / "mailer.py").write_text(dedent(MAILER))
    calls = record_and_replay(CURRENT, tmp_path, NOTIFIER + "def tell(listener): return listener(1)", """
        import sys
        from unittest import mock
        fake = mock.MagicMock()
        fake.send.return_value = fake.Client().post.return_value = 7
        with mock.patch.dict(sys.modules, mailer=fake):
            import lib
        assert lib.notify("a") == [7, 7, 7]
        import lib, mailer
        with mock.patch("mailer.send", return_value=1) as send, mock.patch("lib.send", lambda to: 2):
            with mock.patch.object(mailer.Client, "post", return_value=3):
                assert lib.notify("a") == [1, 2, 3] and mailer.send is send
        send.assert_called_once_with("a")
        with mock.patch("lib.mailer", fake):
            assert lib.notify("a") == [7, 1, 7]
        assert lib.tell(mock.Mock(return_value=(5,))) == (5,)
        """, externals=EXTERNALS)
    assert [len(call["calls"]) for call in calls] == [3, 3, 3, 1]


def test_coroutines(tmp_path):
    calls = record_and_replay(CURRENT, tmp_path, """
        import asyncio
        async def double(n):
            await asyncio.sleep(0)
            print(n)
            return n * 2
        async def both(fetch):
            return await asyncio.gather(double(1), double(2)), await fetch()
        async def stream():
            yield await double(3)
            raise ValueError("dry")
        """, """
        import asyncio, inspect, lib
        async def fetch(): return "fetched"
        async def main():
            assert await asyncio.gather(lib.double(5), lib.double(6)) == [10, 12]
            await lib.both(fetch)
            try:
                async for _ in lib.stream(): pass
            except ValueError: pass
        assert inspect.iscoroutinefunction(lib.double) and asyncio.iscoroutinefunction(lib.double)
        asyncio.run(main())
        """)
    assert [(call["op"], call["stdout"]) for call in calls] == [
        ("double", "5\n"), ("double", "6\n"), ("both", "1\n2\n"), ("stream", "3\n")]
    assert calls[3]["return"] == {"$iterator": [6]} and calls[3]["error"]["message"] == "dry"


def test_dataclasses_and_enums(tmp_path):
    calls = record_and_replay(CURRENT, tmp_path, """
        import dataclasses, enum, pathlib, typing
        class Colour(enum.IntEnum):
            RED = 1
        @dataclasses.dataclass(frozen=True)
        class Dot:
            colour: Colour
        class Span(typing.NamedTuple):
            start: int
            def shifted(self): return Span(self.start + 1)
        def paint(dot, path): return dot.colour is Colour.RED, dot, path.name
        """, """
        import lib, pathlib
        lib.paint(lib.Dot(lib.Colour.RED), pathlib.Path("a/b"))
        lib.Span(1).shifted()
        """, {"Lib": {}, "Span": {"target": "Span"}})
    assert calls[0]["args"][0] == {"$object": {"class": "Dot", "fields": {"colour": {"$typed": ["Colour", 1]}}}}
    assert calls[2]["return"] == {"$ref": {"id": 2, "subject": "Span", "fields": {"start": 2}}}


@everywhere
def test_threads_and_child_processes(python, tmp_path):
    calls = record(python, tmp_path, "def note(who): return who", """
        import multiprocessing, os, signal, subprocess, sys, threading
        from lib import note
        note("before")
        threads = [threading.Thread(target=lambda: [note("thread") for _ in range(500)]) for _ in range(4)]
        [thread.start() for thread in threads], [thread.join() for thread in threads]
        if not os.fork():
            note("fork")
            os.kill(os.getpid(), signal.SIGKILL)
        os.wait()
        pool = multiprocessing.Pool(2)
        assert pool.map(note, ["pool"] * 3) == ["pool"] * 3
        pool.terminate()
        subprocess.check_call([sys.executable, "-c", "import lib; lib.note('child')"])
        note("last")
        os._exit(0)
        """)
    assert sorted(call["return"] for call in calls) == sorted(
        ["before", "fork", "child", "last"] + ["pool"] * 3 + ["thread"] * 2000)


@everywhere
def test_unittest_and_doctest_see_nothing_new(python, tmp_path):
    calls = record(python, tmp_path, '''
        def greet(name, mark="!"):
            """
            >>> greet("doc")
            hello doc!
            """
            print("hello " + name + mark)
        def each(): yield
        class Box(object):
            def __init__(self, item): self.item = item
        ''', """
        import copy, doctest, inspect, pickle, time, unittest, lib
        class Tests(unittest.TestCase):
            def test_doc(self):
                self.assertEqual(tuple(doctest.testmod(lib)), (0, 1))
            def test_looks(self):
                spec = getattr(inspect, "getfullargspec", None) or inspect.getargspec
                self.assertEqual(spec(lib.greet).args, ["name", "mark"])
                self.assertEqual(spec(lib.Box.__init__).args, ["self", "item"])
                self.assertTrue(inspect.isgeneratorfunction(lib.each))
                self.assertIn("hello", inspect.getsource(lib.greet))
                self.assertIs(pickle.loads(pickle.dumps(lib.greet)), lib.greet)
                self.assertIs(type(pickle.loads(pickle.dumps(lib.Box(1)))), lib.Box)
                self.assertIs(copy.deepcopy(time.time), time.time)
        unittest.main()
        """, {"Lib": {}, "Box": {"target": "Box"}})
    assert [(call["test"], call.get("stdout")) for call in calls] == [
        ("__main__.Tests.test_doc", "hello doc!\n"), ("__main__.Tests.test_looks", None)]


def test_pytest_with_an_installed_module(tmp_path):
    (tmp_path / "pytest.ini").write_text("[pytest]\naddopts = -q -p no:cacheprovider")
    calls = record(CURRENT, tmp_path, "def shout(text): print(text)", """
        import shlex, pytest, lib
        def test_split():
            assert shlex.split("a 'b c'") == ["a", "b c"]
            pytest.raises(ValueError, shlex.split, "'")
        def test_shout(capsys):
            lib.shout("hi")
            assert capsys.readouterr().out == "hi\\n"
        """, arguments=["-m", "pytest", "drive.py"], require=["shlex", tmp_path / "lib.py"])
    assert [(call["test"], call["args"], call.get("stdout")) for call in calls] == [
        ("drive.py::test_split", ["a 'b c'"], None), ("drive.py::test_split", ["'"], None),
        ("drive.py::test_shout", ["hi"], "hi\n")]


@everywhere
def test_a_package_and_another_sitecustomize(python, tmp_path):
    for name, source in {
        "site/sitecustomize.py": "MARK = 1", "shop/__init__.py": "from .tax import rate",
        "shop/tax.py": "def rate(): return 3",
        "drive.py": "import pickle, shop, sitecustomize\nassert sitecustomize.MARK and pickle.dumps(shop.rate)\n"
                    "shop.tax.rate()",
    }.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(source)
    done, calls = shim_process.record([python, "drive.py"], {"PYTHONPATH": f"{SHIM}/startup:{tmp_path}/site"}, tmp_path,
                                      [tmp_path / "shop" / "__init__.py"], {"Shop": {}})
    assert (done.stderr, [call["return"] for call in calls]) == ("", [3])


GATEWAY = {
    "__init__": "from .core import send, Client, Remote, connect, shared",
    "core": """
        def real(what):
            open("sent", "a").close()
            return what
        def send(to, copy=None): return real(to)
        class Base(object):
            def post(self, to): return real(to) if isinstance(self, Client) else "own"
        class Client(Base): pass
        class Remote(object):
            def __getattr__(self, name): return real
        class _Line(object):
            def say(self, text): return real(text)
        def connect():
            from .secure import Secure
            return Secure()
        shared, lines = Client().post, {"a": _Line()}
    """,
    "secure": "from .core import *\nclass Secure(Client):\n    def post(self, to): return real(to)",
}


@everywhere
def test_no_way_of_reaching_an_external_runs_it(python, tmp_path):
    (tmp_path / "gateway").mkdir()
    for name, text in GATEWAY.items():
        (tmp_path / "gateway" / f"{name}.py").write_text(dedent(text))
    externals = [{"target": target, "operations": operations} for target, operations in [
        ("gateway", ["send", "say"]), ("gateway.Client", ["post"]), ("gateway.Remote", ["ping"]), ("Till", ["ring"])]]
    [call] = record(python, tmp_path, """
        from gateway.core import send, real, lines, Base
        import gateway
        class Till(object):
            def ring(self, n): return real(n)
        class Doubling(gateway.Client):
            def post(self, n): return gateway.Client.post(self, 2 * n)
        TABLE = {"ring": Till().ring}
        Till().ring(0)
        def pay(by=send):
            return [by(1), gateway.shared(2), gateway.connect().post(3), Doubling().post(2), gateway.Remote().ping(5),
                    lines["a"].say(6), TABLE["ring"](7), Base().post(8)]
    """, "import lib; lib.pay()", {"Lib": {"operations": ["pay"]}}, externals=externals)
    assert [each["args"] for each in call["calls"]] == [[n] for n in range(1, 8)]
    assert call["return"] == [*range(1, 8), "own"]
    (tmp_path / "sent").unlink()
    assert replay(python, tmp_path, [call], externals=externals) == observations([call])
    assert not (tmp_path / "sent").exists()
