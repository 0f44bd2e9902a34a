// Promises that nothing waits for, and resources that some path does not release.
#pragma once

#include "sources/effects/analysis.hpp"

namespace understudy::effects {

struct Leak {
  const Op* at;
  Node exit;  // where it is lost; absent for the function's end
  bool is_certain = true;
};

// Of one module: the operations that take each operation's value, and those that read each variable.
using Uses = std::unordered_multimap<const void*, const Op*>;

// `uses` starts empty for each module, and is filled when it is first needed.
std::vector<Leak> floating_promises(const Function& function, const Table& table, Uses& uses);
std::vector<Leak> unreleased_resources(const Function& function, const Analysis& analysis);

}  // namespace understudy::effects
