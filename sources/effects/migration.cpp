#include "sources/effects/migration.hpp"

#include <algorithm>

#include "bundles/text.hpp"
#include "sources/effects/early_reads.hpp"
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

// Whether its callers may supply only names that the legacy read too, as to `setting(name)` or `parse(process.env)`.
bool is_left_to_callers(const Fact& fact, const Analysis& analysis, const std::vector<const Function*>& operations) {
  const Fact* source = &fact;
  while (source->callee) source = &analysis.of(*source->callee).facts[source->source];
  const auto is_supplied = [](const Atom& atom) {
    return atom.kind == Atom::Kind::Function || atom.kind == Atom::Kind::Text;
  };
  const Op& at = *source->at;
  if (at.kind == Op::Kind::Call && std::ranges::any_of(at.in[0]->cell.values, is_supplied)) return true;
  const Op* name = at.kind == Op::Kind::Call ? (at.in.size() > 2 ? at.in[2] : nullptr) : at.in.back();
  if (!name || name->kind != Op::Kind::Read || !name->variable) return false;
  const auto& parameters = at.function->parameters;
  return std::ranges::any_of(name->cell.values, is_supplied) ||
         (std::ranges::count(operations, at.function) == 0 &&
          std::ranges::count(parameters, name->name, &Variable::name) > 0);
}

std::string doubt_about(const Effect& effect, const Past& past) {
  if (fit_among(effect, past.elsewhere) == Fit::Yes) return "which the legacy had only in other operations";
  if (past.unknown.empty()) return "";
  return "which the legacy had only if it came from " + abridged(joined(past.unknown, ", "), 200);
}

void add_gains(std::vector<Gain>& gains, const std::string& op, Past past, const Analysis& analysis,
               const std::vector<const Function*>& functions, const std::vector<EarlyRead>& early = {}) {
  if (past.effects.size() > 1) std::erase(past.effects, "none");
  std::set<std::string> seen;
  const auto add = [&](const Fact& fact) -> Gain* {
    if (!is_compared(fact) || fit_among(fact.effect, past.effects) == Fit::Yes ||
        !seen.insert(fact.effect.text()).second)
      return nullptr;
    return &gains.emplace_back(
        Gain{op, fact.effect.text(), past.effects, analysis.chain(fact), doubt_about(fact.effect, past)});
  };
  const auto leave_open = [](Gain& gain, std::string doubt) {
    gain.is_open = gain.doubt.empty();
    if (gain.is_open) gain.doubt = std::move(doubt);
  };
  for (const Function* function : functions) {
    for (const Fact& fact : analysis.of(*function).facts) {
      Gain* gain = add(fact);
      if (gain &&
          std::max(fit_among(fact.effect, past.effects), fit_among(fact.effect, past.elsewhere)) == Fit::Unsure &&
          is_left_to_callers(fact, analysis, functions))
        leave_open(*gain, "whose variables may be more than the legacy's");
    }
  }
  for (const auto& [fact, is_certain] : early) {
    Gain* gain = add(fact);
    if (!gain) continue;
    const Function& user = *functions.front();
    gain->chain.insert(gain->chain.begin(), {user.module->path, user.node.line(), user.node.column(),
                                             user.name + " uses what was read before it was called"});
    if (!is_certain) leave_open(*gain, "whose result may reach this operation, where the legacy had none");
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
  std::optional<EarlyReads> reads;
  const auto compare = [&](const std::string& op, const std::string& name, const std::string& subject) {
    const auto functions = replacement.functions(name);
    if (op != kTopLevel && !op.ends_with(".$new") && (functions.empty() || !find(legacy, op)))
      blind.operations.push_back(op);
    if (functions.empty() || !find(legacy, op)) return;
    // An effect may move between loading, a constructor and the calls that need it.
    const bool early = op == kTopLevel || op.ends_with(".$new");
    Past past;
    std::vector<std::string> all;
    for (const auto& [key, stored] : legacy) {
      const bool is_own = key == op || key == kTopLevel || key == subject + ".$new";
      if (is_own || early) add_texts(is_own ? past.effects : past.elsewhere, stored["effects"]);
      add_texts(all, stored["effects"]);
      if (key == op) add_texts(past.unknown, stored["unknown"]);
    }
    // Only one that moved is held against the operations that use it. Any other is a gain where it is.
    const auto has_moved = [&](const Fact& fact) {
      return is_compared(fact) && fit_among(fact.effect, all) == Fit::Yes &&
             fit_among(fact.effect, past.effects) != Fit::Yes;
    };
    if (!reads) reads.emplace(*replacement.analysis);
    add_gains(gains, op, past, *replacement.analysis, functions,
              early ? std::vector<EarlyRead>() : reads->used_by(functions, has_moved));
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
