// Regular expressions for strings: one layout that they all have, and the characters that they keep to.
#include <algorithm>
#include <bitset>
#include <map>
#include <set>

#include "bundles/error.hpp"
#include "synthesize/invariants/candidate.hpp"

namespace understudy::mining {
namespace {

constexpr size_t kLeastForLayout = 10;
constexpr size_t kLeastForAlphabet = 20;
constexpr size_t kMostRuns = 12;
constexpr size_t kMostMarks = 6;
constexpr size_t kLeastUsesOfMark = 3;

using Strings = std::set<std::string_view>;

// The first character of its range; any other stands for itself.
char class_of(char c) {
  return c >= '0' && c <= '9' ? '0' : c >= 'a' && c <= 'z' ? 'a' : c >= 'A' && c <= 'Z' ? 'A' : c;
}
bool is_range(char kind) { return kind == '0' || kind == 'a' || kind == 'A'; }
bool is_printable(char c) { return c >= ' ' && c <= '~'; }

std::string class_text(char kind, std::string_view special) {
  if (is_range(kind)) return kind == '0' ? "0-9" : kind == 'a' ? "a-z" : "A-Z";
  return (special.find(kind) == std::string_view::npos ? "" : "\\") + std::string(1, kind);
}

// Characters of one class in a row.
struct Run {
  char kind;
  size_t length;     // 0 if it varies
  std::string text;  // empty if it varies
};

std::string_view take_run(std::string_view& text) {
  size_t length = 0;
  while (length < text.size() && class_of(text[length]) == class_of(text[0])) ++length;
  return std::exchange(text, text.substr(length)).substr(0, length);
}

bool fits(std::string_view text, const std::vector<Run>& layout) {
  const auto next_fits = [&](const Run& run) {
    const std::string_view own = take_run(text);
    return !own.empty() && class_of(own[0]) == run.kind && (run.length == 0 || own.size() == run.length) &&
           (run.text.empty() || own == run.text);
  };
  return std::ranges::all_of(layout, next_fits) && text.empty();
}

std::optional<Trait> layout_of(const Strings& strings) {
  std::vector<Run> layout;
  for (std::string_view rest = *strings.begin(); !rest.empty();) {
    const std::string_view run = take_run(rest);
    if (!is_printable(run[0]) || layout.size() == kMostRuns) return std::nullopt;
    layout.push_back({class_of(run[0]), run.size(), std::string(run.size() <= 20 ? run : "")});
  }
  for (std::string_view rest : strings) {
    for (Run& run : layout) {
      const std::string_view own = take_run(rest);
      if (own.size() != run.length) run.length = 0;
      if (own != run.text) run.text.clear();
    }
  }
  if (!std::ranges::all_of(strings, [&](std::string_view text) { return fits(text, layout); })) return std::nullopt;
  std::string source;
  for (const auto& [kind, length, text] : layout) {
    const std::string one = class_text(kind, R"(\^$.|?*+()[]{}/)");
    const std::string count = length == 0 ? "+" : length == 1 ? "" : fmt::format("{{{}}}", length);
    source += !is_range(kind) ? one + count : text.empty() ? fmt::format("[{}]{}", one, count) : text;
  }
  return Trait{fmt::format("/^{}$/.test(\1)", source), [layout](const Value& value) -> std::optional<bool> {
                 return value.is(Kind::String) ? std::optional(fits(value.string(), layout)) : std::nullopt;
               }};
}

std::optional<Trait> alphabet_of(const Strings& strings) {
  std::map<char, size_t> uses;
  for (const std::string_view text : strings) {
    std::bitset<256> seen;
    for (const char c : text) {
      const auto kind = static_cast<unsigned char>(class_of(c));
      if (!seen[kind]) ++uses[class_of(c)];
      seen.set(kind);
    }
  }
  std::string source;
  std::bitset<256> allowed;
  size_t marks = 0;
  for (const auto& [kind, count] : uses) {
    // A character that was seen only once or twice hints at others that were not seen at all.
    if (!is_printable(kind) || count < kLeastUsesOfMark || (!is_range(kind) && ++marks > kMostMarks))
      return std::nullopt;
    source += class_text(kind, R"(\^[]-/)");
    allowed.set(static_cast<unsigned char>(kind));
  }
  return Trait{fmt::format("/^[{}]*$/.test(\1)", source), [allowed](const Value& value) -> std::optional<bool> {
                 if (!value.is(Kind::String)) return std::nullopt;
                 const auto known = [&](char c) { return allowed[static_cast<unsigned char>(class_of(c))]; };
                 return std::ranges::all_of(value.string(), known);
               }};
}

}  // namespace

std::vector<Trait> patterns(const Values& values) {
  Strings strings;
  for (const Value* value : values) {
    if (!value->is(Kind::String)) return {};
    strings.insert(value->string());
  }
  std::vector<Trait> found;
  for (const std::optional<Trait>& trait :
       {strings.size() >= kLeastForLayout ? layout_of(strings) : std::nullopt,
        strings.size() >= kLeastForAlphabet ? alphabet_of(strings) : std::nullopt}) {
    if (trait) found.push_back({trait->text, trait->has, Rank::Pattern, "pattern", false, true});
  }
  return found;
}

}  // namespace understudy::mining
