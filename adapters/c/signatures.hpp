// What a compiled C file defines, read from its debugging information. So typedefs, macros, includes and layout are as
// the user's own compiler saw them.
#pragma once

#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "bundles/files.hpp"
#include "bundles/value.hpp"

namespace understudy::c {

struct Definition;

struct Parameter {
  std::string name;
  std::string spelling;                        // a type that the glue can pass it as
  size_t type = 0;                             // in Definition::types
  std::optional<size_t> length;                // the parameter that may say how long this one is
  std::shared_ptr<const Definition> callback;  // the signature of a function pointer
};

// A function, or a variable as if it were a function without parameters.
struct Definition {
  std::string name;
  std::string place;  // FILE:LINE
  bool is_variable = false, is_static = false;
  std::string obstacle;  // why it cannot be served, if it cannot
  std::vector<Parameter> parameters;
  std::optional<size_t> result;
  std::string result_spelling;  // only of what the program calls
  List types;                   // as adapters/shims/c/types.c reads them
};

// `library` was linked, with -g, from `source` alone.
std::vector<Definition> read_definitions(const fs::path& library, const fs::path& source);

// The functions that it defines or calls.
std::set<std::string> read_symbols(const fs::path& library);

// Source text that puts the type of a function that the program calls into the debugging information.
std::string probe_for(const std::string& function);
// The signature of that function, from a library that was built with the probe.
Definition read_probe(const fs::path& library, const std::string& function);

}  // namespace understudy::c
