// Terms for floats, and for the exact fractions that stand in for them under --money. A float that is provably whole,
// or the quotient of two such, is reasoned about over the integers.
#pragma once

#include <optional>
#include <utility>

#include "prove/smt/term.hpp"

namespace understudy::smt {

inline bool is_float(Sort sort) { return sort == Sort::Float32 || sort == Sort::Float64; }
inline bool is_real(Sort sort) { return is_float(sort) || sort == Sort::Ratio; }

struct WholeParts {
  Term number, is_minus_zero;
};

std::optional<WholeParts> whole_parts(Term real);
// With the promise that the sort holds it exactly.
Term whole(Sort sort, Term number, Term is_minus_zero = truth(false));
Term fraction(Term numerator, Term denominator);
// As a Ratio, it is the decimal that it prints as.
Term real_constant(Sort sort, double number);

// Add, Multiply, Divide or Remainder. With `overflows`, a whole result is promised to be exact, and the condition under
// which it is not goes there.
Term real_arithmetic(Op op, Term a, Term b, Term* overflows = nullptr);
// Negate, Abs, Sqrt, Floor to RoundAway, and IsNan to IsNegative.
Term real_operation(Op op, Term a);
Term round_half_up(Term a);
Term to_real(Sort sort, Term number);
Term to_integer(Term real);
// The float64 nearest to the quotient of two integers.
Term rounded_quotient(Term a, Term b);

// Of any two numbers, by exact value.
Term real_less(Term a, Term b);
Term real_less_equal(Term a, Term b);
Term real_equal(Term a, Term b);

// For `pick` and `same`: nothing unless the operands have an exact form.
Term pick_exact(Term condition, Term a, Term b);
Term same_exact(Term a, Term b);
// Two floats that compare as these integers do, if the integers came from floats.
std::optional<std::pair<Term, Term>> as_floats(Term a, Term b);

}  // namespace understudy::smt
