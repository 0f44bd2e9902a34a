#include "search/invent/columns.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "bundles/text.hpp"

namespace understudy {
namespace {

constexpr size_t kNarrowest = 8;
constexpr size_t kMostRecords = 200;
constexpr size_t kMostLines = 24;

// The records that could stand in for `line`: those of its width, and if that leaves a choice, of its layout. A file
// may mix headers, details and trailers.
std::vector<const std::u32string*> peers_of(const std::u32string& line, const std::vector<std::u32string>& records) {
  std::vector<const std::u32string*> peers{&line};
  for (const std::u32string& record : records) {
    size_t clashes = 0;
    for (size_t i = 0; i < line.size() && record.size() == line.size(); ++i)
      clashes += (is_digit(line[i]) && is_letter(record[i])) || (is_letter(line[i]) && is_digit(record[i])) ? 1 : 0;
    if (record.size() == line.size() && clashes <= line.size() / 10) peers.push_back(&record);
  }
  return peers;
}

void vary_digits(std::u32string& line, size_t at, const Dictionary& dictionary, Random& random) {
  size_t end = at + 1;
  const size_t width = 1 + random.below(7);
  while (end < line.size() && is_digit(line[end]) && end - at < width) ++end;
  // A field often ends where the digits do.
  if (random.chance(30)) {
    while (end < line.size() && is_digit(line[end])) ++end, ++at;
  }
  std::u32string digits(end - at, U'0');
  const size_t way = random.below(10);
  if (way < 3 && !dictionary.numbers.empty()) {
    const double scaled = std::abs(random.pick(dictionary.numbers)) * std::pow(10, random.below(3));
    const auto number = static_cast<int64_t>(std::min(scaled, 1e15)) + random.between(-1, 1);
    digits += code_points(std::to_string(std::max<int64_t>(number, 0)));
    digits.erase(0, digits.size() - (end - at));
  } else if (way == 3) {
    std::ranges::fill(digits, U'9');
  } else if (way == 4) {
    digits[0] = U'5';
  } else if (way > 5) {
    for (char32_t& digit : digits) digit = U'0' + random.below(10);
  }
  line.replace(at, digits.size(), digits);
}

void vary_record(std::u32string& line, const std::vector<std::u32string>& records, const Dictionary& dictionary,
                 Random& random) {
  const size_t at = random.below(line.size());
  const std::vector<const std::u32string*> peers = peers_of(line, records);
  const auto padding = [&](const std::u32string* peer) { return !is_digit((*peer)[at]); };
  if (is_digit(line[at]) && random.chance(85)) return vary_digits(line, at, dictionary, random);
  if (is_letter(line[at]) && random.chance(40) && std::ranges::all_of(peers, padding)) {
    const char32_t mark = dictionary.marks.empty() ? U' ' : random.pick(dictionary.marks);
    const char32_t letter = is_letter(mark) && random.chance(70) ? mark : U'a' + random.below(26);
    line[at] = is_upper(line[at]) ? letter & ~0x20U : letter | 0x20U;
    return;
  }
  // Takes over the stretch of another record that is all digits, or has none, in both.
  const std::u32string other = *random.pick(peers);
  const bool digits = is_digit(line[at]);
  const auto fits = [&](size_t i) { return is_digit(line[i]) == digits && is_digit(other[i]) == digits; };
  size_t start = at;
  while (start > 0 && fits(start) && fits(start - 1) && random.chance(90)) --start;
  for (size_t i = start; i < line.size() && fits(i) && (i <= at || random.chance(90)); ++i) line[i] = other[i];
}

}  // namespace

std::vector<std::u32string> lines_of(std::u32string_view text) {
  std::vector<std::u32string> lines(1);
  for (const char32_t c : text) c == '\n' ? void(lines.emplace_back()) : lines.back().push_back(c);
  return lines;
}

std::u32string text_of_lines(const std::vector<std::u32string>& lines) {
  std::u32string text;
  for (const std::u32string& line : lines) text += (&line == lines.data() ? U"" : U"\n") + line;
  return text;
}

std::vector<std::u32string> column_records(const std::vector<std::u32string>& texts) {
  std::set<std::u32string> lines;
  bool has_newline = false;
  for (const std::u32string& text : texts) {
    has_newline = has_newline || text.find(U'\n') != text.npos;
    for (std::u32string& line : lines_of(text)) {
      if (!line.empty() && lines.size() < kMostRecords) lines.insert(std::move(line));
    }
  }
  std::map<size_t, size_t> widths;
  for (const std::u32string& line : lines) ++widths[line.size()];
  if (widths.empty()) return {};
  const auto [width, count] = *std::ranges::max_element(widths, {}, [](const auto& entry) { return entry.second; });
  const bool regular =
      widths.size() == 1 ? count >= (width >= 20 ? 2U : 3U) : count >= 4 && count * 10 >= lines.size() * 6;
  const auto has_digits = [](const std::u32string& line) { return std::ranges::count_if(line, is_digit) >= 3; };
  const bool numeric = static_cast<size_t>(std::ranges::count_if(lines, has_digits)) * 2 > lines.size();
  // One short line is a date or a code, whose faults are worth trying too.
  if (!regular || !numeric || width < (has_newline ? kNarrowest : 26)) return {};
  return {lines.begin(), lines.end()};
}

void vary_records(std::u32string& text, const std::vector<std::u32string>& records, bool one_width,
                  const Dictionary& dictionary, Random& random) {
  std::vector<std::u32string> lines = lines_of(text);
  const auto count = [&] { return lines.size() - (lines.back().empty() ? 1 : 0); };
  // A run of a batch program is dear, so each tries many records.
  for (size_t changes = one_width ? 1 + random.below(3) : 1 + random.below(2 * kMostLines); changes > 0; --changes) {
    const size_t way = one_width ? 0 : random.below(20);
    const size_t at = random.below(std::max<size_t>(count(), 1));
    if (count() == 0 || lines[at].empty()) {
      if (!one_width) lines.insert(lines.begin() + at, random.pick(records));
    } else if (way < 14) {
      vary_record(lines[at], records, dictionary, random);
    } else if (way < 18 && count() < kMostLines) {
      std::u32string added = *random.pick(peers_of(lines[at], records));
      lines.insert(lines.begin() + at, std::move(added));
    } else if (way == 18 && lines.size() > 1) {
      lines.erase(lines.begin() + at);
    } else if (const size_t other = random.below(count()); lines[other].size() == lines[at].size()) {
      std::swap(lines[at], lines[other]);
    }
  }
  text = text_of_lines(lines);
}

}  // namespace understudy
