#include "prove/smt/substitution.hpp"

namespace understudy::smt {
namespace {

Term rebuilt(Term term, const Terms& operands) {
  switch (term->op) {
    case Op::Not: return !operands[0];
    case Op::And: return operands[0] && operands[1];
    case Op::If: return pick(operands[0], operands[1], operands[2]);
    case Op::Same: return same(operands[0], operands[1]);
    case Op::Wrap: return wrap(operands[0], term->range);
    case Op::Length: return string_operation(Op::Length, operands);
    default: break;
  }
  if (term.is(Sort::Int) && term.is(Op::Add)) return operands[0] + operands[1];
  if (term.is(Sort::Int) && term.is(Op::Multiply)) return operands[0] * operands[1];
  return raw(term->op, term->sort, operands, term->range, term->name);
}

}  // namespace

void Substitution::bind(const std::string& name, std::function<Term(const Terms&)> replacement) {
  bound_[name] = std::move(replacement);
  known_.clear();
}

void Substitution::bind(Term input, Term replacement) {
  if (input.is(Op::Input)) bind(input->name, [replacement](const Terms&) { return replacement; });
}

Term Substitution::operator()(Term term) {
  if (const auto found = known_.find(term->id); found != known_.end()) return found->second;
  Terms operands;
  for (const Term operand : term->operands) operands.push_back((*this)(operand));
  const auto found = term.is(Op::Input) ? bound_.find(term->name) : bound_.end();
  const Term result = found != bound_.end()        ? found->second(operands)
                      : operands == term->operands ? term
                                                   : rebuilt(term, operands);
  return known_[term->id] = result;
}

}  // namespace understudy::smt
