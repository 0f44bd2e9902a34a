// What floats.cpp and comparisons.cpp share: the exact forms that a real term may have.
#pragma once

#include <functional>

#include "prove/smt/floats.hpp"

namespace understudy::smt {

// A Ratio; or a float64 that is the rounded quotient of two whole ones, whose denominator may be zero. Rounding never
// carries such a quotient to or across an integer.
struct Quotient {
  Term numerator, denominator, is_negative;
};

std::optional<Quotient> quotient_parts(Term real);
// Floor to RoundAway of a quotient whose denominator is not zero, as an integer.
Term rounded_integer(Op op, const Quotient& quotient);

// If `a` chooses among a few terms of which one has an exact form, `with` of each; else nothing.
Term by_cases(Term a, const std::function<Term(Term)>& with);
Term by_cases(Term a, Term b, const std::function<Term(Term, Term)>& with);

}  // namespace understudy::smt
