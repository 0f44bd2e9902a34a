#include "reports/excerpt.hpp"

#include <algorithm>
#include <cctype>

#include "bundles/text.hpp"

namespace understudy {
namespace {

constexpr size_t kLeadBytes = 30;
constexpr size_t kLongestWord = 20;

// The length of the character or escape with which `text` starts.
size_t unit_size(std::string_view text) {
  if (text.starts_with("\\u{")) return std::min(text.find('}'), text.size() - 1) + 1;
  if (text.starts_with('\\')) return std::min<size_t>(text.starts_with("\\x") ? 4 : 2, text.size());
  const size_t size = text.size();
  take_code_point(text);
  return size - text.size();
}

// The last place, up to `at`, that is not inside a character or an escape.
size_t boundary_before(std::string_view text, size_t at) {
  size_t place = 0;
  while (place < text.size()) {
    const size_t next = place + unit_size(text.substr(place));
    if (next > at) break;
    place = next;
  }
  return place;
}

size_t shared_end(std::string_view a, std::string_view b) {
  return std::mismatch(a.rbegin(), a.rend(), b.rbegin(), b.rend()).first - a.rbegin();
}

bool in_word(std::string_view text, size_t at) {
  return at < text.size() && (std::isalnum(static_cast<unsigned char>(text[at])) || text[at] == '.');
}

// `start` and `tail` are how many bytes it shares with the other at each end.
Excerpt excerpt(std::string_view text, size_t start, size_t tail, size_t first) {
  size_t end = boundary_before(text, text.size() - tail);
  if (end < text.size() - tail) end += unit_size(text.substr(end));
  const size_t last = boundary_before(text, first + kExcerptBytes);
  end = std::min(end, last);
  return {(first > 0 ? "…" : "") + std::string(text.substr(first, start - first)),
          std::string(text.substr(start, end - start)),
          std::string(text.substr(end, last - end)) + (last < text.size() ? "…" : "")};
}

}  // namespace

size_t shared_start(std::string_view a, std::string_view b) { return std::ranges::mismatch(a, b).in1 - a.begin(); }

std::pair<std::string_view, std::string_view> around_difference(std::string_view a, std::string_view b) {
  constexpr size_t kMargin = 2 * kExcerptBytes;
  const size_t start = a == b ? 0 : shared_start(a, b);
  const size_t tail = shared_end(a.substr(start), b.substr(start));
  const size_t front = start - std::min(start, kMargin), back = tail - std::min(tail, kMargin);
  const auto stretch = [&](std::string_view text) {
    return text.substr(front, std::min(text.size() - front - back, 4 * kMargin));
  };
  return {stretch(a), stretch(b)};
}

ExcerptPair excerpts(std::string_view legacy, std::string_view replacement) {
  size_t start = boundary_before(legacy, shared_start(legacy, replacement));
  size_t tail = shared_end(legacy.substr(start), replacement.substr(start));

  // A short word or number is marked whole: "true" and "false" do not share an "e".
  if (in_word(legacy, start) || in_word(replacement, start)) {
    size_t word = start;
    while (word > 0 && start - word < kLongestWord && in_word(legacy, word - 1)) --word;
    if (start - word < kLongestWord && boundary_before(legacy, word) == word) start = word;
  }
  if (in_word(legacy, legacy.size() - tail - 1) || in_word(replacement, replacement.size() - tail - 1)) {
    size_t word = 0;
    while (word < kLongestWord && in_word(legacy, legacy.size() - tail + word)) ++word;
    if (word < kLongestWord) tail -= word;
  }

  const bool cut = std::max(legacy.size(), replacement.size()) > kExcerptBytes;
  const size_t first = cut && start > kLeadBytes * 3 / 2 ? boundary_before(legacy, start - kLeadBytes) : 0;
  return {excerpt(legacy, start, tail, first), excerpt(replacement, start, tail, first), cut};
}

}  // namespace understudy
