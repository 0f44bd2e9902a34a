#include "bundles/value.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>

#include "bundles/text.hpp"

namespace understudy {
namespace {

constexpr std::array<std::string_view, 20> kTagNames = {"$int",     "$bigint",   "$decimal",   "$rational", "$bytes",
                                                        "$unicode", "$symbol",   "$undefined", "$time",     "$tuple",
                                                        "$set",     "$map",      "$symbols",   "$typed",    "$object",
                                                        "$ref",     "$callback", "$block",     "$iterator", "$opaque"};

}  // namespace

std::string_view tag_name(Tag tag) { return kTagNames.at(static_cast<size_t>(tag)); }

std::optional<Tag> tag_named(std::string_view name) {
  const auto* found = std::ranges::find(kTagNames, name);
  return found == kTagNames.end() ? std::nullopt : std::optional(static_cast<Tag>(found - kTagNames.begin()));
}

Value::Value() noexcept = default;
Value::Value(Truth truth) : data_(truth.value) {}
Value::Value(Whole whole) : data_(whole.value) {}
Value::Value(double number) : data_(number) {}
Value::Value(std::string text) : data_(std::move(text)) {}
Value::Value(std::string_view text) : data_(std::in_place_type<std::string>, text) {}
Value::Value(const char* text) : Value(std::string_view(text)) {}
Value::Value(List items) : data_(std::move(items)) {}
Value::Value(Record members) : data_(std::move(members)) {}
Value::Value(Tag tag, Value payload) : data_(Tagged{tag, std::make_shared<const Value>(std::move(payload))}) {}
Value::Value(const Value& other) = default;
Value::Value(Value&& other) noexcept = default;
Value::~Value() = default;

// Both take what they are given first, since it may be a part of this value.
Value& Value::operator=(const Value& other) { return *this = Value(other); }
Value& Value::operator=(Value&& other) noexcept {
  auto taken = std::move(other.data_);
  data_ = std::move(taken);
  return *this;
}

Value Value::from_bytes(std::string bytes) {
  return is_utf8(bytes) ? Value(std::move(bytes)) : Value(Tag::Bytes, std::move(bytes));
}

Value Value::from_digits(std::string_view digits) {
  int64_t small = 0;
  if (std::from_chars(digits.begin(), digits.end(), small).ec == std::errc()) return small;
  return {Tag::Int, (digits[0] == '-' ? "-" : "") + std::string(digits.substr(digits.find_first_not_of("-0")))};
}

Value Value::from_strings(const std::vector<std::string>& strings) { return List(strings.begin(), strings.end()); }

const Value* Value::find(std::string_view key) const {
  return is(Kind::Record) ? understudy::find(record(), key) : nullptr;
}

const Value& Value::operator[](std::string_view key) const {
  static const Value null;
  const Value* found = find(key);
  return found ? *found : null;
}

bool Value::operator==(const Value& other) const {
  if (kind() != other.kind()) return false;
  switch (kind()) {
    case Kind::Null: return true;
    case Kind::Bool: return boolean() == other.boolean();
    case Kind::Int: return integer() == other.integer();
    case Kind::Float:
      return std::bit_cast<uint64_t>(real()) == std::bit_cast<uint64_t>(other.real()) ||
             (std::isnan(real()) && std::isnan(other.real()));
    case Kind::String: return string() == other.string();
    case Kind::List: return list() == other.list();
    case Kind::Record:
      return std::ranges::equal(record(), other.record(),
                                [](const Member& a, const Member& b) { return a.key == b.key && a.value == b.value; });
    case Kind::Tagged: return tag() == other.tag() && payload() == other.payload();
  }
  return false;
}

const Value* find(const Record& record, std::string_view key) {
  const auto found = std::ranges::find(record, key, &Member::key);
  return found == record.end() ? nullptr : &found->value;
}

Value* find(Record& record, std::string_view key) {
  return const_cast<Value*>(find(static_cast<const Record&>(record), key));
}

void set(Record& record, std::string_view key, Value value) {
  if (Value* existing = find(record, key)) {
    *existing = std::move(value);
  } else {
    record.push_back({std::string(key), std::move(value)});
  }
}

std::optional<Value> take(Record& record, std::string_view key) {
  const auto found = std::ranges::find(record, key, &Member::key);
  if (found == record.end()) return std::nullopt;
  Value value = std::move(found->value);
  record.erase(found);
  return value;
}

std::string type_name(const Value& value) {
  constexpr std::array kKindNames = {"null", "bool", "int", "float", "string", "list", "record"};
  if (!value.is(Kind::Tagged)) return kKindNames.at(static_cast<size_t>(value.kind()));
  if (value.is(Tag::Typed)) return value.payload().list()[0].string();
  if (value.is(Tag::Object)) return value.payload()["class"].string();
  return std::string(tag_name(value.tag()).substr(1));
}

void for_each_value(const Value& value, const std::function<void(const Value&)>& visit) {
  visit(value);
  if (value.is(Kind::List)) {
    for (const Value& item : value.list()) for_each_value(item, visit);
  } else if (value.is(Kind::Record)) {
    for (const Member& member : value.record()) for_each_value(member.value, visit);
  } else if (value.is(Kind::Tagged)) {
    for_each_value(value.payload(), visit);
  }
}

Value rewritten(const Value& value, const std::function<Value(Value)>& change) {
  if (value.is(Kind::List)) {
    List items;
    items.reserve(value.list().size());
    for (const Value& item : value.list()) items.push_back(rewritten(item, change));
    return change(std::move(items));
  }
  if (value.is(Kind::Record)) {
    Record members;
    members.reserve(value.record().size());
    for (const Member& member : value.record()) members.push_back({member.key, rewritten(member.value, change)});
    return change(std::move(members));
  }
  return change(value.is(Kind::Tagged) ? Value(value.tag(), rewritten(value.payload(), change)) : value);
}

bool holds(const Value& value, Tag tag) {
  bool found = false;
  for_each_value(value, [&](const Value& part) { found = found || part.is(tag); });
  return found;
}

}  // namespace understudy
