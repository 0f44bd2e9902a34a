#include "sources/mutations.hpp"

#include <catch2/catch.hpp>

#include "sources/grammar.hpp"

using namespace understudy;

namespace {

using Texts = std::vector<std::string>;

// Each as "old => new". Every mutant must still parse.
Texts changes(const char* file, const std::string& text) {
  const Grammar& grammar = *grammar_of(file);
  Texts found;
  for (const Mutation& mutation : mutations_of(SourceFile(grammar, text))) {
    found.push_back(text.substr(mutation.begin, mutation.end - mutation.begin) + " => " + mutation.replacement);
    INFO(found.back());
    CHECK_FALSE(SourceFile(grammar, mutation.applied_to(text)).root().has_error());
  }
  return found;
}

}  // namespace

TEST_CASE("Python's code is mutated, and its docstrings, types and script are not") {
  CHECK(
      changes("a.py",
              "def f(a: 'T', b):\n  'doc'\n  for x in b:\n    if a and x not in b: g(-x, '')\n  return a if b else 0\n"
              "if __name__ == '__main__':\n  f(1, 2)\n") == Texts{"a and x not in b => not (a and x not in b)",
                                                                  "and => or", "not in => in", "g(-x, '') => pass",
                                                                  "-x => x", "' => X'", "b => not (b)", "0 => 1"});
}

TEST_CASE("Ruby's modifiers and ranges are mutated") {
  CHECK(changes("a.rb", "require 'set'\ndef f(a)\n  return unless a\n  a[b..c] += true\nend\n") ==
        Texts{"return => nil", "a => !(a)", "a[b..c] += true => nil", ".. => ...", "+= => -=", "true => false"});
}

TEST_CASE("TypeScript's types are left alone") {
  CHECK(changes("a.ts", "import x from 'x';\ntype T = 1 | 'a';\nconst f = (a: 2, b: Array<T>) => !a === 7n;\n") ==
        Texts{"!a => a", "=== => !==", "7n => (7n + 1n)", "7n => (7n - 1n)"});
}

TEST_CASE("A JavaScript loop keeps its head") {
  CHECK(changes("a.js", "'use strict';\nfunction f(i) { for (i = n; more(i); i++) break; }") ==
        Texts{"more(i) => !(more(i))", "++ => --", "break; => ;"});
}

TEST_CASE("C's pointers and includes are no operators and no strings") {
  CHECK(changes("a.c", "#include \"a.h\"\nint f(int *p) { if (*p) return 0x1u; return *p * *&n; }") ==
        Texts{"*p => !(*p)", "return 0x1u; => ;", "0x1u => (0x1u + 1)", "0x1u => (0x1u - 1)", "* => /"});
}

TEST_CASE("Java's generics are no comparisons") {
  CHECK(changes("A.java",
                "class A { boolean f(List<T> a) { switch (k) { default: g(\"s\"); } return a.size() < n; } }") ==
        Texts{"g(\"s\"); => ;", "\" => X\"", "< => <=", "< => >="});
}
