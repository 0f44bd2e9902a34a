// A copy of a source file with probes in it, which tell a search how each condition and comparison came out. That is
// finer than a runtime's own coverage, and many times cheaper to read. Every line keeps its number.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "bundles/files.hpp"

namespace understudy {

// Probes are numbered from `next`, which is moved on; docs/shims.md says what a shim does with them. Nothing for a
// language without probes, or a file that does not parse.
std::optional<std::string> with_probes(const fs::path& file, uint64_t& next);

}  // namespace understudy
