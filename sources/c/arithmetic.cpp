#include "sources/c/arithmetic.hpp"

#include <climits>
#include <cmath>
#include <map>

#include "sources/braces/control.hpp"
#include "sources/braces/location.hpp"

namespace understudy::c_source {
namespace {

Expr checked(Builder& builder, const Expr& exact, const Type& type) {
  if (!exact.is(Sort::Int)) return exact;
  if (type.is_signed) builder.undefined_if(!fits(exact, type), "signed overflow");
  return wrap(exact, type);
}

Expr widened(Builder& builder, const Expr& value) { return converted(builder, value, promoted(value.type())); }

Expr shifted(Builder& builder, bool left, const Expr& number, const Expr& count) {
  const Type& type = number.type();
  builder.undefined_if(!is_between(count, 0, type.bits - 1), "a shift by a negative count, or by the width or more");
  // The mask changes nothing here, and shows the prover how far the shift can go.
  const Expr distance = count->op == Op::Constant ? count : make(Op::BitAnd, {count, integer(type.bits - 1)});
  if (!left) return wrap(make(Op::ShiftRight, {number, distance}), type);
  if (type.is_signed) builder.undefined_if(number < integer(0), "a left shift of a negative number");
  return checked(builder, make(Op::ShiftLeft, {number, distance}), type);
}

Expr character_function(Builder& builder, Node call, std::string_view name, const Expr& argument) {
  if (!is_among(name, {"isdigit", "isupper", "islower", "isalpha", "isalnum", "isxdigit", "isspace", "isprint",
                       "toupper", "tolower"})) {
    return {};
  }
  const Expr code = converted(builder, argument, int_type(32));
  builder.assume("the locale is \"C\", and <ctype.h> accepts a negative `char`, as glibc's does");
  builder.undefined_if(!is_between(code, SCHAR_MIN, UCHAR_MAX), "a <ctype.h> function of what is no character");
  const Expr digit = is_between(code, '0', '9'), upper = is_between(code, 'A', 'Z'), lower = is_between(code, 'a', 'z');
  if (name.starts_with("to")) {
    const Expr other = pick(code < integer(-1), code + integer(256), code);
    return wrap(name == "toupper" ? pick(lower, code - integer(32), other) : pick(upper, code + integer(32), other),
                int_type(32));
  }
  if (!is_only_tested(call, false)) unsupported(call, "the number that `" + std::string(name) + "` gives for true");
  if (name == "isspace") return is_between(code, '\t', '\r') || equal(code, integer(' '));
  if (name == "isxdigit") return digit || is_between(code, 'A', 'F') || is_between(code, 'a', 'f');
  if (name == "isprint") return is_between(code, ' ', '~');
  if (name == "isalpha" || name == "isalnum") return name == "isalpha" ? upper || lower : upper || lower || digit;
  return name == "isdigit" ? digit : name == "isupper" ? upper : lower;
}

Expr extremum(std::string_view name, const Expr& a, const Expr& b) {
  // Which of 0.0 and -0.0 it gives is left to the library.
  const Expr open = equal(a, b) && !equal(make(Op::IsNegative, {a}), make(Op::IsNegative, {b}));
  const Expr plain = pick(make(Op::IsNan, {a}), b, name == "fmin" ? lesser(a, b) : greater(a, b));
  return pick(open, apply("libm." + std::string(name), a.type(), {a, b}), plain);
}

Expr float_function(Builder& builder, std::string_view name, const Type& type, std::vector<Expr> arguments) {
  static const std::map<std::string_view, Op> exact = {
      {"fabs", Op::Abs},       {"sqrt", Op::Sqrt},       {"floor", Op::Floor},    {"ceil", Op::Ceiling},
      {"trunc", Op::Truncate}, {"round", Op::RoundAway}, {"rint", Op::RoundEven}, {"nearbyint", Op::RoundEven}};
  const size_t count = arguments.size();
  const bool is_opaque = type.bits == 64 && (is_transcendental(name, count) || (name == "log2" && count == 1));
  const bool is_rounding = count == 1 && is_among(name, {"lround", "llround", "lrint", "llrint"});
  if (!is_opaque && !is_rounding && !(count == 1 && exact.contains(name)) &&
      !(count == 2 && is_among(name, {"fmod", "fmin", "fmax", "copysign"}))) {
    return {};
  }
  for (Expr& argument : arguments) argument = converted(builder, argument, type);
  if (is_opaque) return apply("libm." + std::string(name), type, arguments);
  if (is_rounding) {
    const Expr whole = make(name.ends_with("round") ? Op::RoundAway : Op::RoundEven, arguments);
    builder.undefined_if(!is_finite(whole), "rounding to an integer that is out of range");
    builder.undefined_if(!fits(make(Op::ToInteger, {whole}), int_type(64)),
                         "rounding to an integer that is out of range");
    return wrap(make(Op::ToInteger, {whole}), int_type(64));
  }
  if (count == 1) return make(exact.at(name), arguments);
  if (name == "fmod") return make(Op::Remainder, arguments);
  if (name != "copysign") return extremum(name, arguments[0], arguments[1]);
  builder.unsupported_if(make(Op::IsNan, {arguments[1]}), "the sign of NaN");
  const Expr size = make(Op::Abs, {arguments[0]});
  return pick(make(Op::IsNegative, {arguments[1]}), -size, size);
}

// What <math.h>'s macros come to.
Expr classification(std::string_view name, const std::vector<Expr>& arguments) {
  if (is_among(name, {"__builtin_inff", "__builtin_huge_valf"})) return constant(float_type(32), HUGE_VAL);
  if (is_among(name, {"__builtin_inf", "__builtin_huge_val"})) return constant(float_type(), HUGE_VAL);
  if (name == "__builtin_nanf") return constant(float_type(32), std::nan(""));
  if (name == "__builtin_isnan") return make(Op::IsNan, arguments);
  if (name == "__builtin_isfinite") return is_finite(arguments.at(0));
  if (name != "__builtin_isinf_sign") return {};
  return pick(make(Op::IsInfinite, arguments), pick(make(Op::IsNegative, arguments), int32(-1), int32(1)), int32(0));
}

}  // namespace

Expr truth_of(const Expr& value) {
  if (value.is(Sort::Bool)) return value;
  if (value.type().is_number()) return !equal(value, zero(value.type()));
  if (present(value.type()).is(Sort::String) || value.is(Sort::Null)) return !is_null(value);
  unsupported({}, "the truth of " + describe(value.type()));
}

Expr converted(Builder& builder, const Expr& value, const Type& type) {
  if (value.type() == type) return value;
  if (type.is(Sort::Bool)) return truth_of(value);
  if (type.is_number() && value.is(Sort::Bool)) return as_number(pick(value, int32(1), int32(0)), type);
  if (type.is(Sort::Int) && value.is(Sort::Float)) {
    const std::string why = "converting a float to an integer that cannot hold it";
    const Expr whole = make(Op::Truncate, {value});
    const double limit = std::ldexp(1.0, type.bits - type.is_signed);
    builder.undefined_if(
        !(constant(value.type(), type.is_signed ? -limit : 0.0) <= whole && whole < constant(value.type(), limit)),
        why);
    return wrap(make(Op::ToInteger, {value}), type);
  }
  if (type.is_number()) return as_number(value, type);
  if (type.is(Sort::Union) && value->op == Op::Constant && value->value == Value(0)) return typed(null(), type);
  if (join(type, value.type()) != type)
    unsupported({}, "converting " + describe(value.type()) + " to " + describe(type));
  return typed(value, type);
}

Expr unary(Builder& builder, std::string_view op, const Expr& operand) {
  if (op == "!") return !truth_of(operand);
  const Expr number = widened(builder, operand);
  if (op == "-") return checked(builder, -number, number.type());
  return op == "~" ? complement(number) : number;
}

Expr binary(Builder& builder, std::string_view op, const Expr& left, const Expr& right) {
  if (op == "<<" || op == ">>") return shifted(builder, op == "<<", widened(builder, left), widened(builder, right));
  const Type type = balanced(left.type(), right.type());
  const Expr a = converted(builder, left, type), b = converted(builder, right, type);
  if (is_comparison(op)) return compared(op, a, b);
  if (type.is(Sort::Int) && (op == "/" || op == "%")) {
    builder.undefined_if(equal(b, integer(0)), "division by zero");
    if (type.is_signed) builder.undefined_if(equal(b, integer(-1)) && !fits(-a, type), "signed overflow");
  }
  const Expr exact = computed(op, a, b);
  return is_among(op, {"+", "-", "*"}) ? checked(builder, exact, type) : as_number(exact, type);
}

bool is_only_tested(Node call, bool also_for_sign) {
  const Node whole = with_brackets(call), user = whole.parent();
  const std::string_view op = user.field("operator").text();
  if (is_among(op, {"!", "&&", "||"}) || (whole.role() == "condition" && !user.is("switch_statement"))) return true;
  const bool with_zero = user.field(whole.role() == "left" ? "right" : "left").text() == "0";
  return with_zero && (op == "==" || op == "!=" || (also_for_sign && is_comparison(op)));
}

bool is_numeric_function(std::string_view name) {
  const auto is_real = [](std::string_view stem) {
    return is_among(stem,
                    {"fabs", "sqrt",     "floor", "ceil", "trunc", "round", "rint",  "lround", "lrint", "fmod", "fmin",
                     "fmax", "copysign", "sin",   "cos",  "tan",   "asin",  "acos",  "atan",   "atan2", "sinh", "cosh",
                     "tanh", "exp",      "expm1", "log",  "log2",  "log10", "log1p", "cbrt",   "pow",   "hypot"});
  };
  return is_real(name) || (name.ends_with('f') && is_real(name.substr(0, name.size() - 1))) ||
         is_among(name, {"abs", "labs", "llabs", "toupper", "tolower", "isdigit", "isalpha", "isalnum", "isspace"});
}

Expr numeric_function(Builder& builder, Node call, std::string_view name, const std::vector<Expr>& arguments) {
  if (name.starts_with("__builtin_")) return classification(name, arguments);
  if (arguments.size() == 1) {
    if (Expr found = character_function(builder, call, name, arguments[0])) return found;
    if (is_among(name, {"abs", "labs", "llabs"})) {
      const Type type = int_type(name == "abs" ? 32 : name == "labs" ? CHAR_BIT * sizeof(long) : 64);
      return checked(builder, make(Op::Abs, {converted(builder, arguments[0], type)}), type);
    }
  }
  const bool narrow = name.ends_with('f');
  return float_function(builder, name.substr(0, name.size() - narrow), float_type(narrow ? 32 : 64), arguments);
}

}  // namespace understudy::c_source
