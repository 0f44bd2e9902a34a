#include <algorithm>

#include "bundles/text.hpp"
#include "prove/smt/compute.hpp"
#include "prove/smt/encoder.hpp"

namespace understudy::smt {
namespace {

constexpr int kMaxLessons = 12;
constexpr size_t kLongestMadeUp = 2000;

// Only forked processes use it, each its own copy. They end sooner than Z3 could tidy up.
z3::context& unused_context() {
  static z3::context& context = *new z3::context;
  return context;
}

Assignment model_of(Encoder& encoder, const z3::model& model) {
  Assignment found;
  const auto value = [&](Term term) { return encoder.value_of(term, model.eval(encoder(term), true)); };
  for (const auto& [term, expression] : std::vector(encoder.unknowns)) {
    if (!term.is(Op::Input)) continue;
    List arguments;
    for (const Term operand : term->operands) arguments.push_back(value(operand));
    found[key_of(*term, arguments)] = value(term);
  }
  // Where a string's length and units are unknown functions, it is made up of those.
  std::map<std::string, std::u32string> texts;
  for (const Op op : {Op::Length, Op::At}) {
    for (const auto& [term, expression] : std::vector(encoder.unknowns)) {
      if (!term.is(op) || !term[0].is(Op::Input) || !term[0]->operands.empty()) continue;
      std::u32string& units = texts[term[0]->name];
      const Value at = value(op == Op::At ? term[1] : term);
      const size_t place = at.is(Kind::Int) ? std::min<size_t>(at.integer(), kLongestMadeUp) : SIZE_MAX;
      if (op == Op::Length) units.resize(place, U'a');
      if (op == Op::At && place < units.size()) units[place] = value(term).integer();
    }
  }
  for (const auto& [name, units] : texts) found[name] = from_code_points(units);
  return found;
}

bool confirms(const Assignment& model, const Terms& facts) {
  Evaluator evaluate(model);
  return holds_for_sure(evaluate, all_of(facts));
}

z3::solver loaded(z3::context& context, Encoder& encoder, const Terms& facts, Encoding encoding) {
  // The general solver takes longer to set up than most queries over the integers take to solve.
  z3::solver solver = encoding <= Encoding::Integers ? z3::solver(context, z3::solver::simple()) : z3::solver(context);
  for (const Term fact : facts) solver.add(encoder(fact));
  solver.add(z3::mk_and(encoder.side_conditions));
  return solver;
}

// Tells the solver what the functions that it does not know give on the arguments in its model. False if it knew.
bool teach(z3::solver& solver, Encoder& encoder) try {
  const z3::model model = solver.get_model();
  bool is_news = false;
  for (const auto& [term, result] : std::vector(encoder.unknowns)) {
    if (!term.is(Op::Apply) || !is_exactly_known(*term) || term->name.starts_with("exact.mix")) continue;
    List values;
    z3::expr_vector arguments(solver.ctx());
    for (const Term operand : term->operands) {
      values.push_back(encoder.value_of(operand, model.eval(encoder(operand), true)));
      arguments.push_back(encoder.literal(values.back(), encoder(operand).get_sort()));
    }
    const Value right = compute(*term, values);
    if (right == encoder.value_of(term, model.eval(result, true))) continue;
    solver.add(result.decl()(arguments) == encoder.literal(right, result.get_sort()));
    is_news = true;
  }
  return is_news;
} catch (const TooLarge&) {
  return false;
}

}  // namespace

// Puts each probe's values in for the unknowns, and lets Z3 work out the rest.
bool agrees_on_probes(z3::context& context, Encoder& encoder, const Query& query) {
  Terms checked = query.observed;
  checked.insert(checked.end(), query.facts.begin(), query.facts.end());
  for (const Term term : checked) encoder(term);
  z3::expr_vector unknowns(context), claims(context);
  for (const auto& entry : encoder.unknowns) unknowns.push_back(entry.second);
  for (const Assignment& probe : query.probes) {
    Evaluator evaluate(probe);
    z3::expr_vector values(context), expected(context);
    try {
      for (const Term term : checked) {
        const z3::expr own = encoder(term), value = encoder.literal(evaluate(term), own.get_sort());
        expected.push_back(z3::expr(context, Z3_mk_eq(context, own, value)));
      }
      for (const auto& [term, expression] : encoder.unknowns) {
        values.push_back(encoder.literal(evaluate(term), expression.get_sort()));
      }
    } catch (const TooLarge&) {
      continue;
    }
    claims.push_back(z3::mk_and(expected).substitute(unknowns, values));
  }
  const z3::expr all = z3::mk_and(claims).simplify();
  if (all.is_true() || all.is_false()) return all.is_true();
  z3::solver rest(context);
  rest.add(!all);
  return rest.check() == z3::unsat;
}

void prepare_lanes() { unused_context(); }

std::string_view encoding_name(Encoding encoding) {
  return encoding == Encoding::Bits ? "bit-vectors" : encoding == Encoding::Mixed ? "mixed" : "integers";
}

Answer attempt(const Query& query, Encoding encoding) {
  z3::context& context = unused_context();
  Encoder encoder(context, encoding);
  z3::solver solver = loaded(context, encoder, query.facts, encoding);
  Answer answer{.encoding = std::string(encoding_name(encoding))};
  z3::check_result result = solver.check();
  for (int lessons = 0; result == z3::sat; result = solver.check()) {
    const z3::model model = solver.get_model();
    for (const Term term : query.watched) answer.held.push_back(!model.eval(encoder(term), true).is_false());
    answer.model = model_of(encoder, model);
    answer.kind = confirms(answer.model, query.facts) ? Answer::Kind::Satisfiable : Answer::Kind::Doubtful;
    const bool may_learn = encoding <= Encoding::Integers && query.watched.empty() && lessons++ < kMaxLessons;
    if (answer.is(Answer::Kind::Satisfiable) || !may_learn || !teach(solver, encoder)) break;
  }
  if (result == z3::unsat && encoder.is_complete)
    answer.kind = agrees_on_probes(context, encoder, query) ? Answer::Kind::Unsatisfiable : Answer::Kind::Misencoded;
  return answer;
}

std::string encoded_text(const Terms& facts, Encoding encoding) {
  z3::context& context = unused_context();
  Encoder encoder(context, encoding);
  return loaded(context, encoder, facts, encoding).to_smt2();
}

}  // namespace understudy::smt
