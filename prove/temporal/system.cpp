#include "prove/temporal/system.hpp"

#include <algorithm>

#include "bundles/error.hpp"
#include "bundles/text.hpp"
#include "prove/contracts/lowering.hpp"

namespace understudy::temporal {

using namespace smt;
using contracts::malformed;
using contracts::Symbolic;

namespace {

bool is_name_part(char c) { return std::isalnum(static_cast<unsigned char>(c)) || c == '_' || c == '$'; }

// The name before `mark`, and the rest.
std::pair<std::string, std::string> named_part(std::string_view text, char mark, const ir::Place& place,
                                               std::string_view example) {
  const size_t at = text.find(mark);
  const std::string_view name = trimmed(text.substr(0, at));
  const auto is_allowed = [](char c) { return is_name_part(c) || c == '-'; };
  if (at == std::string_view::npos || name.empty() || !std::ranges::all_of(name, is_allowed))
    malformed(place, fmt::format("write this as in `{}`", example));
  return {std::string(name), std::string(trimmed(text.substr(at + 1)))};
}

// At the commas that are in no brackets.
std::vector<std::string> updates_in(std::string_view text) {
  std::vector<std::string> parts(!text.empty());
  int depth = 0;
  for (const char c : text) {
    depth += (c == '(' || c == '[') - (c == ')' || c == ']');
    c == ',' && depth == 0 ? parts.emplace_back() : parts.back() += c;
  }
  return parts;
}

template <typename Item>
size_t position_of(const std::vector<Item>& items, const std::string& name, std::string_view what,
                   const ir::Place& place) {
  std::vector<std::string> names;
  std::ranges::transform(items, std::back_inserter(names), &Item::name);
  const auto found = std::ranges::find(names, name);
  if (found == names.end())
    malformed(place, fmt::format("there is no {} \"{}\"{}", what, name, suggestion(name, names)));
  return found - names.begin();
}

template <typename Item>
void add_once(std::vector<Item>& items, Item item, const ir::Place& place) {
  if (std::ranges::count(items, item.name, &Item::name)) malformed(place, "\"" + item.name + "\" is declared twice");
  items.push_back(std::move(item));
}

void add_action(System& system, const std::string& text, const ir::Place& place) {
  constexpr std::string_view kExample = "action name: x' = x + 1, y' = 0";
  const auto [name, updates] = named_part(text, ':', place, kExample);
  Action action{name, place};
  for (const std::string& update : updates_in(updates)) {
    const auto [variable, rest] = named_part(update, '\'', place, kExample);
    if (!rest.starts_with('=')) malformed(place, fmt::format("write this as in `{}`", kExample));
    const size_t at = position_of(system.variables, variable, "state variable", place);
    if (!action.updates.try_emplace(at, variable + "' =", std::string(trimmed(rest.substr(1))), place).second)
      malformed(place, "\"" + variable + "\" is assigned twice");
  }
  add_once(system.actions, std::move(action), place);
}

void add(System& system, const Directive& directive, const ir::Place& place) {
  if (directive.name == "action") return add_action(system, directive.text, place);
  if (directive.name == "state") {
    const auto [name, type] = named_part(directive.text, ':', place, "state x: int");
    if (type != "int" && type != "bool") malformed(place, "a state variable is an `int` or a `bool`");
    add_once(system.variables, {name, type == "int" ? Sort::Int : Sort::Bool}, place);
  } else if (directive.name == "init") {
    const auto [name, value] = named_part(directive.text, '=', place, "init x = 0");
    std::optional<Clause>& start = system.variables[position_of(system.variables, name, "state variable", place)].start;
    if (start) malformed(place, "\"" + name + "\" has two initial values");
    start.emplace("init " + name + " =", value, place);
  } else {
    const auto [name, text] = named_part(directive.text, ':', place, directive.name + " name: x >= 0");
    Clause clause(directive.name + " " + name + ":", text, place);
    if (directive.name == "always") return add_once(system.properties, {name, std::move(clause)}, place);
    system.actions[position_of(system.actions, name, "action", place)].guards.push_back(std::move(clause));
  }
}

Symbolic lowered(const System& system, const Clause& clause, const Terms& state) {
  contracts::Theory theory(true);
  contracts::Vocabulary words{&theory, ir::string_type(ir::Units::Utf16)};
  for (size_t at = 0; at < state.size(); ++at) {
    words.names[system.variables[at].name] =
        contracts::scalar(state[at].is(Sort::Int) ? contracts::kWhole : ir::bool_type(), state[at]);
  }
  Symbolic value = contracts::value_of(clause, std::move(words));
  const Terms parts = subterms(contracts::Signature().add(value).arguments), known = subterms(state);
  const auto is_foreign = [&](Term each) { return each.is(Op::Input) && !std::ranges::count(known, each); };
  const auto is_unknown = [](const contracts::Case& each) { return each.is(ir::Sort::Opaque); };
  if (std::ranges::any_of(parts, is_foreign) || std::ranges::any_of(value.cases, is_unknown)) {
    throw contracts::Obstacle{clause.place, clause.quoted() + " cannot be translated"};
  }
  return value;
}

}  // namespace

bool is_temporal(const Directive& directive) {
  return directive.uneffect && is_among(directive.name, {"state", "init", "action", "action_when", "always"});
}

System::System(const CheckedFile& file) {
  for (const std::string_view name : {"state", "init", "action", "action_when", "always"}) {
    for (const Directive& each : file.directives) {
      if (is_temporal(each) && each.name == name) add(*this, each, {file.path, each.line, each.column});
    }
  }
}

Terms System::any_state(const std::string& suffix) const {
  Terms state;
  for (const Variable& each : variables) state.push_back(input(each.name + suffix, each.sort));
  return state;
}

std::pair<Term, Term> System::value_in(const Clause& clause, Sort sort, const Terms& state) const {
  const Symbolic value = lowered(*this, clause, state);
  const ir::Sort wanted = sort == Sort::Int ? ir::Sort::Int : ir::Sort::Bool;
  const Term is_faulty = where(value, [&](const contracts::Case& each) { return truth(!each.is(wanted)); });
  if (is_faulty.is_true()) {
    malformed(clause.place,
              clause.quoted() + (sort == Sort::Int ? " gives no integer; `Math.floor(a / b)` divides whole numbers"
                                                   : " gives no Boolean"));
  }
  return {scalar_of(value, wanted), is_faulty};
}

Term System::truth_in(const Clause& clause, const Terms& state) const {
  return contracts::is_truthy(lowered(*this, clause, state));
}

Term System::is_initial(const Terms& state) const {
  Terms all;
  for (size_t at = 0; at < variables.size(); ++at) {
    const std::optional<Clause>& start = variables[at].start;
    if (!start) continue;
    const auto [value, is_faulty] = value_in(*start, variables[at].sort, state);
    if (!is_faulty.is_false()) throw contracts::Obstacle{start->place, start->quoted() + " may have no value"};
    all.push_back(same(state[at], value));
  }
  return all_of(all);
}

Move System::move(const Action& action, const Terms& state) const {
  Move made{truth(true), state, truth(false)};
  for (const Clause& guard : action.guards) made.is_enabled = made.is_enabled && truth_in(guard, state);
  for (const auto& [at, update] : action.updates) {
    const auto [value, is_faulty] = value_in(update, variables[at].sort, state);
    made.next[at] = value;
    made.is_faulty = made.is_faulty || (made.is_enabled && is_faulty);
  }
  made.is_enabled = made.is_enabled && !made.is_faulty;
  return made;
}

}  // namespace understudy::temporal
