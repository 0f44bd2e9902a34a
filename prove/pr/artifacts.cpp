// What `pr --artifacts` leaves for a CI job to keep.
#include <algorithm>
#include <set>

#include "bundles/json.hpp"
#include "bundles/text.hpp"
#include "prove/pr/review.hpp"
#include "reports/writers.hpp"

namespace understudy::pr {
namespace {

constexpr size_t kTopDifferences = 10, kLongestName = 120;

Record named(const Affected& function) {
  return {{"name", function.name.empty() ? Value() : Value::from_bytes(function.name)},
          {"file", Value::from_bytes(function.file.after.empty() ? function.file.before : function.file.after)}};
}

// Distinct also where a file system ignores case.
std::string folder_name(const Check& check, std::set<std::string>& taken) {
  std::string name = check.name.substr(0, kLongestName);
  std::ranges::replace_if(
      name, [](unsigned char c) { return !std::isalnum(c) && c != '_' && c != '.'; }, '-');
  const auto take = [&](const std::string& wanted) { return taken.insert(lower_case(wanted)).second; };
  std::string chosen = name;
  for (int number = 2; !take(chosen); ++number) chosen = name + "-" + std::to_string(number);
  return chosen;
}

Record counterexample(const Difference& difference) {
  return {{"id", difference.id},
          {"at", difference.at},
          {"input", difference.input},
          {"legacy", difference.legacy},
          {"replacement", difference.replacement}};
}

void write_function(const f4::Proof& proof, const fs::path& folder) {
  const auto keep = [&](const char* name, const std::string& content) {
    content.empty() ? void(fs::remove(folder / name)) : write_file(folder / name, content);
  };
  const std::vector<Difference>& differences = proof.check.differences;
  keep("result.json", json_report({.checks = {proof.check}}, false));
  keep("counterexample.json", differences.empty() ? "" : to_json(counterexample(differences.front())) + "\n");
  keep("query.smt2", proof.smtlib);
}

}  // namespace

void write_artifacts(const Review& review, const fs::path& folder) {
  List analysed, skipped, differences;
  Record verdicts = {{"no_difference_found", 0}, {"difference_found", 0}, {"inconclusive", 0}, {"skipped", 0}};
  std::vector<double> times;
  std::set<std::string> taken;
  for (const auto& [function, proof, is_analysed] : review.outcomes) {
    const std::string_view verdict = verdict_name(proof.check.verdict());
    set(verdicts, verdict, find(verdicts, verdict)->integer() + 1);
    Record entry = named(function);
    entry.push_back({"verdict", verdict});
    if (proof.check.reason) entry.push_back({"reason", Value::from_bytes(*proof.check.reason)});
    if (!is_analysed) {
      skipped.emplace_back(entry);
      continue;
    }
    const std::string own = "functions/" + folder_name(proof.check, taken);
    write_function(proof, folder / own);
    times.push_back(proof.time.count());
    entry.insert(entry.end(), {{"seconds", proof.time.count()}, {"artifacts", own}});
    analysed.emplace_back(entry);
    if (proof.check.differences.empty() || differences.size() == kTopDifferences) continue;
    Record shown = named(function);
    std::ranges::copy(counterexample(proof.check.differences.front()), std::back_inserter(shown));
    differences.emplace_back(shown);
  }
  std::ranges::sort(times);
  const Record summary = {{"schema", 1},
                          {"verdict", verdict_name(review.report.verdict())},
                          {"mode", review.mode},
                          {"base", review.base},
                          {"head", review.head},
                          {"analysed", analysed},
                          {"skipped", skipped},
                          {"verdicts", verdicts},
                          {"p95_seconds", times.empty() ? Value() : Value(times[(times.size() * 95 + 99) / 100 - 1])},
                          {"top_differences", differences}};
  write_file(folder / "pr-summary.json", to_json(summary) + "\n");
}

}  // namespace understudy::pr
