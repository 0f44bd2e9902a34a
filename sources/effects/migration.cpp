#include "sources/effects/migration.hpp"

#include <algorithm>

#include "bundles/text.hpp"
#include "sources/terms/definitions.hpp"

namespace understudy::effects {
namespace {

const std::string kTopLevel = "$program.$load";

// Replay compares mutation and errors, and Net stands for Fetch in every language.
bool is_compared(const Fact& fact) {
  return fact.kind == Fact::Kind::Effect && !is_among(fact.effect.name, {"Mutate", "Throw", "Fetch"});
}

class Side {
 public:
  Side(const Head& head, const std::vector<fs::path>& files, const fs::path& root, std::vector<std::string> externals) {
    std::vector<Input> inputs;
    for (const fs::path& file : files) {
      const bool fits = !family_of(file).empty() && (inputs.empty() || family_of(file) == family_of(inputs[0].path));
      if (!fits || !fs::is_regular_file(file)) continue;
      const fs::path path = fs::canonical(file);
      if (std::ranges::count(inputs, path, &Input::path) == 0) inputs.push_back({path});
    }
    for (const External& external : head.declared.externals) {
      if (external.operations.empty()) externals.push_back(external.target);
      for (const std::string& operation : external.operations) externals.push_back(operation);
    }
    Settings settings{default_table(root)};
    for (const std::string& name : externals) settings.cut.insert(name.substr(name.find_last_of(".:") + 1));
    inputs_ = inputs.size();
    if (inputs_ > 0) analysis = std::make_unique<Analysis>(inputs, settings);
  }

  std::vector<const Function*> functions(const std::string& name) const {
    std::vector<const Function*> found;
    for (size_t i = 0; name == kTopLevel && i < inputs_; ++i)
      found.push_back(&analysis->modules()[i].functions.front());
    return name == kTopLevel || !analysis ? found : analysis->find(terms::with_dots(name), inputs_);
  }

  std::unique_ptr<Analysis> analysis;

 private:
  size_t inputs_ = 0;
};

Record description(const Analysis& analysis, const std::vector<const Function*>& functions) {
  std::set<std::string> found, unknown;
  for (const Function* function : functions) {
    unknown.merge(analysis.unknown_calls(*function));
    for (const Fact& fact : analysis.of(*function).facts) {
      if (is_compared(fact)) found.insert(fact.effect.text());
      // What an argument does is the caller's.
      if (fact.kind == Fact::Kind::Pending && fact.place->root->position != Variable::kSelf)
        unknown.erase(fact.effect.name);
    }
  }
  return {
      {"effects", found.empty() ? Value::from_strings({"none"}) : Value::from_strings({found.begin(), found.end()})},
      {"unknown", Value::from_strings({unknown.begin(), unknown.end()})}};
}

void add_texts(std::vector<std::string>& texts, const Value& list) {
  for (const Value& text : list.is(Kind::List) ? list.list() : List()) {
    if (text.is(Kind::String) && std::ranges::count(texts, text.string()) == 0) texts.push_back(text.string());
  }
}

// Only a variable's name means the same in every language; other scopes are left alone.
Fit fit_among(const Effect& effect, const std::vector<std::string>& before) {
  Fit best = Fit::No;
  for (const std::string& text : before) {
    for (const Allowance& one : parse_bound(text)) {
      if (one.name == effect.name) best = std::max(best, effect.name == "Env" ? fit(effect, one, {}) : Fit::Yes);
    }
  }
  return best;
}

// What the legacy's source showed of an operation.
struct Past {
  std::vector<std::string> effects, elsewhere, unknown;
};

std::string doubt_about(const Effect& effect, const Past& past) {
  if (fit_among(effect, past.effects) == Fit::Unsure) return "whose variables may be more than the legacy's";
  if (fit_among(effect, past.elsewhere) != Fit::No) return "which the legacy had only in other operations";
  if (past.unknown.empty()) return "";
  return "which the legacy had only if it came from " + abridged(joined(past.unknown, ", "), 200);
}

void add_gains(std::vector<Gain>& gains, const std::string& op, Past past, const Analysis& analysis,
               const std::vector<const Function*>& functions) {
  if (past.effects.size() > 1) std::erase(past.effects, "none");
  std::set<std::string> seen;
  for (const Function* function : functions) {
    for (const Fact& fact : analysis.of(*function).facts) {
      if (!is_compared(fact) || fit_among(fact.effect, past.effects) == Fit::Yes ||
          !seen.insert(fact.effect.text()).second)
        continue;
      gains.push_back({op, fact.effect.text(), past.effects, analysis.chain(fact), doubt_about(fact.effect, past)});
    }
  }
}

}  // namespace

Record legacy_effects(const Head& head, const std::vector<fs::path>& files, const fs::path& root) {
  const Side legacy(head, files, root, {});
  if (!legacy.analysis) return {};
  Record stored = {{kTopLevel, description(*legacy.analysis, legacy.functions(kTopLevel))}};
  for (const Subject& subject : head.subjects) {
    for (const Operation& operation : subject.operations) {
      const std::string name = operation.name == "$new" ? std::string(kConstructor) : operation.name;
      const auto functions = legacy.functions(subject.target + (subject.target.empty() ? "" : ".") + name);
      if (!functions.empty())
        stored.push_back({subject.name + "." + operation.name, description(*legacy.analysis, functions)});
    }
  }
  return stored;
}

std::vector<Gain> gained_effects(const Head& head, const Record& legacy, const std::vector<fs::path>& files,
                                 const fs::path& root, const Renaming& renaming,
                                 const std::vector<std::string>& externals, Blind& blind) {
  const Side replacement(head, files, root, externals);
  std::vector<Gain> gains;
  const auto compare = [&](const std::string& op, const std::string& name, const std::string& subject) {
    const auto functions = replacement.functions(name);
    if (op != kTopLevel && !op.ends_with(".$new") && (functions.empty() || !find(legacy, op)))
      blind.operations.push_back(op);
    if (functions.empty() || !find(legacy, op)) return;
    // An effect may move between loading, a constructor and the calls that need it.
    const bool early = op == kTopLevel || op.ends_with(".$new");
    Past past;
    for (const auto& [key, stored] : legacy) {
      const bool is_own = key == op || key == kTopLevel || key == subject + ".$new";
      if (is_own || early) add_texts(is_own ? past.effects : past.elsewhere, stored["effects"]);
      if (key == op) add_texts(past.unknown, stored["unknown"]);
    }
    add_gains(gains, op, past, *replacement.analysis, functions);
    std::vector<std::string> calls;
    add_texts(calls, Value(description(*replacement.analysis, functions))["unknown"]);
    blind.calls.insert(calls.begin(), calls.end());
  };
  compare(kTopLevel, kTopLevel, "");
  for (const Subject& subject : head.subjects) {
    for (const Operation& operation : subject.operations)
      compare(subject.name + "." + operation.name, renaming(subject, operation), subject.name);
  }
  return gains;
}

std::vector<Gain> gained_effects(const Analysis& before, const Analysis& after, const std::string& op) {
  const auto functions_of = [&](const Analysis& side) {
    return op == "$load" ? std::vector{&side.modules().front().functions.front()} : side.find(op, 1);
  };
  if (functions_of(before).empty()) return {};
  const Value stored = description(before, functions_of(before));
  Past past;
  add_texts(past.effects, stored["effects"]);
  add_texts(past.unknown, stored["unknown"]);
  std::vector<Gain> gains;
  add_gains(gains, op, past, after, functions_of(after));
  return gains;
}

}  // namespace understudy::effects
