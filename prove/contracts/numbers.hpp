// The scalars of code and of contracts: constants, comparisons, and arithmetic that involves floats.
#pragma once

#include "prove/contracts/symbolic.hpp"

namespace understudy::contracts {

Symbolic constant_of(const ir::Type& type, const Value& value);
// A float of that type. A JavaScript number takes the whole shape where it is known to be whole.
Symbolic of_float(const ir::Type& type, Term real);
Term as_float(const Case& number, smt::Sort sort = smt::Sort::Float64);
Term is_finite(const Case& number);

inline Term least(Term a, Term b) { return pick(b < a, b, a); }
inline Term greatest(Term a, Term b) { return pick(a < b, b, a); }

// Of two numbers, by exact value; or of two strings.
Term is_less(const Case& a, const Case& b, bool or_equal);
// Of any two scalars.
Term is_equal(const Case& a, const Case& b);

// `+`, `-`, `*`, `/` or `%`, as IEEE 754 has them.
Term float_arithmetic(char op, Term a, Term b);
// `+`, `-`, `*` or `%`.
Term integer_arithmetic(char op, Term a, Term b);
// Floor, Ceiling, Truncate, RoundEven or RoundAway. A quotient's divisor is known not to be zero.
Symbolic rounded(smt::Op op, const Case& number);
Term decimal_text(Theory& theory, Term number);
// These two also tell the theory what the solver would not find out.
Term library_call(Theory& theory, const std::string& name, smt::Sort sort, const Terms& arguments);
Term index_of(Theory& theory, Term text, Term part, Term from);
Term string_unit(Term text, Term position, ir::Units units);

}  // namespace understudy::contracts
