#include "sources/javascript/operators.hpp"

#include <fmt/core.h>

#include <array>
#include <cmath>
#include <map>

#include "bundles/number.hpp"
#include "sources/javascript/collections.hpp"

namespace understudy::javascript {

using namespace ir;

namespace {

const std::map<std::string_view, Op> kArithmetic = {
    {"+", Op::Add}, {"-", Op::Subtract}, {"*", Op::Multiply}, {"/", Op::Divide}, {"%", Op::Remainder}};
const std::map<std::string_view, Op> kBitwise = {{"&", Op::BitAnd},      {"|", Op::BitOr},
                                                 {"^", Op::BitXor},      {"<<", Op::ShiftLeft},
                                                 {">>", Op::ShiftRight}, {">>>", Op::ShiftRight}};

// The members of Object.prototype. Each is an opaque value of its own, which is true and no number.
constexpr std::array kInherited = {"constructor",      "hasOwnProperty",   "isPrototypeOf",    "propertyIsEnumerable",
                                   "toLocaleString",   "toString",         "valueOf",          "__proto__",
                                   "__defineGetter__", "__defineSetter__", "__lookupGetter__", "__lookupSetter__"};

Type built_in_type() { return opaque_type().written_as(Wire::Plain, "a property that every object inherits"); }
bool is_built_in(const Expr& value) { return value.type() == built_in_type(); }

// Outside a contract, an opaque value is neither null nor undefined.
bool is_plainly_unequal(Builder& builder, const Expr& a, const Expr& b) {
  return a.is(Sort::Null) != b.is(Sort::Null) && !builder.sources().is_for_contracts;
}

[[noreturn]] void unsuitable(std::string_view op, const Expr& value) {
  unsupported({}, "`" + std::string(op) + "` on " + describe(value.type()));
}

Expr of_big_integers(Builder& builder, std::string_view op, const Expr& a, const Expr& b) {
  if (op == "/" || op == "%") builder.raise_if(equal(b, integer(0)), "RangeError", "Division by zero");
  if (op == "/") return make(Op::TruncateDivide, {a, b});
  if (kArithmetic.contains(op)) return make(kArithmetic.at(op), {a, b});
  if (is_among(op, {"<<", ">>", "**"})) builder.unsupported_if(b < integer(0), "a negative shift or exponent");
  if (op == "**") return make(Op::Power, {a, b});
  if (op == ">>>" || !kBitwise.contains(op)) unsuitable(op, a);
  return make(kBitwise.at(op), {a, b});
}

Expr of_numbers(std::string_view op, const Expr& a, const Expr& b) {
  if (kArithmetic.contains(op)) return make(kArithmetic.at(op), {a, b});
  if (op == "**") return power(a, b);
  if (!kBitwise.contains(op)) unsuitable(op, a);
  const bool is_signed = op != ">>>";
  const Expr right = op.size() > 1 ? wrap(to_int32(b), int_type(5, false)) : to_int32(b);
  return from_integer(wrap(make(kBitwise.at(op), {to_int32(a, is_signed), right}), int_type(32, is_signed)));
}

Expr ordered(Builder& builder, std::string_view op, Expr a, Expr b) {
  if (is_built_in(a) && is_built_in(b)) unsuitable(op, a);
  if (!a.is(Sort::String) || !b.is(Sort::String)) {
    if ((a.is(Sort::Null) && a.type().wire != Wire::Plain) || (b.is(Sort::Null) && b.type().wire != Wire::Plain)) {
      return truth(false);
    }
    if (!a.is(Sort::Int)) a = to_number(builder, a);
    if (!b.is(Sort::Int)) b = to_number(builder, b);
  }
  return op == "<" ? a < b : op == "<=" ? a <= b : op == ">" ? a > b : a >= b;
}

Expr loosely_equal(Builder& builder, const Expr& a, const Expr& b) {
  if (is_plainly_unequal(builder, a, b)) return truth(false);
  if (a.is(Sort::Opaque) || b.is(Sort::Opaque)) unsuitable("==", a.is(Sort::Opaque) ? a : b);
  if (a.is(Sort::Null) || b.is(Sort::Null)) return truth(a.is(Sort::Null) && b.is(Sort::Null));
  if (a.type().sort == b.type().sort) return strictly_equal(builder, a, b);
  const Expr left = to_number(builder, a);
  return equal(left, to_number(builder, b));
}

std::string_view type_name(const Expr& value) {
  switch (value.type().sort) {
    case Sort::Null: return value.type().wire == Wire::Plain ? "object" : "undefined";
    case Sort::Bool: return "boolean";
    case Sort::Int: return "bigint";
    case Sort::Float: return "number";
    case Sort::String: return "string";
    case Sort::List:
    case Sort::Record: return "object";
    default: unsuitable("typeof", value);
  }
}

Expr inherited(Builder& builder, const Expr& key) {
  Expr found = undefined();
  for (size_t at = 0; at < kInherited.size(); ++at)
    found = pick(equal(key, builder.text(kInherited[at])), constant(built_in_type(), at + 1), found);
  return found;
}

Expr keyed(Builder& builder, const Expr& record, const Expr& key) {
  return present(builder, lookup(builder, record, key, [&] {
                   if (record.type().wire == Wire::Plain && !builder.sources().is_for_contracts)
                     return inherited(builder, key);
                   builder.unsupported_if(is_inherited(builder, key), "reading a property that every object inherits");
                   return undefined();
                 }));
}

}  // namespace

Expr present(Builder& builder, const Expr& value) {
  return builder.split(value, [](const Expr& each) { return each.type().wire == Wire::Absent ? undefined() : each; });
}

Expr is_inherited(Builder& builder, const Expr& key) {
  Expr found = truth(false);
  for (const char* name : kInherited) found = found || equal(key, builder.text(name));
  return found;
}

Expr is_whole(const Expr& value) { return is_finite(value) && equal(make(Op::Truncate, {value}), value); }

Expr is_nullish(const Expr& value) {
  if (value.is(Sort::Opaque)) unsuitable("??", value);
  return has_shape(value, null_type()) || has_shape(value, kUndefined);
}

Expr to_int32(const Expr& value, bool is_signed) {
  return pick(is_finite(value), wrap(make(Op::ToInteger, {value}), int_type(32, is_signed)), integer(0));
}

Expr power(const Expr& base, const Expr& exponent) {
  return pick(equal(exponent, number(2)), base * base, apply("javascript.pow", kNumber, {base, exponent}));
}

Expr truthy(Builder& builder, const Expr& value) {
  return builder.split(value, [](const Expr& each) {
    switch (each.type().sort) {
      case Sort::Null: return truth(false);
      case Sort::Bool: return each;
      case Sort::Int: return !equal(each, integer(0));
      case Sort::Float: return !equal(each, number(0)) && !make(Op::IsNan, {each});
      case Sort::String: return length(each) > integer(0);
      case Sort::Opaque: return make(Op::Truthy, {each});
      default: return truth(true);
    }
  });
}

Expr to_number(Builder& builder, const Expr& value) {
  return builder.split(value, [](const Expr& each) {
    if (each.is(Sort::Float)) return each;
    if (each.is(Sort::Bool)) return pick(each, number(1), number(0));
    if (each.type() == null_type()) return number(0);
    if (is_built_in(each)) return number(NAN);
    unsupported({}, "using " + describe(each.type()) + " as a number");
  });
}

Expr to_text(Builder& builder, const Expr& value) {
  return builder.split(value, [&](const Expr& each) {
    switch (each.type().sort) {
      case Sort::String: return each;
      case Sort::Null: return builder.text(each.type().wire == Wire::Plain ? "null" : "undefined");
      case Sort::Bool: return pick(each, builder.text("true"), builder.text("false"));
      case Sort::Int: return make(Op::Decimal, kString, {each});
      case Sort::Float:
        return pick(is_whole(each) && make(Op::Abs, {each}) <= number(0x1p53),
                    make(Op::Decimal, kString, {make(Op::ToInteger, {each})}),
                    apply("javascript.text", kString, {each}));
      default:
        if (is_built_in(each)) return apply("javascript.source", kString, {each});
        unsupported({}, "using " + describe(each.type()) + " as a string");
    }
  });
}

Expr to_integer(Builder& builder, const Expr& value) {
  const Expr real = to_number(builder, value);
  builder.unsupported_if(!is_finite(real), "a position or count that is not finite");
  return make(Op::ToInteger, {real});
}

Expr strictly_equal(Builder& builder, const Expr& a, const Expr& b) {
  return builder.split(a, b, [&](const Expr& left, const Expr& right) {
    if (is_plainly_unequal(builder, left, right)) return truth(false);
    if (left.is(Sort::Opaque) || right.is(Sort::Opaque)) unsuitable("===", left.is(Sort::Opaque) ? left : right);
    if (is_reference(left.type()) && is_reference(right.type())) unsupported({}, "comparing objects by identity");
    return same_shape(left.type(), right.type()) ? equal(left, right) : truth(false);
  });
}

Expr unary(Builder& builder, std::string_view op, const Expr& value) {
  if (op == "!") return !truthy(builder, value);
  if (op == "void") return undefined();
  return builder.split(value, [&](const Expr& each) {
    if (op == "typeof") return builder.text(type_name(each));
    if (each.is(Sort::Int) && op != "+") return op == "-" ? -each : -each - integer(1);
    const Expr real = to_number(builder, each);
    return op == "+" ? real : op == "-" ? -real : from_integer(-to_int32(real) - integer(1));
  });
}

Expr binary(Builder& builder, std::string_view op, const Expr& a, const Expr& b) {
  if (op == "===") return strictly_equal(builder, a, b);
  if (op == "!==" || op == "!=") return !binary(builder, op == "!=" ? "==" : "===", a, b);
  return builder.split(a, b, [&](const Expr& left, const Expr& right) {
    if (op == "==") return loosely_equal(builder, left, right);
    if (is_among(op, {"<", "<=", ">", ">="})) return ordered(builder, op, left, right);
    if (left.is(Sort::Int) && right.is(Sort::Int)) return of_big_integers(builder, op, left, right);
    const bool joins =
        op == "+" && (left.is(Sort::String) || right.is(Sort::String) || is_built_in(left) || is_built_in(right));
    const auto convert = joins ? to_text : to_number;
    const Expr first = convert(builder, left), second = convert(builder, right);
    if (op == "/" || op == "%") builder.hazard_if(equal(second, number(0)), "a divisor is zero");
    return joins ? make(Op::Concat, {first, second}) : of_numbers(op, first, second);
  });
}

Expr logical(Builder& builder, std::string_view op, const Expr& left, const Yield& right) {
  if (left.is(Sort::Never)) return left;
  if (op == "&&") return builder.choose(truthy(builder, left), right, [&] { return left; });
  std::vector<Type> kept = shapes_of(left.type());
  std::erase_if(kept, [](const Type& type) { return type.is(Sort::Null); });
  return builder.choose(
      op == "||" ? truthy(builder, left) : !is_nullish(left), [&] { return make(Op::Narrow, one_of(kept), {left}); },
      right);
}

Expr property(Builder& builder, const Expr& object, std::string_view name) {
  return builder.split(object, [&](const Expr& each) {
    if (name == "length" && (each.is(Sort::String) || each.is(Sort::List))) return from_integer(length(each));
    if (name == "length" && each.type().wire == Wire::Sequence) return number(each.type().fields.size());
    if (is_dictionary(each)) return member_of(builder, each, builder.text(name));
    if (name == "size" && is_collection(each)) return from_integer(length(iterated(each)));
    // Older versions of Node word it otherwise, which a comparison of two programs would see.
    if (each.is(Sort::Null) && builder.sources().is_for_contracts) {
      const char* what = each.type().wire == Wire::Plain ? "null" : "undefined";
      builder.raise(builder.text("TypeError"),
                    builder.text(fmt::format("Cannot read properties of {} (reading '{}')", what, name)));
      return never();
    }
    return present(builder, field(each, name));
  });
}

Expr element(Builder& builder, const Expr& object, const Expr& key, bool must_exist) {
  return builder.split(object, key, [&](const Expr& whole, const Expr& at) {
    const bool is_empty = builder.sources().is_for_contracts && whole.type() == record_type({}, {});
    if (is_collection(whole) || is_empty) return member_of(builder, whole, at);
    if (whole.type().wire == Wire::Sequence && at.is(Sort::Float)) {
      if (must_exist)
        builder.hazard_if(at < number(0) || number(whole.type().fields.size()) <= at, "an index is out of range");
      for (size_t place = 0; at->op == Op::Constant && place < whole.type().fields.size(); ++place) {
        if (to_double(at->value) == static_cast<double>(place)) return field(whole, whole.type().fields[place]);
      }
    }
    if (whole.is(Sort::Record) && (whole.type().wire != Wire::Sequence || at.is(Sort::Float))) {
      return keyed(builder, whole, to_text(builder, at));
    }
    if (!at.is(Sort::Float)) unsupported({}, "an index that is " + describe(at.type()));
    const Expr position = make(Op::ToInteger, {at});
    return builder.choose(
        is_whole(at) && is_within(position, whole),
        [&] {
          return whole.is(Sort::String) ? character_at(whole, position) : make(Op::At, {whole, position});
        },
        [&] {
          if (must_exist) builder.hazard_if(truth(true), "an index is out of range");
          return undefined();
        });
  });
}

}  // namespace understudy::javascript
