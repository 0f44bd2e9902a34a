// The built-in functions of values, and those of `math` and `operator`.
#include <algorithm>
#include <cmath>

#include "sources/python/collections.hpp"
#include "sources/python/reader.hpp"

namespace understudy::python {
namespace {

constexpr int64_t kMaxDigits = 18, kMaxCodePoint = 0x10FFFF;

bool is_of(const Expr& value, std::string_view name) {
  if (name == "int") return value.is(Sort::Int) || value.is(Sort::Bool);
  if (name == "tuple") return is_tuple(value);
  if (name == "dict") return is_table(value);
  return value.is(name == "bool"    ? Sort::Bool
                  : name == "float" ? Sort::Float
                  : name == "str"   ? Sort::String
                                    : Sort::List);
}

}  // namespace

Expr Reader::is_instance(const Expr& value, Node classes) {
  if (classes.is("tuple") || classes.field("operator").is("|")) {
    Expr any = truth(false);
    for (const Node each : classes.children()) any = any || is_instance(value, each);
    return any;
  }
  const std::optional<Meaning> meaning = outer(classes);
  if (!meaning) unsupported(classes);
  const bool own = meaning->is == Meaning::Is::Class;
  const Class::Is kind = own ? class_at(sources_, meaning->node).is : Class::Is::Namespace;
  if (own ? kind != Class::Is::Dataclass && kind != Class::Is::Enum
          : meaning->is != Meaning::Is::Library ||
                !is_among(meaning->name, {"int", "float", "str", "bool", "list", "tuple", "dict"})) {
    unsupported(classes);
  }
  return b_.split(outward(value), [&](const Expr& x) {
    if (x.is(Sort::Opaque) || (is_python2(classes) && x.is(Sort::Int))) unsuited("isinstance", {x});
    if (x.type().name.empty()) return truth(!own && is_of(x, meaning->name));
    const Class its = class_of(sources_, x.type());
    return truth(own ? its.node == meaning->node : its.is_its_value && is_of(x, meaning->name));
  });
}

Expr Reader::rounded(Node where, const std::vector<Expr>& given) {
  const Operators ops = on(where);
  return ops.on_plain(given[0], [&](const Expr& x) {
    if (given.size() == 1)
      return is_python2(where) ? make(Op::RoundAway, {ops.as_float(x)}) : ops.as_integer(x, Op::RoundEven);
    const int64_t digits = known_integer(given[1]).value_or(INT64_MAX);
    if (std::abs(digits) > kMaxDigits || is_python2(where) || !is_plain_number(x)) unsuited("round", given);
    if (x.is(Sort::Float)) {
      if (digits < 0) unsuited("round", given);
      return digits == 0 ? make(Op::RoundEven, {x}) : apply("python.round_decimal", float_type(), {x, integer(digits)});
    }
    if (digits >= 0) return x;
    const Expr unit = make(Op::Power, {integer(10), integer(-digits)});
    const Expr units = make(Op::FloorDivide, {x, unit}), twice = make(Op::FloorModulo, {x, unit}) * integer(2);
    const Expr odd = !is_zero(make(Op::FloorModulo, {units, integer(2)}));
    return pick(twice > unit || (equal(twice, unit) && odd), units + integer(1), units) * unit;
  });
}

Expr Reader::math(std::string_view name, Node where, const std::vector<Expr>& given) {
  static const std::map<std::string_view, Op> roundings = {
      {"floor", Op::Floor}, {"ceil", Op::Ceiling}, {"trunc", Op::Truncate}};
  const Operators ops = on(where);
  const auto real_of = [&](const Expr& number) {
    return ops.on_plain(number, [&](const Expr& x) { return ops.as_float(x); });
  };
  if (given.size() == 2 && is_among(name, {"pow", "fmod", "copysign", "atan2"})) {
    const Expr x = real_of(given[0]), y = real_of(given[1]);
    if (name == "pow") return ops.float_power(x, y, "math range error");
    b_.unsupported_if(!is_finite(x) || !is_finite(y),
                      "`math." + std::string(name) + "` of a number that is not finite");
    if (name == "atan2") return apply("libm.atan2", float_type(), {x, y});
    if (name == "copysign") return pick(make(Op::IsNegative, {y}), -make(Op::Abs, {x}), make(Op::Abs, {x}));
    b_.raise_if(is_zero(y), "ValueError", "math domain error");
    return make(Op::Remainder, {x, y});
  }
  if (given.size() == 2 && name == "gcd") return loops(where).greatest_common_divisor(given[0], given[1]);
  if (given.size() != 1) unsupported(where);
  if (roundings.contains(name)) {
    if (is_python2(where) && name != "trunc") return make(roundings.at(name), {real_of(given[0])});
    return ops.on_plain(given[0], [&](const Expr& x) { return ops.as_integer(x, roundings.at(name)); });
  }
  if (name.starts_with("log") && !given[0].is(Sort::Float)) {
    b_.unsupported_if(make(Op::Abs, {given[0]}) > make(Op::ShiftLeft, {integer(1), integer(1000)}),
                      "the logarithm of a huge integer");
  }
  const Expr x = real_of(given[0]);
  if (name == "fabs") return make(Op::Abs, {x});
  if (name == "isnan" || name == "isinf") return make(name == "isnan" ? Op::IsNan : Op::IsInfinite, {x});
  if (name == "isfinite") return is_finite(x);
  if (!is_among(name, {"sqrt", "sin", "cos", "tan", "asin", "acos", "atan", "tanh", "exp", "log", "log2", "log10"})) {
    unsupported(where);
  }
  b_.raise_if(name == "sqrt"                          ? x < real(0)
              : name.starts_with("log")               ? x <= real(0)
              : is_among(name, {"asin", "acos"})      ? make(Op::Abs, {x}) > real(1)
              : is_among(name, {"sin", "cos", "tan"}) ? make(Op::IsInfinite, {x})
                                                      : truth(false),
              "ValueError", "math domain error");
  Expr result = name == "sqrt" ? make(Op::Sqrt, {x}) : apply("libm." + std::string(name), float_type(), {x});
  if (name == "exp") b_.raise_if(is_finite(x) && make(Op::IsInfinite, {result}), "OverflowError", "math range error");
  return result;
}

Expr Reader::library(const std::string& name, Node where, const std::vector<Expr>& given) {
  static const std::map<std::string_view, std::string_view> symbols = {
      {"operator.add", "+"}, {"operator.sub", "-"}, {"operator.mul", "*"}, {"operator.xor", "^"}, {"pow", "**"}};
  const Operators ops = on(where);
  if (std::ranges::any_of(given, [](const Expr& each) { return each.is(Sort::Never); })) return never();
  if (name.starts_with("math.")) return math(std::string_view(name).substr(5), where, given);
  if (given.size() >= 2 && (name == "min" || name == "max")) {
    Expr best = given[0];
    for (size_t at = 1; at < given.size(); ++at)
      best = pick(ops.compare(name == "min" ? "<" : ">", given[at], best), given[at], best);
    return best;
  }
  if (name == "round" && (given.size() == 1 || given.size() == 2)) return rounded(where, given);
  if (given.size() == 2) {
    if (symbols.contains(name)) return ops.binary(symbols.at(name), given[0], given[1]);
    if (const std::optional<std::string> spec = known_text(given[1]); spec && name == "format")
      return ops.formatted(given[0], *spec);
    if (name != "divmod") unsupported(where);
    return b_.split(given[0], given[1], [&](const Expr& x, const Expr& y) {
      if (x.is(Sort::Float) || y.is(Sort::Float))
        b_.unsupported_if(ops.same(y, integer(0)), "`divmod` of a float by zero");
      const Expr quotient = ops.binary("//", x, y);
      return tuple({quotient, ops.binary("%", x, y)});
    });
  }
  if (given.size() != 1) unsupported(where);
  if (name == "bool") return ops.truthy(given[0]);
  if (name == "str") return ops.text(given[0]);
  if (const std::optional<std::string> word = known_text(given[0]); word && name == "float") {
    if (!is_among(*word, {"inf", "-inf", "nan"})) unsupported(where);
    return real(std::stod(*word));
  }
  return ops.on_plain(given[0], [&](const Expr& x) {
    if (name == "int") return ops.as_integer(x, Op::Truncate);
    if (name == "float") return ops.as_float(x);
    if (name == "abs" && is_plain_number(x)) return make(Op::Abs, {x});
    if (name == "len" && is_collection(x.type())) return length(entries_in(x));
    if (name == "len" && is_tuple(x)) return integer(x.type().fields.size());
    if (name == "len" && (is_plain(x, Sort::List) || is_plain(x, Sort::String))) return length(x);
    if (name == "ord" && is_plain(x, Sort::String)) {
      b_.unsupported_if(!equal(length(x), integer(1)), "`ord` of other than one character");
      return make(Op::At, {x, integer(0)});
    }
    if (name != "chr" || !is_plain(x, Sort::Int) || is_python2(where)) unsuited(name, {x});
    b_.unsupported_if(x < integer(0) || x > integer(kMaxCodePoint) || (x >= integer(0xD800) && x <= integer(0xDFFF)),
                      "`chr` of a number that is no character");
    return make(Op::FromUnit, text_type(where), {x});
  });
}

}  // namespace understudy::python
