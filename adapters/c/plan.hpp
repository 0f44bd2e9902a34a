// Decides which C functions serve which operations, and writes the glue through which the shim calls them.
#pragma once

#include "adapters/c/signatures.hpp"

namespace understudy::c {

// One file that is compiled, with all that it includes.
struct Unit {
  fs::path source;
  std::vector<Definition> definitions;
};

// An external's operation that a unit defines or calls.
struct Intercepted {
  std::string to;  // TARGET.OPERATION
  size_t unit = 0;
  Definition signature;
  bool is_defined = false;  // in that unit
};

struct Plan {
  std::vector<std::string> glue;  // for each unit, C that goes after its source
  Value description;              // as adapters/shims/c/serve.c reads it
};

// Whether the units define every operation and state member that the setup lists.
bool has_all_listed(const std::vector<Unit>& units, const Value& setup);

// Throws an Error if something that is listed cannot be served.
Plan make_plan(const std::vector<Unit>& units, const std::vector<Intercepted>& externals, const Value& setup,
               const std::string& compiler_version);

}  // namespace understudy::c
