// What the earlier passes of a counting loop did: what they found, appended, overwrote and added up.
#include "prove/contracts/collections.hpp"
#include "prove/contracts/induction.hpp"

namespace understudy::contracts {

using namespace smt;

namespace {

SequencePtr list_in(const State& state, ir::Var variable) {
  const auto& value = state.slots[variable].value;
  return value && value->cases.size() == 1 ? value->cases[0].list : nullptr;
}

// That `at` is a value that the counter had before an earlier pass.
Term is_earlier(Term start, Term now, Term step, Term at) {
  return step == integer(1) ? start <= at && at < now : now < at && at <= start;
}

}  // namespace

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
  const Term count = sum_over(theory, passes, [=](Term number) {
    const Pass& pass = pass_at(from + number * step);
    const SequencePtr grown = pass.after.reach.is_false() ? nullptr : list_in(pass.after, variable);
    return one_if(grown && grown->shorter == list_in(pass.before, variable) ? grown->grew : fresh_truth());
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

// For a list in which each pass writes the item at the counter, and no other.
Term Induction::overwritten(ir::Var variable, const Quantity& counter, const History& pass_at) {
  const SequencePtr start = list_in(entry_.state_, variable), list = list_in(before_, variable),
                    next = list_in(after_, variable);
  const auto writes_only = [](const SequencePtr& before, const SequencePtr& after, Term at) {
    const auto is_stored = [&](const SequencePtr& each) {
      return each == before || (each->made.how == Sequence::Made::Stored && each->made.a == before &&
                                normalised(each->made.at - at) == integer(0));
    };
    return after->made.how == Sequence::Made::Chosen ? is_stored(after->made.a) && is_stored(after->made.b)
                                                     : is_stored(after);
  };
  if (!start || !list || !next || !writes_only(list, next, counter.at[kBefore])) return truth(true);
  Theory& theory = entry_.theory();
  return same(list->length, start->length) &&
         theory.each_position(list->length, [=, &theory, moments = counter.at, step = counter.step()](Term at) {
           const Pass& pass = pass_at(at);
           const SequencePtr was = list_in(pass.before, variable),
                             became = pass.after.reach.is_false() ? nullptr : list_in(pass.after, variable);
           const Term is_written = !was || !became ? truth(true)
                                                   : identical(theory, was->at(at), start->at(at)) &&
                                                         identical(theory, became->at(at), list->at(at));
           return pick(is_earlier(moments[kEntry], moments[kBefore], step, at), is_written,
                       identical(theory, list->at(at), start->at(at)));
         });
}

// For a total, where the contract speaks of one.
Term Induction::summed(const Quantity& each, const Quantity& counter, const History& pass_at) {
  const std::set<std::string>& called = entry_.attempt_->proved.contract->called;
  const bool is_wanted = called.contains("sum") || called.contains("reduce") || called.contains("filter");
  if (!is_wanted || each.step().is(Op::Constant) || list_in(before_, each.variable)) return truth(true);
  const Term from = counter.at[kEntry], step = counter.step();
  const Predicate addend = [=, variable = each.variable](Term number) {
    const Pass& pass = pass_at(from + number * step);
    const Term after = pass.after.reach.is_false() ? Term() : size_of(*pass.after.slots[variable].value);
    return after.exists() ? increase(size_of(*pass.before.slots[variable].value), after)
                          : input(Pool::fresh("size"), Sort::Int);
  };
  return same(each.at[kBefore],
              each.at[kEntry] + sum_over(entry_.theory(), (counter.at[kBefore] - from) * step, addend));
}

Term Induction::earlier_passes(const Quantity& counter, const History& pass_at) {
  Terms all = {entry_.theory().forall(Sort::Int, [at = counter.at, step = counter.step(), pass_at](Term earlier) {
    return implies(is_earlier(at[kEntry], at[kBefore], step, earlier), pass_at(earlier).after.reach);
  })};
  for (const ir::Var variable : written_)
    all.push_back(collected(variable, counter, pass_at) && overwritten(variable, counter, pass_at));
  const Term has_not_begun = same(counter.at[kBefore], counter.at[kEntry]);
  for (const Quantity& each : quantities_) {
    const Symbolic &first = *entry_.state_.slots[each.variable].value, &now = *before_.slots[each.variable].value;
    if (now.cases[0].scalar.exists()) all.push_back(implies(has_not_begun, identical(entry_.theory(), now, first)));
  }
  for (const Quantity& each : quantities_)
    all.push_back(running_value(each, counter, pass_at) && summed(each, counter, pass_at));
  return all_of(all);
}

}  // namespace understudy::contracts
