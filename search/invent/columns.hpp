// Text that is laid out in columns, one record a line, as batch programs read it. A varied record keeps its width, and
// each column keeps its sort of character.
#pragma once

#include <string>
#include <vector>

#include "search/invent/dictionary.hpp"
#include "search/invent/random.hpp"

namespace understudy {

// The distinct lines of `texts` if they are such records, else none.
std::vector<std::u32string> column_records(const std::vector<std::u32string>& texts);

// Without their newlines. After a final newline, the last is empty.
std::vector<std::u32string> lines_of(std::u32string_view text);
std::u32string text_of_lines(const std::vector<std::u32string>& lines);

// Changes some of the records of `text`; and unless `one_width`, may add, drop or move some.
void vary_records(std::u32string& text, const std::vector<std::u32string>& records, bool one_width,
                  const Dictionary& dictionary, Random& random);

}  // namespace understudy
