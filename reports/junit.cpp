// A report as JUnit XML: one test case a check. What is inconclusive is an error, since CI shows a skip as green.
#include <fmt/core.h>
#include <tinyxml2.h>

#include <algorithm>
#include <cstring>
#include <map>

#include "bundles/text.hpp"
#include "reports/text.hpp"
#include "reports/visible.hpp"
#include "reports/wording.hpp"
#include "reports/writers.hpp"

namespace understudy {
namespace {

// GitLab reads files of up to 30 MB. These are bytes as written, entities included.
constexpr size_t kDetailsRoom = 3'000'000;  // later cases get only their message
constexpr size_t kCasesRoom = 8'000'000;    // later checks share one case
// These are before escaping, which makes text at most six times as long.
constexpr size_t kCaseRoom = 40'000;
constexpr size_t kSectionRoom = 30'000;
constexpr size_t kMostNotes = 200;

struct Case {
  std::string name;
  std::string classname;
  Verdict verdict;
  std::string message;  // why it did not pass
  std::string details;  // likewise, at length
  std::string output;
};

std::string differences_text(const Check& check, const std::vector<Difference>& all, std::string_view noun) {
  std::string out;
  const size_t shown = append_within(out, kCaseRoom, all, [&](const Difference& difference) {
    return difference_text(check, difference, false) + "\n";
  });
  return shown < all.size() ? out + left_out_phrase(all.size() - shown, noun) + "\n" : out;
}

Case case_of(const Check& check, bool in_detail) {
  Case result{fmt::format("{} ({})", visible(check.name), method_phrase(check)),
              "understudy." + visible(check.level, 20), check.verdict()};
  const std::string reason = reason_text(check);
  result.message = check.differences.empty()
                       ? visible(reason, 300)
                       : fmt::format("{} ({})", difference_title(check, check.differences[0]), cases_phrase(check));
  if (!in_detail) {
    if (!result.message.empty()) result.details = "Details left out; --format json has all.\n";
    if (!check.waived.empty()) result.output = cases_phrase(check) + "\n";
    return result;
  }
  result.details = differences_text(check, check.differences, "difference");
  if (!check.differences.empty()) {
    result.details += fmt::format("{}\n  {}\n", kApproveAdvice, approve_command(check.differences[0]));
  }
  if (!reason.empty()) result.details += reason + "\n";
  result.output = cases_phrase(check) + (check.scope.empty() ? "" : "; " + scope_phrase(check)) + "\n";
  if (!check.waived.empty())
    result.output += "\nWaived:\n" + differences_text(check, check.waived, "waived difference");
  return result;
}

// An estimate from above.
size_t written_size(const Case& one) {
  size_t size = 150;
  for (const std::string* text : {&one.name, &one.classname, &one.message, &one.details, &one.output}) {
    size += text->size() + 5 * std::ranges::count_if(*text, [](char c) { return std::strchr("<>&\"'", c); });
  }
  return size;
}

std::vector<Case> cases_of(const Report& report) {
  std::vector<Case> cases;
  size_t size = 0;
  for (const Check* check : worst_first(report)) {
    if (size > kCasesRoom) {
      // None of the rest is worse than this one.
      const std::string notice = left_out_phrase(report.checks.size() - cases.size(), "check");
      cases.push_back({"other checks", "understudy", check->verdict(), notice, notice, notice});
      break;
    }
    size += written_size(cases.emplace_back(case_of(*check, size < kDetailsRoom)));
  }
  if (report.totals().skipped == report.checks.size()) {
    const std::string message = totals_phrase(report);
    cases.push_back({"any check ran", "understudy", Verdict::Inconclusive, message, message});
  }
  // Names that were abridged may have become the same. No other name ends with a number.
  std::map<std::string, size_t> uses;
  for (Case& one : cases) {
    if (const size_t use = ++uses[one.name]; use > 1) one.name += fmt::format(" #{}", use);
  }
  return cases;
}

void write_text(tinyxml2::XMLPrinter& xml, const char* element, const std::string& text) {
  if (text.empty()) return;
  xml.OpenElement(element);
  xml.PushText(text.c_str());
  xml.CloseElement();
}

void write_case(tinyxml2::XMLPrinter& xml, const Case& one) {
  xml.OpenElement("testcase");
  xml.PushAttribute("name", one.name.c_str());
  xml.PushAttribute("classname", one.classname.c_str());
  if (one.verdict != Verdict::NoDifferenceFound) {
    const bool failed = one.verdict == Verdict::DifferenceFound;
    xml.OpenElement(failed ? "failure" : one.verdict == Verdict::Skipped ? "skipped" : "error");
    xml.PushAttribute("type", std::string(verdict_name(one.verdict)).c_str());
    xml.PushAttribute("message", one.message.c_str());
    xml.PushText(one.details.c_str());
    xml.CloseElement();
  }
  write_text(xml, "system-out", one.output);
  xml.CloseElement();
}

void write_properties(tinyxml2::XMLPrinter& xml, const Report& report) {
  std::vector<Fact> facts = compared_facts(report);
  facts.push_back({"verdict", {std::string(verdict_name(report.verdict()))}});
  if (report.seed) facts.push_back({"seed", {std::to_string(*report.seed)}});
  xml.OpenElement("properties");
  for (const Fact& fact : facts) {
    xml.OpenElement("property");
    xml.PushAttribute("name", std::string(fact.label).c_str());
    xml.PushAttribute("value", fact.lines[0].c_str());
    xml.CloseElement();
  }
  xml.CloseElement();
}

std::string summary(const Report& report) {
  std::vector<std::string> blocks{fmt::format("{}. {}.\n", verdict_phrase(report.verdict()), totals_phrase(report))};
  if (const std::string outcome = fail_under_sentence(report); !outcome.empty()) blocks.push_back(outcome + "\n");
  for (const Section& section : sections(report, kMostNotes)) {
    if (section.total > 0) blocks.push_back(section_text(section, kSectionRoom, false));
  }
  return joined(blocks, "\n");
}

}  // namespace

std::string junit_report(const Report& report) {
  const std::vector<Case> cases = cases_of(report);
  const auto count = [&](Verdict verdict) -> int64_t { return std::ranges::count(cases, verdict, &Case::verdict); };
  tinyxml2::XMLPrinter xml;
  xml.PushDeclaration(R"(xml version="1.0" encoding="UTF-8")");
  for (const char* element : {"testsuites", "testsuite"}) {
    xml.OpenElement(element);
    xml.PushAttribute("name", "understudy");
    xml.PushAttribute("tests", static_cast<int64_t>(cases.size()));
    xml.PushAttribute("failures", count(Verdict::DifferenceFound));
    xml.PushAttribute("errors", count(Verdict::Inconclusive));
  }
  xml.PushAttribute("skipped", count(Verdict::Skipped));
  write_properties(xml, report);
  for (const Case& one : cases) write_case(xml, one);
  write_text(xml, "system-out", summary(report));
  xml.CloseElement();
  xml.CloseElement();
  return xml.CStr();
}

}  // namespace understudy
