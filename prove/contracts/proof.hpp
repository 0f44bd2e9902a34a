// The verdict on one function, given that the contracts of those it calls hold.
#pragma once

#include "prove/contracts/trials.hpp"

namespace understudy::contracts {

struct Outcome {
  size_t obligations = 0, runs = 0;
  std::optional<Violation> violation;
  std::vector<Obstacle> obstacles, warnings;
  std::set<std::string> assumptions;
  std::vector<ir::Definition> relied_on;

  bool holds() const { return !violation && obstacles.empty() && obligations > 0; }
};

// Throws an Error for a malformed directive, or a `requires` that nothing satisfies.
Outcome prove(Library& library, const ir::Definition& definition, Stand& stand, const CheckOptions& options);

}  // namespace understudy::contracts
