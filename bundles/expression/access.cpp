#include "bundles/expression/access.hpp"

#include <algorithm>
#include <unordered_map>

#include "bundles/error.hpp"
#include "bundles/expression/arithmetic.hpp"
#include "bundles/expression/budget.hpp"
#include "bundles/expression/equality.hpp"
#include "bundles/json.hpp"
#include "bundles/number.hpp"
#include "bundles/tags.hpp"
#include "bundles/text.hpp"

namespace understudy::expressions {
namespace {

size_t utf16_length(std::string_view text) {
  size_t units = 0;
  for (const unsigned char byte : text) units += ((byte & 0xC0) != 0x80 ? 1 : 0) + (byte >= 0xF0 ? 1 : 0);
  return units;
}

std::optional<size_t> length_of(const Value& inner) {
  if (inner.is(Kind::List)) return inner.list().size();
  if (inner.is(Kind::String)) return utf16_length(inner.string());
  if (inner.is(Tag::Bytes)) return inner.payload().string().size();
  return std::nullopt;
}

// As in JavaScript, "1" is a position too.
std::optional<size_t> position_of(const Value& key) {
  const Value& inner = unwrapped(key);
  std::optional<int64_t> position;
  if (is_number(inner)) {
    position = small_integer(inner);
  } else if (const std::optional<Value> number = read_number_text(key_text(key))) {
    if (number_text(*number) == inner.string()) position = small_integer(*number);
  }
  return position && *position >= 0 ? std::optional<size_t>(*position) : std::nullopt;
}

Held unit_at(std::string_view text, size_t position) {
  while (!text.empty()) {
    const std::string_view before = text;
    const size_t units = take_code_point(text).value_or(0) > 0xFFFF ? 2 : 1;
    const std::string_view character = before.substr(0, before.size() - text.size());
    if (position < units) return units == 1 ? Value(character) : from_utf16(to_utf16(character).substr(position, 1));
    position -= units;
  }
  return undefined();
}

}  // namespace

const Value& undefined_value() {
  static const Value kUndefined(Tag::Undefined, {});
  return kUndefined;
}

Held undefined() { return Held::borrow(undefined_value()); }

bool is_nullish(const Value& value) { return unwrapped(value).is(Kind::Null); }

bool is_truthy(const Value& value) {
  if (value.is(Kind::Bool)) return value.boolean();
  const Value& inner = unwrapped(value);
  if (inner.is(Kind::Bool)) return inner.boolean();
  if (inner.is(Kind::String)) return !inner.string().empty();
  if (!is_number(inner)) return !inner.is(Kind::Null);
  const std::partial_ordering sign = compare_numbers(inner, 0);
  return std::is_lt(sign) || std::is_gt(sign);
}

std::string_view type_of(const Value& value) {
  const Value& inner = unwrapped(value);
  if (value.is(Tag::Undefined)) return "undefined";
  if (inner.is(Tag::BigInt)) return "bigint";
  if (is_number(inner)) return "number";
  if (inner.is(Kind::String)) return "string";
  if (inner.is(Kind::Bool)) return "boolean";
  return inner.is(Tag::Callback) || inner.is(Tag::Block) ? "function" : "object";
}

std::string described(const Value& value) {
  if (is_nullish(value)) return type_name(value);
  return fmt::format("the {} {}", type_name(value), abridged(to_json(unwrapped(value)), 60));
}

void fail_type(std::string_view wanted, const Value& found) {
  fail("expected {}, but found {}", wanted, described(found));
}

const std::string& require_text(const Value& value) {
  const Value& inner = unwrapped(value);
  if (!inner.is(Kind::String)) fail_type("a string", value);
  return inner.string();
}

const Value& require_number(const Value& value) {
  const Value& inner = unwrapped(value);
  if (!is_number(inner)) fail_type("a number", value);
  return inner;
}

std::string key_text(const Value& key) {
  const Value& inner = unwrapped(key);
  if (inner.is(Kind::String)) return inner.string();
  if (!is_number(inner)) fail_type("a string or a number", key);
  return number_text(inner);
}

std::string scalar_text(const Value& value) {
  const Value& inner = unwrapped(value);
  if (inner.is(Kind::Bool)) return inner.boolean() ? "true" : "false";
  if (inner.is(Tag::Time)) return inner.payload().string();
  return key_text(value);
}

std::string any_text(const Value& value) {
  if (is_nullish(value)) return value.is(Tag::Undefined) ? "undefined" : "null";
  const Value& inner = unwrapped(value);
  return inner.is(Kind::List) ? joined_text(inner.list(), ",") : scalar_text(value);
}

std::string joined_text(const List& items, std::string_view separator) {
  std::string text;
  for (const Value& item : items) {
    if (&item != items.data()) append_text(text, separator);
    if (!is_nullish(item)) append_text(text, any_text(item));
  }
  return text;
}

void append_text(std::string& text, std::string_view more) {
  constexpr size_t kSurrogateBytes = 3;
  check_text_size(static_cast<double>(text.size() + more.size()));
  const size_t seam = text.size() - kSurrogateBytes;
  const bool may_pair = text.size() >= kSurrogateBytes && text[seam] == '\xED' && more.starts_with('\xED');
  text += more;
  if (may_pair) text.replace(seam, 2 * kSurrogateBytes, from_utf16(to_utf16(text.substr(seam, 2 * kSurrogateBytes))));
}

const Record* fields_of(const Value& value) {
  static const Record kNone;
  const Value& inner = unwrapped(value);
  if (inner.is(Kind::Record)) return &inner.record();
  if (!inner.is(Tag::Object) && !inner.is(Tag::Ref)) return nullptr;
  const Value& fields = inner.payload()["fields"];
  return fields.is(Kind::Record) ? &fields.record() : &kNone;
}

const List* pairs_of(const Value& value) {
  const Value& inner = unwrapped(value);
  return inner.is(Tag::Map) ? &inner.payload().list() : nullptr;
}

const Value* look_up(const Value& table, const Value& key) {
  if (const Record* fields = fields_of(table)) return find(*fields, key_text(key));
  const List* pairs = pairs_of(table);
  if (pairs == nullptr) fail_type("a record or a map", table);
  const Value* found = nullptr;
  for (const Value& pair : *pairs) {
    // A Ruby hash may have both :a and "a".
    if (pair.list()[0] == key) return &pair.list()[1];
    if (found == nullptr && same_value(pair.list()[0], key)) found = &pair.list()[1];
  }
  return found;
}

Held member_of(const Held& object, std::string_view name) {
  const Value& inner = unwrapped(*object);
  if (inner.is(Kind::Null)) fail("cannot read \"{}\" of {}; ?. allows that", name, described(*object));
  const Value* found = nullptr;
  if (const Record* fields = fields_of(inner)) {
    found = find(*fields, name);
  } else if (name == "size" && (inner.is(Tag::Map) || inner.is(Tag::Set))) {
    return inner.payload().list().size();
  } else if (inner.is(Tag::Map)) {
    found = look_up(inner, name);
  } else if (name == "length") {
    if (const std::optional<size_t> length = length_of(inner)) return *length;
  }
  return found != nullptr ? object.part(*found) : undefined();
}

Held element_of(const Held& object, const Value& key) {
  const Value& inner = unwrapped(*object);
  if (inner.is(Tag::Map)) {
    const Value* found = look_up(inner, key);
    return found != nullptr ? object.part(*found) : undefined();
  }
  const bool sequence = inner.is(Kind::List) || inner.is(Kind::String) || inner.is(Tag::Bytes);
  const std::optional<size_t> position = sequence ? position_of(key) : std::nullopt;
  if (!position) return member_of(object, key_text(key));
  if (inner.is(Kind::String)) return unit_at(inner.string(), *position);
  if (position >= length_of(inner)) return undefined();
  if (inner.is(Kind::List)) return object.part(inner.list()[*position]);
  return static_cast<unsigned char>(inner.payload().string()[*position]);
}

bool has_key(const Value& object, const Value& key) {
  const Value& inner = unwrapped(object);
  if (inner.is(Tag::Set)) return contains(inner.payload().list(), key);
  if (!inner.is(Kind::List)) return look_up(object, key) != nullptr;
  if (!is_number(unwrapped(key))) fail("`in` tests a list's positions; to look for an item, write list.includes(item)");
  return position_of(key).value_or(SIZE_MAX) < inner.list().size();
}

Held iterated(const Held& value) {
  const Value& inner = unwrapped(*value);
  if (inner.is(Kind::List)) return value.part(inner);
  if (inner.is(Tag::Set) || inner.is(Tag::Map)) return value.part(inner.payload());
  List items;
  if (inner.is(Tag::Bytes)) {
    for (const unsigned char byte : inner.payload().string()) items.emplace_back(byte);
  } else if (inner.is(Kind::String)) {
    for (const char32_t point : code_points(inner.string())) items.emplace_back(from_code_points({&point, 1}));
  } else {
    fail_type("a list, set, map, string or bytes", *value);
  }
  return items;
}

List keys_of(const Value& value) {
  List keys;
  if (const Record* fields = fields_of(value)) {
    for (const Member& field : *fields) keys.emplace_back(field.key);
  } else if (const List* pairs = pairs_of(value)) {
    for (const Value& pair : *pairs) keys.push_back(pair.list()[0]);
  } else if (unwrapped(value).is(Kind::List)) {
    while (keys.size() < unwrapped(value).list().size()) keys.emplace_back(std::to_string(keys.size()));
  } else {
    fail_type("a record, map or list", value);
  }
  return keys;
}

List entries_of(const Value& value) {
  if (const List* pairs = pairs_of(value)) return *pairs;
  const Record* fields = fields_of(value);
  List entries = keys_of(value);
  for (size_t i = 0; i < entries.size(); ++i) {
    List pair(2);
    pair[0] = std::move(entries[i]);
    pair[1] = fields != nullptr ? (*fields)[i].value : unwrapped(value).list()[i];
    entries[i] = std::move(pair);
  }
  return entries;
}

Record without_repeats(Record members) {
  Record kept;
  kept.reserve(members.size());
  std::unordered_map<std::string_view, Value*> places;
  const bool few = members.size() < 32;
  for (Member& member : members) {
    const auto place = places.find(member.key);
    if (Value* earlier = few ? find(kept, member.key) : (place == places.end() ? nullptr : place->second)) {
      *earlier = std::move(member.value);
    } else {
      Member& added = kept.emplace_back(std::move(member));
      if (!few) places.emplace(added.key, &added.value);
    }
  }
  return kept;
}

}  // namespace understudy::expressions
