// The rewriting of integer terms.
#include "prove/smt/floats.hpp"
#include "prove/smt/polynomials.hpp"

namespace understudy::smt {
namespace {

constexpr int kMaxShift = 256;

bool is(Term term, int64_t number) { return term.is(Op::Constant) && term->value == Value(number); }

// A constant goes last.
void order(Term& a, Term& b) {
  if (a.is(Op::Constant) || (!b.is(Op::Constant) && a->id > b->id)) std::swap(a, b);
}

bool has_offset(Term term) { return term.is(Op::Add) && term[1].is(Op::Constant); }
bool is_negation(Term a, Term b) { return a.is(Op::Multiply) && a[0] == b && is(a[1], -1); }

// The number of bits in a mask of the lowest ones, else 0.
int mask_width(Term term) {
  if (!term.is(Op::Constant) || term->range.low < 1 || term->range.low >= 0x1p64L) return 0;
  const int bits = std::ilogb(term->range.low + 1);
  return std::ldexp(1.0L, bits) == term->range.low + 1 ? bits : 0;
}

Term divided(Op op, Term a, Term b) {
  const bool is_quotient = op == Op::FloorDivide || op == Op::TruncateDivide;
  if (is(b, 1)) return is_quotient ? a : integer(0);
  if (a->range.low >= 0 && b->range.low >= 0) {
    if (a->range.high < b->range.low) return is_quotient ? integer(0) : a;
    op = is_quotient ? Op::FloorDivide : Op::FloorModulo;
  }
  return raw(op, Sort::Int, {a, b});
}

Term shifted(Op op, Term a, Term b) {
  if (b->range.high > kMaxShift && !b.is(Op::Constant)) {
    return apply(op == Op::ShiftLeft ? "exact.shift_left" : "exact.shift_right", Sort::Int, {a, b});
  }
  if (!b.is(Op::Constant)) return raw(op, Sort::Int, {a, b});
  const Term factor = raw(Op::ShiftLeft, Sort::Int, {integer(1), b});
  return op == Op::ShiftLeft ? a * factor : divided(Op::FloorDivide, a, factor);
}

}  // namespace

Term operator+(Term a, Term b) {
  order(a, b);
  if (is(b, 0)) return a;
  if (is_negation(a, b) || is_negation(b, a)) return integer(0);
  if (has_offset(a)) return b.is(Op::Constant) ? a[0] + (a[1] + b) : (a[0] + b) + a[1];
  if (has_offset(b)) return (a + b[0]) + b[1];
  return raw(Op::Add, Sort::Int, {a, b});
}

Term operator*(Term a, Term b) {
  order(a, b);
  if (is(b, 1)) return a;
  if (b.is(Op::Constant) && a.is(Op::Multiply) && a[1].is(Op::Constant)) return a[0] * (a[1] * b);
  if (b.is(Op::If) && is_choice_of_constants(b)) std::swap(a, b);
  if (a.is(Op::If) && is_choice_of_constants(a)) {
    const Term first = a[1] * b;
    return pick(a[0], first, a[2] * b);
  }
  return raw(Op::Multiply, Sort::Int, {a, b});
}

Term operator<(Term a, Term b) {
  if (a->range.high < b->range.low) return truth(true);
  if (a == b || a->range.low >= b->range.high) return truth(false);
  if (const auto floats = as_floats(a, b)) return real_less(floats->first, floats->second);
  // So that `x > 99` and `x >= 100` are one term.
  if (a.is(Op::Constant) && !b.is(Op::Constant)) return !(b < a + integer(1));
  return raw(Op::Less, Sort::Bool, {a, b});
}

Term integer_operation(Op op, Term a, Term b) {
  if (op == Op::ShiftLeft || op == Op::ShiftRight) return shifted(op, a, b);
  if (op < Op::BitAnd) return divided(op, a, b);
  order(a, b);
  if (is(b, 0)) return op == Op::BitAnd ? b : a;
  // Without a width, there are no bits to speak of but those that a negative mask clears.
  if (b.is(Op::Constant) && b->range.high < 0 && !a->range.is_bounded()) {
    const Term shared = a - integer_operation(Op::BitAnd, a, -b - integer(1));
    return op == Op::BitAnd ? shared : a + b - shared * integer(op == Op::BitOr ? 1 : 2);
  }
  if (op == Op::BitAnd && mask_width(b) > 0) return wrap(a, range_of_bits(mask_width(b), false));
  return raw(op, Sort::Int, {a, b});
}

Term power(Term base, Term exponent) {
  if (is(base, 2)) return shifted(Op::ShiftLeft, integer(1), exponent);
  if (!exponent.is(Op::Constant) || exponent->range.high > 16) return apply("exact.power", Sort::Int, {base, exponent});
  Term result = integer(1);
  for (int64_t left = exponent->range.low; left > 0; --left) result = result * base;
  return result;
}

Term wrap(Term a, Range range) {
  if (a->range.within(range)) return a;
  if (a.is(Op::Wrap) && a->range.high - a->range.low >= range.high - range.low) return wrap(a[0], range);
  const Term expanded = expanded_modulo(a, range);
  return expanded->range.within(range) ? expanded : raw(Op::Wrap, Sort::Int, {expanded}, range);
}

Term promise(Term a, Range range) {
  const Range both = overlap(a->range, range);
  return both == a->range || both.low > both.high ? a : raw(Op::Within, Sort::Int, {a}, both);
}

Term is_really_in(Term number, const Range& range) {
  Term holds = truth(true);
  if (!number.is(Sort::Int)) return holds;
  if (std::isfinite(range.low)) holds = !raw(Op::Less, Sort::Bool, {number, integer_at(range.low)});
  return std::isfinite(range.high) ? holds && !raw(Op::Less, Sort::Bool, {integer_at(range.high), number}) : holds;
}

Term lies_in(Term a, Range range) {
  const Term above = a->range.low >= range.low ? truth(true) : integer_at(range.low) <= a;
  return above && (a->range.high <= range.high ? truth(true) : a <= integer_at(range.high));
}

}  // namespace understudy::smt
