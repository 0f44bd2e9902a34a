#include "bundles/tags.hpp"

#include <algorithm>
#include <cstdlib>

#include "bundles/error.hpp"
#include "bundles/number.hpp"
#include "bundles/text.hpp"

namespace understudy {
namespace {

bool is_digits(std::string_view text) {
  if (text.starts_with('-')) text.remove_prefix(1);
  return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
}

bool is_pair(const Value& value) { return value.is(Kind::List) && value.list().size() == 2; }

bool is_named_pair(const Value& value) { return is_pair(value) && value.list()[0].is(Kind::String); }

bool is_list_of(const Value& value, bool (*test)(const Value&)) {
  return value.is(Kind::List) && std::ranges::all_of(value.list(), test);
}

// What the payload should have been, or nothing if it is valid.
const char* payload_fault(Tag tag, const Value& payload) {
  const auto unless = [](bool valid, const char* wanted) { return valid ? nullptr : wanted; };
  const bool text = payload.is(Kind::String);
  switch (tag) {
    case Tag::Int:
    case Tag::BigInt: return unless(text && is_digits(payload.string()), "a string of digits");
    case Tag::Decimal:
    case Tag::Rational: return unless(text && is_number_text(payload.string()), "a number in a string");
    case Tag::Bytes: return unless(text && from_base64(payload.string()), "base64");
    case Tag::Unicode:
    case Tag::Symbol:
    case Tag::Time:
    case Tag::Opaque: return unless(text, "a string");
    case Tag::Undefined: return unless(payload.is(Kind::Null), "null");
    case Tag::Tuple:
    case Tag::Set:
    case Tag::Iterator: return unless(payload.is(Kind::List), "a list");
    case Tag::Map: return unless(is_list_of(payload, is_pair), "a list of [key, value] pairs");
    case Tag::Symbols: return unless(payload.is(Kind::Record), "a record");
    case Tag::Typed: return unless(is_named_pair(payload), "[type name, value]");
    case Tag::Object:
      return unless(payload["class"].is(Kind::String) && payload["fields"].is(Kind::Record), "a class and fields");
    case Tag::Ref: return unless(payload["id"].is(Kind::Int), "a record with an id");
    case Tag::Callback:
    case Tag::Block: return unless(payload.is(Kind::Int), "a number");
  }
  return nullptr;
}

Value read_float(const Value& payload) {
  char* end = nullptr;
  const bool text = payload.is(Kind::String) && !payload.string().empty();
  const double number = text ? std::strtod(payload.string().c_str(), &end) : 0;
  if (!text || *end != '\0') fail("$float takes a float in a string, such as \"NaN\"");
  return number;
}

Value read_utf16(const Value& payload) {
  const auto is_unit = [](const Value& unit) { return unit.is(Kind::Int) && unit.integer() >> 16 == 0; };
  if (!is_list_of(payload, is_unit)) fail("$utf16 takes a list of numbers from 0 to 65535");
  std::u16string units;
  for (const Value& unit : payload.list()) units += static_cast<char16_t>(unit.integer());
  return from_utf16(units);
}

Value read_record(Value payload) {
  if (!is_list_of(payload, is_named_pair)) fail("$record takes a list of [string, value] pairs");
  Record members;
  for (Value& pair : payload.list()) members.push_back({pair.list()[0].string(), std::move(pair.list()[1])});
  return members;
}

// `value` is tagged, and all within it is already plain.
Value plain_form(const Value& value, Audience audience) {
  const Value& inner = unwrapped(value);
  if (!inner.is(Kind::Tagged)) return inner;
  const Value& payload = inner.payload();
  switch (inner.tag()) {
    case Tag::BigInt: return Value::from_digits(payload.string());
    case Tag::Block: return {Tag::Callback, payload};
    case Tag::Map:
    case Tag::Object: {
      std::optional<Record> members = members_of(inner);
      return members ? Value(std::move(*members)) : inner;
    }
    case Tag::Bytes: return audience == Audience::Server ? Value::from_bytes(payload.string()) : inner;
    default: return inner;
  }
}

}  // namespace

Value read_tag(Member member) {
  if (member.key == "$float") return read_float(member.value);
  if (member.key == "$utf16") return read_utf16(member.value);
  if (member.key == "$record") return read_record(std::move(member.value));
  const std::optional<Tag> tag = tag_named(member.key);
  if (!tag) return Record{std::move(member)};
  if (const char* wanted = payload_fault(*tag, member.value)) fail("{} takes {}", member.key, wanted);
  if (tag == Tag::Int) return Value::from_digits(member.value.string());
  if (tag == Tag::Bytes) return {*tag, *from_base64(member.value.string())};
  return {*tag, std::move(member.value)};
}

const Value& unwrapped(const Value& value) {
  if (!value.is(Kind::Tagged)) return value;
  switch (value.tag()) {
    case Tag::Unicode:
    case Tag::Symbol:
    case Tag::Undefined:
    case Tag::Tuple:
    case Tag::Symbols:
    case Tag::Iterator: return value.payload();
    case Tag::Typed: return unwrapped(value.payload().list()[1]);
    default: return value;
  }
}

std::optional<Record> members_of(const Value& value) {
  const Value& inner = unwrapped(value);
  if (inner.is(Kind::Record)) return inner.record();
  if (inner.is(Tag::Object)) return inner.payload()["fields"].record();
  if (!inner.is(Tag::Map)) return std::nullopt;
  Record members;
  std::vector<std::string_view> keys;
  for (const Value& pair : inner.payload().list()) {
    const Value& key = unwrapped(pair.list()[0]);
    if (!key.is(Kind::String)) return std::nullopt;
    members.push_back({key.string(), pair.list()[1]});
    keys.emplace_back(key.string());
  }
  // A Ruby hash may have both :a and "a".
  std::ranges::sort(keys);
  if (std::ranges::adjacent_find(keys) != keys.end()) return std::nullopt;
  return members;
}

const List* items_of(const Value& value) {
  const Value& inner = unwrapped(value);
  if (inner.is(Tag::Set)) return &inner.payload().list();
  return inner.is(Kind::List) ? &inner.list() : nullptr;
}

Value for_audience(const Value& value, Audience audience, const ClassNames& classes) {
  if (audience == Audience::SameLanguage && classes.empty()) return value;
  return rewritten(value, [&](Value part) -> Value {
    if (!part.is(Kind::Tagged)) return part;
    const auto renamed = part.is(Tag::Object) ? classes.find(type_name(part)) : classes.end();
    if (renamed == classes.end()) return audience == Audience::SameLanguage ? part : plain_form(part, audience);
    const Value& fields = part.payload()["fields"];
    if (renamed->second == kRecordClass) return fields;
    return {Tag::Object, Record{{"class", renamed->second}, {"fields", fields}}};
  });
}

}  // namespace understudy
