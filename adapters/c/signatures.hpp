// What a compiled C file defines, read from its debugging information. So typedefs, macros, includes and layout are as
// the user's own compiler saw them.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "bundles/files.hpp"
#include "bundles/value.hpp"

namespace understudy::c {

struct Parameter {
  std::string name;
  std::string spelling;          // a type that the glue can pass it as
  size_t type = 0;               // in Definition::types
  std::optional<size_t> length;  // the parameter that may say how long this one is
};

// A function, or a variable as if it were a function without parameters.
struct Definition {
  std::string name;
  std::string place;  // FILE:LINE
  bool is_variable = false, is_static = false;
  std::string obstacle;  // why it cannot be served, if it cannot
  std::vector<Parameter> parameters;
  std::optional<size_t> result;
  List types;  // as adapters/shims/c/types.c reads them
};

// `library` was linked, with -g, from `source` alone.
std::vector<Definition> read_definitions(const fs::path& library, const fs::path& source);

}  // namespace understudy::c
