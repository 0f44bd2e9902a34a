#include "search/invent/pattern_samples.hpp"

#include <algorithm>

#include "bundles/text.hpp"
#include "search/invent/dictionary.hpp"
#include "search/invent/random.hpp"

namespace understudy {
namespace {

constexpr size_t kLongestSample = 300;
constexpr int kDeepest = 30;

// Reads the pattern once, and makes each choice as it comes.
class Sampler {
 public:
  Sampler(std::u32string_view pattern, Random& random, PatternSamples& found)
      : rest_(pattern), random_(random), found_(found) {}

  std::u32string alternatives(int depth) {
    std::vector<std::u32string> choices(1);
    while (!rest_.empty() && depth < kDeepest && !(depth > 0 && skip(U")"))) {
      if (skip(U"|")) {
        choices.emplace_back();
        continue;
      }
      const std::u32string_view start = rest_;
      std::u32string piece = atom(depth);
      const size_t times = repeats();
      // Each repeat of a group would double the work at every level, so only the outermost chooses afresh.
      for (size_t i = 0; i < times && choices.back().size() < kLongestSample; ++i) {
        choices.back() +=
            i == 0 || (depth > 0 && start[0] == '(') ? piece : Sampler(start, random_, found_).atom(depth);
      }
    }
    return random_.pick(choices);
  }

 private:
  bool skip(std::u32string_view text) {
    if (!rest_.starts_with(text)) return false;
    rest_.remove_prefix(text.size());
    return true;
  }

  char32_t take() {
    const char32_t c = rest_.empty() ? U' ' : rest_[0];
    rest_.remove_prefix(rest_.empty() ? 0 : 1);
    return c;
  }

  void skip_past(std::u32string_view any) {
    rest_.remove_prefix(std::min(rest_.find_first_of(any), rest_.size() - 1) + 1);
  }

  size_t number(size_t base, size_t most_digits) {
    constexpr std::u32string_view kDigits = U"0123456789abcdef";
    size_t value = 0;
    for (size_t digit = 0; most_digits-- > 0 && !rest_.empty() && (digit = kDigits.find(rest_[0] | 0x20)) < base;
         take())
      value = value * base + digit;
    return value;
  }

  size_t repeats() {
    size_t least = 1;
    size_t most = 1;
    if (skip(U"*") || skip(U"?") || skip(U"+")) {
      const char32_t sign = *(rest_.data() - 1);
      least = sign == '+' ? 1 : 0;
      most = sign == '?' ? 1 : 3;
    } else if (rest_.size() > 2 && rest_[0] == '{' && (is_digit(rest_[1]) || rest_[1] == ',')) {
      take();
      most = least = number(10, 4);
      if (skip(U",")) most = std::max(least, rest_.starts_with('}') ? least + 2 : number(10, 4));
      skip(U"}");
      found_.counts.insert(found_.counts.end(), {least, most});
    } else {
      return 1;
    }
    if (!skip(U"?")) skip(U"+");
    return random_.chance(30) ? most : least + random_.below(std::min<size_t>(most - least, 3) + 1);
  }

  std::u32string named(char32_t c) {
    if (c == 0 || c > 0x10FFFF || is_surrogate(c)) return {};
    if (!is_alphanumeric(c)) found_.characters += c;
    return {c};
  }

  // The characters that an escape stands for.
  std::u32string escape() {
    const char32_t c = take();
    if (const size_t control = std::u32string_view(U"tnrfv").find(c); control != std::u32string_view::npos)
      return named(U"\t\n\r\f\v"[control]);
    if (c == 'x' || c == 'u') {
      const bool braced = skip(U"{");
      const size_t point = number(16, braced ? 6 : c == 'x' ? 2 : 4);
      if (braced) skip(U"}");
      return named(static_cast<char32_t>(point));
    }
    if ((c == 'p' || c == 'P') && skip(U"{")) skip_past(U"}");
    switch (c) {
      case 'd': return U"0123456789";
      case 'h': return U"09afAF";
      case 's': return U"   \t\n";
      case 'w': return U"abzAZ09_";
      case 'p': return U"aZé";
      case 'D':
      case 'S': return U"ax-.";
      case 'W': return U" -.!";
      default: return is_alphanumeric(c) ? U"" : named(c);
    }
  }

  std::u32string character_class() {
    const bool negated = skip(U"^");
    std::u32string members;
    while (!rest_.empty() && (members.empty() || !skip(U"]"))) {
      if (skip(U"[:")) {
        members += rest_.starts_with(U"digit") ? U"059" : rest_.starts_with(U"space") ? U" \t" : U"azAZ";
        skip_past(U"]");
        continue;
      }
      const std::u32string first = skip(U"\\") ? escape() : named(take());
      members += first;
      if (first.size() != 1 || rest_.starts_with(U"-]") || !skip(U"-")) continue;
      const std::u32string last = skip(U"\\") ? escape() : named(take());
      if (last.size() != 1 || last[0] < first[0]) continue;
      found_.characters += first + last;
      const auto within = static_cast<char32_t>(random_.between(first[0], last[0]));
      members += last + (is_surrogate(within) ? last : std::u32string(2, within));
    }
    if (!negated) return members;
    std::u32string others = U"ab1X -._";
    std::erase_if(others, [&](char32_t c) { return members.find(c) != members.npos; });
    return others;
  }

  std::u32string group(int depth) {
    const bool looks = skip(U"?=") || skip(U"?!") || skip(U"?<=") || skip(U"?<!") || skip(U"?#");
    if (!looks && rest_.size() > 1 && skip(U"?")) {
      skip_past(U":>)");
      if (*(rest_.data() - 1) == ')') return {};
    }
    const std::u32string text = alternatives(depth + 1);
    return looks ? U"" : text;
  }

  std::u32string atom(int depth) {
    const char32_t c = take();
    if (c == '(') return group(depth);
    const std::u32string choices = c == '['               ? character_class()
                                   : c == '\\'            ? escape()
                                   : c == '.'             ? U"ab1 -"
                                   : c == '^' || c == '$' ? U""
                                                          : named(c);
    return choices.empty() ? U"" : std::u32string(1, random_.pick(choices));
  }

  std::u32string_view rest_;
  Random& random_;
  PatternSamples& found_;
};

}  // namespace

PatternSamples samples_of(std::u32string_view pattern) {
  PatternSamples found;
  Random random(pattern.size());
  const size_t count =
      std::min<size_t>(4 + 3 * std::ranges::count_if(pattern, [](char32_t c) { return c == '|' || c == '?'; }), 40);
  for (size_t i = 0; i < count && pattern.size() < 5000; ++i)
    found.texts.push_back(Sampler(pattern, random, found).alternatives(0));
  return found;
}

}  // namespace understudy
