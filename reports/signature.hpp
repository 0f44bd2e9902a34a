// An operation with its inferred types, as people read it.
#pragma once

#include <string>

#include "bundles/subject.hpp"

namespace understudy {

// "split(text: string) -> string[], raises ValueError". It holds users' text as it is.
std::string signature(const Operation& operation);

}  // namespace understudy
