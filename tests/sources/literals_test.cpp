#include "sources/literals.hpp"

#include <catch2/catch.hpp>

#include "bundles/cleanup.hpp"
#include "bundles/json.hpp"
#include "sources/raising.hpp"

using namespace understudy;

namespace {

struct Read {
  std::string strings, patterns, numbers;
  std::vector<int> raising;
};

Read read(const std::string& name, std::string_view source) {
  const ScratchFolder folder;
  const fs::path file = folder.path() / name;
  write_file(file, source);
  const Literals found = literals_in(file);
  return {to_json(Value::from_strings(found.strings)), to_json(Value::from_strings(found.patterns)),
          to_json(found.numbers), raising_lines(file)};
}

}  // namespace

TEST_CASE("Python's literals") {
  const Read found = read("a.py", R"py("""A docstring."""
import re  # "a comment"
WORD = re.compile(r"\w+" "-")
def f(x):
    assert x != 'a\tb\d\xe9'
    if x > 14 * 86_400 or x < -2.5 or x == 0x10 // -3:
        raise ValueError(
            f"{{bad}} {x!r} value")
)py");
  CHECK(found.strings == R"(["a\tb\\dé","{bad} "," value"])");
  CHECK(found.patterns == R"(["\\w+-"])");
  CHECK(found.numbers == "[1209600,14,86400,-2.5,-6,16,-3]");
  CHECK(found.raising == std::vector{5, 7, 8});
}

TEST_CASE("Ruby's literals") {
  const Read found = read("a.rb", R"rb(require "set"
def f(x)
  fail ArgumentError, "no #{x}\s\u{e9 21}" unless x =~ /\A\d+#{x}z/i
  [{ key: :name }, 'it\'s\n', %w[a b\ c], ?q, 2**70, -7 / 2, 017, Regexp.new('a+')]
rescue KeyError
  raise
end
)rb");
  CHECK(found.strings == R"(["no "," é!","key","name","it's\\n","a","b c","q"])");
  CHECK(found.patterns == R"(["\\A\\d+","z","a+"])");
  CHECK(found.numbers == R"([{"$int":"1180591620717411303424"},2,70,-4,-7,15])");
  CHECK(found.raising == std::vector{3, 6});
}

TEST_CASE("the literals of JavaScript and TypeScript") {
  const Read found = read(GENERATE("a.js", "a.ts"), R"js('use strict';
import a from 'a';
const { b } = require('b');
export function f({ lower }) {
  if (/[^a-z]/g.test(lower)) throw new Error(`x${lower}\ud83d\ude00`);
  return { rate: 1 / 4, big: -5n, whole: 1e3, pattern: new RegExp('\\s') };
}
)js");
  CHECK(found.strings == R"(["lower","x","😀","rate","big","whole","pattern"])");
  CHECK(found.patterns == R"(["[^a-z]","\\s"])");
  CHECK(found.numbers == "[0.25,1,4,-5,1000]");
  CHECK(found.raising == std::vector{5});
}

TEST_CASE("C's literals") {
  const Read found = read("a.c", R"c(#include "a.h"
#define LIMIT (1 << 4) // bytes
int f(char c) { assert(c != '\n'); return puts("a\101") ? -7 / 2 : 0xFFu + c * 1.5f; }
)c");
  CHECK(found.strings == R"(["\n","aA"])");
  CHECK(found.numbers == "[16,1,4,-3,-7,2,255,1.5]");
  CHECK(found.raising == std::vector{3});
}

TEST_CASE("Java's literals") {
  const Read found = read("A.java", R"java(class A {
  @SuppressWarnings("all") double f(String s) {
    if (s.matches("\\d+") || s.indexOf('\u00e9') > 1_000L) throw new Error("no");
    return 2d;
  }
})java");
  CHECK(found.strings == R"(["é","no"])");
  CHECK(found.patterns == R"(["\\d+"])");
  CHECK(found.numbers == "[1000,2.0]");
  CHECK(found.raising == std::vector{3});
}

TEST_CASE("a file in an unknown language has no literals") {
  const Read found = read("a.cob", "DISPLAY 'HELLO' 1.");
  CHECK(found.strings == "[]");
  CHECK(found.raising.empty());
}
