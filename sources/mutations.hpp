// Small changes to source code, each of a kind that a rewrite gets wrong.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "sources/syntax.hpp"

namespace understudy {

struct Mutation {
  std::string_view kind;  // "relational", "arithmetic", "logical", "constant", "condition" or "statement"
  size_t begin, end;      // in bytes
  std::string replacement;
  int line;

  std::string applied_to(std::string text) const { return text.replace(begin, end - begin, replacement); }
};

// In the order written. Imports, docstrings, types and what runs only as a script are left alone.
std::vector<Mutation> mutations_of(const SourceFile& source);

}  // namespace understudy
