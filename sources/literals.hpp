// The constants that a source file mentions, from which inputs that matter to it can be made.
#pragma once

#include <string>
#include <vector>

#include "bundles/files.hpp"
#include "bundles/value.hpp"

namespace understudy {

// Each list is in the order written, without repeats.
struct Literals {
  // Strings, symbols, characters, record keys and the pieces of templates, but no docstring or import; and the sources
  // of regular expressions, in the language's own dialect. All are valid UTF-8, and none is empty.
  std::vector<std::string> strings, patterns;
  // Integers and floats, with their signs. `14 * 86_400` gives its value, and then its operands.
  std::vector<Value> numbers;
};

// Empty for an unknown extension. Throws an Error if the file cannot be read.
Literals literals_in(const fs::path& file);

}  // namespace understudy
