// A relation holds of the states of each outermost pair of loops, and of each recursive function's arguments and
// outcome.
#include "prove/f4/clauses.hpp"

#include <algorithm>

namespace understudy::f4 {

using namespace symbolic;
using smt::Op;
using smt::truth;

namespace {

void add_scalars(Terms& all, const Terms& more) {
  std::ranges::copy_if(more, std::back_inserter(all), [](Term term) { return !term.is(smt::Sort::String); });
}

// A run that has overflowed, and so stopped, computes numbers past their ranges. A premise takes none such, so a
// conclusion that held one would let that run's input drop out of the proof.
smt::Related in_range(smt::Related concluded, const Terms& variables) {
  for (size_t at = 0; at < variables.size(); ++at) {
    Term& term = concluded.arguments[at];
    const smt::Range& range = variables[at]->range;
    if (!term.is(smt::Sort::Int) ||
        std::ranges::none_of(smt::subterms({term}), [](Term part) { return part.is(Op::Within); }))
      continue;
    term = pick(is_really_in(term, range), term, smt::integer_at(std::clamp(0.0L, range.low, range.high)));
  }
  return concluded;
}

// The relation is true of a call that is not made, so that it can be a premise under any condition.
smt::Related of_call(size_t relation, Terms inputs, const Recursion::Call& call, const Terms& outcome) {
  inputs.push_back(call.when);
  add_scalars(inputs, call.arguments);
  add_scalars(inputs, outcome);
  return {relation, inputs};
}

// Returns the premise for its first call.
smt::Related add_recursion(const Recursion& recursion, const Terms& inputs, std::vector<smt::Clause>& clauses) {
  const size_t relation = clauses.size();
  const auto premise = [&](const Recursion::Call& call) {
    return of_call(relation, inputs, call, recursion.called(call.arguments));
  };
  smt::Related unmade = premise({truth(false), recursion.parameters});
  for (Term& each : unmade.arguments) {
    if (!each.is_false()) each = input(smt::Pool::fresh("any"), each->sort, {-INFINITY, INFINITY, true});
  }
  clauses.push_back({{}, truth(true), unmade});
  const Recursion::Call made{truth(true), recursion.parameters};
  clauses.push_back(
      {{}, truth(true), in_range(of_call(relation, inputs, made, recursion.outcome), premise(made).arguments)});
  std::ranges::transform(recursion.calls, std::back_inserter(clauses.back().premises), premise);
  return premise(recursion.first);
}

}  // namespace

std::vector<smt::Clause> clauses_of(const Claim& claim, const std::vector<Lockstep>& loops, Term assumed,
                                    const std::function<Terms(const Terms&)>& complete) {
  const Term fails = claim.differs || claim.unsupported;
  Terms mentioned = {assumed, fails, after(loops)}, state;
  for (const Behaviour& side : claim.sides) {
    for (const auto& recursion : side.recursions) std::ranges::copy(recursion->outcome, std::back_inserter(mentioned));
  }
  for (const Term term : smt::subterms(mentioned)) {
    if (term.is(Op::Input) && term->operands.empty() && term->name.starts_with("input")) add_scalars(state, {term});
  }
  std::vector<smt::Clause> clauses;
  std::vector<smt::Related> calls, reached;
  for (const Behaviour& side : claim.sides) {
    for (const auto& recursion : side.recursions) {
      if (!recursion->is_in_loop && loops_in(recursion->steps).empty())
        calls.push_back(add_recursion(*recursion, state, clauses));
    }
  }
  Term known = assumed;
  for (const Lockstep& each : loops) {
    for (const Loop* loop : each.loops) {
      for (const Leaf& leaf : loop ? loop->head : Leaves()) add_scalars(state, {leaf.term});
    }
    const smt::Related holds{clauses.size(), state};
    const auto moved = [&](smt::Substitution substitution) {
      smt::Related next = holds;
      for (Term& term : next.arguments) term = substitution(term);
      return next;
    };
    const Term passes = all_of(complete({known, all_of(each.candidates), after(each.inner), each.continues()}));
    clauses.push_back({reached, known, in_range(moved(each.at_start()), state)});
    clauses.push_back({{holds}, passes, moved(each.after_step())});
    reached = {holds};
    known = known && after({each});
  }
  reached.insert(reached.end(), calls.begin(), calls.end());
  clauses.push_back({reached, all_of(complete({known, fails}))});
  return clauses;
}

}  // namespace understudy::f4
