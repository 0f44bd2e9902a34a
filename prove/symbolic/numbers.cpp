// Lowering arithmetic.
#include <algorithm>

#include "prove/smt/floats.hpp"
#include "prove/symbolic/counterpart.hpp"
#include "prove/symbolic/executor.hpp"

namespace understudy::symbolic {

using ir::Op;

Term Executor::of_integers(const ir::Expr& expression) {
  const Term a = term(expression->operands[0]), b = term(expression->operands.back());
  switch (expression->op) {
    case Op::Add: return a + b;
    case Op::Subtract: return a - b;
    case Op::Multiply: return a * b;
    case Op::Negate: return -a;
    case Op::Abs: return promise(pick(a < smt::integer(0), -a, a), {0, INFINITY});
    case Op::Power: return power(a, promise(b, path_.guard.range_of(b)));
    case Op::Wrap: {
      const smt::Range range = smt::range_of_bits(expression.type().bits, expression.type().is_signed);
      return path_.guard.range_of(a).within(range) ? promise(a, range) : wrap(a, range);
    }
    case Op::ShiftLeft:
    case Op::ShiftRight: return integer_operation(counterpart(expression->op), a, promise(b, path_.guard.range_of(b)));
    default: return integer_operation(counterpart(expression->op), a, b);
  }
}

Term Executor::of_reals(const ir::Expr& expression) {
  const Op op = expression->op;
  const smt::Sort sort = conventions_.sort_of(expression.type());
  Term a = term(expression->operands[0]), b = term(expression->operands.back());
  if (op == Op::ToFloat) return to_real(sort, a);
  if (op == Op::ToInteger) return to_integer(a);
  if (op == Op::RoundHalfUp) return round_half_up(a);
  if (expression->operands.size() == 1) return real_operation(counterpart(op), a);
  if (conventions_.fractions) {
    a = to_real(sort, a);
    b = to_real(sort, b);
    if (op == Op::Divide || op == Op::Remainder) {
      stop(Stop::Kind::Unsupported, real_equal(b, zero_of(sort)), "dividing by zero, which --money cannot express");
    }
  }
  if (a.is(smt::Sort::Int)) return rounded_quotient(a, b);
  if (op == Op::Subtract) b = real_operation(smt::Op::Negate, b);
  Term overflows;
  const bool stays_whole = how_.whole_numbers && expression.type().wire == ir::Wire::Number;
  const Term result = real_arithmetic(counterpart(op), a, b, stays_whole ? &overflows : nullptr);
  if (overflows.exists()) stop(Stop::Kind::Excluded, overflows, "an integer result leaves ±2^53");
  // A remainder of whole numbers is whole, where the divisor is not zero.
  const std::optional<smt::WholeParts> divisor = op == Op::Remainder ? whole_parts(b) : std::nullopt;
  const Term is_zero = divisor ? same(divisor->number, smt::integer(0)) : Term();
  const bool is_proper =
      divisor && (path_.guard.decide(is_zero).is_false() || !path_.guard.range_of(divisor->number).holds(0));
  return is_proper && result.is(smt::Op::If) && result[0] == is_zero ? result[2] : result;
}

Term Executor::applied(const ir::Expr& expression) {
  Terms arguments;
  for (const ir::Expr& operand : expression->operands) arguments.push_back(term(operand));
  const smt::Sort sort = conventions_.sort_of(expression.type());
  if (sort == smt::Sort::Ratio || std::ranges::any_of(arguments, [](Term each) { return each.is(smt::Sort::Ratio); })) {
    stop(Stop::Kind::Unsupported, smt::truth(true), "`" + expression->name + "`, which --money cannot express");
    return zero_of(sort);
  }
  const ir::Type& type = expression.type();
  return apply(expression->name, sort, arguments,
               type.is(ir::Sort::Int) ? smt::range_of_bits(type.bits, type.is_signed) : smt::Range());
}

}  // namespace understudy::symbolic
