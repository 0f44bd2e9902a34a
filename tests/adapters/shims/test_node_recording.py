"""The Node shim inside a driver: which calls it records, and that the driver sees no change."""

import pytest

from node_shim import UNDEFINED, Project, brief, call
from runtimes import NODES

on_every_node = pytest.mark.parametrize("node", NODES)
ASSERT = "const assert = require('assert');\n"


def project_of(folder, node, legacy, driver, subjects=None, **settings):
    return Project(folder, {"legacy.js": legacy, "drive.js": ASSERT + driver}, subjects, node, **settings)


@on_every_node
def test_functions(tmp_path, node):
    project = project_of(tmp_path, node, """
        exports.add = function add(a, b) { return a + b; };
        exports.plus = exports.add;
        exports.twice = (n) => exports.add(n, n);
        exports.sort = (list) => { list.sort(); };
        exports.fail = () => { throw exports.error; };
        exports.error = new RangeError('far');
    """, """
        const { add, plus, twice, sort, fail, error } = require('./legacy');
        assert.deepStrictEqual([add.name, add.length, add === plus], ['add', 2, true]);
        assert(String(add).includes('a + b'));
        assert.strictEqual(twice(-0), -0);
        add('\\ud800', 'é');
        sort([2, 1]);
        assert.throws(() => fail(undefined), (thrown) => thrown === error);
    """)
    calls = project.record("drive.js")
    zero = {"$float": "-0.0"}
    assert brief(calls, "return", "changed") == [
        ("twice", [zero], zero, None), ("add", ["\ud800", "é"], "\ud800é", None),
        ("plus", ["\ud800", "é"], "\ud800é", None), ("sort", [[2, 1]], UNDEFINED, {"0": [1, 2]}),
        ("fail", [UNDEFINED], None, None)]
    assert list(calls[0]) == ["subject", "op", "args", "return", "test"] and calls[0]["test"] == "drive.js"
    project.assert_replays(calls)


@on_every_node
@pytest.mark.parametrize("exports", [
    "Object.defineProperty(exports, '__esModule', { value: true });"
    "Object.defineProperty(exports, 'inc', { enumerable: true, get: () => inc });",
    "module.exports = Object.freeze({ inc });",
    "module.exports = inc; module.exports.inc = inc; module.exports.default = inc;",
    "module.exports = new (class { inc(n) { return inc(n); } })();",
])
def test_shapes_of_exports(tmp_path, node, exports):
    project = project_of(tmp_path, node, "function inc(n) { return n + 1; }" + exports, "require('./legacy').inc(1);")
    calls = project.record("drive.js")
    assert brief(calls, "return") == [("inc", [1], 2)]
    project.assert_replays(calls)


@on_every_node
def test_objects(tmp_path, node):
    project = project_of(tmp_path, node, """
        function Item(name) { if (!(this instanceof Item)) return new Item(name); this.name = name; this._n = 0; }
        Item.prototype.label = function () { return this.name; };
        class Cart {
          constructor(limit) {
            if (new.target.name !== 'Sub' && new.target !== Cart || limit < 0) throw new RangeError('limit');
            this.items = [];
            this.count = () => this.items.length;
            this.clear();
          }
          clear() { this.items = []; }
          add(item) { this.items.push(item); }
          make(name) { return new Item(name); }
          get size() { return this.items.length; }
          static empty() { return 0; }
        }
        module.exports = { Cart, Item };
    """, """
        const { Cart, Item } = require('./legacy');
        const cart = new Cart(1);
        assert(cart instanceof Cart && cart.constructor === Cart && Cart.name === 'Cart');
        cart.add(Item('a'));
        cart.make('b').label();
        assert.deepStrictEqual([cart.size, cart.count(), Cart.empty()], [1, 1, 0]);
        assert.throws(() => new Cart(-1), RangeError);
        class Sub extends Cart {}
        assert(new Sub(1) instanceof Cart);
    """, {"S": {"target": "Cart", "state": ["size"]}, "I": {"target": "Item"}})
    calls = project.record("drive.js")
    assert brief(calls, "on", "n", "binds") == [
        ("$new", [1], 1, 1, None), ("$new", ["a"], 2, 2, None),
        ("add", [{"$ref": {"id": 2, "subject": "I"}}], 1, 3, None), ("make", ["b"], 1, 4, [3]),
        ("label", [], 3, 5, None), ("size", [], 1, 6, None), ("count", [], 1, 7, None),
        ("empty", [], None, None, None), ("$new", [-1], 4, 9, None)]
    assert calls[3]["return"] == {"$ref": {"id": 3, "subject": "I", "fields": {"name": "b"}}}
    assert calls[3]["self"] == {"size": 1}
    project.assert_replays(calls)


def test_private_members_keep_working(tmp_path):
    project = project_of(tmp_path, "node", """
        module.exports = class Id {
          static #next = 1;
          #n = this.constructor.#next++;
          read = () => this.#n;
          static peek() { return this.#next; }
          static get count() { return this.#next - 1; }
        };
    """, """
        const Id = require('./legacy');
        assert.deepStrictEqual([new Id().read(), Id.peek(), Id.count], [1, 2, 1]);
    """, {"S": {"target": "default", "stateful": True}})
    calls = project.record("drive.js")
    assert [line["op"] for line in calls] == ["$new", "read", "peek", "count"]
    project.assert_replays(calls)


@on_every_node
def test_outermost_holds_across_awaits(tmp_path, node):
    project = project_of(tmp_path, node, """
        exports.inner = (n) => n;
        exports.outer = async (n, ms) => {
          await new Promise((resolve) => setTimeout(resolve, ms));
          console.log('got', n);
          return exports.inner(n);
        };
    """, """
        const { inner, outer } = require('./legacy');
        (async () => {
          const both = Promise.all([outer(1, 40), outer(2, 1)]);
          await null;
          inner(3);
          await both;
          inner(4);
        })();
    """)
    calls = project.record("drive.js")
    assert brief(calls, "stdout") == [
        ("inner", [3], None), ("outer", [2, 1], "got 2\n"), ("outer", [1, 40], "got 1\n"), ("inner", [4], None)]
    project.assert_replays(calls)


@pytest.mark.parametrize("driver, status", [
    ("fail();", 1), ("fail().catch(() => {});", 0), ("(async () => { try { await fail(); } catch {} })();", 0),
    ("(async () => fail())().catch(() => {});", 0), ("handled();", 0),
])
def test_an_unhandled_rejection_stays_one(tmp_path, driver, status):
    project = project_of(tmp_path, "node", """
        exports.fail = async () => { throw new Error('no'); };
        exports.handled = () => {
          const promise = Promise.reject(new Error('no'));
          promise.catch(() => {});
          return promise;
        };
    """, "const { fail, handled } = require('./legacy');" + driver)
    done, calls = project.run("drive.js")
    assert (done.returncode, calls[0]["error"]["message"]) == (status, "no")


@on_every_node
def test_callbacks(tmp_path, node):
    project = project_of(tmp_path, node, """
        exports.id = (n) => n;
        exports.map = (list, { each }) => list.map((item) => each(item));
        exports.attempt = (action) => { try { action(); } catch (error) { return error instanceof TypeError; } };
        exports.later = (n, done) => { require('fs').stat('.', () => setTimeout(() => done(null, exports.id(n)), 5)); };
        exports.retry = async (action) => (await action()) + 1;
    """, """
        const legacy = require('./legacy');
        const each = (n) => { console.log(Math.random()); return legacy.id(n) * 2; };
        const options = { each };
        legacy.map([1, 2], options);
        assert.strictEqual(options.each, each);
        legacy.attempt(() => null.x);
        legacy.later(5, (error, n) => { legacy.retry(async () => n); });
    """)
    calls = {line["op"]: line for line in project.record("drive.js")}
    assert set(calls) == {"map", "attempt", "later", "retry"}
    assert calls["map"] == {
        "subject": "S", "op": "map", "args": [[1, 2], {"each": {"$callback": 1}}], "return": [2, 4], "test": "drive.js",
        "calls": [{"to": 1, "args": [1]}, {"to": 1, "args": [2]}],
        "answers": [{"to": 1, "return": 2}, {"to": 1, "return": 4}]}
    assert calls["later"]["calls"] == [{"to": 3, "args": [None, 5]}]
    assert calls["retry"]["answers"] == [{"to": 4, "return": 5, "async": True}]
    project.assert_replays(calls.values())


@on_every_node
def test_kept_callbacks(tmp_path, node):
    project = project_of(tmp_path, node, """
        exports.Bus = class {
          constructor(options) { this.options = options; this.log = options.log; this.all = new Set(); }
          on(listener) { this.all.add(listener); }
          off(listener) { return this.all.delete(listener); }
          emit(n) { this.options.log(n); this.log(-n); this.all.forEach((listener) => listener(n)); }
        };
    """, """
        const { Bus } = require('./legacy');
        const [log, listener] = [() => 0, () => 1];
        const bus = new Bus({ log });
        assert(bus.log === log && bus.options.log === log);
        bus.on(listener);
        bus.emit(7);
        assert(bus.off(listener));
    """, {"S": {"target": "Bus", "operations": ["on", "emit"]}})
    calls = project.record("drive.js")
    assert calls[-1]["calls"] == [{"to": 1, "args": [7]}, {"to": 1, "args": [-7]}, {"to": 2, "args": [7]}]
    project.assert_replays(calls)


@on_every_node
def test_iterators_are_recorded_as_they_are_consumed(tmp_path, node):
    project = project_of(tmp_path, node, """
        exports.id = (n) => n;
        exports.count = function* (limit) { for (let n = 0; n < limit; n++) yield exports.id(n); };
        exports.stream = async function* () { await null; yield exports.id(1); throw new Error('cut'); };
    """, """
        const { count, stream } = require('./legacy');
        assert.deepStrictEqual([...count(2)], [0, 1]);
        for (const n of count(9)) if (n === 1) break;
        count(8).next();
        count(7);
        (async () => { for await (const n of stream()) assert.strictEqual(n, 1); })().catch(() => {});
    """)
    calls = project.record("drive.js")
    assert [(line["args"], line["return"]["$iterator"], line["take"]) for line in calls] == [
        ([2], [0, 1], 3), ([9], [0, 1], 2), ([], [1], 2), ([8], [0], 1), ([7], [], 0)]
    project.assert_replays(calls)


@on_every_node
def test_clock_and_randomness_replay_also_when_mocked(tmp_path, node):
    project = project_of(tmp_path, node, """
        const { randomBytes, randomInt, randomUUID, webcrypto } = require('crypto');
        exports.stamp = () => [Date.now(), new Date(), new Date(5), Math.random(), randomBytes(4)];
        exports.modern = () => randomUUID && [randomInt(3, 9), randomUUID(), webcrypto.randomUUID(),
          webcrypto.getRandomValues(new Uint16Array(2))];
    """, """
        const { stamp, modern } = require('./legacy');
        assert(stamp()[1] instanceof Date && new Date().constructor === Date);
        modern();
        const fake = Date.now = () => 42;
        Math.random = () => 0.5;
        stamp();
        assert.strictEqual(Date.now, fake);
    """)
    calls = project.record("drive.js")
    assert {kind: len(reads) for kind, reads in calls[0]["reads"].items()} == {"clock": 2, "random": 1, "entropy": 1}
    assert (calls[2]["reads"]["clock"][0], calls[2]["reads"]["random"]) == (42_000, [0.5])
    project.assert_replays(calls)


NOTIFY = """
    const { send, Client } = require('mailer');
    const client = new Client();
    const store = { load(key) { throw new Error('real store'); } };
    exports.store = store;
    exports.notify = async (to) => [send(to), await client.post(to), store.load(to)];
"""
MAILER = """
    exports.send = (to) => { console.log('sending'); return 'sent ' + to; };
    exports.Client = class { async post(to) { return exports.send(to).length; } };
"""
EXTERNALS = [{"target": "mailer", "operations": ["send", "post"]}, {"target": "store", "operations": ["load"]}]


@on_every_node
def test_externals_are_recorded_and_answered_without_being_installed(tmp_path, node):
    project = Project(tmp_path, {"legacy.js": NOTIFY, "node_modules/mailer.js": MAILER, "drive.js": """
        const legacy = require('./legacy');
        legacy.store.load = () => 'mocked';
        legacy.notify('jo');
    """}, node=node, externals=EXTERNALS)
    [line] = project.record("drive.js")
    assert line["calls"] == [{"to": to, "args": ["jo"]} for to in ("mailer.send", "mailer.post", "store.load")]
    assert [each.get("async") for each in line["answers"]] == [None, True, None]
    assert line["return"] == ["sent jo", 7, "mocked"] and "stdout" not in line
    project.assert_replays([line])
    [live] = project.replies(call("notify", "jo"), live=True)
    assert live["answers"] == [*line["answers"][:2], {"to": "store.load", "error": live["error"]}]
    (tmp_path / "node_modules" / "mailer.js").unlink()
    project.assert_replays([line])
    assert project.replies(call("notify", "jo"))[0]["return"] == [None, None, None]


HIDDEN = """
    const real = (to) => { require('fs').writeFileSync('sent', to); return 'sent ' + to; };
    class Transport {
      send(to) { return real(to); }
      get fallback() { return { send: real }; }
      open() { this.line = { send: real }; }
    }
    module.exports = Object.assign(() => new Transport(), {
      create: (options) => Object.assign(new Transport(), { options }),
      frozen: () => Object.freeze({ send: real }),
      connect: async () => new Transport(),
      pooled(done) { done(null, new Transport()); },
      Client: class { constructor() { this.mail = { outbox: new Transport() }; } },
    });
"""


@on_every_node
def test_an_external_s_objects_are_intercepted_without_their_class(tmp_path, node):
    project = Project(tmp_path, {"legacy.js": """
        const mailer = require('mailer');
        const shared = mailer.create({ log: { send: (text) => 'own ' + text } });
        exports.notify = async () => {
          const results = [shared.send('a'), mailer().send('b'), mailer.frozen().send('c'), shared.fallback.send('d')];
          results.push((await mailer.connect()).send('e'), new mailer.Client().mail.outbox.send('f'));
          mailer.pooled((error, transport) => results.push(transport.send('g')));
          shared.open();
          return [...results, shared.line.send('h'), shared.options.log.send('i'), Object.keys(shared)];
        };
    """, "node_modules/mailer.js": HIDDEN, "drive.js": "require('./legacy').notify();"}, node=node,
                      externals=[{"target": "mailer", "operations": ["send"]}])
    [line] = project.record("drive.js")
    assert line["return"] == [*(f"sent {to}" for to in "abcdefgh"), "own i", ["options", "line"]]
    (tmp_path / "sent").unlink()
    project.assert_replays([line])
    assert not (tmp_path / "sent").exists()
    assert line["calls"] == [{"to": "mailer.send", "args": [to]} for to in "abcdefgh"]


@on_every_node
def test_a_built_in_module_as_an_external(tmp_path, node):
    project = project_of(tmp_path, node, "exports.read = (name) => require('fs').readFileSync(name, 'utf8').trim();",
                         "require('fs').writeFileSync('note', 'hi '); require('./legacy').read('note');",
                         externals=[{"target": "fs", "operations": ["readFileSync"]}])
    calls = project.record("drive.js")
    assert calls[0]["answers"] == [{"to": "fs.readFileSync", "return": "hi "}]
    (tmp_path / "note").unlink()
    project.assert_replays(calls)


def test_threads_and_child_processes(tmp_path):
    project = project_of(tmp_path, "node", "exports.id = (n) => n;", """
        const { Worker, isMainThread, parentPort } = require('worker_threads');
        const { id } = require('./legacy');
        if (!isMainThread) {
          parentPort.postMessage(id('worker'));
          for (;;);
        } else if (process.send) {
          process.exit(id('child') ? 0 : 1);
        } else {
          const worker = new Worker(__filename).on('message', () => worker.terminate());
          require('child_process').fork(__filename);
          id('main');
        }
    """)
    assert sorted(line["return"] for line in project.record("drive.js")) == ["child", "main", "worker"]


UNEXPORTED = """
    const real = (to) => { require('fs').writeFileSync(__dirname + '/../sent', ''); return `sent ${to}`; };
    class Line { send(to) { 'use strict'; return real(to); } }
    class Field { constructor() { this.send = (to, copy) => real(to); } }
    function Old() {}
    Old.prototype.send = async function (to) { return real(to); };
    exports.lines = new Map([['a', new Line()], ['b', new Field()], ['c', { send(to) { return real(to); } }]]);
    exports._old = new Old();
    exports.events = new (require('events'))();
    exports.ring = () => exports.events.emit('line', new Line());
    exports.remote = () => new Proxy({}, { get: () => real });
    const { send: taken } = { send: (to) => real(to) };
    exports.loose = new Map([['taken', taken]]);
"""


@on_every_node
def test_no_way_of_reaching_an_external_runs_it(tmp_path, node):
    project = Project(tmp_path, {"legacy.js": """
        const mailer = require('mailer');
        mailer.lines.get('a').send('at load');
        exports.notify = async () => {
          const results = ['a', 'b', 'c'].map((name) => mailer.lines.get(name).send(name));
          mailer.events.once('line', (line) => results.push(line.send('d')));
          mailer.ring();
          return [...results, await mailer._old.send('e'), mailer.remote().send('f')];
        };
        exports.loose = () => mailer.loose.get('taken')('g');
    """, "node_modules/mailer.js": UNEXPORTED, "drive.js": "require('./legacy').notify();"}, node=node,
                      externals=[{"target": "mailer", "operations": ["send"]}])
    [line] = project.record("drive.js")
    assert line["return"] == [f"sent {to}" for to in "abcdef"]
    assert line["calls"] == [{"to": "mailer.send", "args": [to]} for to in "abcdef"]
    (tmp_path / "sent").unlink()
    project.assert_replays([line])
    assert project.replies(call("loose"))[0]["calls"] == [{"to": "mailer.send", "args": ["g"]}]
    assert not (tmp_path / "sent").exists()
