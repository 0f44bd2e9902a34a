// Python's arithmetic: unbounded integers, floats, and the errors of each.
#include "sources/python/operators.hpp"

namespace understudy::python {
namespace {

// The least integer that rounds to infinity. Saying it in integers keeps floats out of the condition.
Expr is_too_large(const Expr& number) {
  if (known_integer(number)) return truth(false);
  return make(Op::Abs, {number}) >= make(Op::ShiftLeft, {integer((int64_t{1} << 54) - 1), integer(970)});
}

Expr zero_like(const Expr& number) { return pick(make(Op::IsNegative, {number}), real(-0.0), real(0)); }

}  // namespace

Expr Operators::as_float(const Expr& number) const {
  if (!is_plain_number(number)) unsuited("float", {number});
  if (number.is(Sort::Int)) {
    b_.raise_if(is_too_large(number), "OverflowError",
                is_python2(where_) ? "long int too large to convert to float" : "int too large to convert to float");
  }
  return to_float(number);
}

Expr Operators::as_integer(const Expr& number, Op rounding) const {
  if (!is_plain_number(number)) unsuited("int", {number});
  if (number.is(Sort::Int)) return number;
  b_.raise_if(make(Op::IsNan, {number}), "ValueError", "cannot convert float NaN to integer");
  b_.raise_if(make(Op::IsInfinite, {number}), "OverflowError", "cannot convert float infinity to integer");
  return make(Op::ToInteger, {rounding == Op::Truncate ? number : make(rounding, {number})});
}

Expr Operators::unary(std::string_view symbol, const Expr& value) const {
  return on_plain(value, [&](const Expr& x) {
    if (!is_plain_number(x) || (symbol == "~" && x.is(Sort::Float))) unsuited(symbol, {x});
    return symbol == "-" ? negated(x) : symbol == "~" ? -x - integer(1) : x;
  });
}

Expr Operators::of_integers(std::string_view symbol, const Expr& a, const Expr& b) const {
  const bool old = is_python2(where_);
  if (old) b_.assume("A Python 2 integer is a `long` just when it does not fit an `int`.");
  if (symbol == "/" && old && !has_future(where_, "division")) symbol = "//";
  if (symbol == "/") {
    b_.raise_if(is_zero(b), "ZeroDivisionError", "division by zero");
    Expr quotient = make(Op::Divide, {a, b});
    b_.raise_if(is_too_large(a) && make(Op::IsInfinite, {quotient}), "OverflowError",
                "integer division result too large for a float");
    return known_integer(b) > 0 ? quotient : pick(is_zero(a) && b < integer(0), real(-0.0), quotient);
  }
  if (symbol == "**") {
    return b_.choose(
        known_integer(b) >= 0 ? truth(true) : b >= integer(0), [&] { return grown(b_, Op::Power, a, b); },
        [&]() -> Expr { unsupported({}, "an integer to a negative power"); });
  }
  if (symbol == "<<" || symbol == ">>") {
    b_.raise_if(b < integer(0), "ValueError", "negative shift count");
    return symbol == "<<" ? grown(b_, Op::ShiftLeft, a, b) : make(Op::ShiftRight, {a, b});
  }
  if (symbol == "//" || symbol == "%") {
    if (old) b_.raise_if(is_zero(b) && !fits(a, int_type(64)), "ZeroDivisionError", "long division or modulo by zero");
    b_.raise_if(is_zero(b), "ZeroDivisionError",
                symbol == "%" && !old ? "integer modulo by zero" : "integer division or modulo by zero");
  }
  const std::optional<Op> op = operation_named(symbol);
  if (!op) unsuited(symbol, {a, b});
  return make(*op, {a, b});
}

Expr Operators::float_power(const Expr& a, const Expr& b, std::string_view overflow) const {
  b_.unsupported_if(
      !is_finite(a) || !is_finite(b) || (a < real(0) && !equal(make(Op::Floor, {b}), b)) || (is_zero(a) && b < real(0)),
      "a power that is not a real number");
  Expr result = apply("libm.pow", float_type(), {a, b});
  b_.raise_if(make(Op::IsInfinite, {result}), "OverflowError", overflow);
  return result;
}

Expr Operators::of_floats(std::string_view symbol, const Expr& a, const Expr& b) const {
  if (symbol == "+") return a + b;
  if (symbol == "-") return a - b;
  if (symbol == "*") return a * b;
  if (symbol == "**") return float_power(a, b, "(34, 'Numerical result out of range')");
  if (!is_among(symbol, {"/", "//", "%"})) unsuited(symbol, {a, b});
  b_.raise_if(is_zero(b), "ZeroDivisionError",
              symbol == "/"        ? "float division by zero"
              : symbol == "%"      ? "float modulo"
              : is_python2(where_) ? "float divmod()"
                                   : "float floor division by zero");
  if (symbol == "/") return make(Op::Divide, {a, b});
  const Expr rest = make(Op::Remainder, {a, b});
  const Expr wrong_side = !is_zero(rest) && !equal(b < real(0), rest < real(0));
  if (symbol == "%") return pick(is_zero(rest), zero_like(b), pick(wrong_side, rest + b, rest));
  const Expr truncated = make(Op::Divide, {a - rest, b});
  const Expr quotient = pick(wrong_side, truncated - real(1), truncated), below = make(Op::Floor, {quotient});
  return pick(is_zero(quotient), zero_like(make(Op::Divide, {a, b})),
              pick(quotient - below > real(0.5), below + real(1), below));
}

Expr Operators::of_sequences(std::string_view symbol, const Expr& a, const Expr& b) const {
  const auto is_sequence = [](const Expr& x) { return is_plain(x, Sort::String) || is_plain(x, Sort::List); };
  if (symbol == "+" && is_sequence(a) && same_shape(a.type(), b.type())) return concatenated(a, b);
  if (symbol == "*" && is_sequence(b) && is_plain(a, Sort::Int)) return of_sequences(symbol, b, a);
  if (symbol == "*" && is_sequence(a) && is_plain(b, Sort::Int)) {
    require_index(b, "OverflowError");
    return loops_.repeated(a, b);
  }
  if (symbol != "+" || !is_tuple(a) || !is_tuple(b)) unsuited(symbol, {a, b});
  std::vector<Expr> parts = parts_of(a);
  for (const Expr& each : parts_of(b)) parts.push_back(each);
  return tuple(parts);
}

Expr Operators::binary(std::string_view symbol, const Expr& a, const Expr& b) const {
  return b_.split(a, b, [&](const Expr& left, const Expr& right) {
    if (symbol == "%" && is_plain(left, Sort::String)) return percent(left, right);
    if (left.is(Sort::Bool) && right.is(Sort::Bool) && is_among(symbol, {"&", "|", "^"})) {
      return symbol == "&" ? left && right : symbol == "|" ? left || right : !equal(left, right);
    }
    const Expr x = plain(left), y = plain(right);
    if (!is_plain_number(x) || !is_plain_number(y)) return of_sequences(symbol, x, y);
    if (x.is(Sort::Int) && y.is(Sort::Int)) return of_integers(symbol, x, y);
    const Expr first = as_float(x), second = as_float(y);
    return of_floats(symbol, first, second);
  });
}

}  // namespace understudy::python
