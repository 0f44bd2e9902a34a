// The limits on one evaluation, which stop a runaway expression before it hangs a run or exhausts its memory.
#pragma once

#include <cstdint>

#include "bundles/value.hpp"

namespace understudy::expressions {

constexpr uint64_t kMaxSteps = 10'000'000;
constexpr uint64_t kMaxTextBytes = uint64_t{16} << 20;
constexpr uint64_t kMaxDigits = 20'000;

// Each function throws an Error once the evaluation has cost too much.
class Budget {
 public:
  // A pass of a quantifier, a call of an arrow function, or an item made.
  void step(uint64_t count = 1) { scan(count > kMaxSteps ? kMaxSteps * kScansPerStep + 1 : count * kScansPerStep); }
  // Bytes or items that are only read.
  void scan(uint64_t count) {
    spent_ += count;
    if (spent_ > kMaxSteps * kScansPerStep) refuse();
  }
  // Pays for all within a value that a function gave, since functions are how a value can grow without end.
  void keep(const Value& value, size_t depth = 0);

 private:
  static constexpr uint64_t kScansPerStep = 32;
  [[noreturn]] static void refuse();

  uint64_t spent_ = 0;
};

// Before, or while, a text of this size is made.
void check_text_size(double bytes);

}  // namespace understudy::expressions
