// The `report` command.
#pragma once

#include "cli/arguments.hpp"

namespace understudy {

Subcommand report_command();

}  // namespace understudy
