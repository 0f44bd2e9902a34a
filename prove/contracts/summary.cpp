// What is known before each pass of a loop, besides its invariants: facts that follow from how the loop counts, and
// guesses, which are used only once they are shown to be invariants.
#include <algorithm>

#include "prove/contracts/collections.hpp"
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

SequencePtr list_in(const State& state, ir::Var variable) {
  const auto& value = state.slots[variable].value;
  return value && value->cases.size() == 1 ? value->cases[0].list : nullptr;
}

// That `at` is a value that the counter had before an earlier pass.
Term is_earlier(Term start, Term now, Term step, Term at) {
  return step == integer(1) ? start <= at && at < now : now < at && at <= start;
}

}  // namespace

Term Induction::Quantity::step() const { return normalised(at[kAfter] - at[kBefore]); }

void Induction::find_quantities() {
  for (const ir::Var variable : written_) {
    Quantity made{variable};
    const std::array<const State*, 3> states = {&entry_.state_, &before_, &after_};
    for (size_t moment = 0; moment < states.size(); ++moment) {
      const Slot& slot = states[moment]->slots[variable];
      if (slot.value && slot.is_set.is_true()) made.at[moment] = size_of(*slot.value);
    }
    if (made.at[kEntry].exists() && made.at[kBefore].exists() && made.at[kAfter].exists()) quantities_.push_back(made);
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

// A pass with the counter at some value, and the other variables at any.
Induction::History Induction::history(const Quantity& counter) const {
  const auto known = std::make_shared<std::map<uint32_t, Pass>>();
  return [self = *this, variable = counter.variable, known](Term at) -> const Pass& {
    if (const auto found = known->find(at->id); found != known->end()) return found->second;
    Walker walker = self.entry_;
    walker.is_quiet_ = true;
    State before = self.any_state();
    const Case& own = before.slots[variable].value->cases[0];
    before.set(variable, scalar(own.shape, at));
    before.reach = truth(true);
    walker.state_ = before;
    walker.run_body(*self.loop_);
    return (*known)[at->id] = {before, walker.state_};
  };
}

// For a list to which a pass adds at most one item, as in `map` and `filter`.
Term Induction::collected(ir::Var variable, const Quantity& counter, const History& pass_at) {
  const SequencePtr start = list_in(entry_.state_, variable), list = list_in(before_, variable),
                    next = list_in(after_, variable);
  if (!start || !list || !next || next->shorter != list) return truth(true);
  Theory& theory = entry_.theory();
  const Term from = counter.at[kEntry], now = counter.at[kBefore], step = counter.step(), passes = (now - from) * step;
  // That the pass at `source` added the item at `position`; or with none, that it added nothing.
  const auto adds = [=, &theory](Term source, Term position) {
    const Pass& pass = pass_at(source);
    const SequencePtr grown = pass.after.reach.is_false() ? nullptr : list_in(pass.after, variable);
    if (!grown || grown->shorter != list_in(pass.before, variable))
      return pass.after.reach && (position.exists() ? fresh_truth() : truth(true));
    return pass.after.reach &&
           (position.exists() ? grown->grew && identical(theory, list->at(position), grown->last) : !grown->grew);
  };
  const Term keeps_start = theory.each_position(
      start->length, [=, &theory](Term at) { return identical(theory, list->at(at), start->at(at)); });
  if (next->grew.is_true()) {
    return keeps_start && same(list->length, start->length + passes) &&
           theory.each_position(passes, [=](Term count) { return adds(from + count * step, start->length + count); });
  }
  const std::string sources = Pool::fresh("source"), targets = Pool::fresh("target");
  const auto source = [=](Term at) { return input(sources, Sort::Int, {}, {at}); };
  const auto is_added = [=](Term at) { return start->length <= at && at < list->length; };
  const Term have_sources = theory.forall(Sort::Int, [=](Term at) {
    return implies(is_added(at), is_earlier(from, now, step, source(at)) && adds(source(at), at));
  });
  const Term are_in_order = theory.forall(Sort::Int, [=, &theory](Term a) {
    return theory.forall(Sort::Int, [=](Term b) {
      return implies(is_added(a) && is_added(b) && a < b, source(a) * step < source(b) * step);
    });
  });
  const Term miss_none = theory.forall(Sort::Int, [=](Term at) {
    const Term target = input(targets, Sort::Int, {}, {at});
    return implies(is_earlier(from, now, step, at), adds(at, {}) || (is_added(target) && adds(at, target)));
  });
  const Term count = count_passing(theory, passes, [=](Term number) {
    const Pass& pass = pass_at(from + number * step);
    const SequencePtr grown = pass.after.reach.is_false() ? nullptr : list_in(pass.after, variable);
    return grown && grown->shorter == list_in(pass.before, variable) ? grown->grew : fresh_truth();
  });
  return keeps_start && same(list->length, start->length + count) && count <= passes && have_sources && are_in_order &&
         miss_none;
}

// For a variable such as a running maximum: some pass set it, and it has moved only one way.
Term Induction::running_value(const Quantity& each, const Quantity& counter, const History& pass_at) {
  if (!each.at[kAfter].is(Op::If) || list_in(before_, each.variable) || entry_.is_quiet_) return truth(true);
  const Term from = counter.at[kEntry], now = counter.at[kBefore], step = counter.step(), value = each.at[kBefore];
  const auto size = [variable = each.variable](const State& state) {
    const Term found = state.reach.is_false() ? Term() : size_of(*state.slots[variable].value);
    return found.exists() ? found : input(Pool::fresh("size"), Sort::Int);
  };
  const Term when = input(Pool::fresh("last change"), Sort::Int);
  const Pass& last = pass_at(when);
  Term all = same(value, each.at[kEntry]) || (is_earlier(from, now, step, when) && last.after.reach &&
                                              same(size(last.after), value) && !same(size(last.before), value));
  for (const Term sign : {integer(1), integer(-1)}) {
    const Term is_on = fresh_truth();
    entry_.attempt_->guesses.push_back({is_on, after_.reach && each.at[kAfter] * sign < value * sign});
    all = all && implies(is_on, entry_.theory().forall(Sort::Int, [=](Term at) {
            return implies(is_earlier(from, now, step, at),
                           pass_at(at).after.reach && size(pass_at(at).after) * sign <= value * sign);
          }));
  }
  return all;
}

Term Induction::earlier_passes(const Quantity& counter, const History& pass_at) {
  Terms all = {entry_.theory().forall(Sort::Int, [at = counter.at, step = counter.step(), pass_at](Term earlier) {
    return implies(is_earlier(at[kEntry], at[kBefore], step, earlier), pass_at(earlier).after.reach);
  })};
  for (const ir::Var variable : written_) all.push_back(collected(variable, counter, pass_at));
  for (const Quantity& each : quantities_) all.push_back(running_value(each, counter, pass_at));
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
  if (infers) all.push_back(guessed_bounds(distance));
  if (!counter || (!infers && hidden < 0)) return all_of(all);
  const History pass_at = history(*counter);
  all.push_back(same(counter->at[kBefore], counter->at[kEntry]) ||
                pass_at(counter->at[kBefore] - counter->step()).after.reach);
  if (infers) all.push_back(earlier_passes(*counter, pass_at));
  return all_of(all);
}

}  // namespace understudy::contracts
