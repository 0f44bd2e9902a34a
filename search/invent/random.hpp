// Seeded choices, from rapidcheck's generator. The same seed gives the same choices on every machine.
#pragma once

#include <array>
#include <cstdint>
#include <iterator>
#include <memory>
#include <utility>

namespace rc {
class Random;
}

namespace understudy {

class Random {
 public:
  // Two streams of one seed are unrelated.
  explicit Random(uint64_t seed, uint64_t stream = 0);
  Random(Random&&) noexcept;
  ~Random();

  // From 0 to `count` - 1, for a count from 1 to 2^32.
  size_t below(size_t count) { return (uint64_t{draw()} * count) >> 32; }
  // Both ends included.
  int64_t between(int64_t least, int64_t most);
  bool chance(size_t percent) { return below(100) < percent; }
  // In [0, 1).
  double fraction() { return draw() * 0x1p-32; }

  template <typename Items>
  const auto& pick(const Items& items) {
    return items[below(std::size(items))];
  }
  template <typename Items>
  void shuffle(Items& items) {
    for (size_t left = items.size(); left > 1; --left) std::swap(items[left - 1], items[below(left)]);
  }

 private:
  uint32_t draw() {
    if (left_ == 0) refill();
    return draws_[--left_];
  }
  void refill();

  std::unique_ptr<rc::Random> source_;
  std::array<uint32_t, 64> draws_{};
  size_t left_ = 0;
};

}  // namespace understudy
