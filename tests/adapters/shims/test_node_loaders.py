"""The Node shim under each way of loading code: ES modules, packages, test runners and TypeScript."""

import json

import pytest

from node_shim import JEST, Project, brief, call, needs_npm_packages


def test_es_modules(tmp_path):
    project = Project(tmp_path, {"legacy.mjs": """
        import { early } from './cycle.mjs';
        export * from './more.mjs';
        export let count = 0;
        export const half = (n) => n / 2, note = `export const ${'no'} = /'/`;
        export function bump() { return ++count + early; }
        export function hoisted() { return 10; }
        class Box { constructor(n) { this.n = n; } get() { return this.n; } }
        export { Box as Crate };
        export default function shout(text) { return text + '!'; }
    """, "more.mjs": "export async function more() { return 1; }", "cycle.mjs": """
        import { hoisted } from './legacy.mjs';
        export const early = hoisted();
    """, "drive.mjs": """
        import assert from 'node:assert';
        import test, { describe, it } from 'node:test';
        import shout, * as legacy from './legacy.mjs';
        test('first', async () => {
          await legacy.more();
          legacy.bump();
          assert.strictEqual(legacy.count, 1);
          assert.strictEqual(Object.keys(legacy).join(), 'Crate,bump,count,default,half,hoisted,more,note');
        });
        describe('suite', () => it('second', () => void shout(String(legacy.half(new legacy.Crate(4).get())))));
    """}, {"S": {}, "Box": {"target": "Crate"}})
    calls = project.record("--test", "drive.mjs")
    first, second = "drive.mjs::first", "drive.mjs::suite second"
    assert brief(calls, "test") == [("more", [], first), ("bump", [], first), ("$new", [4], second),
                                    ("get", [], second), ("half", [4], second), ("shout", ["2"], second)]
    project.assert_replays(calls)


@pytest.mark.parametrize("manifest, source", [
    ({"main": "index.js"}, "module.exports = function slug(text) { return text.trim(); };"),
    ({"type": "module", "exports": "./index.js"}, "export default function slug(text) { return text.trim(); }"),
    ({"type": "module", "exports": {"import": "./index.js"}}, "export default function slug(t) { return t.trim(); }"),
])
def test_installed_packages(tmp_path, manifest, source):
    project = Project(tmp_path, {
        "node_modules/slug/package.json": json.dumps(manifest), "node_modules/slug/index.js": source,
        "drive.mjs": "import slug from 'slug'; slug(' a');"}, require=["slug"])
    calls = project.record("drive.mjs")
    assert brief(calls, "return") == [("slug", [" a"], "a")]
    assert project.serve()[0]["return"]["files"] == [str(tmp_path / "node_modules/slug/index.js")]
    project.assert_replays(calls)


@pytest.mark.parametrize("name, start", [
    ("drive.js", "const { escape } = require('querystring');"),
    ("drive.mjs", "import { escape } from 'node:querystring';"),
])
def test_a_built_in_module_as_the_legacy(tmp_path, name, start):
    project = Project(tmp_path, {name: start + "escape('a b');"}, require=["querystring"])
    calls = project.record(name)
    assert brief(calls, "return") == [("escape", ["a b"], "a%20b")]
    project.assert_replays(calls)


@pytest.mark.parametrize("name, source", [
    ("mailer.mjs", "export function send(to) { return 1; } export default { post: () => 2 }; export const PORT = 25;"),
    ("mailer.cjs", "exports.send = () => 1; exports.post = () => 2; exports.PORT = 25;"),
])
def test_imported_externals(tmp_path, name, source):
    externals = [{"target": "mailer", "operations": ["send", "post"]}]
    project = Project(tmp_path, {"legacy.mjs": f"""
        import mailer, {{ send, PORT }} from './{name}';
        import {{ randomUUID }} from 'node:crypto';
        export const notify = (to) => send(to) + mailer.post(randomUUID());
    """, name: source, "drive.mjs": "import { notify } from './legacy.mjs'; notify('jo');"}, externals=externals)
    calls = project.record("drive.mjs")
    assert calls[0]["answers"] == [{"to": "mailer.send", "return": 1}, {"to": "mailer.post", "return": 2}]
    project.assert_replays(calls)
    (tmp_path / name).unlink()
    project.assert_replays(calls)


@needs_npm_packages
def test_jest_with_its_workers_mocks_and_fake_timers(tmp_path):
    project = Project(tmp_path, {"legacy.js": """
        const mailer = require('./mailer');
        exports.notify = (user) => { console.log('to', user.name); return { id: mailer.send(user), at: Date.now() }; };
        exports.each = async (list, visit) => { await null; list.forEach((n) => visit(n)); return new Set(list); };
        exports.Cart = class { total() { throw new RangeError('empty'); } };
    """, "mailer.js": "exports.send = () => 'real';", "package.json": "{}", "a.test.js": """
        jest.mock('./mailer');
        const mailer = require('./mailer');
        const { notify } = require('./legacy');
        describe('mail', () => test('is sent', () => {
          jest.useFakeTimers({ now: 7 });
          mailer.send.mockReturnValue('mocked');
          expect(notify({ name: 'jo' })).toStrictEqual({ id: 'mocked', at: 7 });
          expect(mailer.send).toHaveBeenCalledTimes(1);
        }));
    """, "b.test.js": """
        const legacy = require('./legacy');
        test('spies', async () => {
          const [spy, visit] = [jest.spyOn(legacy, 'each'), jest.fn()];
          await legacy.each([1], visit);
          expect(spy).toHaveBeenCalledWith([1], visit);
          expect(visit).toHaveBeenCalledWith(1);
          expect(() => new legacy.Cart().total()).toThrow(RangeError);
        });
    """}, {"S": {}, "Cart": {"target": "Cart"}}, externals=[{"target": "mailer", "operations": ["send"]}])
    calls = project.record(JEST, "--maxWorkers=2", "--no-cache", f"--cacheDirectory={tmp_path / 'cache'}")
    by_name = {line["op"]: line for line in calls}
    assert {op: line["test"] for op, line in by_name.items()} == {
        "notify": "a.test.js::mail is sent", **dict.fromkeys(["each", "$new", "total"], "b.test.js::spies")}
    assert by_name["notify"]["stdout"] == "to jo\n"
    project.assert_replays(calls)


@needs_npm_packages
def test_jest_with_es_modules(tmp_path):
    project = Project(tmp_path, {"legacy.js": """
        export const half = (n) => n / 2;
        export function quarter(n) { return half(half(n)); }
        export default (n) => -n;
    """, "package.json": '{"type": "module", "jest": {"transform": {}}}', "a.test.js": """
        import negate, { half, quarter } from './legacy.js';
        test('parts', () => expect(negate(half(quarter(8)))).toBe(-1));
    """})
    calls = project.record("--experimental-vm-modules", JEST, f"--cacheDirectory={tmp_path / 'cache'}")
    assert brief(calls, "return") == [("quarter", [8], 2), ("half", [2], 1), ("default", [1], -1)]
    project.assert_replays(calls)


def test_mocha_names_its_tests(tmp_path):
    project = Project(tmp_path, {"legacy.js": "exports.id = (n) => n;", "node_modules/mocha/lib/runnable.js": """
        module.exports = class { fullTitle() { return 'suite case'; } run(body) { body(); } };
    """, "drive.js": """
        const test = Object.assign(new (require('mocha/lib/runnable'))(), { file: __filename });
        test.run(() => require('./legacy').id(1));
    """})
    assert brief(project.record("drive.js"), "test") == [("id", [1], "drive.js::suite case")]


TYPED = {"price.ts": """
    import type { Order } from './order';
    import { Rate, Kind } from './rates.js';
    import { round } from './lib';

    interface Unused {
      field: string;
    }

    export class Pricer {
      constructor(private readonly rate: Rate) {}

      price(order: Order): number {
        if (order.kind === Kind.Free) {
          throw new RangeError('free');
        }
        return round(order.amount * this.rate);
      }
    }
""", "order.ts": """
    export interface Order { kind: number; amount: number }
""", "rates.ts": """
    export type Rate = number;
    export enum Kind { Free, Paid }
""", "lib/index.ts": """
    export const round = (n: number): number => Math.round(n);
"""}


@needs_npm_packages
@pytest.mark.parametrize("manifest, driver", [
    ("{}", "drive.ts"), ('{"type": "module"}', "drive.ts"), ("{}", "drive.mjs"),
])
def test_typescript(tmp_path, manifest, driver):
    project = Project(tmp_path, {**TYPED, "package.json": manifest, driver: """
        import { Pricer } from './price';
        new Pricer(1.5).price({ kind: 1, amount: 3 });
    """}, {"S": {"target": "Pricer"}})
    calls = project.record(driver)
    assert brief(calls, "return") == [("$new", [1.5], None), ("price", [{"kind": 1, "amount": 3}], 5)]
    _, failed, report = project.replies(call("$new", 2, on=1), call("price", {"kind": 0}, on=1, cover=True),
                                        call("$coverage"), coverage=True)
    assert failed["raised_at"] == [str(tmp_path / "price.ts"), 14]
    missed = report["return"][str(tmp_path / "price.ts")]
    assert (missed["missed_lines"], missed["missed_branches"]) == ([16], [13])


@needs_npm_packages
@pytest.mark.parametrize("name, source", [
    ("a.mts", "const one: number = await Promise.resolve(1); export const get = () => one;"),
    ("a.cts", "export = { get: (): number => 1 };"),
])
def test_typescript_formats(tmp_path, name, source):
    assert Project(tmp_path, {name: source}).replies(call("get")) == [{"return": 1}]


@needs_npm_packages
def test_a_typescript_syntax_error_names_its_line(tmp_path):
    [hello] = Project(tmp_path, {"a.ts": "type A = 1;\n\nlet a: = 1;"}).serve()
    assert hello["error"]["message"].startswith(f"{tmp_path / 'a.ts'}:3: ")


@needs_npm_packages
def test_a_drivers_own_typescript_loader_is_left_alone(tmp_path):
    project = Project(tmp_path, {"a.ts": "exports.by = () => 'shim' as string;", "drive.js": """
        require.extensions['.ts'] = (module, file) => module._compile("exports.by = () => 'driver';", file);
        require('./a').by();
    """})
    assert brief(project.record("drive.js"), "return") == [("by", [], "driver")]
