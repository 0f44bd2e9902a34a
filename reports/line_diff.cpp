// The line diff of two texts. Only a window that opens at the first difference is aligned, which bounds the cost.
#include <fmt/core.h>

#include <algorithm>
#include <dtl/dtl.hpp>

#include "bundles/text.hpp"
#include "reports/contrast.hpp"
#include "reports/visible.hpp"

namespace understudy {
namespace {

constexpr size_t kWindowLines = 500;
constexpr size_t kContextLines = 2;
constexpr size_t kMostRows = 24;

using Lines = std::vector<std::string_view>;

// Each line keeps its line feed.
Lines take_window(std::string_view& text) {
  Lines lines;
  while (!text.empty() && lines.size() < kWindowLines) {
    lines.push_back(text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1));
    text.remove_prefix(lines.back().size());
  }
  return lines;
}

size_t window_start(std::string_view legacy, std::string_view replacement) {
  size_t start = shared_start(legacy, replacement) + 1;
  for (size_t back = 0; back <= kContextLines && start > 0; ++back) start = legacy.substr(0, start - 1).rfind('\n') + 1;
  return start;
}

// Lines of the two windows that stand side by side.
struct Pairing {
  std::optional<size_t> legacy, replacement;
  bool same = false;
};

std::vector<Pairing> aligned(const Lines& legacy, const Lines& replacement) {
  dtl::Diff<std::string_view> diff(legacy, replacement);
  diff.compose();
  std::vector<Pairing> pairings;
  size_t old_line = 0, new_line = 0;  // the next line of each
  size_t old_row = 0, new_row = 0;    // where it goes
  for (const auto& [line, edit] : diff.getSes().getSequence()) {
    const bool same = edit.type == dtl::SES_COMMON;
    if (same) old_row = new_row = pairings.size();
    if ((edit.type == dtl::SES_ADD ? new_row : old_row) == pairings.size()) pairings.push_back({.same = same});
    if (edit.type != dtl::SES_ADD) pairings[old_row++].legacy = old_line++;
    if (edit.type != dtl::SES_DELETE) pairings[new_row++].replacement = new_line++;
  }
  return pairings;
}

// A line that was cut has no line feed either, but its end lies beyond the excerpt.
std::string line_notation(std::string_view line, bool flag_open_end) {
  const bool ended = line.ends_with('\n');
  std::string text = escaped(line.substr(0, line.size() - (ended ? 1 : 0)), "\\");
  if (text.ends_with(' ')) text.replace(text.size() - 1, 1, "\\x20");
  return ended || line.empty() || !flag_open_end ? text : text + " (no line feed)";
}

bool near_change(const std::vector<Pairing>& pairings, size_t index) {
  const auto first = pairings.begin() + (index - std::min(index, kContextLines));
  const auto last = pairings.begin() + std::min(index + kContextLines + 1, pairings.size());
  return !std::all_of(first, last, [](const Pairing& pairing) { return pairing.same; });
}

}  // namespace

Contrast line_diff(std::string_view legacy, std::string_view replacement) {
  const size_t start = window_start(legacy, replacement);
  const size_t first_number = std::ranges::count(legacy.substr(0, start), '\n') + 1;
  std::string_view old_rest = legacy.substr(start), new_rest = replacement.substr(start);
  const Lines old_lines = take_window(old_rest), new_lines = take_window(new_rest);
  std::vector<Pairing> pairings = aligned(old_lines, new_lines);

  // Lines at the window's far edge may have their match just beyond it.
  const bool unaligned_rest = old_rest != new_rest;
  const auto first_change = std::ranges::find(pairings, false, &Pairing::same);
  if (unaligned_rest && std::ranges::find(first_change, pairings.end(), true, &Pairing::same) != pairings.end()) {
    while (!pairings.back().same) pairings.pop_back();
  }

  Contrast result{.listing = true};
  const bool flag = legacy.ends_with('\n') != replacement.ends_with('\n');
  bool cut = false;
  size_t index = 0;
  for (size_t shown = 0; index < pairings.size() && result.rows.size() < kMostRows; ++index) {
    if (!near_change(pairings, index)) continue;
    if (index > shown + 1) result.rows.emplace_back();
    shown = index;
    const auto [old_line, new_line, same] = pairings[index];
    const auto [old_text, new_text] =
        around_difference(old_line ? old_lines[*old_line] : "", new_line ? new_lines[*new_line] : "");
    ExcerptPair pair = excerpts(line_notation(old_text, flag), same ? "" : line_notation(new_text, flag));
    if (same) pair.legacy = pair.replacement = {pair.legacy.differing + pair.legacy.after};
    cut = cut || pair.cut;
    Row& row = result.rows.emplace_back(Row{.same = same});
    if (old_line) row.legacy = Cell{std::to_string(first_number + *old_line), pair.legacy};
    if (new_line) row.replacement = Cell{std::to_string(first_number + *new_line), pair.replacement};
  }

  if (cut) result.remarks.emplace_back("long lines are cut around their first difference");
  if (std::ranges::find(pairings.begin() + index, pairings.end(), false, &Pairing::same) != pairings.end()) {
    result.remarks.emplace_back("more lines differ further on");
  } else if (unaligned_rest) {
    result.remarks.push_back(fmt::format("this diff covers {}; more may differ", counted(kWindowLines, "line")));
  }
  return result;
}

}  // namespace understudy
