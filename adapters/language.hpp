// The languages that `require:` serves. A new one is a shim, and a row in language.cpp.
#pragma once

#include <string>
#include <vector>

#include "adapters/process.hpp"
#include "bundles/program.hpp"

namespace understudy {

// What a language is given to start from.
struct Preparation {
  const Program& program;
  const std::vector<std::string>& required;  // absolute paths, or names of installed modules
  const Value& setup;                        // as the shim gets it
  fs::path scratch;

  // Writes the embedded files below `folder` ("python") into the scratch folder, and returns where they are.
  fs::path unpack(std::string_view folder) const;
  // The user's `runtime:`, or else `usual`.
  std::vector<std::string> runtime_or(std::string usual) const;
};

struct Shim {
  Command serve;          // its words, streams and variables
  Environment recording;  // makes a driver's processes record; empty if they cannot
};

struct Language {
  std::vector<std::string> names;
  std::vector<std::string> extensions;
  std::string interpreter;  // what its interpreter's name starts with
  Shim (*prepare)(const Preparation&);
};

// From `language:`, else from the extensions. Throws an Error if they do not name just one.
const Language& language_of(const Program& program);

// The interpreter in a driver's command, with what leads up to it, so that the legacy is served as it was tested.
std::vector<std::string> runtime_of_driver(const Language& language, const std::vector<std::string>& driver);

}  // namespace understudy
