// Java as a `require:` language: sorts what is required into sources and a class path, and compiles the sources
// together with the shim into the scratch folder.
#pragma once

#include "adapters/language.hpp"

namespace understudy {

// Throws an Error with javac's own messages if the sources do not compile.
Shim prepare_java(const Preparation& given);

}  // namespace understudy
