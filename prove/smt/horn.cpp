#include "prove/smt/horn.hpp"

#include "prove/smt/encoder.hpp"

namespace understudy::smt {
namespace {

bool finds_invariant(const Transitions& system, Term is_bad) {
  z3::context& context = *new z3::context;  // the process ends sooner than Z3 could tidy up
  Encoder encoder(context, Encoding::Integers);
  const auto encoded = [&](const Terms& terms) {
    z3::expr_vector all(context);
    for (const Term term : terms) all.push_back(encoder(term));
    return all;
  };
  const z3::expr_vector state = encoded(system.state);
  z3::sort_vector sorts(context);
  for (const z3::expr& variable : state) sorts.push_back(variable.get_sort());
  const auto rules = [&](const std::function<z3::expr(const z3::expr_vector&)>& holds) {
    z3::expr_vector all(context);
    all.push_back(z3::implies(encoder(system.is_initial), holds(state)));
    for (const auto& [guard, next] : system.steps)
      all.push_back(z3::implies(holds(state) && encoder(guard), holds(encoded(next))));
    all.push_back(z3::implies(holds(state) && encoder(is_bad), context.bool_val(false)));
    return all;
  };
  const z3::func_decl reached = context.function("reached state", sorts, context.bool_sort());
  z3::solver spacer(context, "HORN");
  for (const z3::expr& rule : rules(reached)) spacer.add(z3::forall(state, rule));
  if (spacer.check() != z3::sat) return false;
  z3::expr invariant = spacer.get_model().eval(reached(state));
  z3::solver checker(context);
  checker.add(!z3::mk_and(rules([&](const z3::expr_vector& values) { return invariant.substitute(state, values); })));
  return checker.check() == z3::unsat;
}

}  // namespace

bool has_invariant_without(const Transitions& system, Term is_bad, Deadline deadline) {
  return computed_apart([&] { return finds_invariant(system, is_bad) ? "found" : ""; }, deadline) == "found";
}

}  // namespace understudy::smt
