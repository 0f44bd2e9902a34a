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
  ++version_;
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

const Value& Evaluator::value_of(Term term) {
  if (term.is(Op::Constant)) return term->value;
  if (term.is(Op::Within)) return value_of(term[0]);
  auto& [version, value] = known_[term->id];
  if (version != version_) value = computed(term);
  version = version_;
  return value;
}

Value Evaluator::computed(Term term) {
  if (term.is(Op::If)) return value_of(term[holds(term[0]) ? 1 : 2]);
  if (term.is(Op::And)) return holds(term[0]) && holds(term[1]);
  if (term.is(Op::Not)) return !holds(term[0]);
  if (term.is(Op::Add) || term.is(Op::Less)) {
    // Most of a long loop's work.
    const Value &a = value_of(term[0]), &b = value_of(term[1]);
    const bool are_small = a.is(Kind::Int) && b.is(Kind::Int);
    if (are_small && term.is(Op::Less)) return a.integer() < b.integer();
    if (int64_t sum = 0; are_small && !__builtin_add_overflow(a.integer(), b.integer(), &sum)) return sum;
  }
  List operands;
  operands.reserve(term->operands.size());
  for (const Term operand : term->operands) operands.push_back(value_of(operand));
  is_approximate |= term.is(Op::Apply) && is_float(term->sort) && !is_exactly_known(*term);
  return term.is(Op::Input) ? of_input(*term, operands) : compute(*term, operands);
}

bool holds_for_sure(Evaluator& evaluate, Term term) try { return evaluate.holds(term); } catch (const TooLarge&) {
  return false;
}

}  // namespace understudy::smt
