// The `check` command's options and output.
#pragma once

#include "cli/arguments.hpp"

namespace understudy {

Subcommand check_command();

}  // namespace understudy
