// The notation of values and calls, and the diffs that are made of it.
#include "reports/contrast.hpp"

#include <catch2/catch.hpp>
#include <random>

#include "bundles/json.hpp"
#include "bundles/text.hpp"
#include "reports/notation.hpp"
#include "reports/text.hpp"
#include "reports/visible.hpp"

using namespace understudy;
using Catch::Contains;

namespace {

std::string shown(const Value& legacy, const Value& replacement) {
  return contrast_text(contrast({"", legacy, replacement}), "old", "new", false);
}

std::string marked(const Excerpt& text) { return text.before + "«" + text.differing + "»" + text.after; }

std::string numbered_lines(int first, int last) {
  std::string text;
  for (int line = first; line <= last; ++line) text += "line " + std::to_string(line) + "\n";
  return text;
}

}  // namespace

TEST_CASE("notation keeps every distinction") {
  const std::vector<std::pair<const char*, const char*>> cases{
      {R"([1, 1.0, -0.0, "1", true, null, {"$undefined": null}])", R"([1, 1.0, -0.0, "1", true, null, undefined])"},
      {R"([{"$bigint": "1"}, {"$decimal": "1.0"}, {"$rational": "1/3"}])", "[1n, decimal(1.0), fraction(1/3)]"},
      {R"([{"$tuple": [1]}, {"$set": [1]}, {"$iterator": [1]}])", "[(1,), set{1}, iterator[1]]"},
      {R"([{"$symbol": "a"}, {"$symbol": "a b"}, {"$unicode": "a"}])", R"([:a, :"a b", u"a"])"},
      {R"([{"a": 1, "1": 2}, {"$symbols": {"a": 1}}])", R"([{a: 1, "1": 2}, {:a => 1}])"},
      {R"([{}, {"$symbols": {}}, {"$map": [[1, 2]]}])", "[{}, {=>}, map{1 => 2}]"},
      {R"({"$typed": ["OrderedDict", {"$bytes": "w6kA"}]})", R"(OrderedDict(b"\xc3\xa9\x00"))"},
      {R"({"$object": {"class": "Point", "fields": {"x": 1}}})", "<Point {x: 1}>"},
      {R"([{"$ref": {"id": 2, "subject": "Cart"}}, {"$block": 1}])", "[<Cart #2>, <block 1>]"},
      {R"("é日😀 e\u0301\u00a0\u200b\ud800\f\\n\n\"")", R"("é日😀 e\u{301}\u{a0}\u{200b}\u{d800}\f\\n\n\"")"},
  };
  for (const auto& [json, expected] : cases) CHECK(notation(parse_json(json)) == expected);
  CHECK(notation(List(1000, "é"), 7) == "[\"é\", …");
}

TEST_CASE("inputs are written as calls") {
  CHECK(call_notation("Words.split", parse_json(R"({"args": ["a"], "kwargs": {"n": 1}, "take": 2})"), 80) ==
        R"(Words.split("a", n: 1) with take: 2)");
  const Value step = parse_json(R"({"op": "get", "args": [1]})");
  CHECK(call_lines("Cache.get", Record{{"new", List{2}}, {"steps", List{step}}}) ==
        std::vector<std::string>{"1. new Cache(2)", "2. .get(1)  ← differs here"});
  const std::vector<std::string> lines = call_lines("Cache", Record{{"steps", List(500, step)}});
  CHECK(lines.size() == 12);
  CHECK(lines[1] == "… 489 steps left out");
  CHECK(lines.back() == "500. Cache.get(1)  ← differs here");
}

TEST_CASE("a long message keeps both its ends") {
  const std::vector<std::string> lines = visible_lines(numbered_lines(1, 100));
  CHECK(lines.front() == "line 1");
  CHECK(lines[8] == "… 84 lines left out");
  CHECK(lines.back() == "line 100");
}

TEST_CASE("the mark splits no word, escape or character") {
  CHECK(marked(excerpts("[true]", "[false]").legacy) == "[«true»]");
  CHECK(marked(excerpts("1", "1.0").replacement) == "«1.0»");
  CHECK(marked(excerpts(R"("\u{200b}")", R"("\u{200c}")").legacy) == R"("«\u{200b}»")");
  CHECK(marked(excerpts("(é)", "(è)").legacy) == "(«é»)");
}

TEST_CASE("excerpts of different values differ, however long they are") {
  std::mt19937 random(1);
  const std::vector<std::string> pieces{"a", "a", "b", " ", "\\", "é", "\x01", "\xe2\x80\x8b", "\xff", "u{", "x"};
  const auto some = [&](size_t most) {
    std::string text;
    for (size_t count = random() % most; count > 0; --count) text += pieces[random() % pieces.size()];
    return text;
  };
  for (int round = 0; round < 500; ++round) {
    const std::string start = some(150), end = some(150), old_part = some(3), new_part = some(3);
    if (old_part == new_part) continue;
    const ExcerptPair pair =
        excerpts(notation(joined({start, end}, old_part)), notation(joined({start, end}, new_part)));
    REQUIRE(pair.legacy.before == pair.replacement.before);
    REQUIRE(pair.legacy.differing != pair.replacement.differing);
    REQUIRE(is_utf8(marked(pair.legacy)));
    REQUIRE(marked(pair.legacy).size() <= kExcerptBytes + 10);
  }
}

TEST_CASE("what the eye might miss is remarked on") {
  const std::string filler(100'000, '-');
  CHECK_THAT(shown(filler + "A" + filler, filler + "B" + filler),
             Contains("-A-") && Contains("-B-") && Contains("cut around the first difference; in all, 200,001 bytes"));
  const auto error = [](const char* type) { return Record{{"type", type}, {"message", "k"}}; };
  CHECK(marked(contrast({"error", error("KeyError"), error("Error")}).rows[0].legacy->text) ==
        "raises «KeyError»: \"k\"");
  CHECK_THAT(shown(1, 1.0), Contains("int against float"));
  CHECK_THAT(shown("a", "а"), Contains("U+0061 and U+0430"));
  CHECK_THAT(contrast_text(contrast({"return[1]", Value(), std::nullopt}), "old", "new", false),
             Contains("old          null") && Contains("new          (nothing there)"));
}

TEST_CASE("text of several lines gets a line diff") {
  CHECK(shown(numbered_lines(1, 9000) + "total \n", numbered_lines(1, 8998) + "line 9000\ntotal\r") ==
        R"(  at           (- old, + new)
        8997 | line 8997
        8998 | line 8998
-       8999 | line 8999
        9000 | line 9000
-       9001 | total\x20
+       9000 | total\r (no line feed)
)");
  CHECK_THAT(shown("a\nb\n", "a\nc\nb"), Contains("3 | b (no line feed)"));
  const std::string wide(5000, '-');
  CHECK_THAT(shown(wide + "\n" + wide + "A\n", wide + "\n" + wide + "B" + wide),
             Contains("-A\n") && Contains("-B-") && Contains("are cut") && !Contains("no line feed"));
  CHECK_THAT(shown("a\nb\n", ""), Contains("-          1 | a\n-          2 | b\n"));
}

TEST_CASE("a line diff of long texts invents no change at its window's edge") {
  const std::string text = shown(numbered_lines(1, 5000), numbered_lines(0, 5000));
  CHECK_THAT(text, Contains("+          1 | line 0") && !Contains("\n-") && Contains("more may differ"));
  CHECK_THAT(shown(numbered_lines(1, 50'000), numbered_lines(50'001, 100'000)), Contains("more lines differ"));
}

TEST_CASE("bytes get a hex diff") {
  const std::string start(64, '\0');
  CHECK(shown(Value(Tag::Bytes, start + "ab\xff"), Value(Tag::Bytes, start + "ab")) ==
        R"(  at           (- old, + new)
      000038 | 00 00 00 00 00 00 00 00  |........|
-     000040 | 61 62 ff                 |ab.|
+     000040 | 61 62                    |ab|
               (cut around the first difference, at offset 0x42; in all, 67 bytes against 66 bytes)
)");
}
