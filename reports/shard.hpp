// One of N parts of a run, which several machines can do at once and `understudy report` puts together.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "reports/report.hpp"

namespace understudy {

struct Shard {
  uint64_t index = 0, count = 0;  // from 1; both 0 for a whole run

  // From "2/4"; an empty text is the whole run. Throws an Error for any other.
  static Shard parse(const std::string& text);
  // The one that a check says it is of.
  static Shard of(const Check& check);

  explicit operator bool() const { return count > 0; }
  bool holds(uint64_t unit) const { return count == 0 || unit % count + 1 == index; }
  std::string text() const;

  // Says so in each check's scope, with hashes of the replacement's source and of the run's other terms.
  void mark(Report& report, const std::string& source, const std::string& terms) const;
};

// Marks a check as one for which this shard had nothing to judge.
void leave_to_other_shards(Check& check);
bool is_left_to_other_shards(const Check& check);

bool is_sharded(const Report& report);

}  // namespace understudy
