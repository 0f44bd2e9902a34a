"""The Ruby shim inside a driver. What it records, it must also replay."""

import pytest

from ruby_shim import Project, brief, call, error, exact, symbol
from runtimes import RUBIES

on_every_ruby = pytest.mark.parametrize("ruby", RUBIES)


@on_every_ruby
def test_outermost_calls_with_their_arguments_as_given(ruby, tmp_path):
    project = Project(tmp_path, ruby, """
        def twice(n); n * 2; end
        module Lib
          module_function
          def pad(text, width = 3, fill: '.', if: true); text.ljust(twice(width), fill); end
          def push(items, *more, **named); items.concat(more); puts named.size; warn 'w'; end
          def options(table = {}); table; end
          def refuse(text); text.upcase!; raise ArgumentError, text; end
          WARM = pad('loading')
        end
        """, {"Lib": {"target": "Lib"}, "Top": {}})
    calls = project.record("""
        raise unless Lib.method(:pad).parameters.first(3) == [%i[req text], %i[opt width], %i[key fill]]
        Lib.pad('a'); Lib.pad('a', 1, fill: '-', if: false); twice(2); Lib.push([1], 2, a: :b); Lib.options(a: 1)
        Lib.refuse(+'no') rescue print $!.backtrace[0][/lib.rb:\\d+/]
        Object.new.extend(Lib).send(:pad, 'b', 1)
        """)
    assert (project.done.stdout, project.done.stderr) == ("1\nlib.rb:7", "w\n")
    assert brief(calls, "kwargs", "return") == [
        ("pad", ["a"], None, "a....."), ("pad", ["a", 1], {"fill": "-", "if": False}, "a-"), ("twice", [2], None, 4),
        ("push", [[1], 2], {"a": symbol("b")}, None),
        ("options", [{"$symbols": {"a": 1}}], None, {"$symbols": {"a": 1}}),
        ("refuse", ["no"], None, None), ("pad", ["b", 1], None, "b.")]
    assert brief(calls, "changed", "stdout", "stderr", "test")[3][2:] == ({"0": [1, 2]}, "1\n", "w\n", "drive.rb")
    assert (calls[5]["error"], calls[5]["changed"]) == (error("ArgumentError", "NO"), {"0": "NO"})
    project.assert_replays(calls)


@on_every_ruby
def test_many_like_calls_do_not_hide_an_unlike_one(ruby, tmp_path):
    project = Project(tmp_path, ruby, """
        module Lib
          def self.total(items); items[0][:n] = 0.0 if items[0][:n] == 0; { sum: items.sum { |item| item[:n] } }; end
        end
        """)
    calls = project.record("[*1..400, 2**60, 0].each { |n| Lib.total([{ n: n }]) }")
    sums = [line["return"]["$symbols"]["sum"] for line in calls]
    assert exact(sums) == exact([*range(1, 401), {"$int": str(2**60)}, 0.0])
    assert exact(line["changed"] for line in calls if "changed" in line) == exact([{"0": [{"$symbols": {"n": 0.0}}]}])
    project.assert_replays(calls)


@on_every_ruby
def test_objects(ruby, tmp_path):
    project = Project(tmp_path, ruby, """
        class Base
          def size; @items.size; end
        end
        class Cart < Base
          attr_accessor :owner
          def self.empty; new('nobody'); end
          def initialize(owner); raise ArgumentError, 'who?' unless owner; @owner = owner; @items = []; end
          def <<(item); @items << item; self; end
          def merge(other); Cart.new(owner).tap { |cart| (items + other.items).each { |item| cart << item } }; end
          protected
          attr_reader :items
        end
        Point = Struct.new(:x) do
          def twice; x * 2; end
        end
        """, {"Cart": {"target": "Cart", "state": ["size", "items"]}, "Point": {"target": "Point"}})
    calls = project.record("""
        cart = Cart.new('jo') << 'tea'
        cart.merge(Cart.empty).size
        cart.owner = 'al'
        Cart.new(nil) rescue nil
        raise if cart.respond_to?(:items)
        point = Point.new(2); point.x = 3; point.twice
        """)

    def ref(number, **more):
        return {"$ref": {"id": number, "subject": "Cart", **more}}
    assert brief(calls[:6], "on", "return", "binds") == [
        ("$new", ["jo"], 1, None, None), ("<<", ["tea"], 1, ref(1), None),
        ("empty", [], None, ref(2, fields={"owner": "nobody"}), [2]),
        ("merge", [ref(2)], 1, ref(3, fields={"owner": "jo"}), [3]), ("size", [], 3, 1, None),
        ("owner=", ["al"], 1, "al", None)]
    assert calls[1]["self"] == {"size": 1, "items": ["tea"]} and calls[6]["error"] == error("ArgumentError", "who?")
    assert brief(calls[7:], "return") == [("$new", [2], None), ("x=", [3], 3), ("twice", [], 6)]
    project.assert_replays(calls)


@on_every_ruby
def test_blocks_and_callbacks(ruby, tmp_path):
    project = Project(tmp_path, ruby, """
        module Lib
          module_function
          def each_pair(table); table.map { |key, value| yield key, value }; end
          def pairs(table, &block); table.map(&block); end
          def guarded; yield; rescue Exception => e; e.message; ensure print '.'; end
          def apply(function, options); function.call(options[:then].call(1)); end
          def listen(&block); @listener = block; nil; end
          def fire(n); @listener.call(n); end
          def optional; block_given?; end
        end
        """, {"Lib": {"target": "Lib", "stateful": True}})
    calls = project.record("""
        Lib.each_pair('a' => 1) { |key, value| key * (value + 1) }
        Lib.pairs('a' => 1) { |key, value| key * (value + 2) }
        Lib.guarded { raise KeyError, 'k' }
        Lib.apply(2.method(:*), then: ->(n) { n + Lib.each_pair({}).size + 2 })
        Lib.listen(&:succ); Lib.fire(4); Lib.optional
        print Lib.guarded { break 'left' }
        """)
    assert [line["return"] for line in calls[:-1]] == [["aa"], ["aaa"], "k", 6, None, 5, False]
    assert calls[0]["args"][1] == {"$block": 1} and calls[0]["calls"] == [{"to": 1, "args": ["a", 1]}]
    assert calls[2]["answers"] == [{"to": 3, "error": error("KeyError", "k")}]
    assert project.done.stdout == "..left" and calls[-1]["error"] == error("$break", "")
    project.assert_replays(calls)


@on_every_ruby
def test_a_block_that_is_run_as_another_object_s(ruby, tmp_path):
    project = Project(tmp_path, ruby, """
        module Lib
          class Builder
            attr_reader :parts
            def part(name); (@parts ||= []) << name; nil; end
          end
          def self.build(&block); Builder.new.tap { |builder| builder.instance_eval(&block) }.parts; end
        end
        """)
    assert project.record("Lib.build { part 'a' }")[0]["return"] == ["a"]


@on_every_ruby
def test_enumerators_are_recorded_as_they_are_consumed(ruby, tmp_path):
    project = Project(tmp_path, ruby, """
        module Lib
          def self.upto(n); return enum_for(:upto, n) { n } unless block_given?; (1..n).each { |i| yield i }; end
          def self.squares; (1..Float::INFINITY).lazy.map { |n| n * n }; end
          def self.late; Enumerator.new { |items| items << 1; raise IOError, 'late' }; end
        end
        """)
    calls = project.record("""
        p Lib.upto(2).to_a, Lib.squares.select(&:even?).first(1), Lib.upto(3).next, Lib.upto(4).size
        Lib.late.to_a rescue p $!
        """)
    assert project.done.stdout == "[1, 2]\n[4]\n1\n4\n#<IOError: late>\n"
    assert sorted((line["op"], line["args"], line["return"]["$iterator"], line["take"]) for line in calls) == [
        ("late", [], [1], 2), ("squares", [], [1, 4], 2), ("upto", [2], [1, 2], 3), ("upto", [3], [1], 1),
        ("upto", [4], [], 0)]
    project.assert_replays(calls)


@on_every_ruby
def test_clock_random_and_uuids(ruby, tmp_path):
    project = Project(tmp_path, ruby, """
        require 'date'
        require 'securerandom'
        module Lib
          module_function
          def clock; [Time.now + 3600, Date.today, DateTime.now, Process.clock_gettime(Process::CLOCK_REALTIME)]; end
          def draws
            [rand, rand(6), rand(1..6), rand(1.0..2.0), Random.rand(2.5), [*1..5].shuffle, [*1..9].sample(2)]
          end
          def tokens; [SecureRandom.uuid, SecureRandom.hex(4), SecureRandom.random_number(9), Random.new.rand]; end
          def letters; [SecureRandom.alphanumeric(12), SecureRandom.base64, rand(2**80), rand(36**8).to_s(36)]; end
          def seeded; [Random.new(1).rand(100), (srand(1) && rand(100))]; end
        end
        """)
    calls = project.record("""
        Lib.clock; Lib.tokens; Lib.letters; Lib.seeded
        srand(7); expected = Lib.draws; srand(7)
        raise unless expected == [rand, rand(6), rand(1..6), rand(1.0..2.0), Random.rand(2.5), [*1..5].shuffle,
                                  [*1..9].sample(2)]
        """)
    assert len(calls[0]["reads"]["clock"]) == 4 and len(calls[1]["reads"]["entropy"][0]) == 32
    assert "reads" not in calls[3]
    project.assert_replays(calls)


MAILER = """
    module Mailer
      class Bounced < StandardError; end
      Receipt = Struct.new(:id)
      def self.configure(key); end
      def self.deliver(to, subject: '')
        File.write('sent', to)
        to == 'nobody' ? raise(Bounced, to) : Receipt.new(7)
      end
      class Client
        def initialize(host); end
        def post(text); File.write('sent', text); { 'ok' => true }; end
      end
    end
    """
NOTIFY = """
    $LOAD_PATH << File.join(__dir__, 'gems')
    require 'mailer'
    Mailer.configure('key')
    module Lib
      def self.notify(to)
        [Mailer.deliver(to, subject: 'hi').id, Mailer::Client.new('host').post(to)['ok']]
      rescue Mailer::Bounced => e
        "bounced #{e.message}"
      end
      def self.later(to); Thread.new { Mailer.deliver(to) }.join; nil; end
    end
    """
EXTERNALS = [{"target": "Mailer", "operations": ["deliver"]}, {"target": "Mailer::Client", "operations": ["post"]}]


def notifier(folder, ruby):
    project = Project(folder, ruby, NOTIFY, externals=EXTERNALS)
    project.write("gems/mailer.rb", MAILER)
    return project


@on_every_ruby
def test_externals_are_answered_whether_installed_or_not(ruby, tmp_path):
    project = notifier(tmp_path, ruby)
    calls = project.record("Lib.notify('jo'); Lib.notify('nobody')")
    assert [line["return"] for line in calls] == [[7, True], "bounced nobody"]
    assert calls[0]["calls"] == [{"to": "Mailer.deliver", "args": ["jo"], "kwargs": {"subject": "hi"}},
                                 {"to": "Mailer::Client.post", "args": ["jo"]}]
    assert project.replies(call("notify", "jo"), live=True)[0]["answers"] == calls[0]["answers"]
    (tmp_path / "sent").unlink()
    project.assert_replays(calls)
    assert project.replies(call("later", "jo"))[0]["calls"] == [{"to": "Mailer.deliver", "args": ["jo"]}]
    assert not (tmp_path / "sent").exists()
    (tmp_path / "gems" / "mailer.rb").unlink()
    project.assert_replays(calls)


@on_every_ruby
def test_no_way_of_reaching_an_external_runs_it(ruby, tmp_path):
    project = Project(tmp_path, ruby, """
        class Gateway
          def charge(n); File.write('charged', n); end
          alias bill charge
        end
        class Retrying < Gateway
          def charge(n); File.write('charged', n); end
        end
        class Doubling < Gateway
          def charge(n); super(n * 2); end
        end
        module Audit
          module_function
          def log(n); File.write('charged', n); end
        end
        KEPT = Gateway.new.method(:charge)
        Gateway.new.charge(0)
        module Lib
          extend Audit
          def self.pay; [KEPT.call(1), Retrying.new.charge(2), Gateway.new.bill(3), log(4), Doubling.new.charge(5)]; end
        end
        """, externals=[{"target": "Gateway", "operations": ["charge"]}, {"target": "Audit", "operations": None}])
    reply, = project.replies(call("pay"))
    assert [each["args"] for each in reply["calls"]] == [[1], [2], [3], [4], [10]]
    assert not (tmp_path / "charged").exists()


@on_every_ruby
def test_nor_does_any_way_that_its_library_offers(ruby, tmp_path):
    (tmp_path / "pay.rb").write_text("""
        def real(n); File.write('charged', n); end
        module Pay
          def self.wire(n); real(n); end
          class Client; def post(n); real(n); end; end
          class Remote; def method_missing(name, n); real(n); end; end
          class Line; def say(n); real(n); end; end
          module Mixin; def post(n); real(n); end; end
          KEPT = method(:wire)
          def self.anonymous; Class.new(Client) { def post(n); real(n); end }.new; end
          def self.single; Client.new.tap { |client| def client.post(n); real(n); end }; end
        end
    """)
    project = Project(tmp_path, ruby, """
        require_relative 'pay'
        module Lib
          def self.pay
            [Pay::KEPT.call(1), Pay::Remote.new.ping(2), Pay::Line.new.say(3), Pay.anonymous.post(4),
             Pay.single.post(5), Pay::Client.new.extend(Pay::Mixin).post(6)]
          end
        end
        """, externals=[{"target": "Pay", "operations": ["wire", "say"]},
                        {"target": "Pay::Client", "operations": ["post"]},
                        {"target": "Pay::Remote", "operations": ["ping"]}])
    reply, = project.replies(call("pay"))
    assert [each["args"] for each in reply["calls"]] == [[n] for n in range(1, 7)]
    assert not (tmp_path / "charged").exists()


def test_rspec_names_tests_and_its_stubs_answer_for_externals(tmp_path):
    project = notifier(tmp_path, "ruby")
    calls = project.record("""
        RSpec.describe Lib do
          it 'notifies' do
            allow(Mailer).to receive(:deliver).and_return(Mailer::Receipt.new(1))
            expect_any_instance_of(Mailer::Client).to receive(:post).with('jo').and_return('ok' => false)
            expect(Lib.notify('jo')).to eq [1, false]
          end
          it 'uses a double' do
            allow(Mailer::Client).to receive(:new).and_return(instance_double(Mailer::Client, post: { 'ok' => 2 }))
            expect(Lib.notify('al')).to eq [7, 2]
          end
          it 'is stubbed itself' do
            allow(Lib).to receive(:notify).and_return(:stub)
            expect(Lib.notify('x')).to eq :stub
          end
          it('is real again') { expect { print Lib.notify('nobody') }.to output('bounced nobody').to_stdout }
        end
        """, "rspec")
    assert [(line["test"], line["return"]) for line in calls] == [
        ("drive.rb:3 Lib notifies", [1, False]), ("drive.rb:8 Lib uses a double", [7, 2]),
        ("drive.rb:16 Lib is real again", "bounced nobody")]
    project.assert_replays(calls)


@on_every_ruby
def test_minitest_names_tests_and_its_stubs_and_captures_work(ruby, tmp_path):
    project = Project(tmp_path, ruby, """
        module Lib
          def self.stamp; puts 'now'; Time.now.to_i; end
          def self.same(n); n; end
        end
        """)
    calls = project.record("""
        require 'minitest/autorun'
        class LibTest < Minitest::Test
          def test_stub
            Time.stub(:now, Time.at(5)) { assert_output("now\\n") { assert_equal 5, Lib.stamp } }
          end
        end
        describe 'Lib' do
          parallelize_me!
          2.times { |n| it("keeps #{n}") { assert_equal n, Lib.same(n) } }
        end
        """)
    assert sorted((line["test"], line["return"], line.get("stdout")) for line in calls) == [
        ("Lib#test_0001_keeps 0", 0, None), ("Lib#test_0002_keeps 1", 1, None), ("LibTest#test_stub", 5, "now\n")]
    project.assert_replays(calls)


@on_every_ruby
def test_threads_and_child_processes(ruby, tmp_path):
    project = Project(tmp_path, ruby, "module Lib; def self.same(n); Thread.pass; n; end; end")
    calls = project.record("""
        Array.new(4) { |t| Thread.new { 100.times { |n| Lib.same(t * 100 + n) } } }.each(&:join)
        Process.wait(fork { Lib.same(400); exit! })
        system(RbConfig.ruby, '-r./lib', '-e', 'Lib.same(401)') or raise
        at_exit { Lib.same(402) }
        """)
    assert sorted(line["return"] for line in calls) == list(range(403))


@on_every_ruby
def test_the_legacy_may_be_autoloaded_reopened_or_the_script(ruby, tmp_path):
    project = Project(tmp_path, ruby, """
        module Lib
          autoload :Tax, File.join(__dir__, 'tax')
          def self.one; 1; end
        end
        """, {"Lib": {"target": "Lib"}, "Tax": {"target": "Lib::Tax"}})
    project.write("tax.rb", "module Lib::Tax; def self.rate; 2; end; end")
    calls = project.record("Lib.one; Lib::Tax.rate; load './lib.rb'; Lib.one")
    assert brief(calls, "return") == [("one", [], 1), ("rate", [], 2), ("one", [], 1)]
    project.assert_replays(calls)
