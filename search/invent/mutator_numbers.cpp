#include <algorithm>
#include <cmath>

#include "search/invent/mutator.hpp"

namespace understudy {

// Products of a few numbers of this size are still exact in a double.
double Mutator::reach(const Shape& shape) const {
  constexpr std::array kTimesSeen = {100.0, 8.0, 2.0, 1.0};
  constexpr std::array kAtLeast = {1000.0, 60.0, 12.0, 0.0};
  const size_t level = std::min<size_t>(reined_, kTimesSeen.size() - 1);
  return std::max(std::min(shape.largest * kTimesSeen.at(level), std::max(1e9, 2 * shape.largest)), kAtLeast.at(level));
}

void Mutator::rein_in() { ++reined_; }

double Mutator::telling_number(double old, double reach) {
  const auto literal = [&] { return dictionary_.numbers.empty() ? 10 : random_.pick(dictionary_.numbers); };
  const auto nearby = [&] { return numbers_.empty() ? literal() : random_.pick(numbers_); };
  const auto either = [&] { return random_.chance(50) ? nearby() : literal(); };
  const auto few = [&] { return static_cast<double>(random_.below(random_.chance(70) ? 5 : 13)); };
  const auto up_to = [&](double most) { return std::floor(std::pow(most + 1, random_.fraction())); };
  const double off = random_.chance(50) ? 0 : random_.chance(50) ? 1 : -1;
  switch (random_.below(20)) {
    case 0: return off;
    case 1:
    case 2: return few();
    case 3:
    case 4:
    case 5: return literal() + off;
    case 6: return old + static_cast<double>(random_.between(-3, 3));
    case 7:
    case 8: return nearby() + off;
    case 9: return either() * few() + off;
    case 10: return either() * (few() + 0.5);
    case 11: return nearby() + (random_.chance(50) ? either() : -either()) + off;
    case 12:
      return random_.chance(50) ? literal() * literal() + off : literal() / std::max(1.0, std::abs(either())) + off;
    case 13: return old == 0 ? -up_to(reach) : -old;
    case 14: {
      const double base = random_.chance(70) ? 10 : 2;
      return std::pow(base, std::floor(std::log(up_to(reach)) / std::log(base))) * (random_.chance(70) ? 1 : few()) +
             off;
    }
    case 15: return old + literal() * static_cast<double>(random_.between(-2, 2));
    case 16:
    case 17: return std::floor(std::abs(old) * (0.1 + 2 * random_.fraction()) + 3 * random_.fraction());
    default: return up_to(reach);
  }
}

double Mutator::with_fraction(double number, const Shape& shape) {
  const int usual = std::clamp(shape.decimals, 1, 6);
  const double scale = std::pow(10, random_.chance(60) ? usual : static_cast<int>(random_.below(usual + 2)));
  switch (random_.below(10)) {
    case 0: number = std::floor(number) + static_cast<double>(random_.below(8)) / 8; break;
    case 1:
    case 2: number = (std::floor(number * scale) + 0.5) / scale; break;
    case 3: number += static_cast<double>(random_.between(-1, 1)) / scale; break;
    case 4: number = std::round(shape.largest * 2 * random_.fraction() * scale) / scale; break;
    case 5:
    case 6: number = std::floor(number) + std::floor(random_.fraction() * scale) / scale; break;
    default: break;
  }
  // People write 0.3, not the sum of 0.1 and 0.2.
  const double finest = std::pow(10, usual + 2);
  return std::round(number * finest) / finest;
}

// A constant of the source may lie further out, unless it is a mask or a hash's.
bool Mutator::may_reach(double number, const Shape& shape) const {
  const auto masks = std::ranges::lower_bound(dictionary_.numbers, 1e8);
  const double largest_literal = reined_ > 0 || masks == dictionary_.numbers.begin() ? 0 : *(masks - 1);
  return std::abs(number) <= std::max(reach(shape), 3 * largest_literal + 1);
}

double Mutator::number_near(double old, const Shape& shape, bool whole) {
  const double most = reach(shape);
  for (int tries = 0; tries < 8; ++tries) {
    const double number =
        whole ? std::floor(telling_number(old, most)) : with_fraction(telling_number(old, most), shape);
    if (may_reach(number, shape) && number != old) return number;
  }
  return 0;
}

}  // namespace understudy
