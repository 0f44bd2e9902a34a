// ISO 8601 dates and times of day within a text, and the days on which calendar code goes wrong.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "search/invent/random.hpp"

namespace understudy {

constexpr int64_t kMicrosecondsInDay = 86'400'000'000;

struct DateInText {
  size_t at;
  int64_t day;  // since 1970
};

// The first valid YYYY-MM-DD.
std::optional<DateInText> find_date(std::u32string_view text);
void write_date(std::u32string& text, size_t at, int64_t day);

// A day near `day`, or the end or start of a month, a leap year or a century.
int64_t telling_day(int64_t day, Random& random);
// A time on such a day, within nine years of `now`, and often at or just before a whole hour. Both are in microseconds.
int64_t telling_moment(int64_t now, Random& random);
// Changes the HH:MM[:SS] that follows the date at `at`. False if there is none.
bool vary_time_of_day(std::u32string& text, size_t at, Random& random);

}  // namespace understudy
