// The legacy itself as the oracle: both programs run each input, in the sandbox.
#pragma once

#include <memory>
#include <string>

#include "search/comparison_run.hpp"
#include "search/oracle.hpp"

namespace understudy {

// The boundary's legacy, made ready to run; or null, and in `absence` why it is not there.
std::unique_ptr<Host> find_legacy(const Project& project, const ReplacementRun& run, std::string& absence);

// Both must outlive it. Throws a SandboxError if either program cannot run in the sandbox.
std::unique_ptr<Oracle> live_oracle(const Host& legacy, const ReplacementRun& run);

}  // namespace understudy
