// What is known before each pass of a loop, besides its invariants: facts that follow from how the loop counts, and
// guesses, which are used only once they are shown to be invariants.
#include <algorithm>

#include "prove/contracts/induction.hpp"
#include "prove/contracts/numbers.hpp"

namespace understudy::contracts {

using namespace smt;

namespace {

constexpr size_t kMaxQuantities = 8, kMaxBounds = 8;

// What the loop's test keeps from being negative.
Term distance_in(Term test) {
  const bool is_negated = test.exists() && test.is(Op::Not);
  const Term inner = is_negated ? test[0] : test;
  if (!inner.exists() || (!inner.is(Op::Less) && !inner.is(Op::Same)) || !inner[0].is(Sort::Int)) return {};
  return is_negated ? inner[0] - inner[1] : inner[1] - inner[0];
}

}  // namespace

Term Induction::Quantity::step() const { return normalised(at[kAfter] - at[kBefore]); }

// A counter of fixed width seldom wraps around, since the loop's test stops it first.
Term Induction::unwrapped(Term before, Term after) const {
  if (normalised(after - before).is(Op::Constant) || !std::isfinite(before->range.high)) return after;
  for (const Term next : {before + integer(1), before - integer(1)}) {
    if (after != wrap(next, before->range)) continue;
    const Deadline deadline = std::chrono::steady_clock::now() + std::chrono::seconds(1);
    if (solve({{after_.reach, !same(after, next)}}, deadline).is(Answer::Kind::Unsatisfiable)) return next;
  }
  return after;
}

void Induction::find_quantities() {
  for (const ir::Var variable : written_) {
    Quantity made{variable};
    const std::array<const State*, 3> states = {&entry_.state_, &before_, &after_};
    for (size_t moment = 0; moment < states.size(); ++moment) {
      const Slot& slot = states[moment]->slots[variable];
      if (slot.value && slot.is_set.is_true()) made.at[moment] = size_of(*slot.value);
    }
    if (!std::ranges::all_of(made.at, &Term::exists)) continue;
    made.at[kAfter] = unwrapped(made.at[kBefore], made.at[kAfter]);
    quantities_.push_back(made);
  }
}

// Nothing unless it is a sum of quantities, and of what the loop leaves alone.
Term Induction::at_moment(Term sum, Moment moment) const {
  const Linear linear(sum);
  Term total = linear.constant;
  for (const auto& [id, part] : linear.parts) {
    const auto own = std::ranges::find(quantities_, part.first, [](const Quantity& each) { return each.at[kBefore]; });
    const auto is_new = [&](Term each) { return each.is(Op::Input) && each->id > first_term_; };
    if (own == quantities_.end() && std::ranges::any_of(subterms({part.first}), is_new)) return {};
    total = total + (own == quantities_.end() ? part.first : own->at[moment]) * part.second;
  }
  return total;
}

Term Induction::guess(const std::function<Term(Moment)>& holds) {
  if (entry_.is_quiet_ || holds(kBefore).is_true() || holds(kEntry).is_false()) return truth(true);
  const Term is_on = fresh_truth();
  entry_.attempt_->guesses.push_back(
      {is_on, (entry_.state_.reach && !holds(kEntry)) || (after_.reach && !holds(kAfter))});
  return implies(is_on, holds(kBefore));
}

// That a variable never has one of its shapes, or is a natural number as its `type` says.
Term Induction::guessed_shapes() {
  const std::array<const State*, 3> states = {&entry_.state_, &before_, &after_};
  Terms all;
  for (const ir::Var variable : written_) {
    if (std::ranges::any_of(states, [&](const State* each) { return !each->slots[variable].value; })) continue;
    const auto never = [&](const std::function<Term(const Case&)>& test) {
      all.push_back(guess([&](Moment moment) { return !where(*states[moment]->slots[variable].value, test); }));
    };
    const std::vector<Case>& cases = before_.slots[variable].value->cases;
    for (size_t at = 0; at < cases.size() && cases.size() > 1; ++at)
      never([&](const Case& each) { return truth(ir::same_shape(each.shape, cases[at].shape)); });
    const std::vector<ir::Variable>& variables = entry_.routine_->function->variables;
    if (variable < std::ssize(variables) && entry_.routine_->contract->has_type(variables[variable].name, "nat")) {
      never([](const Case& each) { return each.is(ir::Sort::Int) ? each.scalar < integer(0) : truth(false); });
    }
  }
  return all_of(all);
}

Term Induction::guessed_bounds(Term distance) {
  Terms all, bounds = {integer(0)};
  for (const auto& [name, variable] : loop_->scope) {
    const auto& value = entry_.state_.slots[variable].value;
    if (value && !types_.contains(variable) && size_of(*value).exists() && bounds.size() < kMaxBounds)
      bounds.push_back(size_of(*value));
  }
  for (int64_t floor = -1; distance.exists() && floor <= 0; ++floor) {
    all.push_back(
        guess([&](Moment m) { return least(at_moment(distance, kEntry), integer(floor)) <= at_moment(distance, m); }));
  }
  const size_t count = std::min(quantities_.size(), kMaxQuantities);
  for (size_t first = 0; first < count; ++first) {
    const std::array<Term, 3>& a = quantities_[first].at;
    bounds.push_back(a[kEntry]);
    for (const Term bound : bounds) {
      all.push_back(guess([&](Moment m) { return a[m] <= bound; }));
      all.push_back(guess([&](Moment m) { return a[m] < bound; }));
      all.push_back(guess([&](Moment m) { return bound <= a[m]; }));
    }
    bounds.pop_back();
    for (size_t second = 0; second < count; ++second) {
      if (first == second) continue;
      const std::array<Term, 3>& b = quantities_[second].at;
      all.push_back(guess([&](Moment m) { return a[m] - a[kEntry] <= b[m] - b[kEntry]; }));
      all.push_back(guess([&](Moment m) { return a[m] - a[kEntry] <= b[kEntry] - b[m]; }));
      all.push_back(guess([&](Moment m) { return a[m] <= b[m]; }));
      const Term da = quantities_[first].step(), db = quantities_[second].step();
      const auto is_fixed = [&](Term step) {
        return at_moment(step, kBefore).exists() && at_moment(step, kBefore) == at_moment(step, kEntry);
      };
      const bool share_passes = first < second && !is_fixed(da) && !is_fixed(db);
      for (size_t third = 0; share_passes && third < count; ++third) {
        const std::array<Term, 3>& c = quantities_[third].at;
        const Term dc = quantities_[third].step();
        if (!dc.is(Op::Constant)) continue;
        all.push_back(
            guess([&](Moment m) { return same((a[m] - a[kEntry] + b[m] - b[kEntry]) * dc, c[m] - c[kEntry]); }));
      }
      if (first < second && is_fixed(da) && is_fixed(db)) {
        all.push_back(guess([&](Moment m) { return same((a[m] - a[kEntry]) * db, (b[m] - b[kEntry]) * da); }));
      }
    }
  }
  return all_of(all);
}

// That the `requires` goes on holding of the parameters, and that the `ensures` holds of the result so far: for the
// arguments, or for as much of their lists as has been read.
Term Induction::guessed_contract(const Quantity* counter) {
  const Routine& routine = *entry_.routine_;
  const std::array<const State*, 3> states = {&entry_.state_, &before_, &after_};
  const auto read_so_far = [&](Moment moment) {
    Values values = entry_.arguments_;
    for (Symbolic& value : values) {
      const SequencePtr list = value.cases.size() == 1 ? value.cases[0].list : nullptr;
      if (list)
        value = of_list(sliced(list, integer(0), greatest(integer(0), least(counter->at[moment], list->length))));
    }
    return values;
  };
  Terms all;
  bool writes_parameter = false;
  for (const auto& [name, variable] : loop_->scope) {
    if (!types_.contains(variable) || !entry_.state_.slots[variable].value) continue;
    writes_parameter |= std::ranges::count(routine.parameters, name) > 0;
    if (!routine.returns(variable)) continue;
    for (const Clause& clause : routine.contract->postconditions) {
      const auto holds = [&, result = variable](Moment moment, const Values& arguments) {
        return entry_.postcondition(clause, *states[moment]->slots[result].value, arguments);
      };
      all.push_back(guess([&](Moment moment) { return holds(moment, entry_.arguments_); }));
      if (counter) all.push_back(guess([&](Moment moment) { return holds(moment, read_so_far(moment)); }));
    }
  }
  for (const Clause& clause : routine.contract->preconditions) {
    if (!writes_parameter) break;
    all.push_back(guess([&](Moment moment) {
      Walker walker = entry_;
      walker.state_ = *states[moment];
      return truth_of(clause, walker.vocabulary(loop_->scope));
    }));
  }
  return all_of(all);
}

void Induction::hope_to_end(Term distance) {
  if (entry_.is_quiet_ || entry_.routine_->counter_of(*loop_) >= 0 || !entry_.clauses_of(*loop_, "decreases").empty())
    return;
  Hope& hope = entry_.attempt_->hopes.emplace_back(
      Hope{{}, loop_->place.text() + ": the loop is assumed to end; add `decreases`."});
  for (int sign = 1; distance.exists() && sign >= -1; sign -= 2) {
    const Term before = distance * integer(sign), after = at_moment(distance, kAfter) * integer(sign);
    hope.failures.push_back(after_.reach && !(integer(0) <= before && after < before));
  }
}

Term Induction::summary(Term test) {
  Terms all;
  if (after_.reach.is_false()) {
    for (const ir::Var variable : written_) {
      const Slot& slot = entry_.state_.slots[variable];
      if (slot.value)
        all.push_back(implies(slot.is_set, identical(entry_.theory(), *before_.slots[variable].value, *slot.value)));
    }
    return all_of(all);
  }
  find_quantities();
  Term distance = distance_in(test);
  if (distance.exists() && !at_moment(distance, kAfter).exists()) distance = {};
  hope_to_end(distance);
  const ir::Var hidden = entry_.routine_->counter_of(*loop_);
  const bool infers = entry_.clauses_of(*loop_, "invariant").empty();
  const Quantity* counter = nullptr;
  for (const Quantity& each : quantities_) {
    const Term step = each.step(), moved = each.at[kBefore] - each.at[kEntry];
    if (!step.is(Op::Constant) || step == integer(0) || !before_.slots[each.variable].value->cases[0].is(ir::Sort::Int))
      continue;
    all.push_back(integer(0) <= moved * step);
    if (infers)
      all.push_back(
          same(integer_operation(Op::FloorModulo, moved, step * integer(step->range.low < 0 ? -1 : 1)), integer(0)));
    const bool is_tested = distance.exists() && Linear(distance).parts.contains(each.at[kBefore]->id);
    if (step * step == integer(1) && (each.variable == hidden || (hidden < 0 && (!counter || is_tested))))
      counter = &each;
  }
  all.push_back(guessed_shapes());
  if (infers) all.push_back(guessed_bounds(distance) && guessed_contract(counter));
  if (!counter || (!infers && hidden < 0)) return all_of(all);
  const History pass_at = history(*counter);
  all.push_back(same(counter->at[kBefore], counter->at[kEntry]) ||
                pass_at(counter->at[kBefore] - counter->step()).after.reach);
  if (infers) all.push_back(earlier_passes(*counter, pass_at));
  return all_of(all);
}

}  // namespace understudy::contracts
