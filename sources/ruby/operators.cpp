#include "sources/ruby/operators.hpp"

namespace understudy::ruby {
namespace {

constexpr int64_t kMaxPrecision = 30;

bool is_symbol(const Expr& value) { return value.type().wire == Wire::Symbol; }

Expr symbol_text(Builder& b, const Expr& symbol) {
  const std::optional<std::string> known = known_text(symbol);
  return known ? b.text(*known) : rewired(symbol, Wire::Plain);
}

}  // namespace

Expr rewired(const Expr& text, Wire wire) {
  Expression whole = *make(Op::Slice, {text, integer(0), length(text)});
  whole.type = whole.type.written_as(wire);
  return Expr(std::move(whole));
}

Expr symbol(Builder& b, std::string_view name) { return constant(b.text("").type().written_as(Wire::Symbol), name); }

Expr truthy(Builder& b, const Expr& value) {
  return b.split(value, [](const Expr& x) {
    return x.is(Sort::Bool) ? x : x.is(Sort::Opaque) ? make(Op::Truthy, {x}) : truth(!x.is(Sort::Null));
  });
}

Expr same(Builder& b, const Expr& left, const Expr& right) {
  return b.split(left, right, [&](const Expr& x, const Expr& y) {
    for (const Expr& each : {x, y}) {
      holds(outward(each).type(), [&](const Type& type) {
        if (type.wire == Wire::Object) members_of(b.sources(), type.name);
        if (type.is(Sort::Opaque) || type.wire == Wire::Typed) unsuited("==", {x, y});
        return false;
      });
    }
    if (is_reference(x.type()) && is_reference(y.type())) return same_contents(b, x, y);
    return same_shape(x.type(), y.type()) || (is_plain_number(x) && is_plain_number(y)) ? equal(x, y) : truth(false);
  });
}

Expr same_key(Builder& b, const Expr& left, const Expr& right) {
  return b.split(left, right, [&](const Expr& x, const Expr& y) {
    if (x.is(Sort::Opaque)) unsuited("[]", {x});
    return same_shape(x.type(), y.type()) ? equal(x, y) : truth(false);
  });
}

Expr compared(Builder& b, std::string_view symbol, const Expr& left, const Expr& right) {
  return b.split(left, right, [&](const Expr& x, const Expr& y) {
    for (const Expr& each : {x, y}) {
      if (each.is(Sort::Float)) b.unsupported_if(make(Op::IsNan, {each}), "ordering NaN");
    }
    return ordered(symbol, x, y);
  });
}

Expr range(const Expr& from, const Expr& to, bool inclusive) {
  for (const Type& shape : shapes_of(join(from.type(), to.type()))) {
    const bool texts = shape.is(Sort::String) && from.type() == to.type();
    if (!shape.is_number() && !shape.is(Sort::Null) && !texts) unsuited("..", {from, to});
  }
  return internal(inclusive ? "range" : "range without its end", {from, to});
}

bool is_range(const Expr& value) { return is_internal(value, "range") || is_internal(value, "range without its end"); }

Expr covers(Builder& b, const Expr& range, const Expr& value) {
  const auto side = [&](size_t at, std::string_view symbol) {
    return b.split(part(range, at), value, [&](const Expr& end, const Expr& x) {
      return end.is(Sort::Null) ? truth(true) : x.is(Sort::Null) ? truth(false) : ordered(symbol, x, end);
    });
  };
  const Expr from_below = side(0, ">=");
  return from_below && side(1, is_internal(range, "range") ? "<=" : "<");
}

Expr text_of_value(Builder& b, const Expr& value) {
  return b.split(value, [&](const Expr& x) {
    if (is_plain(x, Sort::String)) return x;
    if (is_symbol(x)) return symbol_text(b, x);
    if (is_plain(x, Sort::Null)) return b.text("");
    if (x.is(Sort::Bool)) return pick(x, b.text("true"), b.text("false"));
    if (is_plain(x, Sort::Float)) return apply("ruby.text", b.text("").type(), {x});
    if (is_internal(x, "caught error")) return part(x, 1);
    if (!is_plain(x, Sort::Int)) unsuited("to_s", {x});
    return make(Op::Decimal, b.text("").type(), {x});
  });
}

Expr inspected(Builder& b, const Expr& value) {
  return b.split(value, [&](const Expr& x) {
    if (is_plain(x, Sort::Null)) return b.text("nil");
    if (x.is(Sort::String) && x.type().name.empty()) {
      return apply(is_symbol(x) ? "ruby.inspect_symbol" : "ruby.inspect", b.text("").type(), {text_of_value(b, x)});
    }
    if (is_reference(x.type())) unsuited("inspect", {x});
    return text_of_value(b, x);
  });
}

Expr formatted(Builder& b, const Expr& pattern, const std::vector<Expr>& values) {
  if (!is_plain(pattern, Sort::String)) unsuited("format", {pattern});
  return percent_formatted(b, pattern, values, [&](char letter, const Expr& value, int64_t precision) {
    return b.split(value, [&](const Expr& x) {
      if (letter == 's' || (letter == 'd' && is_plain(x, Sort::Int))) return text_of_value(b, x);
      if (letter != 'f' || !is_plain_number(x) || precision > kMaxPrecision) unsuited("format", {x});
      b.unsupported_if(x.is(Sort::Int) ? !fits(x, int_type(54)) : !is_finite(x), "formatting this number");
      return apply("libc.fixed", pattern.type(), {to_float(x), integer(precision)});
    });
  });
}

Expr binary(Builder& b, Node where, std::string_view symbol, const Expr& left, const Expr& right) {
  if (symbol == "==") return same(b, left, right);
  if (symbol == "!=") return b.split(same(b, left, right), [](const Expr& holds) { return !holds; });
  if (symbol == "<=>") {
    const Expr less = compared(b, "<", left, right);
    return pick(less, integer(-1), pick(compared(b, ">", left, right), integer(1), integer(0)));
  }
  return b.split(left, right, [&](const Expr& x, const Expr& y) {
    if (is_among(symbol, {"<", "<=", ">", ">="})) return ordered(symbol, x, y);
    if (is_plain_number(x) && is_plain_number(y)) return arithmetic(b, symbol, x, y);
    if (x.is(Sort::Bool) && is_among(symbol, {"&", "|", "^"})) {
      const Expr other = truthy(b, y);
      return symbol == "&" ? x && other : symbol == "|" ? x || other : !equal(x, other);
    }
    if (symbol == "%" && x.is(Sort::String)) {
      if (y.is(Sort::List) && y->op != Op::MakeList) unsuited(symbol, {x, y});
      return formatted(b, x, y.is(Sort::List) ? y->operands : std::vector{y});
    }
    if (!is_plain(x, Sort::String) && !is_plain(x, Sort::List)) unsuited(symbol, {x, y});
    if (symbol == "+" && same_shape(x.type(), y.type())) return concatenated(x, y);
    if (symbol != "*" || !is_plain(y, Sort::Int)) unsuited(symbol, {x, y});
    b.unsupported_if(!fits(y, int_type(64)), "repeating this often");
    b.raise_if(y < integer(0), "ArgumentError", "negative argument");
    return Loops(b, where).repeated(x, y);
  });
}

}  // namespace understudy::ruby
