// Ruby's Integer, Float and Math.
#include <cmath>
#include <map>

#include "sources/ruby/operators.hpp"

namespace understudy::ruby {
namespace {

constexpr int64_t kMaxDigits = 14;

Expr magnitude(const Expr& number) { return make(Op::Abs, {number}); }

Expr as_integer(Builder& b, const Expr& number, Op rounding) {
  if (number.is(Sort::Int)) return number;
  b.when(!is_finite(number), [&] {
    b.raise(b.text("FloatDomainError"), pick(make(Op::IsNan, {number}), b.text("NaN"),
                                             pick(number < real(0), b.text("-Infinity"), b.text("Infinity"))));
  });
  return make(Op::ToInteger, {rounding == Op::Truncate ? number : make(rounding, {number})});
}

// The steps of Float#round, which leaves a number alone if it has no more digits than were asked for.
Expr rounded_float(const Expr& number, int64_t digits) {
  const Expr scale = real(std::pow(10.0, static_cast<double>(digits)));
  const Expr near = make(Op::RoundAway, {number * scale});
  const auto unscaled = [&](const Expr& scaled) { return make(Op::Divide, {scaled, scale}); };
  const Expr corrected = pick(number > real(0), pick(unscaled(near + real(0.5)) <= number, near + real(1), near),
                              pick(unscaled(near - real(0.5)) >= number, near - real(1), near));
  const Expr is_short = magnitude(number) >= real(std::ldexp(1.0, static_cast<int>(4 * (17 - digits) - 1)));
  const Expr vanishes = magnitude(number) < real(std::ldexp(1.0, static_cast<int>(-4 * (digits + 1))));
  return pick(is_zero(number) || is_short, number, pick(vanishes, real(0), unscaled(corrected)));
}

Expr rounded(Builder& b, const Expr& number, Op rounding, const std::vector<Expr>& given) {
  const int64_t digits = given.empty() ? 0 : known_integer(given[0]).value_or(INT64_MAX);
  if (given.size() > 1 || std::abs(digits) > kMaxDigits) unsuited("round", given);
  if (digits == 0 || (digits > 0 && number.is(Sort::Int))) return as_integer(b, number, rounding);
  if (number.is(Sort::Float)) {
    if (digits < 0 || rounding != Op::RoundAway) unsupported({}, "this rounding of a float");
    return rounded_float(number, digits);
  }
  // Ruby 3.1 moves a huge number that is already round.
  if (rounding != Op::RoundAway) b.unsupported_if(!fits(number, int_type(62)), "this rounding of a huge integer");
  const Expr unit = make(Op::Power, {integer(10), integer(-digits)});
  const auto down = [&](const Expr& x) { return make(Op::FloorDivide, {x, unit}) * unit; };
  if (rounding == Op::Floor || rounding == Op::Ceiling) return rounding == Op::Floor ? down(number) : -down(-number);
  const Expr half = rounding == Op::Truncate ? integer(0) : make(Op::FloorDivide, {unit, integer(2)});
  return pick(number < integer(0), -down(half - number), down(number + half));
}

Expr of_integers(Builder& b, std::string_view symbol, const Expr& x, const Expr& y) {
  if (symbol == "**") {
    b.unsupported_if(y < integer(0), "an integer to a negative power");
    return grown(b, Op::Power, x, y);
  }
  if (symbol == "<<" || symbol == ">>") {
    const Expr left = symbol == "<<" ? y : negated(y);
    return b.choose(
        known_integer(left) ? truth(known_integer(left) >= 0) : left >= integer(0),
        [&] { return grown(b, Op::ShiftLeft, x, left); },
        [&] {
          return make(Op::ShiftRight, {x, negated(left)});
        });
  }
  if (symbol == "/" || symbol == "%") b.raise_if(is_zero(y), "ZeroDivisionError", "divided by 0");
  const std::optional<Op> op = operation_named(symbol == "/" ? "//" : symbol);
  if (!op) unsuited(symbol, {x, y});
  return make(*op, {x, y});
}

Expr of_two(Builder& b, const Expr& x, std::string_view name, const Expr& y) {
  const bool integers = x.is(Sort::Int) && y.is(Sort::Int);
  if (!is_plain_number(y)) unsuited(name, {x, y});
  if (name == "modulo" || name == "pow") return arithmetic(b, name == "pow" ? "**" : "%", x, y);
  if (name == "fdiv") {
    if (x.is(Sort::Int)) b.unsupported_if(!fits(x, int_type(54)), "`fdiv` of a huge integer");
    if (integers) b.unsupported_if(!fits(y, int_type(54)), "`fdiv` by a huge integer");
    return make(Op::Divide, {to_float(x), to_float(y)});
  }
  if (!integers || !is_among(name, {"div", "divmod", "remainder"})) unsuited(name, {x, y});
  Expr quotient = of_integers(b, "/", x, y);
  if (name == "div") return quotient;
  return name == "remainder" ? make(Op::Remainder, {x, y})
                             : make(Op::MakeList, {quotient, make(Op::FloorModulo, {x, y})});
}

}  // namespace

Expr arithmetic(Builder& b, std::string_view symbol, const Expr& left, const Expr& right) {
  if (left.is(Sort::Int) && right.is(Sort::Int)) return of_integers(b, symbol, left, right);
  const Expr x = to_float(left), y = to_float(right);
  if (symbol == "+") return x + y;
  if (symbol == "-") return x - y;
  if (symbol == "*") return x * y;
  if (symbol == "/") return make(Op::Divide, {x, y});
  if (symbol == "**" && left.is(Sort::Float)) {
    if (known_integer(right) == 2) return x * x;
    if (right.is(Sort::Int) && !known_integer(right))
      b.unsupported_if(equal(right, integer(2)), "a power of 2 that is computed");
    b.unsupported_if(x < real(0) && !equal(make(Op::RoundAway, {y}), y), "a power that is not a real number");
    return apply("libm.pow", float_type(), {x, y});
  }
  if (symbol != "%") unsuited(symbol, {left, right});
  b.raise_if(is_zero(y), "ZeroDivisionError", "divided by 0");
  const Expr rest = make(Op::Remainder, {x, y});
  return pick(y * rest < real(0), rest + y, rest);
}

Expr number_method(Builder& b, const Expr& x, std::string_view name, const std::vector<Expr>& given) {
  static const std::map<std::string_view, Op> roundings = {
      {"floor", Op::Floor}, {"ceil", Op::Ceiling}, {"round", Op::RoundAway}, {"truncate", Op::Truncate}};
  if (roundings.contains(name)) return rounded(b, x, roundings.at(name), given);
  if (given.size() == 1) return b.split(given[0], [&](const Expr& y) { return of_two(b, x, name, y); });
  if (!given.empty()) unsuited(name, given);
  if (name == "abs" || name == "magnitude") return magnitude(x);
  if (name == "zero?") return is_zero(x);
  if (name == "nonzero?") return pick(is_zero(x), null(), x);
  if (name == "positive?" || name == "negative?") return ordered(name == "positive?" ? ">" : "<", x, integer(0));
  if (name == "to_i" || name == "to_int") return as_integer(b, x, Op::Truncate);
  if (name == "to_f") return to_float(x);
  if (name == "integer?") return truth(x.is(Sort::Int));
  if (name == "finite?") return x.is(Sort::Int) ? truth(true) : is_finite(x);
  if (x.is(Sort::Float)) {
    if (name == "nan?") return make(Op::IsNan, {x});
    if (name == "infinite?") return pick(make(Op::IsInfinite, {x}), pick(x < real(0), integer(-1), integer(1)), null());
  } else if (name == "even?" || name == "odd?") {
    return equal(make(Op::FloorModulo, {x, integer(2)}), integer(name == "odd?"));
  } else if (is_among(name, {"succ", "next", "pred"})) {
    return x + integer(name == "pred" ? -1 : 1);
  }
  unsuited(name, {x});
}

Expr math_function(Builder& b, std::string_view name, const std::vector<Expr>& given) {
  const std::string whole = "Math." + std::string(name);
  if (given.size() != 1 ||
      !is_among(name, {"sqrt", "sin", "cos", "tan", "atan", "tanh", "exp", "log", "log2", "log10"})) {
    unsuited(whole, given);
  }
  return b.split(given[0], [&](const Expr& number) {
    if (!is_plain_number(number)) unsuited(whole, {number});
    if (number.is(Sort::Int)) b.unsupported_if(!fits(number, int_type(1000)), "`" + whole + "` of a huge integer");
    const Expr x = to_float(number);
    if (name == "sqrt" || name.starts_with("log")) {
      b.raise_if(x < real(0), "Math::DomainError", "Numerical argument is out of domain - " + std::string(name));
    }
    return name == "sqrt" ? pick(is_zero(x), real(0), make(Op::Sqrt, {x}))
                          : apply("libm." + std::string(name), float_type(), {x});
  });
}

Walk digits(Builder& b, Node where, const Expr& number) {
  b.raise_if(number < integer(0), "Math::DomainError", "out of domain");
  return [&b, where, number](const Visit& visit) {
    const Var rest = Loops(b, where).variable("rest", number);
    do_while_loop(
        b,
        [&](Exits) {
          visit(make(Op::FloorModulo, {b.read(rest), integer(10)}));
          b.assign(rest, make(Op::FloorDivide, {b.read(rest), integer(10)}));
        },
        [&] { return b.read(rest) > integer(0); });
  };
}

Expr sum(Builder& b, Node where, const Walk& items, const Expr& start) {
  if (!is_plain_number(start)) unsuited("sum", {start});
  const Loops loops(b, where);
  const Var lost = loops.variable("lost", real(0));
  const Expr total = loops.fold(items, start, [&](const Expr& so_far, const Expr& item) {
    return b.split(so_far, item, [&](const Expr& left, const Expr& right) {
      if (!is_plain_number(right) || (start.is(Sort::Float) && right.is(Sort::Int))) unsuited("sum", {left, right});
      if (left.is(Sort::Int) && right.is(Sort::Int)) return left + right;
      const Expr f = to_float(left), x = to_float(right);
      Expr next = f + x;
      b.when(is_finite(f) && is_finite(x), [&] {
        b.assign(lost, b.read(lost) + pick(magnitude(f) >= magnitude(x), (f - next) + x, (x - next) + f));
      });
      return next;
    });
  });
  return b.split(total, [&](const Expr& each) {
    if (start.is(Sort::Float)) b.unsupported_if(is_zero(start) && make(Op::IsNegative, {start}), "a sum from -0.0");
    return each.is(Sort::Float) ? each + b.read(lost) : each;
  });
}

}  // namespace understudy::ruby
