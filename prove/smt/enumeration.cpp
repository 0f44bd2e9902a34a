// Answering a query by evaluating it on every input, which beats a solver on float arithmetic over a few million.
#include <algorithm>

#include "prove/smt/compute.hpp"
#include "prove/smt/lane.hpp"

namespace understudy::smt {
namespace {

// In terms evaluated: some seconds' worth.
constexpr long double kMaxWork = 2e8;

Range values_of(Term input) { return input.is(Sort::Bool) ? Range{0, 1} : input->range; }

}  // namespace

bool can_enumerate(const Terms& facts) {
  const Terms all = subterms(facts);
  long double work = all.size();
  for (const Term term : all) {
    if (term.is(Op::Apply) && (!is_exactly_known(*term) || term->name.starts_with("exact.mix"))) return false;
    if (!term.is(Op::Input)) continue;
    if (!term->operands.empty() || !(term.is(Sort::Int) || term.is(Sort::Bool))) return false;
    work *= values_of(term).high - values_of(term).low + 1;
  }
  return work <= kMaxWork;
}

Answer enumerate(const Query& query) {
  const Term goal = all_of(query.facts);
  Terms inputs, computed;
  std::vector<Value> values(goal->id + 1);
  for (const Term term : subterms({goal})) {
    values[term->id] = term->value;
    if (!term.is(Op::Constant)) (term.is(Op::Input) ? inputs : computed).push_back(term);
  }
  List operands;
  const std::function<bool(size_t)> holds_from = [&](size_t next) {
    if (next == inputs.size()) {
      for (const Term term : computed) {
        operands.clear();
        for (const Term operand : term->operands) operands.push_back(values[operand->id]);
        values[term->id] = compute(*term, operands);
      }
      return values[goal->id].boolean();
    }
    const Range range = values_of(inputs[next]);
    for (int64_t step = 0; step <= range.high - range.low; ++step) {
      values[inputs[next]->id] = inputs[next].is(Sort::Bool) ? Value(step == 1) : whole_value(range.low + step);
      if (holds_from(next + 1)) return true;
    }
    return false;
  };
  Answer answer{.kind = holds_from(0) ? Answer::Kind::Satisfiable : Answer::Kind::Unsatisfiable,
                .encoding = "enumeration"};
  for (const Term input : inputs) answer.model[input->name] = values[input->id];
  Evaluator evaluate(answer.model);
  for (const Term term : query.watched) answer.held.push_back(evaluate.holds(term));
  return answer;
}

}  // namespace understudy::smt
