// Builds a server for C sources. They are compiled once to learn their signatures, and again with glue, into a library
// that the shim loads.
#pragma once

#include "adapters/language.hpp"

namespace understudy::c {

Shim prepare(const Preparation& given);

}  // namespace understudy::c
