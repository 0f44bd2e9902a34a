#include "synthesize/static/guard_contracts.hpp"

#include <algorithm>

#include "bundles/asserted.hpp"
#include "bundles/error.hpp"
#include "bundles/text.hpp"
#include "sources/terms/guards.hpp"

namespace understudy::statics {
namespace {

using Guards = std::map<std::string, std::vector<Contract::Raises>>;  // by operation

constexpr std::string_view kStatic = "static:";

Guards read_guards(const Head& head, const std::vector<fs::path>& sources, const LegacySource& legacy,
                   const fs::path& root) {
  Guards found;
  for (const Subject& subject : head.subjects) {
    const std::vector<const FunctionDefinition*> functions = legacy.functions_of(subject);
    for (const FunctionDefinition* function : functions) {
      const bool only = std::ranges::count(functions, function->name, &FunctionDefinition::name) == 1;
      if (!only || !subject.find(function->name) || !std::ranges::count(sources, function->file)) continue;
      for (const auto& [when, error, line] : guards_of(*function, legacy.definitions())) {
        found[subject.name + "." + function->name].push_back(
            {Expression(when, call_names()), error,
             fmt::format("{}{}:{}", kStatic, function->file.lexically_relative(root).string(), line)});
      }
    }
  }
  return found;
}

bool contradicts(const Step& step, const Contract::Raises& guard) {
  const Value args = step.call.args, kwargs = step.call.kwargs;
  if (!guard.when.holds({{"args", &args}, {"kwargs", &kwargs}})) return false;
  const Value* error = find(step.seen, "error");
  return !error || (!find(step.seen, kAsserted) && (*error)["type"] != guard.error);
}

}  // namespace

std::string add_guard_contracts(Head& head, const ExampleSet& examples, const std::vector<fs::path>& sources,
                                const LegacySource& legacy, const fs::path& root) {
  Guards guards = read_guards(head, sources, legacy, root);
  for (size_t i = 0; i < examples.size() && !guards.empty(); ++i) {
    for (const Step& step : parse_example(examples[i]).steps) {
      const auto own = guards.find(step.call.name());
      if (own == guards.end()) continue;
      std::erase_if(own->second, [&](const Contract::Raises& guard) {
        if (!contradicts(step, guard)) return false;
        head.gaps.push_back({"contradicted", own->first, guard.from.substr(kStatic.size()),
                             "an example contradicts this guard clause, so it is no contract",
                             "check that this is the source that was recorded"});
        return true;
      });
    }
  }
  size_t count = 0;
  std::vector<Contract>& contracts = head.declared.contracts;
  for (const auto& [op, raises] : guards) {
    if (raises.empty()) continue;
    const auto declared = std::ranges::find(contracts, op, &Contract::op);
    Contract& contract = declared == contracts.end() ? contracts.emplace_back(Contract{op}) : *declared;
    contract.raises.insert(contract.raises.end(), raises.begin(), raises.end());
    count += raises.size();
  }
  return fmt::format("Made {} from the guard clauses of {}.\n", counted(count, "error contract"),
                     counted(sources.size(), "source file"));
}

}  // namespace understudy::statics
