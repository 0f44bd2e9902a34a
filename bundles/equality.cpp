#include "bundles/equality.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ctime>

#include "bundles/json.hpp"
#include "bundles/number.hpp"
#include "bundles/tags.hpp"
#include "bundles/text.hpp"

namespace understudy {
namespace {

// Seconds, fraction and offset, however they were spelt. Across languages the offset is only applied.
std::string time_key(const std::string& text, bool same_language) {
  std::tm fields{};
  const char* rest = strptime(text.c_str(), "%Y-%m-%dT%H:%M:%S", &fields);
  if (rest == nullptr) return text;
  std::string_view fraction = rest;
  fraction = fraction.substr(0, fraction.find_first_not_of(".0123456789"));
  rest += fraction.size();
  fraction = fraction.substr(0, fraction.find_last_not_of(".0") + 1);
  std::tm zone{};
  const bool local = *rest == '\0';
  if (!local && ((rest = strptime(rest, "%z", &zone)) == nullptr || *rest != '\0')) return text;
  const std::string offset = local ? "local" : same_language ? std::to_string(zone.tm_gmtoff) : "";
  return fmt::format("{}{} {}", timegm(&fields) - zone.tm_gmtoff, fraction, offset);
}

std::string unordered(char opening, std::vector<std::string> keys) {
  std::ranges::sort(keys);
  return opening + joined(keys, ",") + "}";
}

std::vector<std::string> keys_of(const List& items, bool same_language) {
  std::vector<std::string> keys;
  for (const Value& item : items) keys.push_back(equality_key(item, same_language));
  return keys;
}

}  // namespace

const Value& across_languages(const Value& value) {
  const Value& inner = unwrapped(value);
  return inner.is(Tag::Bytes) && is_utf8(inner.payload().string()) ? inner.payload() : inner;
}

std::string equality_key(const Value& whole, bool same_language) {
  const Value& value = same_language ? whole : across_languages(whole);
  if (!same_language && is_number(value)) return exact_text(value);
  if (value.is(Kind::List)) return "[" + joined(keys_of(value.list(), same_language), ",") + "]";
  if (value.is(Kind::Record)) {
    std::vector<std::string> pairs;
    for (const auto& [key, member] : value.record()) {
      pairs.push_back("[" + to_json(key) + "," + equality_key(member, same_language) + "]");
    }
    return unordered('{', std::move(pairs));
  }
  if (!value.is(Kind::Tagged) || value.is(Tag::Bytes)) return to_json(value);
  const Value& payload = value.payload();
  switch (value.tag()) {
    case Tag::Set: return unordered('<', keys_of(payload.list(), same_language));
    case Tag::Map: return unordered(same_language ? '(' : '{', keys_of(payload.list(), same_language));
    case Tag::Time: return "@" + to_json(time_key(payload.string(), same_language));
    case Tag::Object: return equality_key(same_language ? payload : payload["fields"], same_language);
    case Tag::Block: return equality_key({Tag::Callback, payload}, same_language);
    default: return std::string(tag_name(value.tag())) + equality_key(payload, same_language);
  }
}

}  // namespace understudy
