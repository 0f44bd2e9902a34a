// Where two runs of the legacy on one input part, as narrowly as a comparison can leave it out.
#pragma once

#include <string>
#include <vector>

#include "bundles/compare.hpp"

namespace understudy {

struct Noise {
  Path path;
  Path general;      // as it would stand in other calls of the operation
  std::string rule;  // that would accept it
};

// `mismatch` is between the two observations.
std::vector<Noise> noise_of(const Mismatch& mismatch, const Observation& first, const Observation& second);

}  // namespace understudy
