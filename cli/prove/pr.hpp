// `pr`.
#pragma once

#include "cli/arguments.hpp"

namespace understudy {

Subcommand pr_command();

}  // namespace understudy
