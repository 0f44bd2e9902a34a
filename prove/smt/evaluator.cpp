#include "prove/smt/evaluator.hpp"

#include <algorithm>

#include "bundles/json.hpp"
#include "prove/smt/compute.hpp"
#include "prove/smt/floats.hpp"

namespace understudy::smt {

std::string key_of(const Node& input, const List& arguments) {
  return arguments.empty() ? input.name : input.name + to_json(arguments);
}

std::string Evaluator::key_of(Term input) {
  List arguments;
  for (const Term operand : input->operands) arguments.push_back((*this)(operand));
  return smt::key_of(*input, arguments);
}

void Evaluator::update(const Assignment& changes) {
  for (const auto& [key, value] : changes) assignment_[key] = value;
  known_.clear();
}

Value Evaluator::of_input(const Node& input, const List& arguments) {
  const std::string key = smt::key_of(input, arguments);
  if (const auto found = assignment_.find(key); found != assignment_.end()) return found->second;
  if (const std::optional<Value> defined = define ? define(input, arguments) : std::nullopt)
    return assignment_[key] = *defined;
  const long double nearest = std::clamp(0.0L, input.range.low, input.range.high);
  if (input.sort == Sort::Int) return whole_value(nearest);
  return is_float(input.sort)       ? Value(static_cast<double>(nearest))
         : input.sort == Sort::Bool ? Value(false)
                                    : Value("");
}

Value Evaluator::operator()(Term term) {
  if (term.is(Op::Constant)) return term->value;
  if (const auto found = known_.find(term->id); found != known_.end()) return found->second;
  Value result;
  if (term.is(Op::If)) {
    result = (*this)(term[holds(term[0]) ? 1 : 2]);
  } else if (term.is(Op::And)) {
    result = holds(term[0]) && holds(term[1]);
  } else {
    List operands;
    operands.reserve(term->operands.size());
    for (const Term operand : term->operands) operands.push_back((*this)(operand));
    is_approximate |= term.is(Op::Apply) && is_float(term->sort) && !is_exactly_known(*term);
    result = term.is(Op::Input) ? of_input(*term, operands) : compute(*term, operands);
  }
  return known_[term->id] = std::move(result);
}

bool holds_for_sure(Evaluator& evaluate, Term term) try { return evaluate.holds(term); } catch (const TooLarge&) {
  return false;
}

}  // namespace understudy::smt
