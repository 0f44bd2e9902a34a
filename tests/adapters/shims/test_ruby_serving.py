"""The Ruby shim as a server: loading, values, errors, coverage and the safety of the protocol."""

import pytest

from ruby_shim import Project, call, error, exact, symbol
from runtimes import RUBIES

pytestmark = pytest.mark.parametrize("ruby", RUBIES)


def test_hello_describes_the_program(ruby, tmp_path):
    hello, = Project(tmp_path, ruby, """
        def split(text, limit = 0, comments: false); end
        module Lib
          module_function
          def quote(word); end
        end
        module Mixin
          def shout(text); end
        end
        class Cache
          attr_reader :size
          def initialize(size); end
          def [](key); end
          def self.parse(text); end
          private def evict(key); end
          private def unlisted; end
        end
        REGISTRY = Cache.new(1)
        """, {"Top": {}, "Lib": {"target": "Lib"}, "Mixin": {"target": "Mixin"}, "No": {"target": "No"},
              "Cache": {"target": "Cache", "operations": ["evict", "absent", "format"]},
              "Registry": {"target": "REGISTRY"}}).serve()
    assert hello["return"]["names"] == {
        "split": "function", "Lib": "object", "Mixin": "object", "Cache": "class", "REGISTRY": "object"}
    assert hello["return"]["files"] == [str(tmp_path / "lib.rb")]
    cache = hello["return"]["subjects"]["Cache"]
    cache["operations"] = dict(cache["operations"]["$record"])
    assert hello["return"]["subjects"] == {
        "Top": {"kind": "functions", "operations": {"split": ["text", "limit"]}},
        "Lib": {"kind": "functions", "operations": {"quote": ["word"]}},
        "Mixin": {"kind": "functions", "operations": {"shout": ["text"]}},
        "Registry": {"kind": "functions", "operations": {"size": [], "[]": ["key"]}},
        "Cache": {"kind": "class", "operations": {
            "$new": ["size"], "parse": ["text"], "size": [], "[]": ["key"], "evict": ["key"]}},
        "No": None}


@pytest.mark.parametrize("source", ["#\ndef broken(1)\nend", "#\nrequire 'no_such_gem'", "#\nexit 3"])
def test_a_failure_to_load_names_the_line(ruby, tmp_path, source):
    hello, = Project(tmp_path, ruby, source).serve()
    assert f"{tmp_path}/lib.rb:2: " in hello["error"]["message"]


def test_values_round_trip(ruby, tmp_path):
    values = [
        None, True, 1, 1.0, -0.0, 1e21, 5e-324, "true", "é😀\x00\n\\#{a}\x7f\x1b", {"$float": "NaN"},
        {"$float": "-Infinity"}, {"$int": "-" + "7" * 500}, {"$bytes": "/wA="}, {"$utf16": [97, 55296]},
        {"$set": [1, 2]}, {"$map": [[1, "a"]]}, {"$map": [[symbol("a"), 1], ["a", 2]]}, {"$record": [["$ref", 1]]},
        {"$symbols": {"a": symbol("é")}}, {"$map": [[symbol("$int"), "1"]]}, {"json_class": "String", "raw": [97]},
        {"$decimal": "1.5"}, {"$rational": "1/3"}, {"$time": "2024-03-01"}, {"$time": "1500-03-01"},
        {"$time": "2024-03-01T09:30:00Z"}, {"$time": "2024-03-01T09:30:00.250000001-01:30"},
        {"$typed": ["DateTime", {"$time": "2024-03-01T09:30:00+02:00"}]}, {"$typed": ["Range", [1, 5, True]]},
        {"$typed": ["ISO-8859-1", {"$bytes": "6Q=="}]}, {"$typed": ["UTF-8", {"$bytes": "/w=="}]},
        {"$typed": ["Regexp", ["a+", 1]]}, {"$typed": ["Complex", [1, 2.0]]}, {"$typed": ["Pathname", "a/b"]},
        {"$typed": ["StringIO", ["abc", 1]]}, {"$typed": ["Module", "Point"]}, {"$typed": ["Name", "n"]},
        {"$typed": ["Stack", [1]]}, {"$typed": ["Table", {"a": 1}]}, {"$typed": ["Tags", {"$set": [1]}]},
        {"$object": {"class": "Pair", "fields": {"a": 1, "b": None}}},
        {"$object": {"class": "OpenStruct", "fields": {"table": {"$symbols": {"a": 1}}}}},
        {"$object": {"class": "KeyError", "fields": {"message": "k"}}},
        {"$object": {"class": "TestsOwn", "fields": {"a": 1}}},
        {"$object": {"class": "Stack", "fields": {"limit": 2, "(contents)": [1]}}},
        {"$object": {"class": "Point", "fields": {"x": 1}}},
    ]
    replies = Project(tmp_path, ruby, """
        require 'set'
        Pair = Struct.new(:a, :b)
        class Name < String; end
        class Stack < Array; end
        class Table < Hash; end
        class Tags < Set; end
        class Point
          def initialize; raise 'never'; end
        end
        module Lib
          def self.echo(value); value; end
          def self.point?(value); value.is_a?(Point); end
        end
        """).replies(*(call("echo", value) for value in values), call("point?", values[-1]))
    assert exact(replies) == exact({"return": value} for value in [*values, True])


SHAPED = """
    class Name < String; end
    class Stack < Array; end
    class Table < Hash; end
    class Proxy < BasicObject
      def method_missing(*args); 'a'.__send__(*args); end
    end
    module Lib
      def self.make(source); eval(source); end
      def self.edit(record, source); eval(source); nil; end
    end
    """


def test_the_short_way_loses_no_distinction_after_it_has_learnt_a_shape(ruby, tmp_path):
    usual = ["1", "2.5", "'a'", "['a', 'b']", "[1]", "{'k' => 1}", "{k: 1}", "{'#{1}\"é#' => 'a'}"]
    odd = [*usual, "1.0", "true", "nil", ":a", "2**53", "-2**53", "[]", "{}", "['']", "{1 => 2}", "{'$int' => '1'}",
           "Name.new('a')", "[Name.new('a')]", "Stack[1]", "Table['k', 1]", "{Name.new('k') => 1}", "{'j' => 1}",
           "{'k' => 1, 'j' => 1}", "0 / 0.0", "Proxy.new", "'é'", "'é'.b", "'a'.b", "'é'.encode('ISO-8859-1')",
           "'a'.encode('UTF-16LE')", r'"\xff"', r'"\n"', "'\"'", r"'\\'", "['\",\"']", r'["\xc3", "\xa9"]',
           "['é'.b, 'é']", r'["\t"]', "[:a]", "[['a']]", "[].tap { |list| list << list }"]
    rows = [usual] * 310 + [usual[:at] + [source] + usual[at + 1:] for at in range(len(usual)) for source in odd]
    requests = [call("make", "{%s}" % ", ".join(f"'{at}' => {item}" for at, item in enumerate(row))) for row in rows]
    project = Project(tmp_path, ruby, SHAPED)
    short = project.replies(*requests)
    general = project.replies(*({**request, "binds": [], "take": 1} for request in requests))
    assert exact(short) == exact(general) and all(list(reply) == ["return"] for reply in short)
    assert len(set(exact(short))) > len(usual) * (len(odd) - 4)


def test_the_short_way_sees_every_change_and_effect(ruby, tmp_path):
    record = {"n": 1, "names": ["a"]}
    cases = {
        "record['n'] = 1.0": {"changed": {"0": {**record, "n": 1.0}}},
        "record['names'][0] << 'b'": {"changed": {"0": {**record, "names": ["ab"]}}},
        "record['names'].map!(&:to_sym)": {"changed": {"0": {**record, "names": [symbol("a")]}}},
        "record['names'][0] = Name.new('a')": {"changed": {"0": {**record, "names": [{"$typed": ["Name", "a"]}]}}},
        "record.transform_keys!(&:to_sym)": {"changed": {"0": {"$symbols": record}}},
        "source.clear": {"changed": {"1": ""}}, "print 1": {"stdout": "1"}, "record['n'] = 1": {},
    }
    replies = Project(tmp_path, ruby, SHAPED).replies(*(call("edit", record, code) for code in ["0"] * 310 + [*cases]))
    assert exact(replies[309:]) == exact({"return": None, **members} for members in [{}, *cases.values()])


def test_arguments_errors_and_what_cannot_be_observed(ruby, tmp_path):
    replies = Project(tmp_path, ruby, """
        module Lib
          class Refused < StandardError; end
          module_function
          def both(options = {}, size: 1); [options, size]; end
          def fill(table:); table['k'] = 1; table.fetch('j'); end
          def refuse; raise Refused, "no #{Object.new}"; end
          def leave; exit 3; end
          def endless; endless; end
          def slip; throw :away; end
          def typo; { 'first' => 1 }.fetch('frist'); end
          def cycle; [].tap { |items| items << items }; end
          def lock; Mutex.new; end
        end
        """).replies(call("both", {"size": 2}), call("both", kwargs={"size": 2}), call("fill", kwargs={"table": {}}),
                     *map(call, ["refuse", "leave", "endless", "slip", "typo", "cycle", "lock"]))
    assert replies[:8] == [
        {"return": [{"size": 2}, 1]}, {"return": [{}, 2]},
        {"error": error("KeyError", 'key not found: "j"'), "changed": {"table": {"k": 1}}},
        {"error": error("Lib::Refused", "no #<Object>")}, {"error": error("SystemExit", "exit")},
        {"error": error("SystemStackError", "stack level too deep")},
        {"error": error("UncaughtThrowError", "uncaught throw :away")},
        {"error": error("KeyError", 'key not found: "frist"')}]
    assert '{"$opaque": "cycle"}' in exact(replies)[8] and replies[9] == {"return": {"$opaque": "Thread::Mutex"}}


def test_the_program_cannot_reach_the_protocol(ruby, tmp_path):
    replies = Project(tmp_path, ruby, """
        puts 'loading'
        module Lib
          def self.noisy
            STDOUT.syswrite("raw\\n"); system('echo child'); puts 'out'; p 1; printf('%d', 2); STDOUT << 3; putc 'c'
            warn 'err'; $stderr.print "\\xff"
            $stdin.read
          end
          def self.split; pid = fork; Process.wait(pid) if pid; pid.nil?; end
          def self.note; File.write('notes', 'x', mode: 'a'); end
        end
        """).replies(call("noisy"), call("noisy"), call("split"), call("note"))
    assert replies[:2] == [{"return": "", "stdout": "out\n1\n23c", "stderr": {"$bytes": "ZXJyCv8="}}] * 2
    assert replies[2:] == [{"return": False}, {"return": 1}] and (tmp_path / "notes").read_text() == "x"


def test_a_program_may_redefine_what_the_shim_uses(ruby, tmp_path):
    replies = Project(tmp_path, ruby, """
        class Coverage; end
        class Writer; end
        def format(*); 'mine'; end
        def now; 'mine'; end
        def open(*); 'mine'; end
        def loop(*); 'mine'; end
        def catch(*); 'mine'; end
        def throw(*); 'mine'; end
        def raise_it; 1; end
        module Lib
          def self.echo(value); [value, Object.new]; end
          def self.send(text); text; end
          def self.name; 'mine'; end
        end
        """).replies(call("echo", "\x01é"), call("send", "a"), call("name"))
    assert replies == [{"return": ["\x01é", {"$object": {"class": "Object", "fields": {}}}]},
                       {"return": "a"}, {"return": "mine"}]


def test_enumerators_are_drained_as_far_as_asked(ruby, tmp_path):
    replies = Project(tmp_path, ruby, """
        module Lib
          def self.count; (0..Float::INFINITY).lazy.map { |n| n * 2 }; end
          def self.pairs; %w[a].each_with_index; end
          def self.late; Enumerator.new { |items| items << 1; print 'x'; raise IOError, 'late' }; end
        end
        """).replies(call("count", take=2), call("count"), call("pairs"), call("late"))
    assert replies == [
        {"return": {"$iterator": [0, 2]}}, {"return": {"$opaque": "more than 10000 items"}},
        {"return": {"$iterator": [["a", 0]]}},
        {"return": {"$iterator": [1]}, "error": error("IOError", "late"), "stdout": "x"}]


def test_reads_are_reported_only_when_unanswered(ruby, tmp_path):
    answered, partly, unanswered = Project(tmp_path, ruby, """
        module Lib
          def self.draw; [Time.now.to_f, Time.new.to_f, %w[a b c d].sample]; end
        end
        """).replies(call("draw", reads={"clock": [1500000], "random": [0.6]}),
                     call("draw", reads={"clock": [1500000]}), call("draw"))
    assert answered == {"return": [1.5, 1.5, "c"]}
    assert partly["reads"]["clock"] == [1500000] * 2 and len(unanswered["reads"]["clock"]) == 2
    assert partly["return"][2] == "abcd"[int(4 * partly["reads"]["random"][0])]


def test_coverage_tells_paths_apart_and_names_what_was_missed(ruby, tmp_path):
    project = Project(tmp_path, ruby, """
        require 'shellwords'
        require_relative 'sign'
        module Lib
          LIMIT = 3
          def self.grade(n)
            n.times do
              n += 0
            end
            if n > LIMIT
              return Integer('high')
            end
            if n < -9
              return 'very low'
            end
            Sign.of(n)
          end
          def self.words(text)
            Shellwords.split(text).size
          end
        end
        """, coverage=True)
    project.write("sign.rb", "module Sign\n  def self.of(n)\n    n < 0 ? -1 : 1\n  end\nend")
    one, again, two, zero, negative, high, word, words, unreached = project.replies(
        *(call("grade", n, cover=True) for n in (1, 1, 2, 0, -1, 4)),
        *(call("words", text, cover=True) for text in ("a", "'a' \\b")), call("$coverage"))
    assert one == again and word["coverage"] == words["coverage"]
    assert len({frozenset(reply["coverage"]) for reply in (one, two, zero, negative, high)}) == 5
    assert high["raised_at"] == [str(tmp_path / "lib.rb"), 10]
    assert unreached["return"] == {
        str(tmp_path / "lib.rb"): {"lines": 8, "missed_lines": [13], "missed_branches": [12]},
        str(tmp_path / "sign.rb"): {"lines": 1, "missed_lines": [], "missed_branches": []}}
    assert project.replies(call("grade", 4), call("grade", 2, cover=True))[1] == two
