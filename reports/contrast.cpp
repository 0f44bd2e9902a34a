#include "reports/contrast.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "bundles/tags.hpp"
#include "bundles/text.hpp"
#include "reports/notation.hpp"
#include "reports/visible.hpp"

namespace understudy {
namespace {

constexpr size_t kHexColumns = 8;
constexpr size_t kHexRows = 6;
constexpr size_t kMostRows = 12;  // once a difference has this many, no further change is begun

// The content of text or bytes.
const std::string* content(const std::optional<Value>& value) {
  if (!value) return nullptr;
  const Value& inner = unwrapped(*value);
  if (inner.is(Tag::Bytes)) return &inner.payload().string();
  return inner.is(Kind::String) ? &inner.string() : nullptr;
}

// One line feed in a short text is easier to see as an escape.
bool has_lines(std::string_view text) {
  const size_t first = text.find('\n');
  return first != text.rfind('\n') || (text.size() > 80 && first < text.size() - 1);
}

std::optional<Cell> hex_cell(std::string_view bytes, std::string_view other, size_t offset) {
  if (offset >= bytes.size()) return std::nullopt;
  const std::string_view own = bytes.substr(offset, kHexColumns);
  other = other.substr(std::min(offset, other.size()), kHexColumns);
  std::string hex, letters;
  for (const char byte : own) {
    hex += fmt::format("{:02x} ", static_cast<unsigned char>(byte));
    letters += byte >= ' ' && byte <= '~' ? byte : '.';
  }
  const std::string text = fmt::format("{:{}} |{}|", hex, 3 * kHexColumns, letters);
  const size_t first = shared_start(own, other);
  size_t end = own.size();
  while (end > first && end <= other.size() && own[end - 1] == other[end - 1]) --end;
  const size_t marked = end > first ? 3 * (end - first) - 1 : 0;
  return Cell{fmt::format("{:06x}", offset),
              {text.substr(0, 3 * first), text.substr(3 * first, marked), text.substr(3 * first + marked)}};
}

// Letters of two alphabets may look the same.
void name_characters(Contrast& result, std::string_view legacy, std::string_view replacement) {
  while (!legacy.empty() && !replacement.empty()) {
    const std::optional<char32_t> old_point = take_code_point(legacy), new_point = take_code_point(replacement);
    if (old_point == new_point) continue;
    if (!old_point || !new_point || std::max(*old_point, *new_point) < 0x80) return;
    result.remarks.push_back(fmt::format("the first characters that differ are U+{:04X} and U+{:04X}",
                                         static_cast<uint32_t>(*old_point), static_cast<uint32_t>(*new_point)));
    return;
  }
}

std::string extent(const std::optional<Value>& value) {
  if (!value) return "nothing";
  if (const std::string* text = content(value)) return counted(text->size(), "byte");
  if (const List* items = items_of(*value)) return counted(items->size(), "item");
  return value->is(Kind::Record) ? counted(value->record().size(), "member") : visible(type_name(*value));
}

ExcerptPair value_excerpts(const Change& change) {
  if (!change.legacy || !change.replacement) {
    const auto glimpse = [](const std::optional<Value>& side) {
      return side ? notation(*side, 2 * kExcerptBytes) : "";
    };
    return excerpts(glimpse(change.legacy), glimpse(change.replacement));
  }
  if (change.at == "error") {
    const auto raised = [](const Value& error) {
      return outcome_notation(Record{{"error", error}}, std::string::npos);
    };
    const std::string legacy = raised(*change.legacy), replacement = raised(*change.replacement);
    if (legacy != replacement) return excerpts(legacy, replacement);
  }
  if (!change.legacy->is(Kind::String) || !change.replacement->is(Kind::String)) {
    return excerpts(notation(*change.legacy), notation(*change.replacement));
  }
  const auto [legacy, replacement] = around_difference(change.legacy->string(), change.replacement->string());
  return excerpts(notation(legacy), notation(replacement));
}

Contrast value_diff(const Change& change) {
  ExcerptPair pair = value_excerpts(change);
  if (!change.legacy) pair.legacy = {"(nothing there)"};
  if (!change.replacement) pair.replacement = {"(nothing there)"};
  Contrast result{.rows = {{Cell{"", pair.legacy}, Cell{"", pair.replacement}}}};
  if (pair.cut) {
    result.remarks.push_back(fmt::format("cut around the first difference; in all, {} against {}",
                                         extent(change.legacy), extent(change.replacement)));
  }
  return result;
}

// The text of a crash, a hang or a contract, none of which is a program's answer.
const Value* explanation(const Value& observation) {
  for (const char* key : {"crash", "hang", "contract"}) {
    if (const Value* text = observation.find(key)) return text;
  }
  return nullptr;
}

std::vector<std::string> outcome_lines(const Value& observation) {
  const std::string outcome = outcome_notation(observation, 3 * kExcerptBytes);
  const Value* text = explanation(observation);
  if (!text) return {outcome};
  std::vector<std::string> lines = visible_lines(text->is(Kind::String) ? text->string() : notation(*text, 1000));
  lines[0].insert(0, outcome + (lines[0].empty() ? "" : ": "));
  return lines;
}

// Nothing is marked: where the two are written differently, comparison may yet find them equal.
Contrast outcomes(const Difference& difference) {
  const std::vector<std::string> legacy = outcome_lines(difference.legacy);
  const std::vector<std::string> replacement = outcome_lines(difference.replacement);
  Contrast result{.rows = std::vector<Row>(std::max(legacy.size(), replacement.size()))};
  for (size_t i = 0; i < legacy.size(); ++i) result.rows[i].legacy = Cell{"", {legacy[i]}};
  for (size_t i = 0; i < replacement.size(); ++i) result.rows[i].replacement = Cell{"", {replacement[i]}};
  return result;
}

bool end_alike(const Value& legacy, const Value& replacement) {
  const auto in_both_or_neither = [&](std::string_view key) { return !legacy.find(key) == !replacement.find(key); };
  return !explanation(legacy) && !explanation(replacement) && in_both_or_neither("return") &&
         in_both_or_neither("error");
}

bool is_outcome(std::string_view at) {
  return at.empty() || at == "return" || at == "error" || at == "crash" || at == "hang" || at == "contract";
}

// A change deep in a short result is easier to grasp after the whole.
bool whole_helps(const Difference& difference) {
  const auto is_short = [](const Value& side) { return outcome_notation(side, kExcerptBytes).size() < kExcerptBytes; };
  const std::string& at = difference.changes.front().at;
  return !is_outcome(at) && (at.starts_with("return") || at.starts_with("error")) && is_short(difference.legacy) &&
         is_short(difference.replacement);
}

}  // namespace

Contrast hex_diff(std::string_view legacy, std::string_view replacement) {
  const size_t first = shared_start(legacy, replacement);
  const size_t size = std::max(legacy.size(), replacement.size());
  const size_t start = (std::max<size_t>(first / kHexColumns, 1) - 1) * kHexColumns;
  Contrast result{.listing = true};
  for (size_t offset = start; offset < size && result.rows.size() < kHexRows; offset += kHexColumns) {
    const auto part = [&](std::string_view bytes) { return bytes.substr(std::min(offset, bytes.size()), kHexColumns); };
    result.rows.push_back({hex_cell(legacy, replacement, offset), hex_cell(replacement, legacy, offset),
                           part(legacy) == part(replacement)});
  }
  const bool cut = start > 0 || size > kHexRows * kHexColumns;
  result.remarks.push_back(fmt::format("{}the first difference, at offset {:#x}; in all, {} against {}",
                                       cut ? "cut around " : "", first, counted(legacy.size(), "byte"),
                                       counted(replacement.size(), "byte")));
  return result;
}

Contrast contrast(const Change& change) {
  const std::string* legacy = content(change.legacy);
  const std::string* replacement = content(change.replacement);
  const bool both = change.legacy && change.replacement;
  const bool bytes =
      both && (unwrapped(*change.legacy).is(Tag::Bytes) || unwrapped(*change.replacement).is(Tag::Bytes));
  Contrast result;
  if (!legacy || !replacement || *legacy == *replacement) {
    result = value_diff(change);
  } else if (bytes && !(has_lines(*legacy) && is_utf8(*legacy) && is_utf8(*replacement))) {
    result = hex_diff(*legacy, *replacement);
  } else {
    result = has_lines(*legacy) || has_lines(*replacement) ? line_diff(*legacy, *replacement) : value_diff(change);
    name_characters(result, *legacy, *replacement);
  }
  result.at = visible(change.at);
  if (both && !change.legacy->is(Kind::Null) && !change.replacement->is(Kind::Null)) {
    const std::string old_type = visible(type_name(*change.legacy)), new_type = visible(type_name(*change.replacement));
    if (old_type != new_type) result.remarks.push_back(fmt::format("{} against {}", old_type, new_type));
  }
  return result;
}

std::vector<Contrast> contrasts(const Difference& difference) {
  const bool alike = end_alike(difference.legacy, difference.replacement);
  if (alike && difference.changes.empty()) return {contrast({"", difference.legacy, difference.replacement})};
  std::vector<Contrast> all;
  if (!alike || whole_helps(difference)) all.push_back(outcomes(difference));
  size_t rows = 0, left_out = 0;
  for (const Change& change : difference.changes) {
    if (!alike && is_outcome(change.at)) continue;
    if (rows < kMostRows) {
      rows += 1 + all.emplace_back(contrast(change)).rows.size();
    } else {
      ++left_out;
    }
  }
  if (left_out > 0) all.back().remarks.push_back(fmt::format("{} left out", counted(left_out, "more place")));
  return all;
}

}  // namespace understudy
