// The functions that turn one kind of value into another: JavaScript's own, JSON, and those that adapters between
// languages need.
#include <algorithm>
#include <limits>

#include "bundles/error.hpp"
#include "bundles/expression/access.hpp"
#include "bundles/expression/arithmetic.hpp"
#include "bundles/expression/builtins.hpp"
#include "bundles/json.hpp"
#include "bundles/number.hpp"
#include "bundles/tags.hpp"
#include "bundles/text.hpp"

namespace understudy::expressions {
namespace {

// Unlike Number(), this refuses what is no number.
Value number_given(const Value& value) {
  const Value& inner = unwrapped(value);
  if (inner.is(Kind::Bool)) return inner.boolean() ? 1 : 0;
  if (!inner.is(Kind::String)) return require_number(value);
  std::optional<Value> number = read_number_text(without_space(inner.string()));
  if (!number) fail_type("a number, or the text of one", value);
  return std::move(*number);
}

Value to_int(const Value& value) {
  const Value number = number_given(value);
  if (!is_whole(number)) fail("{} is not whole; round it with Math.trunc, Math.floor or Math.round", described(value));
  return Value::from_digits(number_text(rounded(number, Rounding::Down)));
}

Held to_decimal(Call& call) {
  const Value& inner = unwrapped(call[0]);
  std::string text = inner.is(Kind::String) ? without_space(inner.string()) : number_text(number_given(call[0]));
  if (!is_number_text(text)) fail_type("a decimal such as \"1.50\"", call[0]);
  if (text.find('/') == std::string::npos) return Value(Tag::Decimal, std::move(text));
  Value exact = arithmetic(Syntax::Operator::Add, {Tag::Rational, text}, {Tag::Decimal, "0"}, call.budget());
  if (!exact.is(Tag::Decimal)) fail("no decimal holds {}; round it with decimal(x.toFixed(2))", text);
  return exact;
}

Held to_bytes(Call& call) {
  const Value& inner = unwrapped(call[0]);
  if (inner.is(Tag::Bytes)) return inner;
  if (inner.is(Kind::String) && is_utf8(inner.string())) return Value(Tag::Bytes, inner);
  if (!inner.is(Kind::List)) fail_type("text without lone surrogates, or a list of numbers", call[0]);
  std::string bytes;
  for (const Value& item : inner.list()) {
    const int64_t byte = small_integer(require_number(item)).value_or(-1);
    if (byte < 0 || byte > 255) fail_type("an integer from 0 to 255", item);
    bytes += static_cast<char>(byte);
  }
  return Value(Tag::Bytes, std::move(bytes));
}

Held to_text(Call& call) {
  const Value& inner = unwrapped(call[0]);
  if (inner.is(Kind::String)) return inner;
  if (!inner.is(Tag::Bytes) || !is_utf8(inner.payload().string())) fail_type("bytes that are valid UTF-8", call[0]);
  return inner.payload();
}

Value with_symbol_keys(const Value& value) {
  if (value.is(Kind::List)) {
    List items(value.list().size());
    std::ranges::transform(value.list(), items.begin(), with_symbol_keys);
    return items;
  }
  std::optional<Record> members = unwrapped(value).is(Tag::Object) ? std::nullopt : members_of(value);
  if (!members) {
    const bool container = items_of(value) != nullptr || pairs_of(value) != nullptr;
    return container ? Value(value.tag(), with_symbol_keys(value.payload())) : value;
  }
  for (Member& member : *members) member.value = with_symbol_keys(member.value);
  return {Tag::Symbols, std::move(*members)};
}

Held to_object(Call& call) {
  std::optional<Record> fields = members_of(call[1]);
  if (!fields) fail_type("a record of fields", call[1]);
  return Value(Tag::Object, Record{{"class", call.text(0)}, {"fields", std::move(*fields)}});
}

// to_json is not used because it writes tags, and escapes more than JavaScript does.
void stringify_text(std::string& out, std::string_view text) {
  constexpr std::u32string_view kEscaped = U"\"\\\b\f\n\r\t";
  out += '"';
  for (const char32_t c : code_points(text)) {
    if (const size_t escape = kEscaped.find(c); escape != std::u32string_view::npos) {
      out += {'\\', "\"\\bfnrt"[escape]};
    } else if (c < 0x20 || is_surrogate(c)) {
      out += fmt::format("\\u{:04x}", static_cast<uint32_t>(c));
    } else {
      append_code_point(out, c);
    }
  }
  out += '"';
}

// `line` starts a line at this level, and is empty if there is no `indent`.
void stringify(std::string& out, const Value& value, const std::string& line, const std::string& indent) {
  const Value& inner = unwrapped(value);
  const std::string deeper = line + indent;
  size_t count = 0;
  const auto separate = [&] { append_text(out, (count++ > 0 ? "," : "") + deeper); };
  if (inner.is(Kind::List)) {
    out += '[';
    for (const Value& item : inner.list()) {
      separate();
      stringify(out, item, deeper, indent);
    }
    out += (count > 0 ? line : "") + "]";
  } else if (const Record* fields = fields_of(inner)) {
    out += '{';
    for (const Member& field : *fields) {
      if (field.value.is(Tag::Undefined)) continue;
      separate();
      stringify_text(out, field.key);
      out += indent.empty() ? ":" : ": ";
      stringify(out, field.value, deeper, indent);
    }
    out += (count > 0 ? line : "") + "}";
  } else if (inner.is(Kind::String) || inner.is(Tag::Time)) {
    stringify_text(out, scalar_text(inner));
  } else if (is_number(inner) && !inner.is(Tag::Rational)) {
    out += is_finite(inner) ? number_text(inner) : "null";
  } else {
    if (inner.is(Kind::Tagged)) fail_type("a value that JSON can hold", value);
    out += any_text(inner);
  }
}

Held json_stringify(Call& call) {
  if (!call.has(0)) return undefined();
  if (!is_nullish(call[1])) fail_type("null as the second argument", call[1]);
  const std::string indent = unwrapped(call[2]).is(Kind::String)
                                 ? from_utf16(to_utf16(call.text(2)).substr(0, 10))
                                 : std::string(std::clamp<int64_t>(call.integer(2), 0, 10), ' ');
  std::string out;
  stringify(out, call[0], indent.empty() ? "" : "\n", indent);
  return out;
}

Held bigint(Call& call) { return to_bigint(to_int(call[0])); }

constexpr auto kFunctions = std::to_array<Builtin>({
    {"BigInt", "v", bigint},
    {"Boolean", "v", [](Call& call) -> Held { return is_truthy(call[0]); }},
    {"JSON.parse", "v", [](Call& call) -> Held { return parse_json(call.text(0)); }},
    {"JSON.stringify", "v|vv", json_stringify},
    {"Number", "v", [](Call& call) -> Held { return to_number(call[0]); }},
    {"String", "v", [](Call& call) -> Held { return any_text(call[0]); }},
    {"bigint", "v", bigint},
    {"bytes", "v", to_bytes},
    {"decimal", "v", to_decimal},
    {"float", "v", [](Call& call) -> Held { return to_double(number_given(call[0])); }},
    {"int", "v", [](Call& call) -> Held { return to_int(call[0]); }},
    {"object", "vv", to_object},
    {"symbol", "v", [](Call& call) -> Held { return Value(Tag::Symbol, call.text(0)); }},
    {"symbolKeys", "v", [](Call& call) -> Held { return with_symbol_keys(call[0]); }},
    {"text", "v", to_text},
    {"type", "v", [](Call& call) -> Held { return type_name(call[0]); }},
});

}  // namespace

Value to_number(const Value& value) {
  constexpr double kNaN = std::numeric_limits<double>::quiet_NaN();
  if (is_nullish(value)) return value.is(Tag::Undefined) ? Value(kNaN) : Value(0);
  if (unwrapped(value).is(Kind::String)) {
    const std::string text = without_space(require_text(value));
    return text.empty() ? Value(0) : read_number_text(text).value_or(kNaN);
  }
  const Value number = number_given(value);
  return is_integer(number) ? to_int(number) : Value(to_double(number));
}

std::vector<Family> conversion_builtins() { return {{Receiver::None, kFunctions}}; }

}  // namespace understudy::expressions
