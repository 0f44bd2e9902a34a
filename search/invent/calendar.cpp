#include "search/invent/calendar.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>

#include "bundles/text.hpp"
#include "search/invent/dictionary.hpp"

namespace understudy {
namespace {

namespace chrono = std::chrono;

// In `layout`, 0 stands for any digit.
bool has_layout(std::u32string_view text, std::u32string_view layout) {
  const auto fits = [](char32_t c, char32_t wanted) { return wanted == '0' ? is_digit(c) : c == wanted; };
  return std::ranges::equal(text.substr(0, layout.size()), layout, fits);
}

int64_t days_of(const chrono::year_month_day& date) { return chrono::sys_days(date).time_since_epoch().count(); }
chrono::year_month_day date_of(int64_t day) { return chrono::sys_days(chrono::days(day)); }

}  // namespace

std::optional<DateInText> find_date(std::u32string_view text) {
  for (size_t at = 0; at + 10 <= text.size(); ++at) {
    if (!has_layout(text.substr(at), U"0000-00-00")) continue;
    const auto field = [&](size_t start, size_t size) {
      return std::stoi(from_code_points(text.substr(at + start, size)));
    };
    const chrono::year_month_day date = chrono::year(field(0, 4)) / field(5, 2) / field(8, 2);
    if (date.ok()) return DateInText{at, days_of(date)};
  }
  return std::nullopt;
}

void write_date(std::u32string& text, size_t at, int64_t day) {
  // Calendars part before the Gregorian reform.
  const chrono::year_month_day date =
      date_of(std::clamp(day, days_of(chrono::year(1800) / 1 / 1), days_of(chrono::year(2500) / 1 / 1)));
  text.replace(at, 10,
               code_points(fmt::format("{:04}-{:02}-{:02}", static_cast<int>(date.year()),
                                       static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()))));
}

int64_t telling_day(int64_t day, Random& random) {
  if (random.chance(45)) return day + (random.chance(60) ? random.between(-8, 8) : random.between(-400, 400));
  constexpr std::array kYears = {1900, 1999, 2000, 2020, 2023, 2024, 2100};
  const chrono::year year = random.chance(30) ? chrono::year(random.pick(kYears))
                                              : date_of(day).year() + chrono::years(random.between(-2, 2));
  const auto month = static_cast<int>(random.chance(50) ? random.pick(std::array{1, 3, 3}) : random.between(1, 12));
  return days_of(year / month / 1) + (random.chance(50) ? -1 : random.between(-4, 3));
}

int64_t telling_moment(int64_t now, Random& random) {
  constexpr int64_t kFurthestDays = 3300;
  const int64_t today = now / kMicrosecondsInDay;
  const int64_t day = telling_day(today, random);
  const int64_t milliseconds =
      random.chance(60) ? random.between(1, 24) * 3'600'000 - random.between(0, 1) : random.between(0, 86'399) * 1000;
  return (std::abs(day - today) > kFurthestDays || day < 0 ? today : day) * kMicrosecondsInDay + milliseconds * 1000;
}

bool vary_time_of_day(std::u32string& text, size_t at, Random& random) {
  const size_t start = at + 11;
  if (start > text.size() || !has_layout(std::u32string_view(text).substr(start), U"00:00")) return false;
  const size_t fields = has_layout(std::u32string_view(text).substr(start), U"00:00:00") ? 3 : 2;
  const bool at_an_end = random.chance(40);
  const bool last = random.chance(50);
  for (size_t field = 0; field < fields; ++field) {
    const size_t count = field == 0 ? 24 : 60;
    const size_t value = at_an_end && (field > 0 || random.chance(30)) ? (last ? count - 1 : 0) : random.below(count);
    text.replace(start + 3 * field, 2, code_points(fmt::format("{:02}", value)));
  }
  return true;
}

}  // namespace understudy
