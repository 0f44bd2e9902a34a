// Encoding floats as their ordinals. Comparing them is then linear arithmetic, which is far quicker than their bits.
#include "prove/smt/compute.hpp"
#include "prove/smt/encoder.hpp"

namespace understudy::smt {

z3::expr Encoder::ordinal(double number) { return z3_.int_val(ordinal_of(number)); }

z3::expr Encoder::ordinal_within(const z3::expr& number, const Range& range) {
  const z3::expr is_between = ordinal(range.low == 0 ? -0.0 : static_cast<double>(range.low)) <= number &&
                              number <= ordinal(range.high == 0 ? 0.0 : static_cast<double>(range.high));
  return range.nan ? is_between || number == ordinal(NAN) : is_between;
}

z3::expr Encoder::converted_to_ordinal(Term term) {
  z3::expr result = unknown(term);
  const z3::expr number = (*this)(term[0]);
  const char* name = term.is(Sort::Float64) ? "nearest float64" : "nearest float32";
  const z3::expr nearest = z3_.function(name, z3_.int_sort(), z3_.int_sort())(number);
  side_conditions.push_back(result ==
                            (term.is(Op::Whole) ? z3::ite((*this)(term[1]), ordinal(-0.0), nearest) : nearest));
  side_conditions.push_back(
      z3::ite(number == 0, nearest == 0, z3::ite(number > 0, nearest >= ordinal(1), nearest <= ordinal(-1))));
  side_conditions.push_back(result != ordinal(NAN));
  return result;
}

z3::expr Encoder::of_ordinals(Term term) {
  if (term[0].is(Sort::Int)) return converted_to_ordinal(term);
  const z3::expr a = (*this)(term[0]), b = (*this)(term->operands.back()), nan = ordinal(NAN);
  const auto negated = [&](const z3::expr& number) { return z3::ite(number == nan, nan, -number - 1); };
  const auto is_zero = [](const z3::expr& number) { return number == 0 || number == -1; };
  const z3::expr are_zeros = is_zero(a) && is_zero(b);
  switch (term->op) {
    case Op::Less: return a < b && b != nan && !are_zeros;
    case Op::LessEqual: return (a <= b && b != nan) || are_zeros;
    case Op::Equal: return (a == b && b != nan) || are_zeros;
    case Op::Negate: return negated(a);
    case Op::Abs: return z3::ite(a < 0, -a - 1, a);
    case Op::IsNan: return a == nan;
    case Op::IsInfinite: return a == ordinal(HUGE_VAL) || a == ordinal(-HUGE_VAL);
    case Op::IsNegative: return a < 0;
    case Op::ToFloat: return term.is(Sort::Float64) ? a : unknown(term);
    default: break;
  }
  z3::expr result = unknown(term);
  if (!term.is(Op::Add) && !term.is(Op::Multiply)) return result;
  const auto is_finite = [&](const z3::expr& number) {
    return ordinal(-HUGE_VAL) < number && number < ordinal(HUGE_VAL);
  };
  const auto if_finite = [&](const z3::expr& fact) {
    side_conditions.push_back(z3::implies(is_finite(a) && is_finite(b), fact));
  };
  side_conditions.push_back(result == result.decl()(b, a));
  if_finite(result != nan && (result < 0) == (term.is(Op::Add) ? a < negated(b) : (a < 0) != (b < 0)));
  if (term.is(Op::Multiply)) return result;
  if_finite(is_zero(result) == (are_zeros || a == negated(b)));
  side_conditions.push_back(z3::implies(is_zero(b) && !are_zeros, result == a));
  if (term[0].is(Op::Negate) || term[1].is(Op::Negate)) {
    const z3::expr opposite = result.decl()(negated(a), negated(b));
    side_conditions.push_back(z3::ite(is_zero(result), is_zero(opposite), opposite == negated(result)));
  }
  return result;
}

}  // namespace understudy::smt
