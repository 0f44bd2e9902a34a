#include "bundles/expression/equality.hpp"

#include <algorithm>
#include <atomic>

#include "bundles/error.hpp"
#include "bundles/expression/access.hpp"
#include "bundles/number.hpp"
#include "bundles/tags.hpp"
#include "bundles/text.hpp"

namespace understudy::expressions {
namespace {

std::string counted_text(std::string_view text) { return fmt::format("{}:{}", text.size(), text); }

std::vector<std::string> identities(const List& items) {
  std::vector<std::string> parts(items.size());
  std::ranges::transform(items, parts.begin(), identity_of);
  return parts;
}

std::string unordered(std::vector<std::string> parts) {
  std::ranges::sort(parts);
  return "{" + joined(parts, ",") + "}";
}

std::string tagged_identity(const Value& value) {
  static std::atomic<uint64_t> opaque_count;
  switch (value.tag()) {
    case Tag::Set:
    case Tag::Map: return unordered(identities(value.payload().list()));
    case Tag::Ref: return identity_of(value.payload()["id"]);
    case Tag::Opaque: return std::to_string(++opaque_count);
    default: return identity_of(value.payload());
  }
}

bool same_members(const Record& a, const Record& b) {
  if (a.size() != b.size()) return false;
  for (size_t i = 0; i < a.size(); ++i) {
    const Value* other = a[i].key == b[i].key ? &b[i].value : find(b, a[i].key);
    if (other == nullptr || !same_value(a[i].value, *other)) return false;
  }
  return true;
}

bool is_nan(const Value& number) { return compare_numbers(number, number) == std::partial_ordering::unordered; }

}  // namespace

bool same_value(const Value& a, const Value& b) {
  const Value& x = unwrapped(a);
  const Value& y = unwrapped(b);
  if (is_number(x) && is_number(y)) {
    const std::partial_ordering order = compare_numbers(x, y);
    return order == std::partial_ordering::unordered ? is_nan(x) && is_nan(y) : std::is_eq(order);
  }
  if (x.kind() != y.kind()) return false;
  switch (x.kind()) {
    case Kind::List: return std::ranges::equal(x.list(), y.list(), same_value);
    case Kind::Record: return same_members(x.record(), y.record());
    case Kind::Tagged: return x.tag() == y.tag() && tagged_identity(x) == tagged_identity(y);
    default: return x == y;
  }
}

bool strictly_equal(const Value& a, const Value& b) {
  const Value& x = unwrapped(a);
  const Value& y = unwrapped(b);
  return is_number(x) && is_number(y) ? std::is_eq(compare_numbers(x, y)) : same_value(x, y);
}

bool contains(const List& items, const Value& wanted) {
  return std::ranges::any_of(items, [&](const Value& item) { return same_value(item, wanted); });
}

bool same_items(const List& a, const List& b) {
  return a.size() == b.size() && unordered(identities(a)) == unordered(identities(b));
}

std::string identity_of(const Value& value) {
  const Value& inner = unwrapped(value);
  if (is_number(inner)) return exact_text(inner);
  switch (inner.kind()) {
    case Kind::String: return counted_text(inner.string());
    case Kind::List: return "[" + joined(identities(inner.list()), ",") + "]";
    case Kind::Record: {
      std::vector<std::string> parts;
      for (const Member& member : inner.record()) parts.push_back(counted_text(member.key) + identity_of(member.value));
      return unordered(std::move(parts));
    }
    case Kind::Tagged: return fmt::format("{}({})", tag_name(inner.tag()), tagged_identity(inner));
    default: return any_text(inner);
  }
}

std::partial_ordering order_of(const Value& a, const Value& b) {
  const Value& x = unwrapped(a);
  const Value& y = unwrapped(b);
  if (is_number(x) && is_number(y)) return compare_numbers(x, y);
  if (!x.is(Kind::String) || !y.is(Kind::String)) {
    fail("only two numbers or two strings have an order, not {} and {}", described(a), described(b));
  }
  // UTF-8 sorts as UTF-16 does, until a character needs a surrogate pair.
  const auto has_pair = [](const std::string& text) {
    return std::ranges::any_of(text, [](unsigned char byte) { return byte >= 0xF0; });
  };
  if (has_pair(x.string()) || has_pair(y.string())) return to_utf16(x.string()) <=> to_utf16(y.string());
  return x.string() <=> y.string();
}

}  // namespace understudy::expressions
