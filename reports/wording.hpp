// The phrases that all formats share. Each is fit to show, as visible.hpp means it, and of bounded length.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "reports/report.hpp"

namespace understudy {

struct Level {
  std::string_view name;
  std::string_view method;
  std::string_view claim;  // what a check that passes has shown
};

constexpr std::array<Level, 5> kLevels{{
    {"f0", "replay", "Every example in the bundle matches."},
    {"f1", "generated inputs", "The generated inputs met the contracts, or matched the legacy."},
    {"f2", "bounded exhaustive", "No input of the stated finite domain differs."},
    {"f3", "model", "The replacement conforms to the learned state machine, up to the stated extra states."},
    {"f4", "proof", "No input of the stated domain differs, and the translation was validated by running."},
}};

// "Difference found".
std::string_view verdict_phrase(Verdict verdict);
// "4 checks: 3 passed, 1 failed; 1,204 cases run".
std::string totals_phrase(const Report& report);
// How --fail-under came out; empty unless it is below 100.
std::string fail_under_sentence(const Report& report);

// The word under which the totals count a check: "passed", "failed", "waived", "skipped" or "inconclusive".
std::string_view standing(const Check& check);
// "f0 replay".
std::string method_phrase(const Check& check);
// "412 cases, 17 differing, 2 excluded".
std::string cases_phrase(const Check& check);
// Its scope, or nothing.
std::string scope_phrase(const Check& check);
// Why it was skipped or could not be finished; empty if neither.
std::string reason_text(const Check& check);

// "Words.split differs at return[0]".
std::string difference_title(const Check& check, const Difference& difference);
// What stands for the expected side: "legacy", or "contract".
std::string_view expected_side(const Difference& difference);
// "the test test_quotes", from Difference::from.
std::string origin_phrase(std::string_view from);

// A labelled fact about a difference or a run.
struct Fact {
  std::string_view label;
  std::vector<std::string> lines;
};

// The programs and the bundle, where they are known.
std::vector<Fact> compared_facts(const Report& report);
// What comes before the diff: the call, or the steps.
Fact call_fact(const Check& check, const Difference& difference);
// What follows the diff: like inputs, where the example came from, the hint and the waiver.
std::vector<Fact> difference_facts(const Check& check, const Difference& difference);

constexpr std::string_view kApproveAdvice = "If a difference is intended, waive it by its id:";
std::string approve_command(const Difference& difference);

// "12 more gaps left out; --format json has all".
std::string left_out_phrase(size_t count, std::string_view noun);

}  // namespace understudy
