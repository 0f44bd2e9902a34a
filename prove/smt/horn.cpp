#include "prove/smt/horn.hpp"

#include "prove/smt/encoder.hpp"

namespace understudy::smt {
namespace {

// Spacer knows no unknown functions, so each application becomes a variable, equal to those with equal arguments.
z3::expr closed(z3::context& context, const Encoder& encoder, z3::expr premise, const z3::expr& conclusion) {
  z3::expr_vector unknowns(context), variables(context);
  for (const auto& [term, own] : encoder.unknowns) {
    for (const z3::expr& other : unknowns) {
      if (own.num_args() == 0 || !z3::eq(own.decl(), other.decl())) continue;
      z3::expr follows = own == other;
      for (unsigned at = 0; at < own.num_args(); ++at) follows = follows || own.arg(at) != other.arg(at);
      premise = premise && follows;
    }
    unknowns.push_back(own);
    variables.push_back(context.constant(("v" + std::to_string(variables.size())).c_str(), own.get_sort()));
  }
  const z3::expr rule = z3::implies(premise, conclusion).substitute(unknowns, variables);
  return variables.empty() ? rule : z3::forall(variables, rule);
}

bool finds_solution(const std::vector<Clause>& clauses, const Query& validation) {
  z3::context& context = *new z3::context;  // the process ends sooner than Z3 could tidy up
  z3::solver spacer(context, "HORN");
  z3::expr_vector rules(context);
  for (const Clause& clause : clauses) {
    Encoder encoder(context, Encoding::Ordinals);
    const auto holds = [&](const Related& related) {
      z3::expr_vector arguments(context);
      z3::sort_vector sorts(context);
      for (const Term term : related.arguments) {
        arguments.push_back(encoder(term));
        sorts.push_back(arguments.back().get_sort());
      }
      const std::string name = "relation " + std::to_string(related.relation);
      return context.function(name.c_str(), sorts, context.bool_sort())(arguments);
    };
    z3::expr premise = encoder(clause.condition);
    for (const Related& each : clause.premises) premise = premise && holds(each);
    const z3::expr conclusion = clause.conclusion ? holds(*clause.conclusion) : context.bool_val(false);
    premise = premise && z3::mk_and(encoder.side_conditions);
    rules.push_back(z3::implies(premise, conclusion));
    spacer.add(closed(context, encoder, premise, conclusion));
  }
  if (spacer.check() != z3::sat) return false;
  z3::solver checker(context);
  checker.add(!spacer.get_model().eval(z3::mk_and(rules)));
  Encoder encoder(context, Encoding::Ordinals);
  return checker.check() == z3::unsat && agrees_on_probes(context, encoder, validation);
}

}  // namespace

bool has_solution(const std::vector<Clause>& clauses, const Query& validation, Deadline deadline) {
  return computed_apart([&] { return finds_solution(clauses, validation) ? "found" : ""; }, deadline) == "found";
}

bool has_invariant_without(const Transitions& system, Term is_bad, Deadline deadline) {
  const Related reached{0, system.state};
  std::vector<Clause> clauses = {{{}, system.is_initial, reached}, {{reached}, is_bad}};
  for (const auto& [guard, next] : system.steps) clauses.push_back({{reached}, guard, Related{0, next}});
  return has_solution(clauses, {}, deadline);
}

}  // namespace understudy::smt
