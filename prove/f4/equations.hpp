// The linear equations that hold on rows of integers. They are guesses, for a solver to check.
#pragma once

#include <cstdint>
#include <vector>

namespace understudy::f4 {

using Row = std::vector<int64_t>;

// Small coefficients, one for each column, whose sum of products with every row is 0. Each equation gives its last
// column in terms of earlier ones that no equation gives.
std::vector<Row> equations_of(std::vector<Row> rows);

}  // namespace understudy::f4
