#include "search/invent/random.hpp"

#include <rapidcheck/Random.h>

namespace understudy {

Random::Random(uint64_t seed, uint64_t stream) : source_(std::make_unique<rc::Random>(rc::Random::Key{seed, stream})) {}
Random::Random(Random&&) noexcept = default;
Random::~Random() = default;

int64_t Random::between(int64_t least, int64_t most) {
  const uint64_t high = draw();
  return least + static_cast<int64_t>((high << 32 | draw()) % (static_cast<uint64_t>(most - least) + 1));
}

void Random::refill() {
  while (left_ < draws_.size()) {
    const uint64_t number = source_->next();
    draws_.at(left_++) = static_cast<uint32_t>(number);
    draws_.at(left_++) = static_cast<uint32_t>(number >> 32);
  }
}

}  // namespace understudy
