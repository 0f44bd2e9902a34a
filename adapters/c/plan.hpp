// Decides which C functions serve which operations, and writes the glue through which the shim calls them.
#pragma once

#include "adapters/c/signatures.hpp"

namespace understudy::c {

// One file that is compiled, with all that it includes.
struct Unit {
  fs::path source;
  std::vector<Definition> definitions;
};

struct Plan {
  std::vector<std::string> glue;  // for each unit, C that goes after its source
  Value description;              // as adapters/shims/c/serve.c reads it
};

// Whether the units define every operation and state member that the setup lists.
bool has_all_listed(const std::vector<Unit>& units, const Value& setup);

// Throws an Error if something that is listed cannot be served.
Plan make_plan(const std::vector<Unit>& units, const Value& setup, const std::string& compiler_version);

}  // namespace understudy::c
