#include "sources/javascript/library.hpp"

#include <cfloat>
#include <cmath>
#include <map>

#include "sources/javascript/collections.hpp"
#include "sources/scripting/walks.hpp"

namespace understudy::javascript {

using namespace ir;

namespace {

Expr math_call(Builder& builder, Node call, std::string_view name, Arguments all) {
  static const std::map<std::string_view, Op> exact = {
      {"abs", Op::Abs}, {"sqrt", Op::Sqrt}, {"floor", Op::Floor}, {"ceil", Op::Ceiling}, {"trunc", Op::Truncate}};
  for (Expr& argument : all) argument = to_number(builder, argument);
  if ((name == "min" || name == "max") && !all.empty()) {
    Expr result = all[0];
    for (size_t at = 1; at < all.size(); ++at)
      result = (name == "min" ? float_minimum : float_maximum)(result, all[at]);
    return result;
  }
  if (all.size() == 1) {
    const Expr& x = all[0];
    if (exact.contains(name)) return make(exact.at(name), {x});
    if (name == "round") return round_half_up(x);
    if (name == "sign") return pick(x > number(0), number(1), pick(x < number(0), number(-1), x));
    if (name == "fround") return make(Op::ToFloat, kNumber, {make(Op::ToFloat, float_type(32), {x})});
  }
  if (all.size() == 2 && name == "pow") return power(all[0], all[1]);
  if (all.size() == 2 && name == "imul") return from_integer(wrap(to_int32(all[0]) * to_int32(all[1]), int_type(32)));
  const bool of_one = is_among(name, {"sin", "cos", "tan", "asin", "acos", "atan", "sinh", "cosh", "tanh", "exp",
                                      "expm1", "log", "log2", "log10", "log1p", "cbrt"});
  if (of_one ? all.size() != 1 : all.size() != 2 || !is_among(name, {"atan2", "hypot"})) unsupported(call);
  return apply("javascript." + std::string(name), kNumber, all);
}

Expr number_test(Node call, std::string_view name, const Expr& x) {
  if (!is_among(name, {"isNaN", "isFinite", "isInteger", "isSafeInteger"}) || x.is(Sort::Opaque)) unsupported(call);
  if (!x.is(Sort::Float)) return truth(false);
  if (name == "isNaN") return make(Op::IsNan, {x});
  if (name == "isFinite") return is_finite(x);
  return name == "isInteger" ? is_whole(x) : is_whole(x) && make(Op::Abs, {x}) < number(0x1p53);
}

// Missing where the argument is.
Expr position_argument(Builder& builder, const Arguments& all, size_t at) {
  return at < all.size() ? to_integer(builder, all[at]) : Expr();
}

Expr single(Builder& builder, const Expr& value, Sort sort) {
  return builder.split(value, [&](const Expr& each) {
    if (!each.is(sort)) unsupported({}, "an argument that is " + describe(each.type()));
    return each;
  });
}

Expr repeated(Builder& builder, Node call, const Expr& text, const Expr& count) {
  assume_room(builder);
  return folded(builder, call, make(Op::Repeat, {text, count}), builder.text(""),
                [&](const Expr& so_far, const Expr&, const Expr&) {
                  return make(Op::Concat, {so_far, text});
                });
}

Expr padded(Builder& builder, Node call, const Expr& text, bool at_start, const Arguments& all) {
  const Expr missing = greater(to_integer(builder, all[0]) - length(text), integer(0));
  const Expr filler = all.size() > 1 ? single(builder, all[1], Sort::String) : builder.text(" ");
  builder.unsupported_if(!equal(length(filler), integer(1)), "padding with other than one character");
  const Expr padding = repeated(builder, call, filler, missing);
  return make(Op::Concat, {at_start ? padding : text, at_start ? text : padding});
}

// `split`, `replace` and `replaceAll`, with a string for the pattern.
Expr cut(Builder& builder, Node call, const Expr& text, std::string_view name, const Arguments& all) {
  if (all.size() != (name == "split" ? 1 : 2) || builder.sources().is_for_contracts) unsupported(call);
  const Expr part = single(builder, all[0], Sort::String), other = single(builder, all.back(), Sort::String);
  builder.unsupported_if(equal(length(part), integer(0)), "`" + std::string(name) + "` of an empty string");
  const scripting::Loops loops(builder, call);
  const Expr at = make(Op::IndexOf, {text, part, integer(0)});
  const Expr before = pick(at < integer(0), text, make(Op::Slice, {text, integer(0), at}));
  if (name == "split") {
    // The first piece needs no loop.
    const bool is_first = call.role() == "object" && call.parent().field("index").text() == "0";
    return is_first ? make(Op::MakeList, {before}) : loops.list(loops.pieces(text, part));
  }
  builder.unsupported_if(make(Op::Contains, {other, builder.text("$")}), "a replacement with `$` in it");
  if (name == "replaceAll") return loops.joined(loops.pieces(text, part), other);
  const Expr after = make(Op::Slice, {text, at + length(part), length(text)});
  return pick(at < integer(0), text, make(Op::Concat, {make(Op::Concat, {before, other}), after}));
}

Expr string_method(Builder& builder, Node call, const Expr& text, std::string_view name, const Arguments& all) {
  static const std::map<std::string_view, Op> tests = {
      {"startsWith", Op::StartsWith}, {"endsWith", Op::EndsWith}, {"includes", Op::Contains}};
  static const std::map<std::string_view, std::string> whole = {{"toUpperCase", "upper"},
                                                                {"toLowerCase", "lower"},
                                                                {"trim", "trim"},
                                                                {"trimStart", "trim_start"},
                                                                {"trimEnd", "trim_end"}};
  const auto clamped = [&](size_t at) {
    return lesser(greater(position_argument(builder, all, at), integer(0)), length(text));
  };
  if (whole.contains(name) && all.empty()) return apply("javascript." + whole.at(name), kString, {text});
  if (all.empty() || all.size() > 2) unsupported(call);
  if (name == "indexOf") {
    const Expr part = to_text(builder, all[0]);
    return from_integer(make(Op::IndexOf, {text, part, all.size() > 1 ? clamped(1) : integer(0)}));
  }
  if (name == "substring") {
    const Expr from = clamped(0), to = all.size() > 1 ? clamped(1) : length(text);
    return make(Op::Slice, {text, lesser(from, to), greater(from, to)});
  }
  if (name == "padStart" || name == "padEnd") return padded(builder, call, text, name == "padStart", all);
  if (is_among(name, {"split", "replace", "replaceAll"})) return cut(builder, call, text, name, all);
  if (all.size() > 1) unsupported(call);
  if (name == "lastIndexOf")
    return from_integer(apply("javascript.last_index", int_type(32), {text, to_text(builder, all[0])}));
  if (name == "repeat") {
    const Expr count = to_integer(builder, all[0]);
    builder.when(count < integer(0), [&] {
      const Expr message = make(Op::Concat, {builder.text("Invalid count value: "), to_text(builder, all[0])});
      builder.raise(builder.text("RangeError"), message);
    });
    return repeated(builder, call, text, count);
  }
  if (tests.contains(name)) return make(tests.at(name), {text, to_text(builder, all[0])});
  if (name == "concat") return make(Op::Concat, {text, to_text(builder, all[0])});
  if (name != "charAt" && name != "charCodeAt") unsupported(call);
  const Expr at = to_integer(builder, all[0]);
  if (name == "charAt") return pick(is_within(at, text), character_at(text, at), builder.text(""));
  builder.unsupported_if(!is_within(at, text), "charCodeAt outside the string");
  return from_integer(make(Op::At, {text, at}));
}

Expr searched(Builder& builder, Node call, const Expr& whole, std::string_view name, const Arguments& all) {
  const Expr list = all.size() > 1 ? clamped_slice(whole, to_integer(builder, all[1]), {}) : whole;
  if (name == "includes") builder.unsupported_if(!strictly_equal(builder, all[0], all[0]), "looking for NaN");
  const PerItem matches = [&](const Expr& item, const Expr&) { return strictly_equal(builder, item, all[0]); };
  const Expr found = builder.sources().is_for_contracts ? position_of(builder, list, all[0])
                                                        : first_position(builder, call, list, matches);
  if (name == "includes") return found >= integer(0);
  return from_integer(all.size() > 1 ? pick(found < integer(0), found, found + length(whole) - length(list)) : found);
}

Expr list_method(Builder& builder, Node call, const Expr& list, std::string_view name, const Arguments& all) {
  if (name == "concat" && !all.empty()) {
    Expr joined = list;
    for (const Expr& more : all) {
      joined = builder.split(more, [&](const Expr& each) {
        if (each.is(Sort::Opaque) || each.type().wire == Wire::Sequence) unsupported(call);
        return each.is(Sort::List) ? make(Op::Concat, {joined, each}) : appended(joined, each);
      });
    }
    return joined;
  }
  if (name == "toReversed" && builder.sources().is_for_contracts) return make(Op::Reversed, {list});
  if (all.empty() || all.size() > 2) unsupported(call);
  if (name == "indexOf" || name == "includes") return searched(builder, call, list, name, all);
  if (name == "with" && all.size() == 2) {
    const Expr at = from_either_end(to_integer(builder, all[0]), list);
    builder.hazard_if(!is_within(at, list), "an index is out of range");
    builder.unsupported_if(!is_within(at, list), "`with` outside the array");
    return make(Op::Store, {list, at, all[1]});
  }
  if (name != "join" || all.size() > 1) unsupported(call);
  const Expr separator = single(builder, all[0], Sort::String);
  return folded(builder, call, list, builder.text(""), [&](const Expr& so_far, const Expr& item, const Expr& at) {
    const Expr piece = builder.choose(
        is_nullish(item), [&] { return builder.text(""); }, [&] { return to_text(builder, item); });
    return make(Op::Concat, {pick(at > integer(0), make(Op::Concat, {so_far, separator}), so_far), piece});
  });
}

}  // namespace

Expr built_in_value(Node node, std::string_view name) {
  static const std::map<std::string_view, double> values = {{"NaN", NAN},
                                                            {"Infinity", INFINITY},
                                                            {"Math.PI", M_PI},
                                                            {"Math.E", M_E},
                                                            {"Math.LN2", M_LN2},
                                                            {"Math.SQRT2", M_SQRT2},
                                                            {"Number.NaN", NAN},
                                                            {"Number.EPSILON", DBL_EPSILON},
                                                            {"Number.MAX_VALUE", DBL_MAX},
                                                            {"Number.MAX_SAFE_INTEGER", 0x1p53 - 1},
                                                            {"Number.MIN_SAFE_INTEGER", 1 - 0x1p53},
                                                            {"Number.POSITIVE_INFINITY", INFINITY},
                                                            {"Number.NEGATIVE_INFINITY", -INFINITY}};
  if (!values.contains(name)) unsupported(node);
  return number(values.at(name));
}

Expr built_in_call(Builder& builder, Node call, std::string_view name, const Arguments& all) {
  if (name.starts_with("Math.")) return math_call(builder, call, name.substr(5), all);
  if (all.size() != 1) unsupported(call);
  if (name == "String") return to_text(builder, all[0]);
  if (name == "Boolean") return truthy(builder, all[0]);
  if (name == "isNaN" || name == "isFinite") return number_test(call, name, to_number(builder, all[0]));
  if (name == "String.fromCharCode") {
    return make(Op::FromUnit, kString, {wrap(to_int32(to_number(builder, all[0])), int_type(16, false))});
  }
  return builder.split(all[0], [&](const Expr& x) {
    if (name.starts_with("Number.")) return number_test(call, name.substr(7), x);
    if (name == "Number") return x.is(Sort::Int) ? from_integer(x) : to_number(builder, x);
    if (name == "Array.isArray" && !x.is(Sort::Opaque))
      return truth(x.is(Sort::List) || x.type().wire == Wire::Sequence);
    if (name == "Array.from" && iterated(x).is(Sort::List)) return copied(iterated(x));
    if (is_among(name, {"Object.keys", "Object.values", "Object.entries"}))
      return object_listing(builder, call, x, name.substr(name.find('.') + 1));
    if (name != "BigInt") unsupported(call);
    if (x.is(Sort::Int)) return x;
    builder.unsupported_if(!is_whole(x), "BigInt of a fraction");
    return wrap(make(Op::ToInteger, {x}), kBigInt);
  });
}

Expr method_call(Builder& builder, Node call, const Expr& receiver, std::string_view name, const Arguments& all) {
  if (name == "toString" && all.empty() && !receiver.is(Sort::Null)) return to_text(builder, receiver);
  if (name == "toFixed" && receiver.is(Sort::Float) && all.size() == 1 && all[0]->op == Op::Constant &&
      all[0].is(Sort::Float)) {
    const double digits = all[0]->value.real();
    if (digits >= 0 && digits <= 20)
      return apply("javascript.fixed", kString, {receiver, integer(static_cast<int>(digits))});
  }
  if (!receiver.is(Sort::String) && !receiver.is(Sort::List)) unsupported(call);
  if (name == "slice" && all.size() <= 2) {
    const Expr from = position_argument(builder, all, 0), to = position_argument(builder, all, 1);
    return clamped_slice(receiver, from, to);
  }
  if (name == "at" && all.size() == 1) {
    return element(builder, receiver, from_integer(from_either_end(to_integer(builder, all[0]), receiver)));
  }
  return (receiver.is(Sort::String) ? string_method : list_method)(builder, call, receiver, name, all);
}

void assume_room(Builder& builder) { builder.assume("No array or string that is made is longer than Node allows."); }

bool takes_callback(std::string_view method) {
  return is_among(method, {"map", "filter", "reduce", "some", "every", "find", "findIndex", "forEach"});
}

Expr iterating_call(Builder& builder, Node call, const Expr& list, std::string_view name, const Callback& callback,
                    const Arguments& rest) {
  if (!list.is(Sort::List) || rest.size() > (name == "reduce" ? 1 : 0)) unsupported(call);
  const PerItem value = [&](const Expr& item, const Expr& at) { return callback({item, from_integer(at), list}); };
  const PerItem test = [&](const Expr& item, const Expr& at) {
    const Expr passes = truthy(builder, value(item, at));
    return name == "every" ? !passes : passes;
  };
  if (name == "map") return mapped(builder, call, list, value);
  if (name == "filter") return filtered(builder, call, list, test);
  if (name == "forEach") {
    each_item(builder, call, list, [&](const Expr& item, const Expr& at, Exits) { value(item, at); });
    return undefined();
  }
  if (name == "reduce") {
    const Expr skipped = integer(rest.empty());
    builder.raise_if(length(list) < skipped, "TypeError", "Reduce of empty array with no initial value");
    const Var result = builder.hidden("(reduced " + std::to_string(call.end()) + ")", call);
    builder.assign(result, rest.empty() ? make(Op::At, {list, integer(0)}) : rest[0]);
    count_loop(builder, call, skipped, length(list), 1, [&](const Expr& at, Exits) {
      builder.assign(result, callback({builder.read(result), make(Op::At, {list, at}), from_integer(at), list}));
    });
    require_unchanged(builder, call, list);
    return builder.read(result);
  }
  const Expr found = first_position(builder, call, list, test);
  if (name == "findIndex") return from_integer(found);
  if (name == "find")
    return builder.choose(
        found >= integer(0),
        [&] {
          return make(Op::At, {list, found});
        },
        undefined);
  return name == "some" ? found >= integer(0) : found < integer(0);
}

}  // namespace understudy::javascript
