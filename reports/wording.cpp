#include "reports/wording.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "bundles/text.hpp"
#include "reports/notation.hpp"
#include "reports/visible.hpp"

namespace understudy {
namespace {

// "5,000".
std::string figure(uint64_t count) { return split(counted(count, ""), ' ')[0]; }

void add_tally(std::vector<std::string>& parts, uint64_t count, std::string_view what) {
  if (count > 0) parts.push_back(fmt::format("{} {}", figure(count), what));
}

template <typename Item>
uint64_t sum_of_counts(const std::vector<Item>& items) {
  uint64_t sum = 0;
  for (const Item& item : items) sum += item.count;
  return sum;
}

}  // namespace

std::string_view verdict_phrase(Verdict verdict) {
  switch (verdict) {
    case Verdict::NoDifferenceFound: return "No difference found";
    case Verdict::DifferenceFound: return "Difference found";
    case Verdict::Skipped: return "Skipped";
    case Verdict::Inconclusive: break;
  }
  return "Inconclusive";
}

std::string totals_phrase(const Report& report) {
  if (report.checks.empty()) return "Nothing was checked";
  const Totals totals = report.totals();
  std::vector<std::string> parts;
  add_tally(parts, totals.passed, "passed");
  add_tally(parts, totals.failed, "failed");
  add_tally(parts, totals.waived, "waived");
  add_tally(parts, totals.inconclusive, "inconclusive");
  add_tally(parts, totals.skipped, "skipped");
  uint64_t cases = 0;
  for (const Check& check : report.checks) cases += check.cases;
  return fmt::format("{}: {}; {}", counted(report.checks.size(), "check"), joined(parts, ", "),
                     totals.skipped == report.checks.size() ? "nothing was checked" : counted(cases, "case") + " run");
}

std::string fail_under_sentence(const Report& report) {
  if (!report.replay || report.replay->fail_under >= 100) return "";
  const ReplayShare& share = *report.replay;
  // Rounded down, so that a share with a miss in it never reads as 100%.
  const uint64_t hundredths = share.examples == 0 ? 0 : share.matched * 10000 / share.examples;
  return fmt::format("{} of {} ({}%) matched or were waived, which {} --fail-under {}. The exit status is {}.",
                     figure(share.matched), counted(share.examples, "replayed example"),
                     static_cast<double>(hundredths) / 100, share.suffices() ? "meets" : "falls short of",
                     share.fail_under, report.exit_status());
}

std::string_view standing(const Check& check) {
  if (check.verdict() == Verdict::NoDifferenceFound) return check.waived.empty() ? "passed" : "waived";
  return check.verdict() == Verdict::DifferenceFound ? "failed" : verdict_name(check.verdict());
}

std::string method_phrase(const Check& check) {
  return visible(check.level, 20) + (check.runner.empty() ? "" : " " + visible(check.runner, 40));
}

std::string cases_phrase(const Check& check) {
  std::vector<std::string> parts{counted(check.cases, "case")};
  add_tally(parts, sum_of_counts(check.differences), "differing");
  add_tally(parts, sum_of_counts(check.waived), "waived");
  add_tally(parts, sum_of_counts(check.excluded), "excluded");
  return joined(parts, ", ");
}

std::string scope_phrase(const Check& check) { return members_notation(check.scope, 600); }

std::string reason_text(const Check& check) {
  if (check.reason && !check.reason->empty()) return joined(visible_lines(*check.reason), "\n");
  if (check.reason || check.skipped) return "no reason was given";
  return check.verdict() == Verdict::Inconclusive ? "no case was run" : "";
}

std::string difference_title(const Check& check, const Difference& difference) {
  const std::string name = visible(check.name);
  if (difference.replacement.find("crash")) return name + " crashes";
  if (difference.replacement.find("hang")) return name + " hangs";
  if (difference.legacy.find("contract")) return name + " breaks a contract";
  return name + " differs" + (difference.at.empty() ? "" : " at " + visible(difference.at));
}

std::string_view expected_side(const Difference& difference) {
  return difference.legacy.find("contract") ? "contract" : "legacy";
}

std::string origin_phrase(std::string_view from) {
  if (from == "explored") return "exploring the legacy while it was recorded";
  if (from == "generated") return "a generated input";
  for (const auto& [prefix, phrase] : {std::pair<std::string_view, const char*>{"test:", "the test "},
                                       {"inputs:", "the inputs in "},
                                       {"static:", "reading "}}) {
    if (from.starts_with(prefix)) return phrase + visible(from.substr(prefix.size()), 300);
  }
  return visible(from, 300);
}

std::vector<Fact> compared_facts(const Report& report) {
  std::vector<Fact> facts;
  if (!report.legacy.empty()) facts.push_back({"legacy", {visible(report.legacy, 400)}});
  if (!report.replacement.empty()) facts.push_back({"replacement", {visible(report.replacement, 400)}});
  if (!report.bundle.empty()) facts.push_back({"bundle", {visible(report.bundle)}});
  return facts;
}

Fact call_fact(const Check& check, const Difference& difference) {
  return {is_trace(difference.input) ? "steps" : "call", call_lines(check.name, difference.input)};
}

std::vector<Fact> difference_facts(const Check& check, const Difference& difference) {
  constexpr size_t kMostOthers = 6;
  std::vector<Fact> facts;
  if (difference.count > 1) {
    const size_t shown = std::min(difference.others.size(), kMostOthers);
    const char* lead_in = shown == 0 ? "" : shown + 1 < difference.count ? ", such as" : ":";
    Fact alike{"alike", {counted(difference.count - 1, "more case") + lead_in}};
    for (size_t i = 0; i < shown; ++i) {
      const Value& other = difference.others[i];
      Value input = other;
      if (input.is(Kind::Record)) std::erase_if(input.record(), is_about_outcome);
      alike.lines.push_back(call_notation(check.name, input, 100));
      if (other.find("legacy"))
        alike.lines.back() +=
            fmt::format(": {} became {}", notation(other["legacy"], 40), notation(other["replacement"], 40));
    }
    facts.push_back(std::move(alike));
  }
  if (!difference.from.empty()) facts.push_back({"from", {origin_phrase(difference.from)}});
  if (!difference.hint.empty()) facts.push_back({"hint", visible_lines(difference.hint)});
  if (!difference.waiver.empty()) facts.push_back({"waiver", {visible(difference.waiver)}});
  return facts;
}

std::string approve_command(const Difference& difference) {
  // People paste this into a shell, and a report that was read from a file may hold any id.
  const std::string& id = difference.id;
  const bool plain = !id.empty() && id.size() <= 64 && id.find_first_not_of("0123456789abcdef") == std::string::npos;
  return fmt::format(R"(understudy approve {} --reason "..." --approved-by "...")", plain ? id : "ID");
}

std::string left_out_phrase(size_t count, std::string_view noun) {
  return counted(count, fmt::format("more {}", noun)) + " left out; --format json has all";
}

}  // namespace understudy
