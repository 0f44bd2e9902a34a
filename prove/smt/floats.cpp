// Arithmetic and rounding of real terms.
#include <fmt/core.h>

#include <numeric>

#include "bundles/number.hpp"
#include "prove/smt/float_forms.hpp"

namespace understudy::smt {
namespace {

constexpr int kFewCases = 8;

Range exact_in(Sort sort) { return sort == Sort::Float32 ? Range{-0x1p24L, 0x1p24L} : kExactInDouble; }
Term is_zero(Term number) { return same(number, integer(0)); }
Term has_minus(const WholeParts& parts) { return parts.number < integer(0) || parts.is_minus_zero; }
Term magnitude(Term number) { return pick(number < integer(0), -number, number); }
bool is_small_constant(Term term) {
  return term.is(Op::Constant) && term->value.is(Kind::Int) && term->range.within(kExactInDouble);
}

bool is_power_of_two(double number) {
  int exponent = 0;
  return std::abs(std::frexp(number, &exponent)) == 0.5 && std::abs(exponent) < 100;
}

bool has_exact_case(Term term, int& left) {
  if (!term.is(Op::If)) return term.is(Op::Constant) || whole_parts(term) || quotient_parts(term);
  if (--left <= 0) return false;
  const bool first = has_exact_case(term[1], left);
  return has_exact_case(term[2], left) || first;
}

// The two numerators over one denominator, which comes third.
std::array<Term, 3> on_one_denominator(Term a, Term b) {
  if (a[1] == b[1]) return {a[0], b[0], a[1]};
  const bool are_small = is_small_constant(a[1]) && is_small_constant(b[1]);
  const Term shared = integer(are_small ? std::gcd(a[1]->value.integer(), b[1]->value.integer()) : 1);
  const Term for_a = integer_operation(Op::FloorDivide, b[1], shared);
  const Term for_b = integer_operation(Op::FloorDivide, a[1], shared);
  return {a[0] * for_a, b[0] * for_b, a[1] * for_a};
}

Term ratio_arithmetic(Op op, Term a, Term b) {
  if (op == Op::Multiply) return fraction(a[0] * b[0], a[1] * b[1]);
  if (op == Op::Divide) return fraction(pick(b[0] < integer(0), -a[0], a[0]) * b[1], a[1] * magnitude(b[0]));
  const auto [first, second, denominator] = on_one_denominator(a, b);
  return fraction(op == Op::Add ? first + second : integer_operation(Op::Remainder, first, second), denominator);
}

Term whole_arithmetic(Op op, Sort sort, const WholeParts& a, const WholeParts& b, Term* overflows) {
  if (op == Op::Remainder) {
    const Term rest = integer_operation(op, a.number, b.number);
    return pick(is_zero(b.number), constant(sort, double{NAN}), whole(sort, rest, is_zero(rest) && has_minus(a)));
  }
  const Range exact = exact_in(sort);
  const Term number = op == Op::Add ? a.number + b.number : a.number * b.number;
  const Term is_minus_zero = op == Op::Add
                                 ? a.is_minus_zero && b.is_minus_zero
                                 : (is_zero(a.number) || is_zero(b.number)) && !same(has_minus(a), has_minus(b));
  if (number->range.within(exact)) return whole(sort, number, is_minus_zero);
  if (overflows) {
    *overflows = !lies_in(number, exact);
    return whole(sort, promise(number, exact), is_minus_zero);
  }
  // One past the last exact integer rounds back to it, so a counter stays whole.
  if (!number->range.within({exact.low - 1, exact.high + 1})) return {};
  const Term low = integer_at(exact.low), high = integer_at(exact.high);
  return whole(sort, promise(pick(high < number, high, pick(number < low, low, number)), exact), is_minus_zero);
}

Term float_arithmetic(Op op, Term a, Term b) {
  if (op == Op::Remainder) return apply("exact.fmod", a->sort, {a, b});
  if (op != Op::Divide && (a.is(Op::Constant) || (!b.is(Op::Constant) && a->id > b->id))) std::swap(a, b);
  if (op == Op::Add && a == b) return real_arithmetic(Op::Multiply, a, constant(a->sort, 2.0));
  if (op != Op::Add && b.is(Op::Constant) && is_power_of_two(b->value.real())) {
    if (b->value.real() == 1) return a;
    if (b->value.real() == -1) return real_operation(Op::Negate, a);
    if (std::abs(b->value.real()) < 1) {
      return raw(op == Op::Divide ? Op::Multiply : Op::Divide, a->sort, {a, constant(a->sort, 1 / b->value.real())});
    }
  }
  return raw(op, a->sort, {a, b});
}

Term of_whole(Op op, Term a, const WholeParts& parts) {
  switch (op) {
    case Op::Negate: return whole(a->sort, -parts.number, is_zero(parts.number) && !parts.is_minus_zero);
    case Op::Abs: return whole(a->sort, magnitude(parts.number));
    case Op::IsNegative: return has_minus(parts);
    case Op::IsNan:
    case Op::IsInfinite: return truth(false);
    case Op::Sqrt: return raw(op, a->sort, {a});
    default: return a;
  }
}

Term of_float(Op op, Term a) {
  if (op == Op::IsNan && !a->range.nan) return truth(false);
  if (op == Op::IsInfinite && a->range.is_bounded()) return truth(false);
  if (op == Op::Negate && a.is(Op::Negate)) return a[0];
  if (op >= Op::Floor && op <= Op::RoundAway && a->op >= Op::Floor && a->op <= Op::RoundAway) return a;
  return raw(op, op >= Op::IsNan ? Sort::Bool : a->sort, {a});
}

// Whether rounding the quotient to a float cannot carry it to or across a half.
Term keeps_halves(Term a, const Quotient& parts) {
  const bool halves = parts.denominator.is(Op::Constant) && is_power_of_two(parts.denominator->range.low);
  return a.is(Sort::Ratio) || halves ? truth(true) : lies_in(parts.numerator, {-0x1p52L, 0x1p52L});
}

Term signed_whole(Sort sort, Term number, const Quotient& parts) {
  return whole(sort, number, is_zero(number) && parts.is_negative);
}

Term of_quotient(Op op, Term a, const Quotient& parts) {
  const Term is_proper = a.is(Sort::Ratio) ? truth(true) : !is_zero(parts.denominator);
  switch (op) {
    case Op::IsNan: return !is_proper && is_zero(parts.numerator);
    case Op::IsInfinite: return !is_proper && !is_zero(parts.numerator);
    case Op::IsNegative: return parts.is_negative && !of_quotient(Op::IsNan, a, parts);
    case Op::Negate:
    case Op::Abs:
      if (a.is(Sort::Ratio)) return fraction(op == Op::Abs ? magnitude(a[0]) : -a[0], a[1]);
      return raw(Op::Divide, a->sort, {real_operation(op, a[0]), op == Op::Abs ? real_operation(op, a[1]) : a[1]});
    case Op::Sqrt: return raw(op, a->sort, {a});
    default: break;
  }
  const Term is_exact = is_proper && (op >= Op::RoundEven ? keeps_halves(a, parts) : truth(true));
  const Term exact = signed_whole(a->sort, rounded_integer(op, parts), parts);
  return is_exact.is_true() ? exact : pick(is_exact, exact, raw(op, a->sort, {a}));
}

}  // namespace

std::optional<WholeParts> whole_parts(Term real) {
  if (real.is(Op::Whole)) return WholeParts{real[0], real[1]};
  if (real.is(Op::Fraction) && real[1] == integer(1)) return WholeParts{real[0], truth(false)};
  if (!real.is(Op::Constant) || !is_float(real->sort)) return std::nullopt;
  const double number = real->value.real();
  if (number != std::trunc(number) || !exact_in(real->sort).holds(number)) return std::nullopt;
  return WholeParts{integer_at(number), truth(number == 0 && std::signbit(number))};
}

std::optional<Quotient> quotient_parts(Term real) {
  if (real.is(Op::Fraction)) return Quotient{real[0], real[1], real[0] < integer(0)};
  if (!real.is(Op::Divide) || !real.is(Sort::Float64)) return std::nullopt;
  const std::optional<WholeParts> a = whole_parts(real[0]), b = whole_parts(real[1]);
  if (!a || !b) return std::nullopt;
  return Quotient{a->number, b->number, !same(has_minus(*a), has_minus(*b))};
}

Term rounded_integer(Op op, const Quotient& quotient) {
  const Term a = quotient.numerator, b = quotient.denominator, two = integer(2);
  if (op == Op::Floor) return integer_operation(Op::FloorDivide, a, b);
  if (op == Op::Ceiling) return -integer_operation(Op::FloorDivide, -a, b);
  if (op == Op::Truncate) return integer_operation(Op::TruncateDivide, a, b);
  const Term up = integer_operation(Op::FloorDivide, two * a + b, two * b);
  const Term is_half = is_zero(integer_operation(Op::FloorModulo, two * a + b, two * b));
  const Term goes_down = op == Op::RoundAway ? up <= integer(0) : !is_zero(integer_operation(Op::FloorModulo, up, two));
  return pick(is_half && goes_down, up - integer(1), up);
}

Term by_cases(Term a, const std::function<Term(Term)>& with) {
  int left = kFewCases;
  if (!a.is(Op::If) || !has_exact_case(a, left) || left <= 0) return {};
  const Term first = with(a[1]);
  return pick(a[0], first, with(a[2]));
}

Term by_cases(Term a, Term b, const std::function<Term(Term, Term)>& with) {
  if (a.is(Op::If) && b.is(Op::If) && a[0] == b[0]) {
    return by_cases(a, [&](Term each) { return with(each, b[each == a[1] ? 1 : 2]); });
  }
  if (const Term split = by_cases(a, [&](Term each) { return with(each, b); }); split.exists()) return split;
  return by_cases(b, [&](Term each) { return with(a, each); });
}

Term whole(Sort sort, Term number, Term is_minus_zero) {
  if (sort == Sort::Ratio) return fraction(number, integer(1));
  return raw(Op::Whole, sort, {promise(number, exact_in(sort)), is_minus_zero});
}

Term fraction(Term numerator, Term denominator) { return raw(Op::Fraction, Sort::Ratio, {numerator, denominator}); }

Term real_constant(Sort sort, double number) {
  if (sort != Sort::Ratio) return constant(sort, sort == Sort::Float32 ? static_cast<float>(number) : number);
  if (!std::isfinite(number)) throw TooLarge("--money has no NaN and no infinity");
  std::string digits;
  int places = 0;
  while (std::stod(digits = fmt::format("{:.{}f}", number, places)) != number) ++places;
  std::erase(digits, '.');
  return fraction(integer_at(std::stold(digits)), power(integer(10), integer(places)));
}

Term pick_exact(Term condition, Term a, Term b) {
  if (a.is(Sort::Ratio)) {
    const auto [first, second, denominator] = on_one_denominator(a, b);
    return fraction(pick(condition, first, second), denominator);
  }
  const std::optional<WholeParts> first = whole_parts(a), second = whole_parts(b);
  if (!first || !second) return {};
  const Term number = pick(condition, first->number, second->number);
  return whole(a->sort, number, pick(condition, first->is_minus_zero, second->is_minus_zero));
}

Term real_arithmetic(Op op, Term a, Term b, Term* overflows) {
  if (a.is(Sort::Ratio)) return ratio_arithmetic(op, a, b);
  const std::optional<WholeParts> first = whole_parts(a), second = whole_parts(b);
  const bool are_constants = a.is(Op::Constant) && b.is(Op::Constant);
  if (first && second && op != Op::Divide && !are_constants) {
    if (const Term exact = whole_arithmetic(op, a->sort, *first, *second, overflows); exact.exists()) return exact;
  }
  // A factor that is one of a few constants is worth a case for each.
  for (Term* side : {&a, &b}) {
    const Term number = side->is(Op::Whole) && (*side)[1].is_false() ? (*side)[0] : Term();
    if (op != Op::Add && number.exists() && number.is(Op::If) && is_choice_of_constants(number)) {
      *side = raw(Op::If, a->sort, {number[0], whole(a->sort, number[1]), whole(a->sort, number[2])});
    }
  }
  const Term split = by_cases(a, b, [&](Term x, Term y) { return real_arithmetic(op, x, y); });
  return split.exists() ? split : float_arithmetic(op, a, b);
}

Term real_operation(Op op, Term a) {
  if (a.is(Sort::Ratio) && op == Op::Sqrt) throw TooLarge("a square root is no exact fraction, as --money needs");
  if (const std::optional<WholeParts> parts = whole_parts(a)) return of_whole(op, a, *parts);
  if (const std::optional<Quotient> parts = quotient_parts(a)) return of_quotient(op, a, *parts);
  const Term split = by_cases(a, [&](Term each) { return real_operation(op, each); });
  return split.exists() ? split : of_float(op, a);
}

Term round_half_up(Term a) {
  if (whole_parts(a)) return a;
  if (const Term split = by_cases(a, round_half_up); split.exists()) return split;
  const auto of_any = [&] {
    // Only a negative half goes the other way, and the sum of its two neighbours is exactly twice it.
    const Term up = raw(Op::Ceiling, a->sort, {a}), down = raw(Op::Floor, a->sort, {a});
    const Term is_half = raw(Op::Equal, Sort::Bool, {raw(Op::Add, a->sort, {up, down}), raw(Op::Add, a->sort, {a, a})});
    return pick(is_half, up, raw(Op::RoundAway, a->sort, {a}));
  };
  const std::optional<Quotient> parts = quotient_parts(a);
  if (!parts) return of_any();
  const Term twice = integer(2) * parts->denominator;
  const Term up = integer_operation(Op::FloorDivide, integer(2) * parts->numerator + parts->denominator, twice);
  const Term exact = signed_whole(a->sort, up, *parts);
  return a.is(Sort::Ratio) ? exact : pick(!is_zero(twice) && keeps_halves(a, *parts), exact, of_any());
}

Term to_real(Sort sort, Term number) {
  if (number.is(sort)) return number;
  if (const std::optional<WholeParts> parts = whole_parts(number);
      parts && parts->number->range.within(exact_in(sort))) {
    return whole(sort, parts->number, parts->is_minus_zero);
  }
  if (number.is(Sort::Int) && (sort == Sort::Ratio || number->range.within(exact_in(sort)))) return whole(sort, number);
  if (number.is(Op::ToInteger) && number[0].is(sort)) {
    return float_arithmetic(Op::Add, real_operation(Op::Truncate, number[0]), zero_of(sort));
  }
  return raw(Op::ToFloat, sort, {number});
}

Term to_integer(Term real) {
  if (const std::optional<WholeParts> parts = whole_parts(real)) return parts->number;
  if (const std::optional<Quotient> parts = quotient_parts(real)) return rounded_integer(Op::Truncate, *parts);
  if (const Term split = by_cases(real, to_integer); split.exists()) return split;
  return raw(Op::ToInteger, Sort::Int, {real.is(Op::Truncate) ? real[0] : real});
}

Term rounded_quotient(Term a, Term b) {
  const Term are_exact = lies_in(a, kExactInDouble) && lies_in(b, kExactInDouble);
  const Term exact = real_arithmetic(Op::Divide, whole(Sort::Float64, a), whole(Sort::Float64, b));
  return pick(are_exact, exact, apply("exact.quotient", Sort::Float64, {a, b}));
}

}  // namespace understudy::smt
