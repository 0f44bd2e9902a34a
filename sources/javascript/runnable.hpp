// Exports a function that its file does not, and defines the globals that it calls but nothing provides.
#pragma once

#include "sources/ir/front_end.hpp"

namespace understudy::javascript {

std::string runnable_additions(const ir::Definition& definition, const std::vector<ir::Callee>& callees);

}  // namespace understudy::javascript
