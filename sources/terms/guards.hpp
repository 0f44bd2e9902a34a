// The guard clauses with which a function opens: where it raises, before it has done anything else.
#pragma once

#include "sources/terms/definitions.hpp"

namespace understudy::terms {

struct Guard {
  std::string when;   // an expression over `args` and `kwargs`
  std::string error;  // as the shim reports it
  int line;
};

std::vector<Guard> guards_of(const FunctionDefinition& definition, const Definitions& all);

}  // namespace understudy::terms
