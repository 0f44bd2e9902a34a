#include "verify/effect_runner.hpp"

#include "bundles/text.hpp"
#include "search/gained_effect.hpp"

namespace understudy {
namespace {

std::string replacement_name(const Adapter& adapter, const Subject& subject, const Operation& operation) {
  std::string target = subject.target, name = operation.name == kNew ? "constructor" : operation.name;
  if (const auto mapped = adapter.subjects.find(subject.name); mapped != adapter.subjects.end()) {
    target = mapped->second.target.value_or(target);
    const auto mapping = mapped->second.operations.find(operation.name);
    if (mapping != mapped->second.operations.end() && !mapping->second.call.empty()) name = mapping->second.call;
  }
  return target.empty() ? name : target + "." + name;
}

}  // namespace

std::vector<Check> check_effects(ComparisonRun& run, const fs::path& root, Report& notes) {
  const Head& head = run.bundle.head();
  if (head.effects.empty()) return {};
  const Program& program = run.adapter.replacement;
  std::vector<fs::path> files;
  for (const std::string& word : program.words) {
    if (program.form == Program::Form::Require) files.push_back(program.root / word);
  }
  std::vector<std::string> externals;
  effects::Blind blind;
  for (const auto& [name, mapping] : run.adapter.externals) {
    if (!mapping.call.empty()) externals.push_back(mapping.call);
  }
  const auto renaming = [&](const Subject& subject, const Operation& operation) {
    return replacement_name(run.adapter, subject, operation);
  };
  std::vector<Check> checks;
  for (const effects::Gain& gain :
       effects::gained_effects(head, head.effects, files, root, renaming, externals, blind)) {
    if (checks.empty() || checks.back().name != gain.op) checks.push_back({gain.op, "f0", "effects", 1});
    enter_gain(gain, checks.back(), run.waivers, notes.gaps);
  }
  std::erase_if(checks,
                [](const Check& check) { return check.differences.empty() && check.waived.empty() && !check.reason; });
  for (const std::string& op : blind.operations)
    notes.gaps.push_back(
        {"effects", op, "", "its effects were not compared, as its source was not found on both sides"});
  const std::string calls = abridged(joined({blind.calls.begin(), blind.calls.end()}, ", "), 200);
  notes.assumptions.push_back(
      fmt::format("The calls that the replacement's source does not resolve{} add no effect to the legacy's.",
                  calls.empty() ? "" : " (" + calls + ")"));
  return checks;
}

}  // namespace understudy
