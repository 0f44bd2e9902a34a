#include <catch2/catch.hpp>
#include <random>

#include "bundles/compare.hpp"
#include "bundles/equality.hpp"
#include "bundles/error.hpp"
#include "bundles/json.hpp"
#include "bundles/json_scan.hpp"
#include "bundles/number.hpp"
#include "bundles/text.hpp"
#include "bundles/yaml.hpp"

using namespace understudy;

namespace {

// Where two results part: empty if nowhere.
std::string parting(const Value& a, const Value& b, bool same_language, const std::string& rules = "") {
  const Comparison how{same_language, true, read_declarations(YamlNode::parse("compare: [" + rules + "]", "")).rules};
  Identities identities;
  const Outcome outcome = compare({{}, {{"return", a}}}, {{"return", b}}, how, identities);
  return outcome.mismatches.empty() ? "" : path_text(outcome.mismatches[0].at);
}

std::string parting(const char* a, const char* b, bool same_language, const std::string& rules = "") {
  return parting(parse_json(a), parse_json(b), same_language, rules);
}

Value random_value(std::mt19937_64& random, int depth) {
  const auto text = [&] {
    const std::u16string alphabet = u"a$<\"\\\n\x7f\x85\xe9\x2028\xd83d\xde00";
    std::u16string units(random() % 3, ' ');
    for (char16_t& unit : units) unit = alphabet[random() % alphabet.size()];
    return from_utf16(units);
  };
  List items(depth > 0 ? random() % 3 : 0);
  for (Value& item : items) item = random_value(random, depth - 1);
  Record members;
  for (const Value& item : items) set(members, text(), item);
  switch (random() % 9) {
    case 0: return static_cast<int64_t>(random()) >> random() % 64;
    case 1: return std::bit_cast<double>(random());
    case 2: return static_cast<double>(random() % 3);
    case 3: return text();
    case 4: return {Tag::Bytes, text()};
    case 5: return {Tag::Tuple, items};
    case 6: return {Tag::Set, items};
    case 7: return members;
    default: return items;
  }
}

}  // namespace

TEST_CASE("any value round-trips, and comparison agrees with equality keys") {
  std::mt19937_64 random(7);
  for (int i = 0; i < 5000; ++i) {
    const Value a = random_value(random, 3);
    const Value b = random_value(random, i % 2);
    const std::string text = to_json(a);
    CAPTURE(text, to_json(b));
    REQUIRE(is_utf8(text));
    REQUIRE(parse_json(text) == a);
    REQUIRE(json_value_at(text + ",1") == text);
    REQUIRE(parting(a, for_audience(a, Audience::Server, {}), false).empty());
    for (const bool same : {true, false}) {
      REQUIRE(parting(a, b, same).empty() == (equality_key(a, same) == equality_key(b, same)));
    }
  }
}

TEST_CASE("JSON from elsewhere is read exactly") {
  CHECK(to_json(parse_json("123456789012345678901234567890")) == R"({"$int":"123456789012345678901234567890"})");
  CHECK(to_json(parse_json(R"(["\ud800", "\ud83d\ude00", "\\ud800"])")) == R"([{"$utf16":[55296]},"😀","\\ud800"])");
  CHECK(to_json(parse_json("[1e21, 0.1, 5e-324, -0, 1E2]")) == "[1.0e+21,0.1,5.0e-324,-0.0,100.0]");
  CHECK_THROWS_AS(parse_json("\"\xff\""), Error);
  CHECK_THROWS_AS(parse_json("1 2"), Error);
  CHECK_THROWS_AS(parse_json(R"({"$bytes":"*"})"), Error);
}

TEST_CASE("distinctions count within a language, and not across") {
  const auto [a, b] = GENERATE(table<const char*, const char*>({
      {"1", "1.0"},
      {"0.0", "-0.0"},
      {R"({"$decimal":"1.50"})", "1.5"},
      {R"({"$tuple":[1]})", "[1]"},
      {R"({"$symbol":"a"})", R"("a")"},
      {R"({"$bytes":"YQ=="})", R"("a")"},
      {R"({"$undefined":null})", "null"},
      {R"({"$symbols":{"a":1}})", R"({"$map":[["a",1]]})"},
      {R"({"$object":{"class":"P","fields":{"x":1}}})", R"({"x":1})"},
      {R"({"$time":"2024-01-01T01:00:00.50+01:00"})", R"({"$time":"2024-01-01T00:00:00.5Z"})"},
  }));
  CAPTURE(a, b);
  CHECK(parting(a, b, true) == "return");
  CHECK(parting(a, b, false).empty());
}

TEST_CASE("some values differ in any language") {
  CHECK(parting("1", "true", false) == "return");
  CHECK(parting("9007199254740993", "9007199254740992.0", false) == "return");
  CHECK(parting(R"({"$decimal":"0.1"})", "0.1", false) == "return");
  CHECK(parting(R"({"$map":[[1,2]]})", R"({"1":2})", false) == "return[1]");
  CHECK(parting(R"({"a":null})", "{}", false) == "return.a");
  CHECK(parting("1", R"({"$opaque":"x"})", false) == "return");
  CHECK(parting(R"({"a b":[1,2]})", R"({"a b":[1]})", false) == R"(return["a b"][1])");
}

TEST_CASE("an unordered list is matched under the rules within it") {
  CHECK(parting("[1.0,1.01]", "[1.01,1.02]", true, "{unordered: true, tolerance: 0.01}").empty());
  CHECK(parting("[1.0,1.0]", "[1.01,1.02]", true, "{unordered: true, tolerance: 0.01}") == "return[1]");
  CHECK(parting("[[1,2],[3]]", "[[3],[2,1]]", true, "{unordered: true, path: return.**}").empty());
  CHECK(parting("[[1,2],[3]]", "[[3],[2,1]]", true, "{unordered: true}") == "return[0][0]");
  CHECK(parting("[1,1,2]", "[1,2,2]", true, "{unordered: true}") == "return[1]");
  CHECK(parting("1", "1.0", true, "{tolerance: 0.5}") == "return");
}
