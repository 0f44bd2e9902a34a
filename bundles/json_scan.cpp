#include "bundles/json_scan.hpp"

#include "bundles/error.hpp"

namespace understudy {
namespace {

[[noreturn]] void cut_off() { fail("not a whole line of compact JSON"); }

// `at` is just past the opening quote; the result is just past the closing one.
inline const char* skip_string(const char* at, const char* end) {
  while (at < end) {
    const char c = *at++;
    if (c == '"') return at;
    if (c == '\\') ++at;
  }
  cut_off();
}

}  // namespace

std::string_view json_value_at(std::string_view text) {
  const char* at = text.data();
  const char* const end = at + text.size();
  if (at == end) cut_off();
  if (*at == '"') return {text.data(), skip_string(at + 1, end)};
  if (*at != '[' && *at != '{') {
    while (at < end && *at != ',') ++at;
    return {text.data(), at};
  }
  for (size_t depth = 0; at < end;) {
    const char c = *at++;
    if (c == '"') {
      at = skip_string(at, end);
    } else if ((c | 0x20) == '{') {  // or [
      ++depth;
    } else if ((c | 0x20) == '}' && --depth == 0) {
      return {text.data(), at};
    }
  }
  cut_off();
}

std::string_view take_item(std::string_view& items) {
  const std::string_view item = json_value_at(items);
  items.remove_prefix(item.size());
  if (items.empty()) return item;
  if (items[0] != ',') cut_off();
  items.remove_prefix(1);
  return item;
}

MemberText take_member(std::string_view& members) {
  if (!members.starts_with('"')) cut_off();
  const char* const start = members.data();
  const std::string_view key(start, skip_string(start + 1, start + members.size()));
  if (members.size() == key.size() || members[key.size()] != ':') cut_off();
  members.remove_prefix(key.size() + 1);
  const std::string_view value = take_item(members);
  return {inside(key), value, {start, value.data() + value.size()}};
}

}  // namespace understudy
