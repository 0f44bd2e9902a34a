// Source text that lets a shim reach what a file keeps to itself.
#pragma once

#include <string>
#include <vector>

#include "sources/ir/front_end.hpp"

namespace understudy::ir {

// The lines to add to the end of a copy of the file, so that `definition` can be called and `callees` intercepted.
// Empty where the shim needs no help.
std::string runnable_additions(const FrontEnd& front_end, const Definition& definition,
                               const std::vector<Callee>& callees);

}  // namespace understudy::ir
