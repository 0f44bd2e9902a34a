// Interpreters, as commands and scripts name them.
#pragma once

#include <string>

#include "bundles/files.hpp"

namespace understudy {

// "python", for "/usr/bin/python3.11".
std::string unversioned(const std::string& command);
bool is_interpreter(const std::string& command);

// The command in a script's `#!` line, past any `env`. Empty if it has no such line.
std::string interpreter_of_script(const fs::path& file);

}  // namespace understudy
