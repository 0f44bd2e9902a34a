// Calls: in line, by the callee's contract, and from within a contract.
#include <algorithm>

#include "bundles/text.hpp"
#include "prove/contracts/walker.hpp"

namespace understudy::contracts {

using namespace smt;
using ir::Statement;

namespace {

constexpr int kDepthOfSearch = 6, kDepthOfRun = 150, kTypingRounds = 12;

std::vector<ir::Type> types_of(const Values& values) {
  std::vector<ir::Type> types;
  std::ranges::transform(values, std::back_inserter(types), type_of);
  return types;
}

bool changes_arguments(const Routine& routine) { return std::ranges::count(routine.function->changes, true) > 0; }

bool has_recursion(Library& library, const ir::Translation& translation) {
  for (size_t at = 0; at < translation.functions.size(); ++at) {
    if (library.routine(translation, at).is_recursive()) return true;
  }
  return false;
}

}  // namespace

Walker Walker::aside(const Routine& routine, Values arguments) const {
  Walker made(*attempt_, routine, std::move(arguments), truth(true));
  made.is_quiet_ = made.is_exact_ = true;
  return made;
}

// The shapes that the result can have. For recursion they grow, from none, until a walk adds nothing to any.
const Attempt::ResultType& Walker::result_type(const std::vector<ir::Type>& arguments) const {
  std::deque<Attempt::ResultType>& all = attempt_->result_types;
  const Routine& routine = attempt_->library.translated(routine_->definition(), arguments);
  for (const Attempt::ResultType& each : all) {
    if (each.routine == &routine && each.arguments == arguments) return each;
  }
  const size_t first = all.size();
  const Attempt::ResultType& own = all.emplace_back(Attempt::ResultType{&routine, arguments});
  if (std::exchange(attempt_->is_typing, true)) return own;
  for (int round = 0, changes = 1; changes > 0; ++round) {
    changes = 0;
    for (size_t at = first; at < all.size(); ++at) {
      if (round > kTypingRounds || all.size() > first + 100) throw TooLarge("the type of a result keeps growing");
      Values any;
      for (const ir::Type& type : all[at].arguments)
        any.push_back(unknown(theory(), type, fresh_signature("argument"), {.is_exact = true}));
      Walker walker = aside(*all[at].routine, any);
      walker.walk();
      const ir::Type type = ir::join(all[at].type, type_of(walker.result()));
      changes += type != all[at].type || walker.has_gap_ != all[at].has_gap;
      all[at].type = type;
      all[at].has_gap = walker.has_gap_;
    }
  }
  attempt_->is_typing = false;
  return own;
}

// The result's shapes when the program runs. With exact integers there may be more, such as a quotient too large to
// round.
ir::Type Walker::type_within_range() const {
  Values any;
  for (const ir::Type& type : routine_->declared) any.push_back(unknown(theory(), type, fresh_signature("argument")));
  Walker walker(*attempt_, attempt_->library.translated(routine_->definition()), any, truth(true));
  walker.is_quiet_ = true;
  walker.walk();
  return type_of(walker.result());
}

// A contract can speak of a function's result only if the arguments settle it.
bool Walker::is_pure() const {
  const Contract& contract = *routine_->contract;
  return contract.is_pure ||
         (contract.is_extern && attempt_->proved.contract->called.contains(routine_->function->name));
}

void Walker::list_trust() const {
  const std::string place = routine_->function->place.text(), name = "`" + routine_->function->name + "`";
  if (routine_->contract->is_extern) {
    attempt_->assumptions.insert(place + ": the contract of " + name +
                                 ", which is `extern`, is trusted; it throws nothing and changes no argument" +
                                 (is_pure() ? ", and equal arguments give equal results." : "."));
  } else if (is_pure() && !routine_->is_deterministic) {
    attempt_->assumptions.insert(place + ": " + name + " is trusted to be `pure`: equal arguments give equal results.");
  }
}

// Two calls with one signature give one result.
Signature Walker::signature() const {
  if (!routine_->is_deterministic && !is_pure()) return fresh_signature("result");
  Signature made{routine_->function->place.text() + ":" + std::to_string(routine_->function->place.column)};
  for (const Symbolic& each : arguments_) made.add(each);
  return made;
}

// A condition that says that `result` is what the body gives. For a function that may not end, it always holds, and
// says so only where a measure shrinks; otherwise it holds just where the function returns.
Term Walker::unfolding(const Symbolic& result) const {
  const bool is_total = routine_->is_recursive() || routine_->has_open_loops || routine_->contract->is_extern;
  Signature name = signature() / " returns ";
  name.add(result);
  const Term holds = input(name.name, Sort::Bool, {}, name.arguments);
  theory().define(holds, [walker = aside(*routine_, arguments_), result, holds, is_total]() mutable {
    const Routine& routine = *walker.routine_;
    if (routine.contract->is_extern) {
      Terms all;
      for (const Clause& clause : routine.contract->postconditions)
        all.push_back(walker.postcondition(clause, result, walker.arguments_));
      return holds && implies(walker.precondition(), all_of(all));
    }
    if (routine.has_open_loops) return holds;
    walker.walk();
    for (const Raised& each : walker.raised_) walker.failed_ = walker.failed_ || each.state.reach;
    const Term returns = walker.returns();
    return (returns || walker.failed_) && implies(returns, identical(walker.theory(), result, walker.result())) &&
           (is_total ? holds : same(holds, returns));
  });
  return holds;
}

Symbolic Walker::in_contract() const {
  const Routine& routine = *routine_;
  const Contract& contract = *routine.contract;
  const bool is_simple =
      !routine.is_recursive() && !routine.has_loops && contract.postconditions.empty() && !contract.is_extern;
  if (routine.has_open_loops || has_recursion(attempt_->library, *routine.translation)) {
    attempt_->assumptions.insert(routine.function->place.text() + ": `" + routine.function->name +
                                 "` returns where a condition calls it, with no error and no index out of range.");
  }
  const auto is_known = [](const Symbolic& each) {
    return std::ranges::all_of(Signature().add(each).arguments, [](Term term) { return term.is(Op::Constant); });
  };
  if (attempt_->mode != Mode::Prove || is_simple ||
      (!contract.is_extern && !routine.is_recursive() && !routine.has_loops &&
       std::ranges::all_of(arguments_, is_known))) {
    Walker walker = aside(routine, arguments_);
    walker.walk();
    return pick(walker.returns(), walker.result(), anything());
  }
  const Attempt::ResultType& known = result_type(types_of(arguments_));
  if ((known.has_gap && (routine.is_recursive() || routine.has_open_loops)) || known.type.is(ir::Sort::Never))
    return anything();
  list_trust();
  const Symbolic result = unknown(theory(), known.type, signature() / ir::describe(known.type), {.is_exact = true});
  return pick(unfolding(result), result, anything());
}

// Any measure will do for soundness, so long as a function keeps to one. The first argument that changes suggests it.
Term Walker::guessed_measure(const Values& arguments, const Values& next) const {
  const auto [found, is_new] = attempt_->measures.try_emplace(routine_->function->node.text().data(), -1, -1);
  auto& [added, taken] = found->second;
  const int count = static_cast<int>(std::min(arguments_.size(), next.size()));
  const auto change = [&](int at) {
    return size_of(next[at]).exists() && size_of(arguments_[at]).exists()
               ? normalised(size_of(next[at]) - size_of(arguments_[at]))
               : Term();
  };
  for (int at = count - 1; is_new && at >= 0; --at) {
    if (!change(at).exists() || change(at) == integer(0)) continue;
    const bool grows = change(at).is(Op::Constant) && change(at)->range.low > 0;
    added = at;
    taken = grows ? at : -1;
    for (int other = count - 1; grows && other >= 0; --other) {
      if (change(other) == integer(0)) added = other;
    }
  }
  const auto size = [&](int at) {
    return at < 0 ? integer(0) : at < std::ssize(arguments) ? size_of(arguments[at]) : Term();
  };
  return size(added).exists() && size(taken).exists() ? size(added) - size(taken) : Term();
}

void Walker::require_progress(const Statement& statement, const Walker& callee) {
  const Node own = routine_->function->node;
  if (!callee.routine_->reaches(own) || attempt_->is_typing) return;
  const bool is_direct = callee.routine_->function->node == own;
  const std::optional<Clause>& measure = routine_->contract->measure;
  Term shrinks = truth(false);
  if (is_direct && measure) {
    shrinks = decreases(value_of(*measure, vocabulary(parameters(arguments_))),
                        value_of(*measure, callee.vocabulary(callee.parameters(callee.arguments_))));
    if (!is_exact_)
      return require(shrinks, statement.place, "decreases",
                     measure->quoted() + " is negative or does not shrink at this call");
  } else if (is_direct && attempt_->mode == Mode::Prove) {
    const Term before = guessed_measure(arguments_, callee.arguments_),
               after = guessed_measure(callee.arguments_, callee.arguments_);
    if (before.exists() && after.exists()) shrinks = integer(0) <= before && after < before;
  }
  if (attempt_->mode != Mode::Prove) return;
  if (is_exact_) return require(shrinks, statement.place, "", "");
  if (!is_quiet_)
    attempt_->hopes.push_back(
        {{state_.reach && !shrinks}, statement.place.text() + ": the recursion is assumed to end; add `decreases`."});
}

void Walker::call_inline(const Statement& statement, Walker& callee) {
  if (depth_ >= (state_.reach.is_true() || attempt_->mode == Mode::Prove ? kDepthOfRun : kDepthOfSearch)) {
    if (state_.reach.is_true() || attempt_->mode == Mode::Prove) throw TooLarge("calls nest too deeply");
    return trust(truth(false));
  }
  callee.state_.reach = state_.reach;
  callee.walk();
  failed_ = failed_ || callee.failed_;
  has_gap_ |= callee.has_gap_;
  for (const Raised& each : callee.raised_) {
    State state{each.state.reach, state_.slots};
    for (size_t at = 1; at < statement.variables.size(); ++at) {
      if (statement.variables[at] >= 0) state.slots[statement.variables[at]] = each.state.slots[at - 1];
    }
    raised_.push_back({state, each.type, each.message, each.place});
  }
  state_.reach = callee.returns();
  state_.set(statement.variables[0], callee.result());
  const Values finals = callee.finals();
  for (size_t at = 1; at < statement.variables.size(); ++at) {
    if (statement.variables[at] >= 0) state_.set(statement.variables[at], finals[at - 1]);
  }
}

void Walker::call_by_contract(const Statement& statement, const Walker& callee) {
  const Routine& routine = *callee.routine_;
  const Contract& contract = *routine.contract;
  const bool is_proved = !is_exact_ && !contract.is_extern;
  const Attempt::ResultType& known = callee.result_type(is_proved ? routine.declared : types_of(callee.arguments_));
  has_gap_ |= known.has_gap;
  // No proof has shown that it does not throw.
  if (is_exact_ && is_caught_ && !contract.is_extern) {
    const Term throws = fresh_truth();
    const auto any_text = [&] { return unknown(theory(), routine.language->text, fresh_signature("error")); };
    raised_.push_back({{state_.reach && throws, state_.slots}, any_text(), any_text(), statement.place});
    state_.reach = state_.reach && !throws;
  }
  if (known.type.is(ir::Sort::Never) || (known.has_gap && contract.is_extern)) {
    if (attempt_->is_typing) state_.reach = truth(false);
    return give_up(statement.place, "the result of `" + routine.function->name + "` cannot be translated");
  }
  Symbolic result = unknown(theory(), known.type, callee.signature() / ir::describe(known.type), {.is_exact = true});
  callee.list_trust();
  if (is_proved) attempt_->relied_on.push_back(routine.definition());
  if (!attempt_->is_typing) {
    if (is_exact_ || contract.is_pure || contract.postconditions.empty()) trust(callee.unfolding(result));
    for (const Clause& clause : contract.postconditions) {
      if (!is_exact_) trust(callee.postcondition(clause, result, callee.arguments_));
    }
  }
  const auto is_double = [](const Case& each) { return ir::same_shape(each.shape, kDouble); };
  if (is_proved && !routine.is_recursive() && !attempt_->is_typing && result.cases.size() > 1 &&
      std::ranges::any_of(result.cases, is_double) &&
      !std::ranges::count(shapes_of(callee.type_within_range()), kDouble)) {
    trust(!where(result, [&](const Case& each) { return truth(is_double(each)); }));
    result = by_case(result, [&](const Case& each) { return is_double(each) ? Symbolic() : alone(each); });
  }
  for (Case& each : result.cases) {
    if (is_exact_ || !ir::same_shape(each.shape, kWhole)) continue;
    trust(implies(each.when, lies_in(each.scalar, kExactInDouble)));
    each.scalar = promise(each.scalar, kExactInDouble);
  }
  state_.set(statement.variables[0], result);
}

void Walker::call(const Statement& statement) {
  Values arguments;
  for (const ir::Expr& each : statement.values) arguments.push_back(value(each, statement.place));
  if (state_.reach.is_false()) return;
  const Routine& routine = attempt_->library.routine(*routine_->translation, statement.function);
  const Contract& contract = *routine.contract;
  const std::string name = "`" + routine.function->name + "`";
  Walker callee(*attempt_, routine, arguments, state_.reach);
  callee.is_quiet_ = is_quiet_;
  callee.is_exact_ = is_exact_;
  callee.is_caught_ = is_caught_;
  callee.depth_ = depth_ + 1;
  callee.last_head_ = last_head_;
  if (!is_exact_) {
    std::vector<std::string> texts;
    for (const std::string& each : routine.parameters) {
      if (contract.has_type(each, "nat")) texts.push_back(each + " >= 0");
    }
    for (const Clause& clause : contract.preconditions) texts.push_back(clause.text);
    require(callee.precondition(), statement.place, "requires",
            name + " is called against its `requires " + joined(texts, " && ") + "`");
  }
  require_progress(statement, callee);
  if (state_.reach.is_false()) return;
  if (attempt_->mode == Mode::Search && contract.is_extern) return trust(truth(false));
  const bool is_abstract = routine.is_recursive() || contract.is_extern;
  if (attempt_->mode != Mode::Prove || (!is_abstract && (is_exact_ || contract.postconditions.empty())))
    return call_inline(statement, callee);
  // What an `extern` promises of its arguments alone, it can keep only by changing them.
  const bool speaks_of_change =
      contract.is_extern && std::ranges::any_of(types_of(arguments), ir::is_reference) &&
      (contract.called.contains("old") || !std::ranges::all_of(contract.postconditions, &Clause::names_result));
  Term fits = truth(!changes_arguments(routine) && !speaks_of_change);
  if (!is_exact_ && !contract.is_extern) {
    fits = fits && truth(!routine.undeclared && routine.declared.size() == arguments.size());
    for (size_t at = 0; at < arguments.size() && !fits.is_false(); ++at)
      fits = fits && conforms(theory(), arguments[at], routine.declared[at]);
  }
  if (is_abstract)
    give_up(statement.place, name + " may change an argument, or be given one that is not of its declared type", fits);
  // No proof has shown that its gaps are out of reach, and past them it may give or change anything.
  if (!is_exact_ && !fits.is_false() && attempt_->library.is_passed_over(routine.function->node) &&
      callee.result_type(routine.declared).has_gap) {
    if (is_abstract) return give_up(statement.place, name + " has no `verify`, and not all of it can be translated");
    fits = truth(false);
  }
  // The contract was proved for the declared types alone. For other arguments, the callee is known by its body.
  State other{is_abstract ? truth(false) : state_.reach && !fits, state_.slots};
  state_.reach = state_.reach && fits;
  if (!state_.reach.is_false()) call_by_contract(statement, callee);
  if (other.reach.is_false()) return;
  std::swap(state_, other);
  call_inline(statement, callee);
  state_.merge(other);
}

}  // namespace understudy::contracts
