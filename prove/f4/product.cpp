// A product's claims. domain.cpp has its inputs.
#include "prove/f4/product.hpp"

#include <algorithm>

#include "prove/f4/effects.hpp"

namespace understudy::f4 {

using namespace symbolic;
using smt::truth;

namespace {

void observe(const Datum& datum, Term when, Terms& observed, int depth = 0) {
  for (const Piece& piece : datum.pieces()) {
    const Term holds = when && piece.when;
    observed.push_back(holds);
    if (piece.term.exists() && !piece.term.is(smt::Sort::Ratio))
      observed.push_back(pick(holds, piece.term, zero_of(piece.term->sort)));
    for (const Datum& field : piece.fields) observe(field, holds, observed, depth);
    if (piece.items)
      observe(piece.items(any_position(depth)), holds && any_position(depth) < piece.term, observed, depth + 1);
  }
}

// True of every real dict and set. It is said of the first keys, so that the solver's inputs can be run.
Term keys_differ(const Datum& argument) {
  constexpr int kKeys = 12;
  Terms all;
  for (const Piece& piece : argument.pieces()) {
    if (piece.shape->wire != ir::Wire::Collection) continue;
    const Piece& entries = piece.fields[0].pieces()[0];
    std::vector<Datum> keys;
    for (int at = 0; at < kKeys; ++at) {
      const Datum entry = entries.items(smt::integer(at));
      const Datum key = piece.shape->name == "Set" ? entry : entry.pieces()[0].field("0");
      for (const Datum& earlier : keys) all.push_back(implies(smt::integer(at) < entries.term, !equal(earlier, key)));
      keys.push_back(key);
    }
  }
  return all_of(all);
}

}  // namespace

bool Claim::is_summary() const {
  return std::ranges::any_of(
      sides, [](const Behaviour& side) { return !side.recursions.empty() || !loops_in(side.steps).empty(); });
}

Behaviour Product::behaviour(Role role, int depth, smt::Deadline deadline, bool& is_lost) const {
  const Half& half = pair_.halves[role];
  const Execution how{conventions_,
                      depth,
                      options_.ints,
                      [&](const ir::Callee& callee) {
                        const std::string name = legacy_name(callee, role);
                        return is_left_out(name, callee.target.empty(), options_) ? "" : name;
                      },
                      answer_items_[role],
                      deadline};
  Stop stop{Stop::Kind::Unsupported, truth(true), {half.file, half.definition.node.line()}, "this function"};
  try {
    if (half.translation.functions.empty() || arguments[role].size() != half.types.size())
      throw smt::TooLarge(stop.text);
    return execute(half.translation, arguments[role], how);
  } catch (const smt::TooLarge& problem) {
    stop.text = problem.what();
  }
  is_lost = true;
  return {.steps = {stop}, .returns = truth(false), .raises = truth(false), .trace = smt::integer(0)};
}

Term Product::agreement(const Behaviour& legacy, const Behaviour& replacement) const {
  const bool same_language = pair_.same_language();
  Term errors = alike(legacy.error_type, replacement.error_type, false) &&
                alike(legacy.error_message, replacement.error_message, same_language);
  for (const auto& [type, others] : setting_.adapter.errors) {
    const auto is_named = [&](const Datum& datum, Role role, const std::string& name) {
      return equal(datum, literal(conventions_, pair_.halves[role].front_end->text, name));
    };
    Terms allowed;
    for (const std::string& other : others) allowed.push_back(is_named(replacement.error_type, kReplacement, other));
    errors = pick(is_named(legacy.error_type, kLegacy, type), any_of(allowed), errors);
  }
  const bool is_mapped = pair_.mapping.result && !replacement.returns.is_false();
  const Datum result = is_mapped ? computed(*pair_.mapping.result, replacement.result) : replacement.result;
  Terms all = {same(legacy.trace, replacement.trace), implies(legacy.raises, replacement.raises),
               implies(legacy.raises, errors), implies(legacy.returns, replacement.returns),
               implies(legacy.returns, alike(legacy.result, result, same_language))};
  if (pair_.mapping.args && !(legacy.changed.empty() && replacement.changed.empty())) {
    ir::unsupported({}, "changing an argument under a mapping");
  }
  for (size_t at = 0; at < arguments[kLegacy].size(); ++at) {
    if (!legacy.changed.contains(at) && !replacement.changed.contains(at)) continue;
    const auto after = [&](const Behaviour& side, Role role) {
      return side.changed.contains(at) ? side.changed.at(at) : arguments[role].at(at);
    };
    all.push_back(alike(after(legacy, kLegacy), after(replacement, kReplacement), same_language));
  }
  return all_of(all);
}

Claim Product::claim(int depth, smt::Deadline deadline) const {
  using enum Stop::Kind;
  Claim made;
  for (const Role role : kRoles) made.sides[role] = behaviour(role, depth, deadline, made.is_lost);
  auto& [legacy, replacement] = made.sides;
  Term agrees = truth(true);
  const auto give_up = [&, &steps = replacement.steps](std::string what) {
    const Half& half = pair_.halves[kReplacement];
    steps.insert(steps.begin(),
                 Stop{Unsupported, truth(true), {half.file, half.definition.node.line()}, std::move(what)});
  };
  try {
    if (!made.is_lost) agrees = agreement(legacy, replacement);
  } catch (const ir::Unsupported& problem) {
    give_up(problem.what);
  } catch (const smt::TooLarge& problem) {
    give_up(problem.what());
  }
  const auto either = [&](Stop::Kind kind) {
    const Term first = stopped(made.sides[kLegacy].steps, kind);
    return first || stopped(made.sides[kReplacement].steps, kind);
  };
  made.assumed = admitted && !stopped(legacy.steps, Undefined);
  made.assumed = made.assumed && !either(Excluded);
  for (const Datum& argument : arguments[kLegacy]) made.assumed = made.assumed && keys_differ(argument);
  made.unsupported = either(Unsupported);
  made.cut = either(Cut);
  made.differs = !agrees;
  for (const Behaviour& side : made.sides) {
    observe(side.result, side.returns, made.observed);
    observe(side.error_type, side.raises, made.observed);
    observe(side.error_message, side.raises, made.observed);
    for (const auto& [at, datum] : side.changed) observe(datum, side.returns, made.observed);
    made.observed.push_back(side.trace);
  }
  return made;
}

}  // namespace understudy::f4
