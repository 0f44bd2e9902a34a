// Records a `program:` legacy from a driver: the inputs of the invocations that the driver makes are captured, and then
// run again as any other inputs are.
#pragma once

#include "record/driver.hpp"

namespace understudy {

// Throws an Error if the driver never ran the legacy. `intake` must allow `jobs` threads, and core_count().
Driven drive_invocations(const Host& legacy, Command driver, const Head& head, Intake& intake, GapList& gaps,
                         size_t jobs);

}  // namespace understudy
