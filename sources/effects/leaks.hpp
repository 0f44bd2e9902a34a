// Promises that nothing waits for, and resources that some path does not release.
#pragma once

#include "sources/effects/inference.hpp"

namespace understudy::effects {

struct Leak {
  const Op* at;
  bool is_promise;
  Node exit;  // where a resource is left open; absent for the function's end
};

std::vector<Leak> leaks_in(const Function& function, const Summary& summary, const Table& table);

}  // namespace understudy::effects
