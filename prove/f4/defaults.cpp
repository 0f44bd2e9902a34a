#include "prove/f4/defaults.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace understudy::f4 {
namespace {

bool is_named_by_a_condition(const Setting& setting, const Pair& pair, size_t argument) {
  const auto names_it = [&](const Expression& condition) {
    return condition.text().find(fmt::format("args[{}]", argument)) != std::string::npos;
  };
  return std::ranges::any_of(setting.head.declared.contracts,
                             [&](const Contract& each) {
                               return applies_to(each.op, pair.name()) &&
                                      std::ranges::any_of(each.requirements, names_it);
                             }) ||
         std::ranges::any_of(setting.waivers, [&](const Waiver& each) {
           return each.op == pair.name() && each.when && names_it(*each.when);
         });
}

}  // namespace

ShorterCalls::ShorterCalls(const Setting& setting, const Options& options, const Pairing& pairing, Library& library,
                           const Pair& whole) {
  const auto& [legacy, replacement] = whole.halves;
  for (size_t omitted = 1; omitted <= legacy.optional_parameters() && excluded.empty(); ++omitted) {
    const size_t given = legacy.positional_arguments() - omitted;
    // Then the whole call's domain has the missing argument already.
    if (whole.same_language() &&
        std::ranges::count(shapes_of(legacy.types[given]), ir::Wire::Undefined, &ir::Type::wire))
      continue;
    const bool is_shared =
        whole.same_language() || given + replacement.optional_parameters() >= replacement.parameters.size();
    if (is_shared && !whole.mapping.args && !is_named_by_a_condition(setting, whole, given)) {
      pairs.emplace_back(setting, options, pairing, library, omitted);
    } else {
      excluded = legacy.parameters[given].name;
    }
  }
}

Proof ShorterCalls::extended(Proof whole, const std::function<Proof(const Pair&)>& decide) const {
  Check& check = whole.check;
  if (!excluded.empty()) check.excluded.push_back({"calls that leave out `" + excluded + "`", 1});
  List defaults;
  for (const Pair& pair : pairs) {
    if (check.verdict() != Verdict::NoDifferenceFound) break;
    const Half& legacy = pair.halves[kLegacy];
    const std::string& name = legacy.parameters[legacy.positional_arguments()].name;
    Proof shorter = decide(pair);
    shorter.check.cases += check.cases;
    std::ranges::move(check.waived, std::back_inserter(shorter.check.waived));
    if (shorter.check.reason)
      shorter.check.reason = fmt::format("where `{}` is left out, {}", name, *shorter.check.reason);
    if (shorter.check.verdict() != Verdict::NoDifferenceFound) return shorter;
    check.cases = shorter.check.cases;
    check.waived = std::move(shorter.check.waived);
    for (const std::string& each : shorter.check.assumptions) {
      if (!std::ranges::count(check.assumptions, each)) check.assumptions.push_back(each);
    }
    defaults.insert(defaults.begin(), name);
    set(check.scope, "optional", defaults);
  }
  return whole;
}

}  // namespace understudy::f4
