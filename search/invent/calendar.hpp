// ISO 8601 dates and times of day within a text, and the days on which calendar code goes wrong.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "search/invent/random.hpp"

namespace understudy {

struct DateInText {
  size_t at;
  int64_t day;  // since 1970
};

// The first valid YYYY-MM-DD.
std::optional<DateInText> find_date(std::u32string_view text);
void write_date(std::u32string& text, size_t at, int64_t day);

// A day near `day`, or the end or start of a month, a leap year or a century.
int64_t telling_day(int64_t day, Random& random);
// Changes the HH:MM[:SS] that follows the date at `at`. False if there is none.
bool vary_time_of_day(std::u32string& text, size_t at, Random& random);

}  // namespace understudy
