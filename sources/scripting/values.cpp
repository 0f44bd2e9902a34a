#include "sources/scripting/values.hpp"

#include <algorithm>
#include <map>

#include "bundles/number.hpp"
#include "bundles/text.hpp"
#include "sources/lexicon.hpp"

namespace understudy::scripting {
namespace {

constexpr int64_t kMaxWidth = 200;
constexpr int64_t kSmallExponent = 4096;

bool is_absent(const Type& type) { return type.wire == Wire::Absent; }
bool is_internal_type(const Type& type) { return type.name.starts_with('('); }

int64_t take_count(std::string_view& text) {
  int64_t count = 0;
  for (; !text.empty() && std::isdigit(text.front()) && count <= kMaxWidth; text.remove_prefix(1)) {
    count = count * 10 + (text.front() - '0');
  }
  return count;
}

}  // namespace

Expr real(double value) { return constant(float_type(), value); }
Expr null() { return constant(null_type()); }

Type unknown_result(Builder& builder) {
  return builder.sources().is_for_contracts ? opaque_type() : one_of({opaque_type(), null_type()});
}

Expr number_literal(Node node) {
  const std::optional<Value> number = number_of(node);
  if (!number) unsupported(node);
  return constant(is_integer(*number) ? int_type() : float_type(), *number);
}

std::optional<int64_t> known_integer(const Expr& value) {
  const bool known = value->op == Op::Constant && is_plain(value, Sort::Int) && value->value.is(Kind::Int);
  return known ? std::optional(value->value.integer()) : std::nullopt;
}

std::optional<std::string> known_text(const Expr& value) {
  const bool known = value->op == Op::Constant && value.is(Sort::String) && value.type().name.empty();
  return known ? std::optional(value->value.string()) : std::nullopt;
}

bool is_plain(const Expr& value, Sort sort) { return value.is(sort) && value.type().wire == Wire::Plain; }
bool is_plain_number(const Expr& value) { return is_plain(value, Sort::Int) || is_plain(value, Sort::Float); }

bool holds(const Type& type, const std::function<bool(const Type&)>& test) {
  return test(type) || std::ranges::any_of(type.parts, [&](const Type& each) { return holds(each, test); });
}

Expr without_null(const Expr& value) {
  std::vector<Type> shapes = shapes_of(value.type());
  const bool had_null = std::erase(shapes, null_type()) > 0;
  return had_null && !shapes.empty() ? make(Op::Narrow, one_of(shapes), {value}) : value;
}

void unsuited(std::string_view operation, const std::vector<Expr>& operands) {
  std::vector<std::string> types;
  types.reserve(operands.size());
  for (const Expr& operand : operands) types.push_back(describe(operand.type()));
  unsupported({}, "`" + std::string(operation) + "`" + (types.empty() ? "" : " of " + joined(types, " and ")));
}

Expr to_float(const Expr& number) {
  if (number.is(Sort::Float)) return number;
  const std::optional<int64_t> known = known_integer(number);
  return known ? real(static_cast<double>(*known)) : make(Op::ToFloat, float_type(), {number});
}

Expr negated(const Expr& number) {
  if (const std::optional<int64_t> known = known_integer(number); known && *known != INT64_MIN) return integer(-*known);
  return number->op == Op::Constant && number->value.is(Kind::Float) ? real(-number->value.real()) : -number;
}

Expr is_zero(const Expr& number) {
  if (number->op == Op::Constant) return truth(to_double(number->value) == 0);
  return equal(number, number.is(Sort::Float) ? real(0) : integer(0));
}

std::optional<Op> operation_named(std::string_view symbol) {
  static const std::map<std::string_view, Op> all = {
      {"+", Op::Add},   {"-", Op::Subtract}, {"*", Op::Multiply},     {"&", Op::BitAnd},
      {"|", Op::BitOr}, {"^", Op::BitXor},   {"//", Op::FloorDivide}, {"%", Op::FloorModulo}};
  const auto found = all.find(symbol);
  return found == all.end() ? std::nullopt : std::optional(found->second);
}

Expr ordered(std::string_view symbol, const Expr& a, const Expr& b) {
  const bool texts = is_plain(a, Sort::String) && is_plain(b, Sort::String);
  if (!texts && !(is_plain_number(a) && is_plain_number(b))) unsuited(symbol, {a, b});
  return symbol == "<" ? a < b : symbol == "<=" ? a <= b : symbol == ">" ? a > b : a >= b;
}

Expr grown(Builder& builder, Op op, const Expr& a, const Expr& b) {
  if (known_integer(b).value_or(INT64_MAX) > kSmallExponent) {
    builder.assume("No shift or power gives an integer too large for the interpreter.");
  }
  return make(op, {a, b});
}

Expr concatenated(const Expr& a, const Expr& b) {
  if (known_text(a) == "" && same_shape(a.type(), b.type())) return b;
  return known_text(b) == "" && same_shape(a.type(), b.type()) ? a : make(Op::Concat, {a, b});
}

Expr padded(Builder& builder, const Expr& text, int64_t width, std::string_view fill, bool before) {
  if (width <= 0) return text;
  if (width > kMaxWidth || fill.size() != 1) unsupported({}, "this padding");
  const Expr room = greater(integer(width) - length(text), integer(0));
  const Expr padding = make(Op::Slice, {builder.text(std::string(width, fill.front())), integer(0), room});
  return before ? concatenated(padding, text) : concatenated(text, padding);
}

Expr zero_padded(Builder& builder, const Expr& number, int64_t width) {
  const Expr digits = make(Op::Decimal, builder.text("").type(), {make(Op::Abs, {number})});
  return pick(number < integer(0), concatenated(builder.text("-"), padded(builder, digits, width - 1, "0", true)),
              padded(builder, digits, width, "0", true));
}

Expr percent_formatted(Builder& builder, const Expr& pattern, const std::vector<Expr>& values,
                       const Conversion& convert) {
  const std::optional<std::string> known = known_text(pattern);
  if (!known) unsupported({}, "a format that is computed");
  const auto give_up = [&] { unsupported({}, "the format \"" + abridged(*known, 40) + "\""); };
  Expr result = builder.text("");
  size_t used = 0;
  for (std::string_view rest = *known; !rest.empty();) {
    const size_t literal = rest.starts_with("%%") ? 1 : std::min(rest.find('%'), rest.size());
    if (literal > 0) {
      result = concatenated(result, builder.text(rest.substr(0, literal)));
      rest.remove_prefix(rest.starts_with("%%") ? 2 : literal);
      continue;
    }
    const bool left = rest.starts_with("%-"), zeros = rest.starts_with("%0");
    rest.remove_prefix(1 + left);
    const int64_t width = take_count(rest);
    const bool precise = rest.starts_with('.');
    rest.remove_prefix(precise);
    const int64_t precision = precise ? take_count(rest) : 6;
    const char letter = rest.empty() ? '?' : rest.front();
    if (used == values.size() || !(letter == 'f' || (!precise && (letter == 's' || letter == 'd')))) give_up();
    rest.remove_prefix(1);
    const Expr& value = values[used++];
    if (zeros && (letter != 'd' || !is_plain(value, Sort::Int))) give_up();
    result = concatenated(result, zeros ? zero_padded(builder, value, width)
                                        : padded(builder, convert(letter, value, precision), width, " ", !left));
  }
  if (used != values.size()) give_up();
  return result;
}

Expr internal(std::string_view what, std::vector<Expr> parts) {
  const Type type = tuple_type(std::vector<Type>(parts.size())).written_as(Wire::Object, "(" + std::string(what) + ")");
  return make(Op::MakeRecord, type, std::move(parts));
}

bool is_internal(const Expr& value, std::string_view what) {
  return value.type().name == "(" + std::string(what) + ")";
}

Expr outward(const Expr& value) {
  holds(value.type(), [](const Type& type) {
    if (is_internal_type(type)) unsupported({}, "this use of a " + type.name.substr(1, type.name.size() - 2));
    return false;
  });
  return value;
}

Expr part(const Expr& record, size_t position) {
  const bool literal = record->op == Op::MakeRecord && record->operands[position]->op == Op::Constant;
  return literal ? record->operands[position] : field(record, record.type().fields[position]);
}

std::vector<Expr> parts_of(const Expr& record) {
  std::vector<Expr> parts(record.type().fields.size());
  for (size_t at = 0; at < parts.size(); ++at) parts[at] = part(record, at);
  return parts;
}

Expr table(const std::vector<Expr>& keys, const std::vector<Expr>& values) {
  std::vector<std::string> names;
  std::vector<Expr> parts;
  for (size_t at = 0; at < keys.size(); ++at) {
    const Expr& key = keys[at];
    const bool repeated =
        std::any_of(keys.begin(), keys.begin() + at, [&](const Expr& other) { return other->value == key->value; });
    if (key->op != Op::Constant || key.is(Sort::Float) || repeated ||
        key.is(Sort::Bool) != keys.front().is(Sort::Bool)) {
      unsupported({}, "a table whose keys are not distinct constants");
    }
    if (known_text(key) && same_shape(key.type(), keys.front().type())) names.push_back(key->value.string());
    parts.insert(parts.end(), {key, values[at]});
  }
  if (names.size() < keys.size()) return internal("table", parts);
  const bool symbols = !keys.empty() && keys.front().type().wire == Wire::Symbol;
  return make(Op::MakeRecord, record_type(names, {}).written_as(symbols ? Wire::Symbols : Wire::Plain), values);
}

bool is_table(const Expr& value) {
  return is_plain(value, Sort::Record) || value.type().wire == Wire::Symbols || is_internal(value, "table");
}

std::vector<Entry> entries_of(Builder& builder, const Expr& table) {
  const std::vector<Expr> parts = parts_of(table);
  std::vector<Entry> entries;
  if (is_internal(table, "table")) {
    for (size_t at = 0; at < parts.size(); at += 2) entries.push_back({parts[at], parts[at + 1]});
    return entries;
  }
  const Type key = builder.text("").type().written_as(table.type().wire == Wire::Symbols ? Wire::Symbol : Wire::Plain);
  for (size_t at = 0; at < parts.size(); ++at) entries.push_back({constant(key, table.type().fields[at]), parts[at]});
  return entries;
}

std::vector<Entry> ordered_entries_of(Builder& builder, const Expr& table) {
  if (table->op != Op::MakeRecord && !is_internal(table, "table")) unsupported({}, "the order of a table's keys");
  return entries_of(builder, table);
}

Expr looked_up(Builder& builder, const Expr& table, const Expr& key, const Binary& same, const Unary& found,
               const Yield& missing) {
  if (is_reference(key.type())) unsuited("[]", {table, key});
  const std::vector<Entry> entries = entries_of(builder, table);
  const auto present = [&](const Expr& value) {
    if (!holds(value.type(), is_absent)) return found(value);
    return builder.split(value, [&](const Expr& each) { return is_absent(each.type()) ? missing() : found(each); });
  };
  if (known_text(key) && !is_internal(table, "table")) {
    for (const Entry& entry : entries) {
      if (entry.key->value == key->value && same_shape(entry.key.type(), key.type())) return present(entry.value);
    }
    return missing();
  }
  return builder.inlined([&](const auto& give) {
    for (const Entry& entry : entries) builder.when(same(key, entry.key), [&] { give(present(entry.value)); });
    give(missing());
  });
}

Expr same_contents(Builder& builder, const Expr& a, const Expr& b) {
  const Type both = join(outward(a).type(), outward(b).type());
  if (holds(both, [](const Type& type) { return is_absent(type) || type.is(Sort::Opaque); })) unsuited("==", {a, b});
  if (holds(both, [](const Type& type) { return type.is(Sort::Float); })) {
    builder.unsupported_if(!equal(a, a) && !equal(b, b), "comparing containers that hold NaN");
  }
  return equal(a, b);
}

}  // namespace understudy::scripting
