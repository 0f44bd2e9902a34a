// The legacy against the replacement, as rows that any format can lay out. Their text is fit to show, and their size
// is bounded whatever the values hold.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "reports/excerpt.hpp"
#include "reports/report.hpp"

namespace understudy {

struct Cell {
  std::string place;  // a line's number or a byte's offset; empty for a value
  Excerpt text;
};

// A row with neither side stands for lines that are left out.
struct Row {
  std::optional<Cell> legacy;
  std::optional<Cell> replacement;
  bool same = false;  // it is there for context
};

struct Contrast {
  std::string at;        // empty for a whole outcome
  bool listing = false;  // the rows are numbered lines of text or bytes
  std::vector<Row> rows;
  std::vector<std::string> remarks;  // what was cut, and what the eye might miss
};

// Text of several lines gives a line diff, bytes a hex diff, and all else one row of notation.
Contrast contrast(const Change& change);
// The two outcomes, where they help, and then the changes.
std::vector<Contrast> contrasts(const Difference& difference);

// Both take two texts that differ.
Contrast line_diff(std::string_view legacy, std::string_view replacement);
Contrast hex_diff(std::string_view legacy, std::string_view replacement);

}  // namespace understudy
