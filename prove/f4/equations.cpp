// Gaussian elimination modulo a prime, with the coefficients read back as small fractions.
#include "prove/f4/equations.hpp"

#include <algorithm>
#include <numeric>
#include <optional>

namespace understudy::f4 {
namespace {

constexpr int64_t kPrime = (int64_t{1} << 61) - 1;
constexpr int64_t kMaxNumerator = 1'000'000'000'000, kMaxDenominator = 1000;

int64_t times(int64_t a, int64_t b) { return static_cast<int64_t>(static_cast<__int128>(a) * b % kPrime); }

int64_t inverse(int64_t number) {
  int64_t result = 1;
  for (int64_t exponent = kPrime - 2; exponent > 0; exponent /= 2, number = times(number, number)) {
    if (exponent % 2) result = times(result, number);
  }
  return result;
}

int64_t centred(int64_t number) {
  number %= kPrime;
  return number > kPrime / 2 ? number - kPrime : number < -kPrime / 2 ? number + kPrime : number;
}

std::optional<Row> in_small_integers(const Row& equation) {
  for (int64_t scale = 1; scale <= kMaxDenominator; ++scale) {
    Row scaled;
    for (const int64_t each : equation) scaled.push_back(centred(times(each, scale)));
    if (std::ranges::all_of(scaled, [](int64_t each) { return std::abs(each) <= kMaxNumerator; })) return scaled;
  }
  return std::nullopt;
}

}  // namespace

std::vector<Row> equations_of(std::vector<Row> rows) {
  std::vector<Row> equations;
  std::vector<size_t> pivots;
  for (size_t column = 0; !rows.empty() && column < rows[0].size(); ++column) {
    const auto top = rows.begin() + pivots.size();
    const auto pivot = std::find_if(top, rows.end(), [&](const Row& row) { return row[column] % kPrime != 0; });
    if (pivot == rows.end()) {
      Row equation(rows[0].size());
      equation[column] = 1;
      for (size_t at = 0; at < pivots.size(); ++at) equation[pivots[at]] = -rows[at][column];
      if (const std::optional<Row> small = in_small_integers(equation)) equations.push_back(*small);
      continue;
    }
    std::iter_swap(top, pivot);
    const int64_t scale = inverse((*top)[column]);
    for (int64_t& each : *top) each = times(each, scale);
    for (Row& row : rows) {
      const int64_t factor = &row == &*top ? 0 : row[column];
      for (size_t at = column; factor != 0 && at < row.size(); ++at)
        row[at] = (row[at] % kPrime - times(factor, (*top)[at])) % kPrime;
    }
    pivots.push_back(column);
  }
  return equations;
}

}  // namespace understudy::f4
