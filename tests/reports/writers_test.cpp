// The five formats, on a report with one of everything, on hostile text, and on reports far too large to show.
#include "reports/writers.hpp"

#include <tinyxml2.h>

#include <catch2/catch.hpp>
#include <set>

#include "bundles/error.hpp"
#include "bundles/json.hpp"
#include "bundles/text.hpp"

using namespace understudy;
using Catch::Contains;
using Catch::EndsWith;

namespace {

Check passing(const std::string& name) { return {.name = name, .level = "f0", .runner = "replay", .cases = 88}; }

Report sample() {
  Report report = parse_report(R"json({
"schema": 1, "verdict": "difference_found", "bundle": "sha256:5f1c9a0e", "legacy": "python3 3.11.7",
"replacement": "src/words.js (javascript 20.20.2)", "seed": {"$int": "18446744073709551615"},
"replay": {"examples": 100000, "matched": 99999, "fail_under": 99.9},
"checks": [
 {"name": "Words.split", "level": "f0", "runner": "replay", "verdict": "difference_found", "cases": 412,
  "excluded": [{"reason": "it returns a socket, which cannot be compared", "count": 2}],
  "differences": [
   {"id": "9f2c41d07b3e", "count": 17, "at": "return[0]", "input": {"args": ["a\\"]},
    "legacy": {"return": ["a\\"]}, "replacement": {"return": ["a"]}, "from": "test:test_backslash",
    "changes": [{"at": "return[0]", "legacy": "a\\", "replacement": "a"}], "others": [{"args": ["b c\\"]}],
    "fingerprints": "0000000000000001 ffffffffffffffff"},
   {"id": "0a1b2c3d4e5f", "count": 1, "at": "error", "input": {"args": ["'"], "kwargs": {"posix": true}},
    "legacy": {"error": {"type": "ValueError", "message": "No closing quotation"}}, "replacement": {"return": null},
    "changes": [{"at": "return", "replacement": null}], "hint": "errors:\n  ValueError: SyntaxError"}]},
 {"name": "Cache", "level": "f3", "runner": "model", "verdict": "difference_found", "cases": 90,
  "scope": {"legacy_states": 4, "replacement_states": 5}, "reason": "the budget ran out",
  "differences": [
   {"id": "77aa00bb11cc", "count": 1, "at": "crash", "from": "generated", "legacy": {"return": 1},
    "input": {"new": [2], "steps": [{"op": "set", "args": ["k", 1]}, {"op": "get", "args": ["k"]}]},
    "replacement": {"crash": "it exited with status 1\nTypeError: no such slot"}}]},
 {"name": "Words.quote", "level": "f0", "runner": "replay", "verdict": "no_difference_found", "cases": 88,
  "assumptions": ["the locale is C"],
  "waived": [{"id": "5e5e5e5e5e5e", "count": 3, "at": "return", "input": {"args": [""]}, "waiver": "w1",
   "legacy": {"return": 1}, "replacement": {"return": 1.0},
   "changes": [{"at": "return", "legacy": 1, "replacement": 1.0}]}]},
 {"name": "Words.join", "level": "f0", "runner": "replay", "verdict": "inconclusive", "cases": 0},
 {"name": "Words.split", "level": "f1", "runner": "property", "verdict": "skipped", "cases": 0,
  "reason": "it has no contracts"}],
"rules": ["Words.score return[*].weight: tolerance 0.01"], "assumptions": ["the time zone is UTC"],
"waivers": [
 {"id": "w1", "op": "Words.quote", "reason": "floats now", "approved_by": "payments", "date": "2024-03-01",
  "when": "args[0] == ''", "matched": 3},
 {"id": "w2", "reason": "old", "approved_by": "payments", "date": "2023-01-01", "expires": "2023-06-01",
  "expired": true, "matched": 0},
 {"id": "w3", "reason": "fixed since", "approved_by": "payments", "date": "2023-01-01", "matched": 0}],
"gaps": [{"kind": "noise", "op": "Words.stamp", "at": "return.id", "count": 4, "detail": "it changes between runs",
  "remedy": "compare: [{path: return.id, ignore: true}]"}]})json");
  return report;
}

// `text` in every place that takes any, `count` times over.
Report filled_with(const std::string& text, size_t count) {
  const Value call = Record{{"args", List{text}}, {"op", text}, {text, text}};
  const Difference difference{
      .id = text,
      .count = 2,
      .at = text,
      .input = Record{{"new", List{text}}, {"steps", List{call}}},
      .legacy = Record{{"return", text}},
      .replacement = Record{{"crash", text}},
      .changes = {{text, text, text + "!"}, {text, Value(Tag::Bytes, text), Value(Tag::Symbol, text)}},
      .others = {call},
      .from = text,
      .hint = text,
      .waiver = text};
  Report report{.bundle = text, .legacy = text, .replacement = text};
  for (size_t i = 0; i < count; ++i) {
    const std::string own = std::to_string(i) + text;
    report.checks.push_back(
        {text, text, text, 1, {{text, text}}, {own}, {{text}}, own, false, {difference}, {difference}});
    report.rules.push_back(text);
    report.waivers.push_back({text, text, text, text, text, text, text});
    report.gaps.push_back({text, text, text, text, text});
  }
  return report;
}

struct Suite {
  explicit Suite(const Report& report) {
    REQUIRE(document.Parse(junit_report(report).c_str()) == tinyxml2::XML_SUCCESS);
    element = document.RootElement()->FirstChildElement("testsuite");
    for (auto* one = element->FirstChildElement("testcase"); one; one = one->NextSiblingElement("testcase")) {
      names.insert(one->Attribute("name"));
      outcomes.emplace_back(one->FirstChildElement() ? one->FirstChildElement()->Name() : "");
    }
  }

  tinyxml2::XMLDocument document;
  tinyxml2::XMLElement* element;
  std::set<std::string> names;
  std::vector<std::string> outcomes;
};

std::vector<std::string> for_people(const Report& report) {
  return {text_report(report, false), markdown_report(report), junit_report(report), html_report(report)};
}

}  // namespace

TEST_CASE("a JSON report reads back as it was written") {
  Report report = sample();
  const std::string json = json_report(report, true);
  const Report again = parse_report(json);
  CHECK(json_report(again, true) == json);
  CHECK(for_people(again) == for_people(report));
  CHECK(again.seed == UINT64_MAX);
  CHECK(again.checks[0].differences[0].fingerprints == std::vector<uint64_t>{1, UINT64_MAX});
  const Change& change = again.checks[0].differences[1].changes[0];
  CHECK((!change.legacy && change.replacement == Value()));
  CHECK_THAT(json, Contains("\"reason\": null") && Contains("\"scope\": {}") && Contains("\"excluded\": []"));
  CHECK_THAT(json_report(report, false), !Contains("fingerprints"));

  const Value huge = List{std::string(100'000, 'x'), Value(Tag::Bytes, "\xff"), "\xed\xa0\x80", -0.0};
  report.checks[0].differences[0].input = huge;
  CHECK(parse_report(json_report(report, false)).checks[0].differences[0].input == huge);
}

TEST_CASE("a faulty JSON report is refused by the member's name") {
  const auto read_with = [](const std::string& from, const std::string& to) {
    std::string json = json_report(sample(), true);
    return parse_report(json.replace(json.find(from), from.size(), to));
  };
  CHECK_THROWS_WITH(read_with("\"cases\": 412", "\"cases\": -1"), Contains("checks[0].cases must be"));
  CHECK_THROWS_WITH(read_with("\"id\": \"0a", "\"di\": \"0a"), Contains("checks[0].differences[1].id is missing"));
  CHECK_THROWS_WITH(read_with("0001 ffff", "001 fffff"), Contains("fingerprints must be"));
  CHECK_THROWS_WITH(read_with("\"schema\": 1", "\"schema\": 2"), Contains("schema must be 1"));
  CHECK_THROWS_WITH(read_with("difference_found", "no_difference_found"), Contains("the evidence"));
  CHECK_THROWS_AS(parse_report("[]"), Error);
}

TEST_CASE("the text report shows a difference as a call and two answers") {
  const std::string text = text_report(sample(), false);
  CHECK_THAT(text, Contains(R"(Words.split differs at return[0] (f0 replay)
    call         Words.split("a\\")
  - legacy       returns ["a\\"]
  + replacement  returns ["a"]
    at           return[0]
  - legacy       "a\\"
  + replacement  "a"
    alike        16 more cases, such as
                 Words.split("b c\\")
    from         the test test_backslash
    id           9f2c41d07b3e
)"));
  CHECK(text.find("understudy approve 9f2c41d07b3e --reason") == text.rfind("understudy approve"));
  CHECK_THAT(text,
             EndsWith("Difference found. 5 checks: 2 failed, 1 waived, 1 inconclusive, 1 skipped; 590 cases run.\n"));
  CHECK_THAT(text_report(sample(), true), Contains("\x1b[32;7m\\\\\x1b[0m"));
}

TEST_CASE("a passing run is short") {
  CHECK(text_report({.checks = {passing("Words.quote")}}, false) ==
        "  passed  Words.quote  f0 replay  88 cases\n\nNo difference found. 1 check: 1 passed; 88 cases run.\n");
}

TEST_CASE("every format says all that qualifies the verdict") {
  for (const std::string& output : for_people(sample())) {
    for (const char* phrase :
         {"tolerance 0.01", "the budget ran out", "no case was run", "it has no contracts", "returns a socket",
          "floats now", "expired on 2023-06-01", "no longer matches", "it changes between runs", "the locale is C",
          "the time zone is UTC", "18446744073709551615", "(99.99%)", "legacy_states: 4", "5e5e5e5e5e5e",
          "ValueError: SyntaxError", "TypeError: no such slot", "sha256:5f1c9a0e"}) {
      CHECK_THAT(output, Contains(phrase));
    }
  }
}

TEST_CASE("users' text stays text") {
  const std::string hostile =
      std::string("\x1b[2J\0\r\xff\xed\xa0\x80\xef\xbf\xbe\xc2\x9b\xe2\x80\xae", 18) + "]]><script>|``\n```\n@all";
  const Report report = filled_with(hostile, 2);
  for (const std::string& output : for_people(report)) {
    CHECK(is_utf8(output));
    const std::u32string points = code_points(output);
    CHECK(points.find_first_of(std::u32string(U"\x1b\0\r\xfffe\x9b\x202e", 6)) == points.npos);
    CHECK_THAT(output, Contains("approve ID"));
  }
  CHECK_THAT(html_report(report), !Contains("<script") && Contains("&lt;script&gt;"));
  CHECK(Suite(report).names.size() == 2);

  // As CommonMark has it, code ends at the next run of just as many backticks.
  std::string prose = markdown_report(report);
  for (size_t start = 0; (start = prose.find('`')) != prose.npos;) {
    const auto run_end = [&](size_t at) { return prose.find_first_not_of('`', at); };
    size_t end = prose.find('`', run_end(start));
    while (end != prose.npos && run_end(end) - end != run_end(start) - start) end = prose.find('`', run_end(end));
    REQUIRE(end != prose.npos);
    prose.erase(start, run_end(end) - start);
  }
  CHECK_THAT(prose, !Contains("@") && !Contains("<"));
}

TEST_CASE("JUnit has a case for each check, and is green only if one passed") {
  const Suite suite(sample());
  CHECK(suite.outcomes == std::vector<std::string>{"failure", "failure", "error", "system-out", "skipped"});
  CHECK(suite.names.size() == 5);
  CHECK(suite.element->IntAttribute("failures") == 2);

  CHECK(Suite(Report{}).element->IntAttribute("errors") == 1);
  CHECK(Suite({.checks = {sample().checks.back()}}).element->IntAttribute("errors") == 1);
  CHECK(Suite({.checks = {passing("a")}}).element->IntAttribute("errors") == 0);
}

TEST_CASE("a failure is not lost among more checks than fit") {
  Report report{.checks = std::vector<Check>(10'000, passing(std::string(200, '&')))};
  report.checks.push_back(sample().checks[0]);
  for (const std::string& output : for_people(report)) {
    CHECK((output.find("9f2c41d07b3e") != output.npos && output.find("more checks left out") != output.npos));
  }
  const Suite suite(report);
  CHECK(suite.names.size() == suite.outcomes.size());
  CHECK(suite.outcomes[0] == "failure");
}

TEST_CASE("size is bounded, and what is left out is said") {
  const auto [size, count] = GENERATE(std::pair<size_t, size_t>{10, 2000}, std::pair<size_t, size_t>{3000, 250},
                                      std::pair<size_t, size_t>{500'000, 1});
  std::string text(size, GENERATE('&', '`'));
  for (size_t at = 0; at < size; at += size / 10) text[at] = '\n';
  const std::vector<std::string> outputs = for_people(filled_with(text, count));
  CHECK(outputs[0].size() < 1'000'000);
  CHECK(outputs[1].size() < 65'000);
  CHECK(outputs[2].size() < 10'000'000);
  CHECK(outputs[3].size() < 7'000'000);
  for (const std::string& output : outputs) CHECK(output.find(count > 1 ? "left out" : "are cut") != output.npos);
}
