// Which operations use what a program read while it was loaded, or in a constructor.
#pragma once

#include <functional>

#include "sources/effects/analysis.hpp"

namespace understudy::effects {

struct EarlyRead {
  Fact fact;
  bool is_certain;
};

class EarlyReads {
 public:
  explicit EarlyReads(const Analysis& analysis);

  // The `wanted` ones whose results flow into `functions`, the certain ones first.
  std::vector<EarlyRead> used_by(const std::vector<const Function*>& functions,
                                 const std::function<bool(const Fact&)>& wanted) const;

 private:
  const Analysis& analysis_;
  std::vector<Fact> reads_;
  // The operations that write each variable, fill the object of each site, and call each function. Under a
  // function's `returns` are those that give it a name.
  std::unordered_multimap<const void*, const Op*> suppliers_;
};

}  // namespace understudy::effects
