// Comparing numbers of any two sorts by their exact values.
#include "prove/smt/float_forms.hpp"

namespace understudy::smt {
namespace {

// A number as far as comparing it with integers goes: the integers on either side of it, where `holds`.
struct Bracket {
  Term floor, ceiling, holds;
};

std::optional<Term> integer_in(Term number) {
  if (number.is(Sort::Int)) return number;
  const std::optional<WholeParts> parts = whole_parts(number);
  return parts ? std::optional(parts->number) : std::nullopt;
}

std::optional<Bracket> exact_bracket(Term number) {
  if (const std::optional<Term> exact = integer_in(number)) return Bracket{*exact, *exact, truth(true)};
  if (const std::optional<Quotient> parts = quotient_parts(number)) {
    const Term is_proper = number.is(Sort::Ratio) ? truth(true) : !same(parts->denominator, integer(0));
    return Bracket{rounded_integer(Op::Floor, *parts), rounded_integer(Op::Ceiling, *parts), is_proper};
  }
  if (!number.is(Op::Constant) || !number->range.is_bounded()) return std::nullopt;
  return Bracket{integer_at(std::floor(number->range.low)), integer_at(std::ceil(number->range.low)), truth(true)};
}

Bracket any_bracket(Term real) {
  const Term is_finite = !real_operation(Op::IsNan, real) && !real_operation(Op::IsInfinite, real);
  return {to_integer(real_operation(Op::Floor, real)), to_integer(real_operation(Op::Ceiling, real)), is_finite};
}

// One of the two is whole.
Term of_brackets(Op op, const Bracket& a, const Bracket& b) {
  if (op == Op::Less) return a.floor < b.ceiling;
  if (op == Op::LessEqual) return a.ceiling <= b.floor;
  return same(a.floor, b.floor) && same(a.ceiling, b.ceiling);
}

Term of_floats(Op op, Term a, Term b) {
  if (a->sort != b->sort) return of_floats(op, to_real(Sort::Float64, a), to_real(Sort::Float64, b));
  const Range& x = a->range;
  const Range& y = b->range;
  if (a == b) return op == Op::Less ? truth(false) : !real_operation(Op::IsNan, a);
  if (x.low > y.high || (op == Op::Equal && x.high < y.low)) return truth(false);
  if (!x.nan && !y.nan) {
    if (x.high < y.low) return truth(true);
    if (op == Op::LessEqual) return !of_floats(Op::Less, b, a);
  }
  return op == Op::Equal && a->id > b->id ? raw(op, Sort::Bool, {b, a}) : raw(op, Sort::Bool, {a, b});
}

Term compared(Op op, Term a, Term b) {
  if (a.is(Sort::Ratio) && b.is(Sort::Ratio) && a[1] != b[1]) return compared(op, a[0] * b[1], b[0] * a[1]);
  if (a.is(Sort::Ratio) && b.is(Sort::Ratio)) return compared(op, a[0], b[0]);
  const bool has_whole = integer_in(a) || integer_in(b);
  std::optional<Bracket> x = exact_bracket(a), y = exact_bracket(b);
  if (!x || !y) {
    if (const Term split = by_cases(a, b, [&](Term p, Term q) { return compared(op, p, q); }); split.exists())
      return split;
  }
  if (!has_whole) return of_floats(op, a, b);
  if (!x || !y) {
    const Term number = x ? a : b, real = x ? b : a;
    if (!number.is(Sort::Int)) return of_floats(op, a, b);
    if (number->range.within(kExactInDouble) || number.is(Op::ToInteger)) {
      return of_floats(op, to_real(Sort::Float64, a), to_real(Sort::Float64, b));
    }
    (x ? y : x) = any_bracket(real);
  }
  const Term exact = of_brackets(op, *x, *y), holds = x->holds && y->holds;
  if (holds.is_true()) return exact;
  // NaN and the infinities compare alike with every integer.
  const Term zero = zero_of(Sort::Float64);
  return pick(holds, exact, integer_in(a) ? of_floats(op, zero, b) : of_floats(op, a, zero));
}

}  // namespace

Term real_less(Term a, Term b) { return compared(Op::Less, a, b); }
Term real_less_equal(Term a, Term b) { return compared(Op::LessEqual, a, b); }
Term real_equal(Term a, Term b) { return compared(Op::Equal, a, b); }

std::optional<std::pair<Term, Term>> as_floats(Term a, Term b) {
  const Term source = a.is(Op::ToInteger) ? a : b;
  const auto suits = [&](Term each) {
    return each.is(Op::ToInteger) ? each[0].is(Sort::Float64)
                                  : each.is(Op::Constant) && each->range.within(kExactInDouble);
  };
  if (!source.is(Op::ToInteger) || !suits(a) || !suits(b)) return std::nullopt;
  const auto real = [](Term each) {
    return each.is(Op::ToInteger) ? real_operation(Op::Truncate, each[0]) : to_real(Sort::Float64, each);
  };
  return std::pair(real(a), real(b));
}

Term same_exact(Term a, Term b) {
  if (a.is(Sort::Ratio)) return real_equal(a, b);
  if (a.is(Sort::Int)) {
    const auto floats = as_floats(a, b);
    return floats ? real_equal(floats->first, floats->second) : Term();
  }
  if (!is_float(a->sort)) return {};
  const bool is_exact = (whole_parts(a) && exact_bracket(b)) || (whole_parts(b) && exact_bracket(a));
  if (!is_exact) return by_cases(a, b, same);
  const Term is_equal = real_equal(a, b);
  return is_equal && same(real_operation(Op::IsNegative, a), real_operation(Op::IsNegative, b));
}

}  // namespace understudy::smt
