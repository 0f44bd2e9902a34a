#include "bundles/error.hpp"

#include <algorithm>
#include <cctype>
#include <numeric>

#include "bundles/text.hpp"

namespace understudy {
namespace {

// So that word_count is as near as can be to wordCount.
std::string folded(std::string_view name) {
  std::string letters;
  for (const unsigned char c : name.substr(0, 100)) {
    if (c != '_' && c != '-') letters += static_cast<char>(std::tolower(c));
  }
  return letters;
}

size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char c : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j <= b.size(); ++j) {
      const size_t best = std::min({row[j] + 1, row[j - 1] + 1, diagonal + (c == b[j - 1] ? 0 : 1)});
      diagonal = row[j];
      row[j] = best;
    }
  }
  return row.back();
}

}  // namespace

std::string suggestion(std::string_view unknown, const std::vector<std::string>& known) {
  if (known.empty()) return "";
  const auto distance = [&](const std::string& name) { return edit_distance(folded(unknown), folded(name)); };
  const std::string& nearest = *std::ranges::min_element(known, {}, distance);
  if (distance(nearest) <= std::max<size_t>(unknown.size() > 3 ? 2 : 1, unknown.size() / 3)) {
    return fmt::format("; did you mean \"{}\"?", nearest);
  }
  return "; the choices are " + abridged(joined(known, ", "), 300);
}

}  // namespace understudy
